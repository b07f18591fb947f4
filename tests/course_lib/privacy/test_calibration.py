import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import (
    classic_gaussian_sigma,
    delta_between,
    epsilon_for_error_bar,
    error_bar,
    gaussian_delta,
    gaussian_sigma,
)

K = np.arange(-400, 401)


def normalised(mass):
    return mass / mass.sum()


@pytest.mark.parametrize(
    ("sigma", "epsilon", "delta"),
    [(10, 0.1, 0.008751768145810), (1, math.log(3), 0.10985556344445052)],
)
def test_gaussian_delta_matches_googles_values(sigma, epsilon, delta):
    assert gaussian_delta(sigma=sigma, epsilon=epsilon) == pytest.approx(delta, abs=1e-14)


@pytest.mark.parametrize(
    ("epsilon", "delta", "sensitivity", "sigma"),
    [
        (1, 6.486452831e-47, 1, "14.0000"),
        (10, 1e-5, 1, "0.49989"),
        (0.5, 1e-6, 2, "16.115"),
        (0.5, 1e-5, 1, "7.032"),
    ],
)
def test_gaussian_sigma_matches_reference_values(epsilon, delta, sensitivity, sigma):
    found = gaussian_sigma(epsilon=epsilon, delta=delta, sensitivity=sensitivity)
    assert f"{found:.{len(sigma.partition('.')[2])}f}" == sigma


@given(st.floats(1e-4, 500), st.floats(-40, -0.1))
def test_sigma_is_valid_and_the_smallest(epsilon, log_delta):
    delta = 10**log_delta
    sigma = gaussian_sigma(epsilon=epsilon, delta=delta)
    assert gaussian_delta(sigma=sigma, epsilon=epsilon) <= delta
    assert gaussian_delta(sigma=sigma * 0.9999, epsilon=epsilon) > delta


def test_classic_formula_is_offered_only_in_its_range():
    assert round(classic_gaussian_sigma(epsilon=0.5, delta=1e-6, sensitivity=2), 1) == 21.2
    with pytest.raises(ValueError, match="gaussian_sigma"):
        classic_gaussian_sigma(epsilon=10, delta=1e-5)


def test_discrete_laplace_delta_matches_dp_accounting():
    p, q = (normalised(np.exp(-0.5 * np.abs(K - centre))) for centre in (0, 4))
    assert delta_between(p, q, epsilon=1) == pytest.approx(0.39346934, abs=1e-8)


def test_integer_gaussian_noise_is_not_covered_by_the_continuous_calibration():
    p, q = (normalised(np.exp(-((K - centre) ** 2) / 2)) for centre in (0, 1))
    assert delta_between(p, q, epsilon=1) == pytest.approx(0.1414, abs=1e-4)
    assert gaussian_delta(sigma=1, epsilon=1) == pytest.approx(0.1269, abs=1e-4)


@pytest.mark.parametrize("epsilon", [0, 1, 1000])
def test_bounded_noise_has_the_same_delta_at_every_epsilon(epsilon):
    p, q = (normalised(1.0 * ((start <= K) & (start + 400 > K))) for start in (-200, -6))
    assert delta_between(p, q, epsilon=epsilon) == pytest.approx(0.485)


def test_delta_needs_two_distributions():
    with pytest.raises(ValueError, match="summing to 1"):
        delta_between([3, 1], [1, 3], epsilon=1)


@given(st.floats(0.2, 8), st.integers(1, 3), st.floats(0.5, 0.999))
def test_error_bar_is_the_narrowest_that_holds(epsilon, sensitivity, confidence):
    mass = normalised(np.exp(-epsilon * np.abs(K) / sensitivity))
    bar = error_bar(epsilon=epsilon, sensitivity=sensitivity, confidence=confidence)
    assert mass[np.abs(K) < bar].sum() - 1e-9 < confidence <= mass[np.abs(K) <= bar].sum() + 1e-9


@given(st.integers(0, 10_000))
def test_error_bar_converts_back(margin):
    epsilon = epsilon_for_error_bar(margin)
    assert error_bar(epsilon=epsilon) == margin < error_bar(epsilon=epsilon * 0.999999)
