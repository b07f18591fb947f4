import numpy as np
import pytest

from course_lib import audit, gaussian_sigma, private_counts

SIGMA = gaussian_sigma(epsilon=1, delta=1e-5)


def honest(counts, size, rng, epsilon=1):
    return private_counts(np.tile(counts, (size, 1)), epsilon=epsilon, rng=rng)


def shared_seed(counts, size, rng):
    seed = rng.integers(2**32)
    return np.hstack([honest([count], size, np.random.default_rng(seed)) for count in counts])


def lowest_bit(outputs):
    fraction, exponent = np.frexp(outputs)
    digits = (fraction * 2**53).astype(np.int64)
    return exponent + np.log2(np.maximum(digits & -digits, 1))


BUGS = {
    "half the noise": (lambda c, n, rng: honest(c, n, rng, 2), [10], [11], np.asarray),
    "no limit": (lambda rows, n, rng: honest([len(rows)], n, rng), "ab", "abccccc", np.asarray),
    "bounded": (lambda c, n, rng: c + (honest(c, n, rng) - c).clip(-3, 3), [10], [11], np.asarray),
    "empty left out": (
        lambda c, n, rng: np.where(c, honest(c, n, rng), np.nan),
        [0],
        [1],
        np.isnan,
    ),
    "shared seed": (shared_seed, [10, 13], [11, 13], np.diff),
    "float bits": (lambda c, n, rng: c + rng.laplace(0, 1, n), 0, 1, lowest_bit),
}


def bounds(mechanism, a, b, statistic, **options):
    audits = (
        audit(mechanism, a, b, statistic=statistic, rng=np.random.default_rng(seed), **options)
        for seed in range(100)
    )
    return np.array([each.epsilon for each in audits])


@pytest.mark.locked_only
@pytest.mark.parametrize("bug", BUGS)
def test_planted_bug_is_exposed_in_95_of_100_seeds(bug):
    assert (bounds(*BUGS[bug]) > 1).sum() >= 95


@pytest.mark.locked_only
def test_half_the_gaussian_noise_is_exposed_with_more_draws():
    found = bounds(
        lambda c, n, rng: c + rng.normal(0, SIGMA / 2, n),
        0,
        1,
        np.asarray,
        delta=1e-5,
        draws=100_000,
    )
    assert (found > 1).sum() >= 95


@pytest.mark.locked_only
def test_correct_mechanism_is_bounded_tightly_and_rarely_accused():
    found = bounds(honest, [10], [11], np.asarray)
    assert found.min() >= 0.9
    assert (found > 1).sum() <= 5


@pytest.mark.locked_only
def test_choosing_among_many_events_does_not_invent_a_leak():
    found = bounds(lambda _, n, rng: rng.random(n), 0, 1, np.asarray, draws=2000)
    assert (found > 0).sum() <= 5


def test_delta_excuses_a_rare_leak():
    def leaky(count, size, rng):
        return count * (rng.random(size) < 0.01)

    options = {"statistic": np.asarray, "rng": np.random.default_rng(0)}
    assert audit(leaky, 0, 1, **options).epsilon > 2
    assert audit(leaky, 0, 1, delta=0.01, **options).epsilon == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 1}, "at least 2"),
        ({"confidence": 95}, "confidence"),
        ({"delta": 1}, "delta"),
        ({"rng": None}, "default_rng"),
        ({"statistic": np.sum}, "one number per row"),
        ({"statistic": lambda outputs: outputs * np.nan}, "isnan"),
    ],
)
def test_bad_audit_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        audit(
            honest, [0], [1], **{"statistic": np.asarray, "rng": np.random.default_rng(0)} | options
        )
