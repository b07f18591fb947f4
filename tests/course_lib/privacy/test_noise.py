import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import course_lib as course
from course_lib import gaussian_counts, gaussian_sigma, private_counts, private_mean
from course_lib.privacy.noise import clipped, opendp_laplace

DRAWS = 30_000
# By the Dvoretzky-Kiefer-Wolfowitz inequality, a true sample's cumulative shares stray this far
# with probability under 1e-7, for any distribution.
FURTHEST = np.sqrt(np.log(2 / 1e-7) / (2 * DRAWS))


def fits(noise, exact, points):
    shares = np.searchsorted(np.sort(noise), points, side="right") / len(noise)
    return np.abs(shares - exact.cdf(points)).max() < FURTHEST


@pytest.mark.parametrize("kind", ["real", "simulated"])
@pytest.mark.parametrize(("epsilon", "sensitivity"), [(1, 1), (0.7, 3)])
def test_noise_is_discrete_laplace_and_a_wrong_scale_would_show(kind, epsilon, sensitivity):
    rng = None if kind == "real" else np.random.default_rng(0)
    noise = private_counts(np.full(DRAWS, 7), epsilon=epsilon, sensitivity=sensitivity, rng=rng) - 7
    decay, points = epsilon / sensitivity, np.arange(-100, 101)
    assert fits(noise, stats.dlaplace(decay), points)
    assert not fits(noise, stats.dlaplace(decay / 1.2), points)
    assert not fits(noise, stats.dlaplace(decay / 0.8), points)


def test_gaussian_noise_has_the_calibrated_sigma():
    noise = gaussian_counts(np.zeros(DRAWS), epsilon=1, delta=1e-5, rng=np.random.default_rng(0))
    sigma, points = gaussian_sigma(epsilon=1, delta=1e-5), np.linspace(-20, 20, 200)
    assert fits(noise, stats.norm(0, sigma), points)
    assert not fits(noise, stats.norm(0, 1.2 * sigma), points)


def test_real_noise_is_whole_fresh_and_unrelated_between_batches():
    np.random.seed(0)  # noqa: NPY002
    first = private_counts(np.zeros((2, 8192)), epsilon=0.1)
    np.random.seed(0)  # noqa: NPY002
    second = private_counts(np.zeros((1, 8192)), epsilon=0.1)
    assert first.dtype == np.int64 and first.min() < 0
    assert np.abs(np.corrcoef([*first, *second]) - np.eye(3)).max() < 0.08


@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)])
@pytest.mark.parametrize(
    "counts", [5, [], [[1, 2, 3], [4, 5, 2**53]], np.arange(20_000).reshape(4, -1).T]
)
def test_shape_and_order_are_kept(counts, rng):
    assert np.array_equal(private_counts(counts, epsilon=1000, rng=rng), counts)


def test_opendp_is_imported_only_for_real_noise():
    program = (
        "import sys, numpy, course_lib\n"
        "course_lib.private_counts([1], epsilon=1, rng=numpy.random.default_rng(0))\n"
        "print('opendp' in sys.modules)\n"
        "course_lib.private_counts([1], epsilon=1)\n"
        "print('opendp' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False", b"True"]


MECHANISMS = {
    "private_counts": lambda rng, epsilon: private_counts([1], epsilon=epsilon, rng=rng),
    "gaussian_counts": lambda rng, epsilon: gaussian_counts(
        [1], epsilon=epsilon, delta=1e-5, rng=rng
    ),
    "private_mean": lambda rng, epsilon: private_mean([1], bounds=(0, 1), epsilon=epsilon, rng=rng),
    "cell": lambda rng, epsilon: course.PrivateCellModel({"a": [0]}, epsilon=epsilon, rng=rng),
    "linear": lambda rng, epsilon: course.PrivateLinearModel(
        epsilon=epsilon, delta=1e-5, public_rows=9, rng=rng
    ),
    "budget": lambda rng, epsilon: course.Budget(epsilon=epsilon),
    "denoise": lambda rng, epsilon: course.denoise([1], epsilon=epsilon),
}


def refused_before_any_draw(call, message):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=message):
        call(rng)
    return rng.random() == np.random.default_rng(0).random()


@pytest.mark.parametrize("name", MECHANISMS)
@pytest.mark.parametrize("epsilon", [0, -1, np.inf, np.nan, "1", None, True])
def test_bad_epsilon(name, epsilon):
    assert refused_before_any_draw(lambda rng: MECHANISMS[name](rng, epsilon), "epsilon must be")


@pytest.mark.parametrize("delta", [0, 1, -0.1, 2, np.nan])
def test_bad_delta(delta):
    assert refused_before_any_draw(
        lambda rng: gaussian_counts([1], epsilon=1, delta=delta, rng=rng), "delta must be"
    )


@pytest.mark.parametrize("counts", [[1.5], [np.nan], [np.inf], [-1], ["3"], [None], [1e300]])
def test_bad_counts(counts):
    assert refused_before_any_draw(lambda rng: private_counts(counts, epsilon=1, rng=rng), "whole")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sensitivity": 0}, "sensitivity"),
        ({"sensitivity": 1.5}, "sensitivity"),
        ({"rng": 0}, "default_rng"),
        ({"epsilon": 1e-300}, "more epsilon"),
    ],
)
def test_other_bad_parameters(options, message):
    with pytest.raises(ValueError, match=message):
        private_counts([1], **{"epsilon": 1} | options)


def test_float_noise_exists_only_as_a_simulation():
    with pytest.raises(ValueError, match="simulation"):
        gaussian_counts([1], epsilon=1, delta=1e-5, rng=None)


@pytest.mark.parametrize(
    ("values", "total"), [([1, 2, 900], 8), ([1, np.nan], 1), ([-np.inf, np.inf], 5)]
)
def test_the_clipped_values_are_the_ones_used(values, total):
    assert clipped(values, bounds=(0, 5)).sum() == total
    mean = private_mean(values, bounds=(0, 5), epsilon=1e7, rng=np.random.default_rng(0))
    assert mean == pytest.approx(total / np.count_nonzero(~np.isnan(values)))


def test_mean_of_nobody_is_a_number_in_bounds():
    assert 10 <= private_mean([], bounds=(10, 20), epsilon=1) <= 20


@pytest.mark.parametrize("bounds", [None, (5, 0), (0, np.inf), (0, 1, 2)])
def test_bounds_are_required(bounds):
    with pytest.raises(ValueError, match="bounds must be"):
        private_mean([20, 30, 987], bounds=bounds, epsilon=1)


@pytest.mark.parametrize("odd", ["NA", "refused", "", None, pd.NA, [1], 10**400])
def test_a_cell_with_no_number_is_left_out_of_a_mean(odd):
    values = pd.Series([3, "3", 3.0, " 7 ", odd], dtype=object)
    assert private_mean(values, bounds=(0, 10), epsilon=1e9) == pytest.approx(4, abs=1e-4)


@pytest.mark.parametrize("highest", [100_000, 10**9])
def test_rounding_does_not_bias_a_mean(highest):
    rng = np.random.default_rng(0)
    mean = private_mean(np.full(200_000, 40), bounds=(0, highest), epsilon=1e6, rng=rng)
    assert mean == pytest.approx(40, abs=2)


@pytest.mark.parametrize("epsilon", [np.float32(0.3), np.float16(0.3), Fraction(1, 3), np.int8(3)])
def test_epsilon_may_be_any_real_number(epsilon):
    for name, mechanism in MECHANISMS.items():
        given, plain = (mechanism(np.random.default_rng(0), e) for e in (epsilon, float(epsilon)))
        assert name in ("cell", "linear", "budget") or np.allclose(given, plain, atol=0, rtol=1e-9)
    noise = private_counts(np.zeros(DRAWS), epsilon=epsilon, sensitivity=3)
    assert fits(noise, stats.dlaplace(float(epsilon) / 3), np.arange(-100, 101))


def test_counts_may_be_a_frame_of_nullable_integers():
    counts = pd.DataFrame({"a": [1, 2], "b": [3, 4]}, dtype="Int64")
    assert private_counts(counts, epsilon=1000).tolist() == [[1, 3], [2, 4]]
    with pytest.raises(ValueError, match="none missing"):
        private_counts(counts.mask(counts == 4), epsilon=1)


@pytest.mark.parametrize("features", [set(), {"contrib"}])
def test_opendps_flags_are_left_as_they_were(features, monkeypatch):
    from opendp import mod

    monkeypatch.setattr(mod, "GLOBAL_FEATURES", set(features))
    private_counts([1], epsilon=1)
    assert features == mod.GLOBAL_FEATURES


def test_opendp_never_prices_the_noise_above_epsilon():
    settings = [(tenths / 10, points) for tenths in range(1, 20) for points in (1, 3, 7)]
    rounded_down = [(e, s) for e, s in settings if Fraction(s / e) < s / Fraction(e)]
    assert len(rounded_down) > 10
    for epsilon, sensitivity in rounded_down:
        price = opendp_laplace(epsilon, sensitivity).map(sensitivity)
        assert epsilon * (1 - 1e-12) < price <= epsilon


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_of_text_is_not_averaged(dtype):
    with pytest.raises(ValueError, match="decimal"):
        private_mean(pd.Series(["7,5"] * 1000, dtype=dtype), bounds=(0, 10), epsilon=1)
    mostly_blank = pd.Series(["7.5", "7.5", "7,5", "", " ", None, None], dtype=dtype)
    assert private_mean(mostly_blank, bounds=(0, 10), epsilon=1e9) == pytest.approx(7.5, abs=1e-3)
