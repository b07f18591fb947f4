"""Asking any model the same queries after training it on different rows."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import Floats


class Refitter:
    """Trains fresh copies of `model` on some of the rows of `X`, and asks each the `queries`.

    The answers have a row for each query. A classifier's have a column for each class in `y`,
    with its chance. A regressor's have one column, with its prediction.
    """

    def __init__(self, model: Any, X: Any, y: Any, queries: Any) -> None:
        self.model, self.X, self.y, self.queries = model, X, np.asarray(y), queries
        if self.y.shape != (len(X),) or pd.isna(self.y).any():
            raise ValueError(f"Expected one label for each of {len(X)} rows, with none missing.")
        self.y = self.y.astype(int) if np.isin(self.y, (0, 1)).all() else np.array(self.y.tolist())
        self.classes = np.unique(self.y)

    def answers(self, rows: NDArray[np.intp]) -> Floats:
        """The answers of a copy that was trained on these rows, in this order."""
        fresh = deepcopy(self.model)
        fresh.fit(self.X.take(rows, axis=0), self.y[rows])
        if hasattr(fresh, "predict_proba"):
            answers = self._by_class(fresh, np.unique(self.y[rows]))
        else:
            answers = np.asarray(fresh.predict(self.queries)).reshape(len(self.queries), -1)
            if hasattr(fresh, "classes_") or answers.dtype.kind not in "iuf":
                answers = answers == self.classes  # It is sure of the class that it names.
        if not np.isfinite(answers).all():
            raise ValueError("The model gave missing or infinite answers, so it has no traces.")
        return answers.astype(float)

    def _by_class(self, fitted: Any, seen: NDArray[Any]) -> Floats:
        """Leaving out a class's only record leaves out its column too. Its chance is then 0."""
        chances = np.asarray(fitted.predict_proba(self.queries), dtype=float)
        if chances.ndim == 2 and chances.shape[1] >= len(self.classes):
            return chances
        if chances.shape != (len(self.queries), len(seen)):
            raise ValueError(
                f"predict_proba must give a column for each class, but gave shape {chances.shape}."
            )
        by_class = np.zeros((len(chances), len(self.classes)))
        by_class[:, np.searchsorted(self.classes, getattr(fitted, "classes_", seen))] = chances
        return by_class
