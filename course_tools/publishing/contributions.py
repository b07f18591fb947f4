"""From a table to counts, by fixed rules under which no row affects another person's."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import column
from course_lib.maps.grid import Grid
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.cells import Floats, coordinates, points
from course_tools.publishing.lots import kept_rows
from course_tools.publishing.people import SimilarIds, rows_digest, who_is_who

NO_PERSON = "no person"
UNREADABLE = "no readable coordinates"
SWAPPED = "outside, but inside if x and y were swapped"
OUTSIDE = "outside the grid"
OVER_LIMIT = "over the limit per person"
COUNTED = "counted"


@dataclass(frozen=True, eq=False, repr=False)
class Contributions:
    """Each row's coordinates, `cell` and `person`, with -1 for none. Not private.

    `person` is a place in `names`, which is None if every row is a different person.
    """

    grid: Grid
    x: Floats
    y: Floats
    cell: NDArray[np.intp]
    person: NDArray[np.intp]
    names: list[str] | None

    @property
    def usable(self) -> NDArray[np.bool_]:
        """The rows that have a person and a place on the grid."""
        return (self.cell >= 0) & (self.person >= 0)

    def limited_counts(self, max_points: int, seed: int) -> NDArray[np.int64]:
        """Count `max_points` of each person's rows, chosen by lot."""
        cell, person = self.cell[self.usable], self.person[self.usable]
        return self.grid.tally(cell[kept_rows(person, self.names, cell, max_points, seed)])

    def expected_counts(self, max_points: int) -> Floats:
        """The average of `limited_counts` over all seeds."""
        cell, person = self.cell[self.usable], self.person[self.usable]
        chance = np.minimum(1, max_points / np.bincount(person)[person])
        cells = np.bincount(cell, chance, minlength=math.prod(self.grid.shape))
        return cells.astype(float).reshape(self.grid.shape)

    def fates(self, max_points: int) -> pd.DataFrame:
        """How many rows are counted, and why the rest are not."""
        named, inside = self.person >= 0, self.usable
        readable = named & np.isfinite(self.x) & np.isfinite(self.y)
        swapped = readable & ~inside & (self.grid.locate(self.y, self.x) >= 0)
        counted = np.minimum(np.bincount(self.person[inside]), max_points).sum()
        fates = {
            NO_PERSON: (~named).sum(),
            UNREADABLE: (named & ~readable).sum(),
            SWAPPED: swapped.sum(),
            OUTSIDE: (readable & ~inside & ~swapped).sum(),
            OVER_LIMIT: inside.sum() - counted,
            COUNTED: counted,
        }
        return pd.DataFrame({"rows": fates})

    def digest(self) -> str:
        """A fingerprint of who was where, whatever the order and spelling. Never published."""
        return self._digest

    @cached_property
    def _digest(self) -> str:
        readable = (self.person >= 0) & np.isfinite(self.x) & np.isfinite(self.y)
        # Rounded, since a CSV file and a workbook can differ in a number's last bits.
        with np.errstate(over="ignore"):
            rows = pd.DataFrame({"x": self.x[readable], "y": self.y[readable]}).round(9) + 0.0
        return rows_digest(rows, self.person[readable])


def _check_columns(table: pd.DataFrame, grid: Grid, x: str, y: str, person: str | None) -> None:
    """Refuse a call that names the wrong things. This reads the header and no row."""
    if not isinstance(grid, Grid):
        raise ValueError("grid must be a Grid(x=..., y=..., shape=...) with public bounds.")
    places = {column(table, name).name for name in (x, y)}
    if person is not None and column(table, person).name in places:
        raise ValueError(f"person and the coordinates must be different columns; got {person!r}.")


def contributions(
    table: pd.DataFrame,
    grid: Grid,
    *,
    x: str,
    y: str,
    person: str | None,
    similar_ids: SimilarIds = None,
) -> Contributions:
    """Read each row's person and place. If `x` and `y` name one column, it holds whole points."""
    _check_columns(table, grid, x, y, person)
    xs, ys = column(table, x), column(table, y)
    if xs.name != ys.name:
        across, up = coordinates(xs), coordinates(ys)
    elif xs.dtype.kind in "iuf" and xs.count():
        raise ValueError(f"{x!r} holds single numbers, so x and y must be different columns.")
    else:
        across, up = points(xs, degrees=grid.degrees)
    who, names = who_is_who(table, person, similar_ids)
    return Contributions(grid, across, up, grid.locate(across, up), who, names)


def row_fates(
    table: pd.DataFrame,
    grid: Grid,
    *,
    x: str,
    y: str,
    person: str | None,
    max_points: int = 1,
    similar_ids: SimilarIds = None,
) -> pd.DataFrame:
    """How many `rows` a release would count, and why it would leave out the rest. Not private."""
    require_whole(max_points=max_points)
    rows = contributions(table, grid, x=x, y=y, person=person, similar_ids=similar_ids)
    return rows.fates(max_points)
