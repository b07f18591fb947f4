"""A public grid of cells, and counting points into it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.columns import as_floats
from course_lib.privacy.parameters import require_whole

MOST_CELLS = 2048 * 2048
EARTH_RADIUS = 6_371_008.8  # metres, the mean


@dataclass(frozen=True)
class Grid:
    """Equal cells over a rectangle. Choose it without looking at the data.

    Parameters
    ----------
    x, y
        The bounds, as (west, east) and (south, north).
    shape
        (rows, columns), with at most 2048 x 2048 cells in all.
    degrees
        Whether `x` is longitude and `y` is latitude.
    """

    x: tuple[float, float]
    y: tuple[float, float]
    shape: tuple[int, int]
    degrees: bool = False

    def __post_init__(self) -> None:
        for name, order, limit in (("x", "(west, east)", 180), ("y", "(south, north)", 90)):
            given = getattr(self, name)
            bounds = np.asarray(given)
            if bounds.shape != (2,) or bounds.dtype.kind not in "iuf":
                raise ValueError(f"{name} must be two numbers, {order}; got {given!r}.")
            if not (np.isfinite(bounds).all() and bounds[0] < bounds[1]):
                raise ValueError(f"{name} must be finite and rising, {order}; got {given!r}.")
            if self.degrees and np.abs(bounds).max() > limit:
                raise ValueError(
                    f"In degrees, {name} must lie between -{limit} and {limit}; got {given!r}. "
                    "x is longitude and y is latitude. For metres, leave degrees=False."
                )
            object.__setattr__(self, name, tuple(as_floats(bounds).tolist()))
        if np.shape(self.shape) != (2,):
            raise ValueError(f"shape must be (rows, columns); got {self.shape!r}.")
        require_whole(rows=self.shape[0], columns=self.shape[1])
        rows, columns = map(int, self.shape)
        if rows * columns > MOST_CELLS:
            raise ValueError(f"A grid holds at most {MOST_CELLS:,} cells. Use larger cells.")
        object.__setattr__(self, "shape", (rows, columns))
        object.__setattr__(self, "degrees", bool(self.degrees))

    def edges(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The cell edges from west to east, and from south to north."""
        return np.linspace(*self.x, self.shape[1] + 1), np.linspace(*self.y, self.shape[0] + 1)

    def cell_size(self) -> tuple[float, float]:
        """A cell's width and height, in the grid's units; for degrees, in metres at mid-map."""
        width = (self.x[1] - self.x[0]) / self.shape[1]
        height = (self.y[1] - self.y[0]) / self.shape[0]
        if not self.degrees:
            return width, height
        degree = EARTH_RADIUS * np.pi / 180
        return float(width * degree * np.cos(np.radians(sum(self.y) / 2))), height * degree

    def locate(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.intp]:
        """Each point's cell, as ``row * columns + column``; -1 if it is outside or missing.

        A point on a line between cells goes east or north. The outer edges are inside.
        """
        try:
            across, up = as_floats(x), as_floats(y)
        except (TypeError, ValueError) as error:
            raise ValueError(
                "x and y must be numbers. Convert text with pd.to_numeric(..., errors='coerce')."
            ) from error
        if across.shape != up.shape:
            raise ValueError(f"x and y must be equally long; got {across.shape} and {up.shape}.")
        (west, east), (south, north) = self.x, self.y
        inside = (across >= west) & (across <= east) & (up >= south) & (up <= north)
        rows, columns = self.shape
        cells = np.full(across.shape, -1, dtype=np.intp)
        cells[inside] = _band(up[inside], self.y, rows) * columns
        cells[inside] += _band(across[inside], self.x, columns)
        return cells

    def tally(self, cells: NDArray[np.intp]) -> NDArray[np.int64]:
        """Count the cell numbers that `locate` gave."""
        counts = np.bincount(cells[cells >= 0], minlength=self.shape[0] * self.shape[1])
        return counts.astype(np.int64).reshape(self.shape)

    def count(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.int64]:
        """The true number of points in each cell, with row 0 in the south."""
        return self.tally(self.locate(x, y))


def _band(values: NDArray[np.float64], bounds: tuple[float, float], bands: int) -> NDArray[np.intp]:
    position = (values - bounds[0]) * (bands / (bounds[1] - bounds[0]))
    # The nudge puts a decimal such as -74.2 on its line, wherever binary rounding left it.
    return np.minimum((position + 1e-9).astype(np.intp), bands - 1)
