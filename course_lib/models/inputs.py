"""Checks on what the models are given."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import Floats


def as_labels(y: Any, rows: int) -> Floats:
    """One 0 or 1 for each of `rows` rows."""
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(f"Expected one label for each of {rows} rows; got shape {labels.shape}.")
    if pd.isna(labels).any() or not np.isin(labels, (0, 1)).all():
        raise ValueError("Labels must be 0 or 1. Make them with a test such as income == '>50K'.")
    return labels.astype(float)


def as_rows(X: Any, columns: list[Any] | None = None) -> pd.DataFrame:
    """`X` as a table. Given the `columns` of training, it must match them, by name if it can."""
    if np.ndim(X) != 2:
        raise ValueError("X must have rows and columns. For one column, use table[['name']].")
    table = pd.DataFrame(X)
    if columns is None:
        return table
    if len(table.columns) == len(columns):
        if not isinstance(X, pd.DataFrame) or columns == list(range(len(columns))):
            return table
        if list(table.columns) == columns:
            return table
        if set(table.columns) == set(columns):
            return table[columns]
    raise ValueError(f"The model was fitted on columns {columns}, not {list(table.columns)}.")


def with_intercept(table: pd.DataFrame) -> Floats:
    """A column of ones, then the table's numbers."""
    try:
        numbers = table.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError("A linear model needs numbers. Turn text into 0/1 columns.") from error
    if not np.isfinite(numbers).all():
        raise ValueError("X has missing or infinite values. Fill them, or drop those rows.")
    return np.column_stack([np.ones(len(numbers)), numbers])


def require_rows(table: Sized, least: int) -> None:
    """Refuse a table too short to train on."""
    if len(table) < least:
        raise ValueError(f"X has {len(table)} rows, and this needs at least {least}.")


def require_fitted(model: object) -> None:
    """Refuse a model that has not been trained."""
    if not hasattr(model, "columns_"):
        raise ValueError("This model is not fitted yet. Call .fit(X, y) first.")
