"""From a table to counts, by fixed rules under which no row affects another person's."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import Floats, column
from course_lib.maps.grid import Grid
from course_tools.publishing.fates import (
    COUNTED,
    NO_PERSON,
    OUTSIDE,
    OVER_LIMIT,
    SWAPPED,
    UNREADABLE,
)
from course_tools.publishing.maps.coordinates import coordinates, whole_points
from course_tools.publishing.people import IdRules, People
from course_tools.publishing.row_limit import kept_rows


@dataclass(frozen=True, eq=False, repr=False)
class Points:
    """Every row's coordinates, and whose it is. Not private."""

    grid: Grid
    x: Floats
    y: Floats
    everybody: People

    @cached_property
    def _cell(self) -> NDArray[np.intp]:
        return self.grid.locate(self.x, self.y)

    @cached_property
    def _usable(self) -> NDArray[np.bool_]:
        return (self._cell >= 0) & (self.everybody.of_row >= 0)

    @property
    def _readable(self) -> NDArray[np.bool_]:
        return (self.everybody.of_row >= 0) & np.isfinite(self.x) & np.isfinite(self.y)

    @cached_property
    def people(self) -> People:
        """Those of the usable rows, which have a person and a place on the grid."""
        return self.everybody.only(self._usable)

    @cached_property
    def content(self) -> NDArray[np.intp]:
        """The cell of each usable row."""
        return self._cell[self._usable]

    def limited_counts(self, max_points: int, seed: int) -> NDArray[np.int64]:
        """Count `max_points` of each person's rows, chosen at random."""
        return self.grid.tally(self.content[kept_rows(self.people, self.content, max_points, seed)])

    def expected_counts(self, max_points: int) -> Floats:
        """The average of `limited_counts` over all seeds."""
        person = self.people.of_row
        chance = np.minimum(1, max_points / np.bincount(person)[person])
        cells = np.bincount(self.content, chance, minlength=math.prod(self.grid.shape))
        return cells.astype(float).reshape(self.grid.shape)

    def fates(self, max_points: int) -> pd.DataFrame:
        """How many rows are counted, and why the rest are not."""
        named, outside = self.everybody.of_row >= 0, self._readable & ~self._usable
        swapped = outside & (self.grid.locate(self.y, self.x) >= 0)
        counted = self.people.rows_counted(max_points)
        fates = {
            NO_PERSON: (~named).sum(),
            UNREADABLE: (named & ~self._readable).sum(),
            SWAPPED: swapped.sum(),
            OUTSIDE: (outside & ~swapped).sum(),
            OVER_LIMIT: len(self.content) - counted,
            COUNTED: counted,
        }
        return pd.DataFrame({"rows": fates})

    def as_ledger_1_knew_them(self) -> tuple[pd.DataFrame, NDArray[np.intp]]:
        """The readable coordinates to nine decimals, and their people."""
        with np.errstate(over="ignore"):
            values = pd.DataFrame({"x": self.x, "y": self.y})[self._readable].round(9) + 0.0
        return values, self.everybody.of_row[self._readable]


def read_points(
    table: pd.DataFrame, grid: Grid, x: str, y: str, person: str | None, ids: IdRules
) -> Points:
    """Read each row's person and place. If `x` and `y` name one column, it holds whole points."""
    if not isinstance(grid, Grid):
        raise ValueError("grid must be a Grid(x=..., y=..., shape=...) with public bounds.")
    xs, ys = column(table, x), column(table, y)
    if person is not None and column(table, person).name in (xs.name, ys.name):
        raise ValueError(f"person and the coordinates must be different columns; got {person!r}.")
    if xs.name != ys.name:
        across, up = coordinates(xs), coordinates(ys)
    elif xs.dtype.kind in "iuf" and xs.count():
        raise ValueError(f"{x!r} holds single numbers, so x and y must be different columns.")
    else:
        across, up = whole_points(xs, degrees=grid.degrees)
    return Points(grid, across, up, ids.people(table, person))
