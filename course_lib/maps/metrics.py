"""Six measures of what noise did to a map. They use the true map, so they are not private."""

import math
from dataclasses import asdict, dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from course_lib.columns import Floats
from course_lib.maps.moran import as_map, morans_i
from course_lib.privacy.parameters import require_non_negative, require_whole


@dataclass(frozen=True, repr=False)
class HeatmapMetrics:
    """The result of `heatmap_metrics`. `top_k` is the k that was used, after capping."""

    mae: float
    rmse: float
    spearman: float
    top_k_overlap: float
    kl: float
    moran_true: float
    moran_noisy: float
    clamped_share: float
    true_total: float
    noisy_total: float
    top_k: int

    def __repr__(self) -> str:
        formats = {"mae": ".3f", "rmse": ".3f", "kl": ".5f", "top_k": "d"}
        formats |= {"true_total": ",.0f", "noisy_total": ",.0f"}
        return "\n".join(
            f"{name:14}{value:>10{formats.get(name, '.4f')}}"
            for name, value in asdict(self).items()
        )


def heatmap_metrics(
    true: ArrayLike,
    noisy: ArrayLike,
    *,
    top_k: int = 10,
    smoothing: float = 1e-9,
    min_count: float = 0,
    clamp: bool = False,
) -> HeatmapMetrics:
    """Compare a noisy map with the true one in magnitude, rank, shape and space.

    Parameters
    ----------
    true, noisy
        Counts of one shape and cell order. A flat list is one row.
    top_k
        How many hotspots to look for; capped at the number of occupied true cells.
    smoothing
        Added to every cell before KL, which is otherwise infinite when an occupied cell shows 0.
    min_count
        For Spearman alone, keep only the cells with at least this true count.
    clamp
        Set negative noisy cells to zero first. Without it they are an error.
    """
    require_whole(top_k=top_k)
    require_non_negative(smoothing=smoothing, min_count=min_count)
    true, noisy = as_map(true, "true"), as_map(noisy, "noisy")
    if true.shape != noisy.shape:
        advice = "Transpose one." if true.shape == noisy.T.shape else "Count both on one Grid."
        raise ValueError(f"The shapes differ: {true.shape} and {noisy.shape}. {advice}")
    if true.min() < 0:
        raise ValueError("true has negative counts. Are the true and noisy maps swapped?")
    if not true.any():
        raise ValueError("true is all zeros. Check that the grid's bounds cover the points.")
    negative = int(np.count_nonzero(noisy < 0))
    if negative and not clamp:
        raise ValueError("noisy has negative counts. Pass clamp=True, or denoise it first.")
    noisy = noisy.clip(0) if negative else noisy

    error = np.abs(noisy - true)
    busy = true >= min_count
    k = min(int(top_k), int(np.count_nonzero(true)))
    return HeatmapMetrics(
        mae=float(error.mean()),
        rmse=math.sqrt(np.square(error).mean()),
        spearman=_spearman(true[busy], noisy[busy]),
        top_k_overlap=_overlap(true, noisy, k),
        kl=_kl(true + smoothing, noisy + smoothing),
        moran_true=morans_i(true),
        moran_noisy=morans_i(noisy),
        clamped_share=negative / noisy.size,
        true_total=float(true.sum()),
        noisy_total=float(noisy.sum()),
        top_k=k,
    )


def _ranks(values: Floats) -> Floats:
    """Ranks from 1 for the smallest. Tied values share the mean of their ranks."""
    if values.max() <= values.size and (values == values.round()).all():
        place = values.astype(np.intp)  # Small whole counts need no sorting.
    else:
        _, place = np.unique(values, return_inverse=True)
    ties = np.bincount(place)
    last = ties.cumsum()
    first = last - ties + 1
    return np.asarray(((first + last) / 2)[place])


def _spearman(true: Floats, noisy: Floats) -> float:
    """The correlation of the ranks. It is undefined if either map has no variation."""
    if not (true.size and np.ptp(true) and np.ptp(noisy)):
        return math.nan
    t, n = (_ranks(values) - (values.size + 1) / 2 for values in (true, noisy))
    return float((t * n).sum() / math.sqrt((t * t).sum() * (n * n).sum()))


def hotspots(counts: ArrayLike, k: int = 10) -> NDArray[np.bool_]:
    """True for the `k` busiest occupied cells, and for any tied with the last of them."""
    require_whole(k=k)
    values = as_map(counts, "counts")
    above, tied = _at_the_top(values, min(k, values.size))
    return (above | tied) & (values > 0)


def _at_the_top(values: Floats, k: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The cells above the k-th largest value, and the cells tied with it."""
    cut = np.partition(values, -k, axis=None)[-k]
    return values > cut, values == cut


def _overlap(true: Floats, noisy: Floats, k: int) -> float:
    """The share of true hotspots found. Cells tied at a cut share the places left there."""
    hot, borderline = _at_the_top(true, k)
    shown, tied = _at_the_top(noisy, k)
    # A cell above the noisy cut is shown. One tied at it is shown with this chance.
    chance = Fraction(k - int(shown.sum()), int(tied.sum()))

    def found(cells: NDArray[np.bool_]) -> Fraction:
        return int(shown[cells].sum()) + chance * int(tied[cells].sum())

    places_left = Fraction(k - int(hot.sum()))  # Only so many borderline cells are hotspots.
    return float((found(hot) + min(found(borderline), places_left)) / k)


def _kl(true: Floats, noisy: Floats) -> float:
    if not noisy.any():
        return math.inf
    return max(0.0, float(special.rel_entr(true / true.sum(), noisy / noisy.sum()).sum()))
