"""A statistical lower bound on a mechanism's epsilon."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from course_lib.columns import Floats
from course_lib.privacy.parameters import require_generator, require_probability, require_whole

Mechanism = Callable[[Any, int, np.random.Generator], Any]

_BATCH = 50_000


@dataclass(frozen=True, repr=False)
class Audit:
    """The lower bound `epsilon`, and the evidence: how often `event` happened on each input."""

    epsilon: float
    confidence: float
    event: str
    share_a: float
    share_b: float

    def __repr__(self) -> str:
        return (
            f"Epsilon is at least {self.epsilon:.3f}, with {100 * self.confidence:g}% confidence.\n"
            f"The event '{self.event}' happened in {self.share_a:.2%} of draws on a "
            f"and {self.share_b:.2%} on b."
        )


def audit(
    mechanism: Mechanism,
    a: Any,
    b: Any,
    *,
    statistic: Callable[[Any], ArrayLike],
    delta: float = 0,
    draws: int = 20_000,
    confidence: float = 0.95,
    rng: np.random.Generator,
) -> Audit:
    """Run a mechanism on two neighbouring inputs, and bound its epsilon from below.

    A bound above the claimed epsilon refutes the claim. A bound below it proves nothing.

    Parameters
    ----------
    mechanism
        ``mechanism(data, size, rng)`` returns `size` independent outputs, one per row.
    a, b
        Two inputs that differ by one person.
    statistic
        Turns a batch of outputs into one number, or one True or False, per output.
    delta
        The delta that the mechanism claims: 0, or between 0 and 1.
    draws
        Outputs drawn on each input. Half choose a threshold on the statistic. The other half
        measure it, so that luck in the choice cannot inflate the bound.
    confidence
        The chance that the bound is true, between 0 and 1.
    """
    require_whole(draws=draws)
    require_probability(confidence=confidence)
    require_generator(rng)
    if delta != 0:
        require_probability(delta=delta)
    if draws < 2:
        raise ValueError("draws must be at least 2: one half chooses the event, one measures it.")

    on_a, on_b = (_sample(mechanism, data, statistic, draws, rng) for data in (a, b))
    half = draws // 2
    sign, cut, a_is_likelier = _most_telling_event(on_a[:half], on_b[:half], delta, confidence)
    trials = draws - half
    hits_a, hits_b = (int((sign * each[half:] >= sign * cut).sum()) for each in (on_a, on_b))
    more, fewer = (hits_a, hits_b) if a_is_likelier else (hits_b, hits_a)

    # Clopper and Pearson's exact limits. Either may be wrong, so each gets half of the risk.
    risk = (1 - confidence) / 2
    at_least = special.betaincinv(more, trials - more + 1, risk) if more else 0.0
    at_most = special.betaincinv(fewer + 1, trials - fewer, 1 - risk) if fewer < trials else 1.0
    return Audit(
        epsilon=float(np.log(max((at_least - delta) / at_most, 1))),
        confidence=confidence,
        event=f"statistic {'>=' if sign > 0 else '<='} {cut + 0.0:.4g}",
        share_a=hits_a / trials,
        share_b=hits_b / trials,
    )


def _sample(
    mechanism: Mechanism,
    data: Any,
    statistic: Callable[[Any], ArrayLike],
    draws: int,
    rng: np.random.Generator,
) -> Floats:
    batches = []
    for start in range(0, draws, _BATCH):
        size = min(_BATCH, draws - start)
        batch = np.asarray(statistic(mechanism(data, size, rng)), dtype=float)
        if batch.shape not in [(size,), (size, 1)]:
            raise ValueError(
                f"Expected one number for each of {size} draws, but got shape {batch.shape}. The "
                "mechanism must return one output per row, and the statistic one number per row."
            )
        if np.isnan(batch).any():
            raise ValueError("The statistic gave NaN. To count missing outputs, use np.isnan.")
        batches.append(batch.ravel())
    return np.concatenate(batches)


def _most_telling_event(
    on_a: Floats, on_b: Floats, delta: float, confidence: float
) -> tuple[int, float, bool]:
    """Of the events ``sign * statistic >= sign * cut``, the one that promises the best bound."""
    trials, cuts = len(on_a), np.unique([on_a, on_b])
    # Two standard errors stricter than the final bound, to pass over flukes in the tails.
    z = 2 + special.ndtri((1 + confidence) / 2)

    def wilson_limit(hits: NDArray[np.intp], side: int) -> Floats:
        spread = z * np.sqrt(hits * (1 - hits / trials) + z**2 / 4)
        return np.asarray((hits + z**2 / 2 + side * spread) / (trials + z**2))

    events = []
    for sign in (1, -1):
        hits_a, hits_b = (
            trials - np.searchsorted(np.sort(sign * each), sign * cuts) for each in (on_a, on_b)
        )
        for a_is_likelier, more, fewer in ((True, hits_a, hits_b), (False, hits_b, hits_a)):
            promise = (wilson_limit(more, -1) - delta) / wilson_limit(fewer, 1)
            events.append((promise.max(), sign, float(cuts[promise.argmax()]), a_is_likelier))
    return max(events)[1:]
