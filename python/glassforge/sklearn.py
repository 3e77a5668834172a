"""scikit-learn estimators whose samples are compositions."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from . import _commands
from ._core import InputError
from ._values import formula_text

Basis = Literal["at", "wt", "ratio"]


class _AlloyEstimator(BaseEstimator):
    """X is a sequence of formulas, a single column of them, or a frame with `formula`."""

    basis: Basis
    seed: int | None
    threads: int | None

    def _formulas(self, X: Any) -> list[str]:
        if isinstance(X, pd.DataFrame):
            X = X["formula"] if "formula" in X else X.to_numpy()
        if getattr(X, "ndim", 1) == 2:
            if X.shape[1] != 1:
                raise InputError("X must be one column of formulas, or have one named 'formula'")
            X = X[:, 0]
        return [formula_text(formula, self.basis) for formula in X]

    def _train(self, X: Any, column: str, values: ArrayLike, **options: Any) -> None:
        check_consistent_length(X, values)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "fitted.model"
            _commands.train(
                pd.DataFrame({"formula": self._formulas(X), column: values}),
                output=path,
                basis=self.basis,
                seed=self.seed,
                threads=self.threads,
                quiet=True,
                **options,
            )
            # As bytes, the model can be pickled, and written out for the command line.
            self.model_ = path.read_bytes()

    def _predict(self, X: Any, **options: Any) -> pd.DataFrame:
        check_is_fitted(self)
        with tempfile.NamedTemporaryFile(suffix=".model") as file:
            Path(file.name).write_bytes(self.model_)
            return _commands.predict(
                self._formulas(X),
                model=file.name,
                basis=self.basis,
                threads=self.threads,
                quiet=True,
                **options,
            )


class PropertyRegressor(RegressorMixin, _AlloyEstimator):
    """Learns one property from the rows given to `fit`, and from nothing else.

    Args:
        property: Such as "E", "yield" or "Tg_K". y is in that column's unit.
        method: "paper" is the design paper's network, for E and yield strength.
    """

    def __init__(
        self,
        property: str = "E",
        method: Literal["default", "paper"] = "default",
        basis: Basis = "at",
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.property = property
        self.method = method
        self.basis = basis
        self.seed = seed
        self.threads = threads

    def fit(self, X: Any, y: ArrayLike) -> PropertyRegressor:
        self._train(X, self.property, column_or_1d(y, dtype=float), method=self.method)
        return self

    def _estimates(self, X: Any) -> NDArray[np.float64]:
        # After the formula come the value and the two ends of its interval.
        return self._predict(X, properties=self.property).iloc[:, 1:4].to_numpy(float)

    def predict(self, X: Any) -> NDArray[np.float64]:
        return self._estimates(X)[:, 0]

    def predict_interval(self, X: Any) -> NDArray[np.float64]:
        """The low and high ends of each 90% interval, as two columns."""
        return self._estimates(X)[:, 1:]


class GlassClassifier(ClassifierMixin, _AlloyEstimator):
    """Learns whether an alloy forms a glass. y is 1 for a glass and 0 for a crystal."""

    def __init__(
        self, basis: Basis = "at", seed: int | None = None, threads: int | None = None
    ) -> None:
        self.basis = basis
        self.seed = seed
        self.threads = threads

    def fit(self, X: Any, y: ArrayLike) -> GlassClassifier:
        labels = column_or_1d(y)
        self.classes_ = np.unique(labels)
        if self.classes_.tolist() != [0, 1]:
            raise InputError("y must hold both 0 (crystal) and 1 (glass), and nothing else")
        self._train(X, "glass", np.where(labels, "ribbon", "crystal"))
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        glass = self._predict(X)["p_glass"].to_numpy(float)
        return np.column_stack([1 - glass, glass])

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])
