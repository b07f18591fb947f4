"""Logistic regression by a fixed number of plain gradient steps."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from course_lib.columns import Floats
from course_lib.models.inputs import (
    as_labels,
    as_rows,
    require_fitted,
    require_rows,
    with_intercept,
)
from course_lib.privacy.parameters import require_positive, require_whole


def logistic(scores: Floats) -> Floats:
    """Scores as chances. On long arrays this is several times as fast as scipy's `expit`."""
    with np.errstate(over="ignore"):  # 1 / infinity is the 0 that we want.
        return np.asarray(1 / (1 + np.exp(-scores)))


class LinearModel:
    """Logistic regression with an intercept. Standardise the columns first.

    From zero weights it takes `steps` full-batch steps of `rate` times the mean gradient of the
    log loss. After `fit`, `weights_` holds the intercept and then one weight per column.

    Columns of large numbers make the steps overshoot. The weights then bounce about, and a trace
    would measure the bouncing and not the record, so `fit` refuses.
    """

    def __init__(self, *, steps: int = 200, rate: float = 0.3) -> None:
        require_whole(steps=steps)
        require_positive(rate=rate)
        self.steps, self.rate = steps, rate

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the rows of `X` and their 0/1 labels `y`."""
        table = as_rows(X)
        require_rows(table, 1)
        rows, labels = with_intercept(table), as_labels(y, len(table))
        weights = np.zeros(rows.shape[1])
        gradient = (0.5 - labels) @ rows / len(rows)
        for _ in range(self.steps):
            weights = weights - self.rate * gradient
            previous, gradient = gradient, (logistic(rows @ weights) - labels) @ rows / len(rows)
            # On a convex loss, a step that is short enough never makes the gradient longer.
            if np.linalg.norm(gradient) > np.linalg.norm(previous) + 1e-9:
                sizes = np.abs(rows).max(axis=0)
                largest = ["intercept", *table.columns][sizes.argmax()]
                raise ValueError(
                    f"Steps of rate {self.rate:g} overshoot on these columns (the largest, "
                    f"{largest!r}, reaches {sizes.max():g}). Standardise them, as in "
                    "(X - X.mean()) / X.std(), with the same mean and spread for the queries. "
                    "If they are standardised already, lower the rate."
                )
        self.weights_, self.columns_ = weights, list(table.columns)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probabilities of 0 and of 1."""
        require_fitted(self)
        chance = logistic(with_intercept(as_rows(X, self.columns_)) @ self.weights_)
        return np.column_stack([1 - chance, chance])


def weights_without_each(model: LinearModel, rows: Floats, labels: Floats) -> Floats:
    """Row i of the result is what `model` learns when row i of the training data is left out.

    These are exact retrainings. A block of them advances together as one matrix product.
    """
    signed = rows * (2 * labels - 1)[:, None]  # Now a high score is a right answer on every row.
    columns = signed.T.copy()

    def retrain(left_out: NDArray[np.intp]) -> Floats:
        weights = np.zeros((len(left_out), rows.shape[1]))
        own = np.arange(len(left_out)), left_out
        with np.errstate(over="ignore"):  # 1 / infinity is the 0 that we want.
            for _ in range(model.steps):
                errors = 1 / (1 + np.exp(weights @ columns))
                errors[own] = 0
                weights += model.rate / (len(rows) - 1) * (errors @ signed)
        return weights

    with ThreadPoolExecutor(os.cpu_count()) as cores:
        return np.vstack(list(cores.map(retrain, blocks_of(np.arange(len(rows))))))


def estimated_weights_without_each(model: LinearModel, rows: Floats, labels: Floats) -> Floats:
    """`weights_without_each` to first order, from a single training run. Lesson 02 derives it.

    Row i of `shifts` is how far the weights would have drifted without record i. Its gradient
    is taken off the sum at the shifted weights, so only the other rows resist the shift.
    """
    rows = np.ascontiguousarray(rows)  # A table comes column by column, which is slower.
    weights, shifts = np.zeros(rows.shape[1]), np.zeros(rows.shape)
    for _ in range(model.steps):
        chances = logistic(rows @ weights)
        errors, slopes = chances - labels, chances * (1 - chances)
        gradient = errors @ rows / len(rows)
        summed_hessian = (slopes[:, None] * rows).T @ rows
        own_errors = errors + slopes * np.vecdot(rows, shifts)
        change = shifts @ summed_hessian + gradient - own_errors[:, None] * rows
        shifts -= model.rate / (len(rows) - 1) * change
        weights -= model.rate * gradient
    return weights + shifts


def blocks_of(rows: NDArray[Any], size: int = 64) -> list[NDArray[Any]]:
    """The rows, a few dozen at a time, so that no table of everyone by everyone is ever held."""
    return [rows[start : start + size] for start in range(0, len(rows), size)]
