"""A column as its distinct texts, so that each is read once and on its own."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def distinct_texts(
    cells: pd.Series, spell: Callable[[Any], str] = str
) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's place in a list of texts. A missing cell is -1, and takes the last, ""."""
    if cells.dtype == object and pd.api.types.infer_dtype(cells) != "string":
        # Or pandas would take True for 1, and fail on a list.
        cells = cells.map(spell, na_action="ignore")
    rows, distinct = pd.factorize(cells)
    values = np.asarray(distinct) if np.asarray(distinct).dtype.kind == "f" else distinct.tolist()
    return rows, [*map(spell, values), ""]
