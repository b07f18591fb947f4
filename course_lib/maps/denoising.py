"""A better estimate of a map from its noisy counts alone, so at no further cost in privacy.

A noisy 3 in the middle of a lake is probably a 0. A noisy 3 in town is probably about 3.

1. Sort the cells into groups by how busy their noisy neighbours are.
2. Fit each group a prior: the spread of true counts that best explains its noisy ones.
3. In each cell, Bayes' rule turns that prior and the cell's own noisy count into a posterior.
   The estimate is the posterior's mean.
4. Cells that are probably empty share one small value, since their order is mostly noise.
5. No estimate is negative, so faint ones add up to people who are not there. Cells that stand clear
   of the noise are kept, and the rest are scaled down to fit the total of the raw counts.

The estimates are biased, on purpose: a lone small count is pulled towards zero, and the error bar
of the raw counts does not apply to them.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.columns import Floats
from course_lib.maps.moran import as_map
from course_lib.privacy.noise import check_noise

Mask = NDArray[np.bool_]

FEWEST_CELLS = 32  # With fewer, there is too little to fit a prior to.
_TOP = 200  # Priors cover counts from 0 to this many steps.
_LADDER = np.arange(_TOP + 1.0)
_WIDTHS = (1, 2)  # How far the neighbourhoods reach, in cells.
_BUMPS = 10
_ROUNDS = 100
_POOLING_COST = 0.004  # nats of KL
_ODDS = 20  # Noise alone makes a peak in at most one map of this many.
_BLOCK = 5  # The side of a block of cells that can stand clear of the noise together.


def denoise(noisy: ArrayLike, *, epsilon: float, sensitivity: int = 1) -> Floats:
    """Estimate the true counts from noisy ones, by Bayes' rule with a prior fitted to the map.

    Parameters
    ----------
    noisy
        The output of `private_counts`: whole numbers, perhaps negative. A flat list is one row.
    epsilon, sensitivity
        The values that `private_counts` was given.

    Returns
    -------
    numpy.ndarray
        Estimates, 0 or above, in the shape of `noisy`. The same input gives the same output.

    Notes
    -----
    The gain is largest where much of the map is empty and the rest is clustered. A peak that noise
    alone would rarely reach comes back unchanged. The total is at most 2% and at most 10 people
    above the raw total, unless the cells that stand clear of the noise hold more by themselves.
    A grid of fewer than 32 cells is only clamped and scaled.
    """
    check_noise(epsilon=epsilon, sensitivity=sensitivity, rng=None)
    grid = as_map(noisy, "noisy")
    if (grid != np.floor(grid)).any():
        raise ValueError("noisy must hold whole numbers. Pass the raw output of private_counts.")
    scale = float(sensitivity / epsilon)
    peak, in_busy_block = _clear_of_noise(grid, scale)
    # Clamping loses nothing here: under Laplace noise, -5 and 0 lead to the same posterior.
    estimate, clear = grid.clip(0), peak
    if grid.size >= FEWEST_CELLS:
        mean, chance_empty = _bayes(estimate, scale)
        probably_empty = (chance_empty > 0.5) & ~peak
        estimate = _pool(np.where(peak, grid, mean), probably_empty)
        clear = peak | (in_busy_block & ~probably_empty)
    return _limit_total(estimate, clear, float(grid.sum())).reshape(np.shape(noisy))


def _clear_of_noise(grid: Floats, scale: float) -> tuple[Mask, Mask]:
    """The cells that are too high to be noise: alone, and with the block around them."""
    from scipy import ndimage

    # One cell's noise passes t scales with a chance below exp(-t), and every cell has a try.
    t = math.log(_ODDS * grid.size)
    # A block's mean is close to normal, and the same chance lies sqrt(2 t) deviations out.
    deviation = math.sqrt(2) * scale / _BLOCK
    block_mean = ndimage.uniform_filter(grid, _BLOCK, mode="constant")
    return grid > t * scale, block_mean > math.sqrt(2 * t) * deviation


def _bayes(clamped: Floats, scale: float) -> tuple[Floats, Floats]:
    """Steps 1 to 3: each cell's posterior mean, and its chance of being empty."""
    # Wide noise hides small differences, so count in steps of about a quarter of its scale.
    step = max(1, scale // 4)
    seen = np.minimum(clamped / step, _TOP)
    likelihood = math.exp(-step / scale) ** np.abs(_LADDER[:, None] - _LADDER)
    group = _groups(_busyness(seen, scale / step))
    priors = _fit_priors(_tally(group, seen), likelihood)
    mean, chance_empty = _posterior(priors, likelihood, group, seen)
    return mean * step, chance_empty


def _busyness(seen: Floats, scale: float) -> Floats:
    """A weighted mean of each cell's neighbours. Its own count is kept back for Bayes' rule."""
    from scipy import ndimage

    # Like a logarithm for large counts, so that one hotspot does not drown out the rest.
    level = np.arcsinh(seen / max(scale, 1))
    total, weight = np.zeros_like(level), np.zeros_like(level)
    for width in _WIDTHS:
        bell = np.exp(-0.5 * np.linspace(-3, 3, 6 * width + 1) ** 2) / width**2
        for sums, values in ((total, level), (weight, np.ones_like(level))):
            across = ndimage.correlate1d(values, bell, axis=1, mode="constant")
            sums += ndimage.correlate1d(across, bell, axis=0, mode="constant")
            sums -= bell.max() ** 2 * values
    return total / weight


def _groups(busyness: Floats) -> Floats:
    """Each cell's group, from 0 for the quietest. A cell at 2.5 is half in 2 and half in 3."""
    last = min(math.isqrt(busyness.size) // 4, 24)  # More cells can support more priors.
    above_quietest: Floats = busyness - busyness.min()
    return last * above_quietest / max(float(above_quietest.max()), 1)


def _tally(group: Floats, seen: Floats) -> Floats:
    """How many cells of each group (a row) show each noisy count (a column)."""
    lower, count = group.astype(np.intp), seen.round().astype(np.intp)
    tally = np.zeros((lower.max() + 2, _TOP + 1))
    np.add.at(tally, (lower, count), 1 - (group - lower))
    np.add.at(tally, (lower + 1, count), group - lower)
    return tally


def _ingredients() -> Floats:
    """What priors are mixed from, one to a row: exactly zero, then ever wider bumps of counts."""
    place = np.log(_LADDER[1:]) / math.log(_TOP) * (_BUMPS - 1)
    shapes = np.zeros((_BUMPS + 1, _TOP + 1))
    shapes[0, 0] = 1
    shapes[1:, 1:] = (1 - np.abs(place - np.arange(_BUMPS)[:, None])).clip(0) / _LADDER[1:]
    return np.asarray(shapes / shapes.sum(axis=1, keepdims=True))


def _fit_priors(tally: Floats, likelihood: Floats) -> Floats:
    """Each group's prior over true counts, by expectation-maximisation.

    A round shares every cell among the ingredients by Bayes' rule. The totals are the next mix.
    """
    ingredients = _ingredients()
    with_noise = ingredients @ likelihood
    first_guess = np.array([1 / 3] + [2 / 3 / _BUMPS] * _BUMPS)
    mix = np.tile(first_guess, (len(tally), 1))
    for _ in range(_ROUNDS):
        cells = mix * ((tally / (mix @ with_noise)) @ with_noise.T)
        cells += first_guess  # One imaginary cell, so that no count is ever ruled out.
        mix = cells / cells.sum(axis=1, keepdims=True)
    return np.asarray(mix @ ingredients)


def _posterior(
    priors: Floats, likelihood: Floats, group: Floats, seen: Floats
) -> tuple[Floats, Floats]:
    """Each cell's posterior mean, and its chance of being empty."""
    from scipy import ndimage

    # Bayes' rule is worked once for each group and noisy count. Cells then look their answer up.
    evidence = priors @ likelihood
    mean, chance_empty = (
        ndimage.map_coordinates(table / evidence, [group, seen], order=1, mode="nearest")
        for table in ((priors * _LADDER) @ likelihood, priors[:, :1] * likelihood[0])
    )
    return mean, chance_empty


def _pool(estimate: Floats, probably_empty: Mask) -> Floats:
    """Give the emptiest cells their mean, taking in as many as barely changes the map's shape."""
    small = np.sort(estimate[probably_empty])
    totals = small.cumsum()
    means = totals / np.arange(1, small.size + 1)
    # The KL divergence from the map to the map with its 1, 2, 3, ... smallest cells pooled.
    cost = (small * np.log(small + 1e-12)).cumsum() - totals * np.log(means + 1e-12)
    cheap = small[cost <= _POOLING_COST * estimate.sum()]
    if not cheap.size:
        return estimate
    pooled = probably_empty & (estimate <= cheap[-1])
    return np.where(pooled, estimate[pooled].mean(), estimate)


def _limit_total(estimate: Floats, clear: Mask, raw_total: float) -> Floats:
    """Scale down the cells that are not clear, until the map fits the raw total."""
    # The raw total is noisy too. With no slack, a dip of a few people wipes out the faint cells.
    limit = raw_total + min(0.02 * raw_total, 10)
    room = max(limit - float(estimate[clear].sum()), 0)
    doubtful = float(estimate[~clear].sum())
    return np.where(clear, estimate, estimate * room / doubtful) if doubtful > room else estimate
