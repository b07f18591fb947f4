"""From noisy marginals to synthetic rows. This sees no real row, so it costs no privacy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from course_lib.columns import Floats
from course_tools.publishing.surveys.answers import cells_of, marginal
from course_tools.publishing.synthetic.network import Measurement, noisy_shares, noisy_total

_ENOUGH_ROWS = 100_000
_BEYOND_NOISE = 7  # Laplace noise passes this many times its scale in one cell of a thousand.
_TINY = 1e-9


def synthetic_codes(
    measured: Sequence[Measurement],
    sizes: Sequence[int],
    *,
    rows: int,
    max_rows: int = 1,
    rng: np.random.Generator,
) -> NDArray[np.int16]:
    """Rows in random order, filled a column at a time from the result of `measure_network`."""
    total, network = noisy_total(measured), list(measured[len(sizes) :])
    if len(network[0].columns) > 1:
        network.insert(0, measured[network[0].columns[0]])  # The first parent has no parents.
    # A handful of rows could not stand for the parents' counts, so deal more and keep the first.
    dealt = max(rows, min(round(total), _ENOUGH_ROWS))
    codes = np.zeros((dealt, len(sizes)), np.int16, order="F")
    for family in network:
        parents, child = family.columns[:-1], family.columns[-1]
        groups = marginal(codes, sizes, parents).reshape(-1, 1).astype(float) * total / dealt
        noisy, scale = family.noisy.reshape(len(groups), -1), max_rows / family.epsilon
        chances = child_chances(noisy, scale, groups, noisy_shares(measured, child))
        codes[:, child] = values_in_proportion(cells_of(codes, sizes, parents), chances, rng)
    return codes[:rows]


def child_chances(noisy: NDArray[np.int64], scale: float, groups: Floats, shares: Floats) -> Floats:
    """For each group of parents' values, the chance of each of the child's.

    Each count is drawn towards what independence would give, and the more so the more of it is
    noise. Then the table is raked: scaled in turn to the child's shares and the groups' sizes.
    """
    independent = groups * shares
    gap = noisy - independent
    signal = (2 * independent) ** 2 + (gap**2 - (_BEYOND_NOISE * scale) ** 2).clip(0)
    counts = (independent + gap * signal / (signal + 2 * scale**2)).clip(0) + _TINY * shares
    for _ in range(10):
        counts *= shares * groups.sum() / counts.sum(axis=0).clip(_TINY**2)
        chances = counts / counts.sum(axis=1, keepdims=True)
        counts = chances * groups.clip(_TINY)
    return np.asarray(chances)


def values_in_proportion(
    group: NDArray[np.intp], chances: Floats, rng: np.random.Generator
) -> NDArray[np.intp]:
    """A value for each row. Each group gets its `chances` as nearly as whole rows allow."""
    sizes = np.bincount(group, minlength=len(chances))[:, None]
    # Rounding at a random point gives a rare value its fair chance in a small group.
    ends = np.minimum(chances.cumsum(axis=1) * sizes + rng.random(sizes.shape), sizes).astype(int)
    ends[:, -1:] = sizes
    pack = np.repeat(np.indices(chances.shape)[1], np.diff(ends, prepend=0).ravel())
    # Without the shuffle, the first rows would get the first value of every column.
    shuffled = rng.permutation(len(group))
    values = np.empty(len(group), np.intp)
    values[shuffled[np.argsort(group[shuffled], kind="stable")]] = pack
    return values
