"""A private Bayesian network, after PrivBayes: choose which marginals to measure, and measure them.

Rows are whole-number codes, and column c has `sizes[c]` possible values. A family is a tuple of
columns: a child's parents, and then the child. docs/synthetic.md has the proof.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from course_lib.columns import Floats
from course_lib.privacy.choice import private_choice
from course_lib.privacy.noise import private_counts
from course_tools.publishing.surveys.answers import Codes, marginal

Family = tuple[int, ...]

# Shares of epsilon. The last is a hair short, so that rounding cannot take the sum over 1.
FOR_COLUMNS, FOR_CHOOSING, FOR_FAMILIES = 0.15, 0.2, 0.65 - 1e-12
MOST_FAMILY_CELLS = 10_000
_MOST_CANDIDATES = 2_500
_NOISE_WEIGHT, _MOST_NOISE = 0.1, 0.15
_WHOLE = 2**20


@dataclass(frozen=True, eq=False)
class Measurement:
    """The `noisy` marginal of some `columns`, with an axis for each, and the `epsilon` it cost."""

    columns: Family
    noisy: NDArray[np.int64]
    epsilon: float


def dependence(counts: NDArray[np.int64], shares: Floats) -> int:
    """The L1 distance from a family's counts to those of a child that ignores its parents.

    If the child's `shares` are public, one row changes this by 2 at most. It is worked out in
    whole numbers, so that the bound survives rounding.
    """
    ignoring = counts.sum(axis=-1, keepdims=True) * (shares * _WHOLE).astype(np.int64)
    return int(np.abs(counts * _WHOLE - ignoring).sum()) // _WHOLE


def noisy_total(measured: Sequence[Measurement]) -> float:
    """An estimate of the number of rows, 1 or above. Totals with less noise weigh more."""
    weights = [each.epsilon**2 / each.noisy.size for each in measured]
    return max(1.0, float(np.average([each.noisy.sum() for each in measured], weights=weights)))


def noisy_shares(measured: Sequence[Measurement], column: int) -> Floats:
    """An estimate of one column's shares, from every measurement that includes it."""
    margins, weights = [], []
    for each in measured:
        if column in each.columns:
            others = tuple(axis for axis, name in enumerate(each.columns) if name != column)
            margins.append(each.noisy.sum(axis=others))
            weights.append(each.epsilon**2 / each.noisy.size)
    counts = np.average(margins, axis=0, weights=weights)
    # Take the same amount off every count, so that those left above 0 add up to the total.
    excess = np.sort(counts)[::-1].cumsum() - noisy_total(measured)
    kept = (counts - (excess / np.arange(1, len(counts) + 1)).max()).clip(0)
    return np.asarray(kept / kept.sum())


def candidates(sizes: Sequence[int], placed: Sequence[int]) -> list[Family]:
    """The families that could come next: any pair at first, then a new child of placed columns."""
    columns = range(len(sizes))
    if placed:
        # Three parents at most, and fewer in a wide table, where the search would take too long.
        counts = [0, 1, *(n for n in (2, 3) if math.comb(len(sizes), n + 1) <= _MOST_CANDIDATES)]
        parents = [group for n in counts for group in combinations(placed, n)]
        families = [(*group, new) for new in columns if new not in placed for group in parents]
    else:
        families = list(combinations(columns, 2))
    return [
        f for f in families if len(f) == 1 or math.prod(sizes[c] for c in f) <= MOST_FAMILY_CELLS
    ]


def measure_network(
    codes: Codes,
    sizes: Sequence[int],
    *,
    epsilon: float,
    max_rows: int = 1,
    rng: np.random.Generator | None = None,
) -> list[Measurement]:
    """Each column's noisy counts, and then each chosen family's, for `epsilon` in all.

    One person may have up to `max_rows` of the rows. Only `measure` and `score` look at them.
    """
    codes, width = np.asfortranarray(codes), len(sizes)

    def measure(columns: Family, share: float) -> Measurement:
        true, cost = marginal(codes, sizes, columns), epsilon * share
        noisy = private_counts(true, epsilon=cost, sensitivity=max_rows, rng=rng)
        return Measurement(columns, noisy, cost)

    singles = [measure((column,), FOR_COLUMNS / width) for column in range(width)]
    total, shares = noisy_total(singles), [noisy_shares(singles, c) for c in range(width)]
    steps = max(1, width - 1)
    scale = max_rows * steps / (epsilon * FOR_FAMILIES)

    @cache
    def noise(family: Family) -> float:
        """About how many rows the noise will misplace. A cell that is surely empty adds none."""
        expected = total * reduce(np.multiply.outer, [shares[column] for column in family])
        return float(np.minimum(expected, scale).sum())

    @cache
    def score(family: Family) -> int:
        gain = dependence(marginal(codes, sizes, family), shares[family[-1]])
        return gain - round(_NOISE_WEIGHT * noise(family))

    network: list[Family] = []
    placed: list[int] = []
    while options := candidates(sizes, placed):
        options = [f for f in options if len(f) <= 2 or noise(f) <= _MOST_NOISE * total]
        scores, cost = list(map(score, options)), epsilon * FOR_CHOOSING / steps
        chosen = options[private_choice(scores, epsilon=cost, sensitivity=2 * max_rows, rng=rng)]
        network.append(chosen)
        placed += [column for column in chosen if column not in placed]
    network = network or [(column,) for column in range(width)]  # No two could be crossed.

    # The sum of the tables' errors is least when epsilon goes by the root of their live cells.
    roots = [math.sqrt(max(1, noise(family) / scale)) for family in network]
    parts = [FOR_FAMILIES * root / sum(roots) for root in roots]
    return singles + list(map(measure, network, parts))
