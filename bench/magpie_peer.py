"""The peer of the alloy benchmarks: matminer's Magpie features into a random forest or XGBoost.

Its features and predictions are cached in the temporary folder, since they never change.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory
from matminer.featurizers.composition import ElementProperty
from numpy.typing import NDArray
from pymatgen.core import Composition
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from xgboost import XGBClassifier, XGBRegressor

Array = NDArray[np.float64]
CACHE = Memory(Path(tempfile.gettempdir()) / "glassforge-peer", verbose=0)


def magpie_features(formulas: list[str]) -> Array:
    with warnings.catch_warnings(action="ignore"):
        magpie = ElementProperty.from_preset("magpie", impute_nan=True)
        return np.array([magpie.featurize(Composition(formula)) for formula in formulas])


def fit_and_predict(known: Array, targets: Array, asked: Array, classify: bool) -> dict[str, Array]:
    forest = (RandomForestClassifier if classify else RandomForestRegressor)(
        n_estimators=200, max_features=1 / 3, random_state=0
    )
    boosted = (XGBClassifier if classify else XGBRegressor)(
        n_estimators=300,
        learning_rate=0.05,
        max_depth=6 if len(known) > 1000 else 4,
        subsample=0.8,
        colsample_bytree=0.3,
        n_jobs=1,
    )
    models = {"forest": forest.fit(known, targets), "xgboost": boosted.fit(known, targets)}
    return {
        name: model.predict_proba(asked)[:, 1] if classify else np.exp(model.predict(asked))
        for name, model in models.items()
    }


class Peer:
    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.features = CACHE.cache(magpie_features)(list(table.formula))

    def predict(self, name: str, test: pd.Series) -> pd.DataFrame:
        """A column for each learner, and a row for each tested alloy that has this measurement."""
        measured = self.table[name].notna()
        known, asked = measured & ~test, measured & test
        values = self.table[name][known]
        targets = (values != "crystal").astype(int) if name == "glass" else np.log(values)
        predicted = CACHE.cache(fit_and_predict)(
            self.features[known], targets.to_numpy(), self.features[asked], name == "glass"
        )
        return pd.DataFrame(predicted, index=self.table.index[asked])
