"""Making noisy tables agree. This sees only noisy counts, so it costs no privacy."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from course_lib.columns import Floats

_MOST_STEPS, _MOST_TERMS, _MOST_WORK = 2_000, 20_000_000, 200_000_000
_PULL = 4.0  # Sets only how soon the steps settle, and not where.


def agreeing_counts(
    noisy: Sequence[NDArray[np.integer]], tables: Sequence[Sequence[str]]
) -> list[Floats]:
    """The nearest tables, in least squares, that are not negative and have the same margins.

    Each array has an axis for each of its table's columns, and all have equal noise. Their total
    is held at the best estimate from the noisy totals, since raising negative counts would
    otherwise inflate it. The method is ADMM (Boyd and others, 2011, section 5).
    """
    sizes = np.array([table.size for table in noisy])
    total = np.average([table.sum(dtype=float) for table in noisy], weights=1 / sizes)
    raw = np.concatenate([table.ravel() for table in noisy]).astype(float)
    counts = np.zeros_like(raw)
    if total > 0:
        counts = _nearest(raw, _Margins(noisy, tables, total), np.repeat(total / sizes, sizes))
    parts = np.split(counts, np.cumsum(sizes)[:-1])
    return [part.reshape(table.shape) for part, table in zip(parts, noisy, strict=True)]


def require_little_overlap(tables: Sequence[Sequence[str]], cells: Sequence[int]) -> None:
    """Refuse tables that share more margins than fit in memory. `cells` holds their sizes."""
    sets, terms = list(map(frozenset, tables)), 0
    for common in _shared_columns(tables):
        terms += sum(size for names, size in zip(sets, cells, strict=True) if common <= names)
        if terms > _MOST_TERMS:
            raise ValueError(
                "These tables overlap in too many ways to be made to agree. Cross fewer columns."
            )


def _shared_columns(tables: Sequence[Sequence[str]]) -> Iterator[frozenset[str]]:
    """The empty set, and each set of columns that is what two or more tables have in common."""
    sets = list(map(frozenset, tables))
    shared: set[frozenset[str]] = {frozenset()}
    yield from shared
    for place, names in enumerate(sets):
        new = {other & names for other in [*shared, *sets[:place]]} - shared
        shared |= new
        yield from new


class _Margins:
    """The sums that tables have in common, for cells laid end to end."""

    def __init__(
        self, noisy: Sequence[NDArray[np.integer]], tables: Sequence[Sequence[str]], total: float
    ) -> None:
        shared = list(_shared_columns(tables))
        starts = np.cumsum([0, *(table.size for table in noisy)])
        self.total, self.levels = total, []
        # Margins of equally many columns do not disturb each other, once all smaller ones agree.
        for level in sorted({len(names) for names in shared}):
            cells, sums, margins, first_sum, first_margin = [], [], [], 0, 0
            for common in sorted(sorted(names) for names in shared if len(names) == level):
                for start, table, names in zip(starts, noisy, tables, strict=False):
                    if set(common) <= set(names):
                        spot, size = _places(table.shape, [names.index(name) for name in common])
                        cells.append(start + np.arange(table.size))
                        sums.append(first_sum + spot)
                        margins.append(first_margin + np.arange(size))
                        first_sum += size
                first_margin += size
            cell, sum_, margin = map(np.concatenate, (cells, sums, margins))
            weight = 1 / np.bincount(sum_)  # A sum of fewer cells has less noise.
            self.levels.append((cell, sum_, margin, weight, np.bincount(margin, weight)))

    def agree(self, counts: Floats) -> Floats:
        """The nearest counts whose margins agree. Some may be negative."""
        for level, (cell, sum_, margin, weight, weights) in enumerate(self.levels):
            sums = np.bincount(sum_, counts[cell])
            agreed = (np.bincount(margin, sums * weight) / weights)[margin] if level else self.total
            counts = counts + np.bincount(cell, ((agreed - sums) * weight)[sum_], len(counts))
        return counts


def _places(shape: tuple[int, ...], axes: list[int]) -> tuple[NDArray[np.intp], int]:
    """Each cell's place in the margin over `axes`, and the size of that margin."""
    index = np.indices(shape, sparse=True)
    place, size = np.zeros(shape, np.intp), 1
    for axis in axes:
        place, size = place * shape[axis] + index[axis], size * shape[axis]
    return place.ravel(), size


def _nearest(raw: Floats, margins: _Margins, even: Floats) -> Floats:
    """Make the counts agree and raise the negative ones, in turn, until the two are one."""
    counts, owed = margins.agree(raw), np.zeros_like(raw)
    close = 1e-9 + 1e-13 * np.abs(raw).max()
    for _ in range(
        min(_MOST_STEPS, _MOST_WORK // sum(len(each[0]) for each in margins.levels) + 1)
    ):
        agreed = margins.agree((raw + _PULL * (counts - owed)) / (1 + _PULL))
        before, counts = counts, np.maximum(agreed + owed, 0)
        owed += agreed - counts
        if max(np.abs(agreed - counts).max(), np.abs(counts - before).max()) < close:
            return counts.round(9)
    # Out of steps. Even tables agree too, so blend in just enough of them to lift every cell.
    short = np.maximum(-agreed, 0)
    blend = (short / (short + even)).max()
    return np.asarray(np.maximum((1 - blend) * agreed + blend * even, 0).round(9))
