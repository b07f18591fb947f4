"""Moran's I: whether cells resemble their neighbours."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from course_lib.columns import Floats

# A 1 marks a neighbour of the middle cell.
KERNELS = {
    "rook": [[0, 1, 0], [1, 0, 1], [0, 1, 0]],
    "queen": [[1, 1, 1], [1, 0, 1], [1, 1, 1]],
}


def as_map(values: ArrayLike, name: str) -> Floats:
    """Finite values in rows and columns. A flat list is one row."""
    try:
        grid = np.atleast_2d(np.asarray(values, dtype=float))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, in rows of equal length.") from error
    if grid.ndim != 2 or not grid.size:
        raise ValueError(f"{name} must be one row or a grid, not empty; got shape {grid.shape}.")
    if not np.isfinite(grid).all():
        raise ValueError(f"{name} has NaN or infinite cells. An empty cell should hold 0.")
    return grid


def morans_i(grid: ArrayLike, *, neighbours: str = "rook", weights: str = "row") -> float:
    """Global Moran's I: near 1 if clustered, near 0 if random, near -1 for a checkerboard.

    Parameters
    ----------
    grid
        Any finite values. If they are all equal, I is undefined and the result is NaN.
    neighbours
        ``"rook"`` for cells that share an edge; ``"queen"`` adds those that share a corner.
    weights
        ``"row"`` averages each cell's neighbours; ``"binary"`` adds them up.
    """
    if neighbours not in KERNELS:
        raise ValueError(f"neighbours must be 'rook' or 'queen'; got {neighbours!r}.")
    if weights not in ("row", "binary"):
        raise ValueError(f"weights must be 'row' or 'binary'; got {weights!r}.")
    values = as_map(grid, "grid")
    if values.min() == values.max():
        return math.nan
    gap = values - values.mean()
    weight, total_weight = _weights(values.shape, neighbours, weights)
    beside = _neighbour_sum(gap, neighbours)
    beside *= weight
    return float(gap.size / total_weight * np.vdot(gap, beside) / np.vdot(gap, gap))


@lru_cache
def moran_variance(shape: tuple[int, int], neighbours: str = "rook", weights: str = "row") -> float:
    """The variance of I over grids of independent normal values (Cliff and Ord's formula)."""
    cells = shape[0] * shape[1]
    weight, s0 = _weights(shape, neighbours, weights)
    given = weight * _neighbour_sum(np.ones(shape), neighbours)
    received = _neighbour_sum(weight, neighbours)
    s1 = (weight * (given + received)).sum()  # Half the sum of (w_ij + w_ji)², multiplied out.
    s2 = ((given + received) ** 2).sum()
    mean_square = (cells**2 * s1 - cells * s2 + 3 * s0**2) / ((cells**2 - 1) * s0**2)
    return max(0.0, float(mean_square - 1 / (cells - 1) ** 2))


def _neighbour_sum(values: Floats, neighbours: str) -> Floats:
    """For each cell, the sum of its neighbours. Beyond the edge there are none."""
    return np.asarray(ndimage.correlate(values, KERNELS[neighbours], mode="constant"))


@lru_cache(maxsize=1)  # The next map is usually of the same shape.
def _weights(shape: tuple[int, int], neighbours: str, weights: str) -> tuple[Floats, float]:
    """The weight that each cell gives to each of its neighbours, and the sum of all weights."""
    count = _neighbour_sum(np.ones(shape), neighbours)
    weight = 1 / count if weights == "row" else np.ones(shape)
    return weight, float(np.vdot(weight, count))
