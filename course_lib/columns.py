"""Finding a column by the name a person would type, and reading its cells as numbers."""

import math
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
_TYPESET = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


def column(table: pd.DataFrame, name: Any) -> pd.Series:
    """The column called `name`, or else the one that differs only as `plain_name` allows."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"Expected a DataFrame, not {type(table).__name__}. Try read_table(path).")
    headers = list(table.columns)
    places = [place for place, header in enumerate(headers) if header == name] or [
        place for place, header in enumerate(headers) if plain_name(header) == plain_name(name)
    ]
    if len(places) > 1:
        raise ValueError(f"{len(places)} columns are called {name!r}. Rename all but one.")
    if not places:
        raise ValueError(
            f"There is no column {name!r}. Choose from: {', '.join(map(str, headers))}."
        )
    return table.iloc[:, places[0]]


def plain_name(name: Any) -> str:
    """A name or an answer without its letter case and width, its spacing and its typeset marks."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).translate(_TYPESET).casefold().split())


def as_floats(values: ArrayLike) -> Floats:
    """Numbers of any dtype as 64-bit floats. A float32 that prints as 0.7 becomes 0.7.

    Plain conversion would make it 0.699999988, which is on the wrong side of an edge at 0.7.
    """
    array = np.asarray(values)
    if array.dtype in (np.float16, np.float32):
        distinct, places = np.unique(array.ravel(), return_inverse=True)
        return distinct.astype(str).astype(float)[places].reshape(array.shape)
    blanked = np.where(pd.isna(array), np.nan, array) if array.dtype == object else array
    return np.asarray(blanked, dtype=float)


def numbers_in(cells: ArrayLike) -> Floats:
    """Each cell's number, or NaN. No cell changes how another is read, or raises an error."""
    array = np.asarray(cells, dtype=None if hasattr(cells, "dtype") else object)
    if array.dtype.kind in "biuf":
        return as_floats(array)
    array = np.asarray(cells, dtype=object)
    return np.array([number_in(cell) for cell in array.flat], dtype=float).reshape(array.shape)


def number_in(cell: Any) -> float:
    """The number in a cell, so that 3, 3.0 and "3" are one value; NaN if there is none."""
    if isinstance(cell, str | np.float32):
        text = str(cell).strip().casefold().replace("−", "-")
        cell = {"true": 1, "false": 0}.get(text, text.replace("_", "?"))  # float takes 1_2 for 12.
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan
