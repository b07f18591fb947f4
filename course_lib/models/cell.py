"""A model that is only a table of averages."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import Floats, as_floats
from course_lib.models.inputs import as_labels, as_rows, require_fitted, require_rows

Cell = tuple[Hashable, ...]


def cells_in(table: pd.DataFrame) -> list[Cell]:
    """Each row's combination of values. Missing is a value of its own."""
    columns = (np.asarray(cells) for _, cells in table.items())
    values = np.array([as_floats(c) if c.dtype.kind == "f" else c for c in columns], object).T
    return list(map(tuple, np.where(pd.isna(values), np.array(None), values).tolist()))


class CellModel:
    """Answers with the share of 1s among the training rows that have the same values.

    After `fit`, `cells_` numbers the occupied cells in order of first appearance, and `shares_`
    holds their answers. An empty cell answers `overall_`, the share over all training rows.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Average the 0/1 labels `y` in each cell of `X`."""
        table = as_rows(X)
        require_rows(table, 1)
        labels = as_labels(y, len(table))
        self.columns_ = list(table.columns)
        self.cells_ = {cell: place for place, cell in enumerate(dict.fromkeys(cells_in(table)))}
        places = self.locate(table)
        self.shares_ = np.bincount(places, labels) / np.bincount(places)
        self.overall_ = float(labels.mean())
        return self

    def locate(self, X: Any) -> NDArray[np.intp]:
        """The number of each row's cell, or -1 if the model has no such cell."""
        require_fitted(self)
        cells = cells_in(as_rows(X, self.columns_))
        return np.array([self.cells_.get(cell, -1) for cell in cells], dtype=np.intp)

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probabilities of 0 and of 1."""
        places = self.locate(X)
        chance = np.where(places < 0, self.overall_, self.shares_[places])
        return np.column_stack([1 - chance, chance])
