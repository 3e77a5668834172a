import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from glassforge.sklearn import GlassClassifier, PropertyRegressor

FOLDS = KFold(3, shuffle=True, random_state=0)
COPPER = np.arange(20, 80)
FORMULAS = [f"Cu{share}Zr{100 - share}" for share in COPPER]
MODULUS_GPA = 60 + 0.5 * COPPER


def test_the_regressor_learns_a_line_under_cross_validation():
    scores = cross_val_score(PropertyRegressor("E", threads=1), FORMULAS, MODULUS_GPA, cv=FOLDS)
    assert scores.min() > 0.95


def test_a_fitted_pipeline_can_be_pickled():
    to_formulas = FunctionTransformer(pd.DataFrame.to_numpy)
    pipeline = make_pipeline(to_formulas, PropertyRegressor("youngs_modulus_GPa", threads=1))
    pipeline.fit(pd.DataFrame({"alloy": FORMULAS}), MODULUS_GPA)
    again = pickle.loads(pickle.dumps(pipeline))
    assert again.predict(pd.DataFrame({"alloy": ["Cu50.5Zr49.5"]})) == pytest.approx(
        85.25, rel=0.02
    )
    low, high = again[-1].predict_interval(["Cu50.5Zr49.5"])[0]
    assert low < 85.25 < high


def test_the_classifier_finds_a_glass_forming_range():
    is_glass = (COPPER > 35) & (COPPER < 65)
    estimator = GlassClassifier(threads=1)
    assert cross_val_score(estimator, FORMULAS, is_glass, cv=FOLDS, scoring="roc_auc").min() > 0.9


def test_an_unfitted_estimator_says_so():
    with pytest.raises(NotFittedError):
        PropertyRegressor().predict(FORMULAS)
