"""Judges of random answers. Each fails a right answer with a chance of at most `FALSE_ALARM`."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, bdtrc

from course_tools.exercises.judging import MistakeError

FALSE_ALARM = 1e-6


def expect_distribution(
    draws: ArrayLike, cdf: Callable[[NDArray[np.float64]], ArrayLike], *, on: str
) -> None:
    """Require independent draws to follow `cdf`, which may be continuous or discrete.

    The limit is the Dvoretzky-Kiefer-Wolfowitz bound: 0.060 for 2,000 draws. Laplace noise of
    half or twice the right scale is 0.125 away, and Gaussian noise 0.161.
    """
    values, repeats = np.unique(np.asarray(draws, dtype=float), return_counts=True)
    if not np.isfinite(values).all():
        raise MistakeError(f"On {on}, your result has NaN or infinite values.")
    size = repeats.sum()
    at_most = np.cumsum(repeats)
    gap = max(
        np.abs(at_most / size - cdf(values)).max(),
        np.abs((at_most - repeats) / size - cdf(np.nextafter(values, -np.inf))).max(),
    )
    limit = math.sqrt(math.log(2 / FALSE_ALARM) / (2 * size))
    if gap > limit:
        fault = _how_it_differs(np.asarray(cdf(np.repeat(values, repeats))), len(values))
        raise MistakeError(f"On {on}, {size:,} draws did not have the right distribution: {fault}")


def _how_it_differs(ranks: NDArray[np.float64], distinct: int) -> str:
    """`ranks` are the draws' places in the right distribution, which should be even from 0 to 1."""
    if distinct == 1:
        return "they were all the same. Is there noise, and a separate draw for each number?"
    middle, upper = np.mean((ranks > 0.25) & (ranks < 0.75)), np.mean(ranks > 0.5)
    if abs(upper - 0.5) > max(0.05, abs(middle - 0.5)):
        return f"they were off centre, with {upper:.0%} above the middle."
    if abs(middle - 0.5) > 0.03:
        size = "small" if middle > 0.5 else "large"
        return f"the noise looks too {size}, with {middle:.0%} in the range that should hold half."
    return "the centre and size look right, but not the shape."


def expect_shares(counts: ArrayLike, chances: ArrayLike, *, draws: int, on: str) -> None:
    """Require each of `counts` to be binomial, out of `draws`, with the matching chance."""
    seen, right = np.ravel(counts).astype(int), np.ravel(chances)
    tail = np.minimum(bdtr(seen, draws, right), bdtrc(seen - 1, draws, right))
    worst = int(np.argmin(tail))
    if not tail[worst] > FALSE_ALARM / (2 * len(seen)):
        raise MistakeError(
            f"On {on}, an outcome whose chance should be {right[worst]:.3f} came up "
            f"{seen[worst]:,} times in {draws:,}."
        )
