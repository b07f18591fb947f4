import numpy as np
import pytest

from course_lib.datasets import load_cholera_deaths, load_house_sales
from course_lib.maps.denoising import FEWEST_CELLS, denoise
from course_lib.maps.grid import Grid
from course_lib.maps.search import pass_rates
from course_lib.privacy.noise import private_counts

pytestmark = pytest.mark.filterwarnings("error")

ROW, COLUMN = np.indices((24, 24))
AWKWARD = {
    "empty": 0 * ROW,
    **{f"flat at {level}": 0 * ROW + level for level in (1, 7, 119, 240, 3_000_000)},
    **{f"checkerboard of {size}": (ROW + COLUMN) % 2 * size for size in (1, 4, 30, 3_000_000)},
    **{f"spike of {size}": ((ROW == 9) & (COLUMN == 9)) * size for size in (5, 3_000_000)},
    "thin lines": ((ROW == 5) | (ROW == COLUMN)) * 8,
    "smooth hills": (30 * (1 + np.sin(ROW / 4) * np.cos(COLUMN / 5))).round(),
    "dense": np.random.default_rng(0).poisson(60, ROW.shape),
    "heavy-tailed": np.random.default_rng(0).lognormal(3, 1.5, ROW.shape).round(),
    "one row": np.arange(FEWEST_CELLS) * 3,
    "one column": np.arange(50)[:, None] % 7,
    "three cells": np.array([1, 0, 1]),
}


@pytest.fixture(scope="module")
def houses():
    sales = load_house_sales()
    return Grid(x=(484_000, 540_000), y=(194_000, 232_000), shape=(64, 64)).count(sales.x, sales.y)


def noised(true, epsilon):
    return private_counts(true, epsilon=epsilon, rng=np.random.default_rng(0))


def denoised_counts(true, *, epsilon, rng):
    return denoise(private_counts(true, epsilon=epsilon, rng=rng), epsilon=epsilon)


def rmse_against_clamping(true, epsilon):
    rng = np.random.default_rng(0)
    denoised = clamped = 0.0
    for _ in range(20):
        noisy = private_counts(true, epsilon=epsilon, rng=rng)
        denoised += np.sqrt(np.mean((denoise(noisy, epsilon=epsilon) - true) ** 2))
        clamped += np.sqrt(np.mean((noisy.clip(0) - true) ** 2))
    return denoised / clamped


def test_house_sales_have_under_three_quarters_of_the_error_of_clamping(houses):
    assert rmse_against_clamping(houses, 0.5) < 0.7


def test_house_sales_pass_the_gate_on_far_less_epsilon(houses):
    rng = np.random.default_rng(0)
    denoised = pass_rates(houses, [0.85, 2], rng=rng, mechanism=denoised_counts)
    assert denoised["all"].min() >= 0.9
    assert pass_rates(houses, [1.9], rng=rng)["all"].item() < 0.9


@pytest.mark.parametrize("epsilon", [0.1, 2])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_grids_are_never_much_worse_than_clamping(name, epsilon):
    assert rmse_against_clamping(AWKWARD[name], epsilon) <= 1.1


def test_the_total_is_kept_where_clamping_inflates_it(houses):
    noisy = noised(houses, 0.5)
    assert noisy.clip(0).sum() > 1.1 * houses.sum()
    assert denoise(noisy, epsilon=0.5).sum() == pytest.approx(houses.sum(), rel=0.02)


def test_the_same_noisy_count_means_more_among_busy_neighbours():
    noisy = noised((COLUMN < 12) * 6, 0.5)
    noisy[12, 4] = noisy[12, 20] = 3
    estimate = denoise(noisy, epsilon=0.5)
    assert estimate[12, 4] > 3
    assert estimate[12, 20] < 0.5


def test_most_empty_cells_share_one_small_value_above_zero(houses):
    estimate = denoise(noised(houses, 1), epsilon=1)
    assert 0 < estimate.min() < 0.2
    assert np.mean(estimate[houses == 0] == estimate.min()) > 0.6


@pytest.mark.parametrize("epsilon", [20, 1000])
def test_negligible_noise_gives_back_the_counts(houses, epsilon):
    for true in (houses, *AWKWARD.values()):
        estimate = denoise(true, epsilon=epsilon)
        np.testing.assert_array_equal(estimate[true > 0], true[true > 0])
        np.testing.assert_allclose(estimate, true, atol=1e-6)


@pytest.mark.parametrize("epsilon", [0.01, 0.1, 1, 3])
@pytest.mark.parametrize("people", [0, 20, 500])
@pytest.mark.parametrize("shape", [(1, 3), (5, 5), (6, 6), (1, 200), (64, 64), (150, 150)])
def test_nobody_is_added_to_the_raw_total(shape, people, epsilon):
    rng = np.random.default_rng(0)
    cells = shape[0] * shape[1]
    true = rng.multinomial(people, np.full(cells, 1 / cells)).reshape(shape)
    noisy = [private_counts(true, epsilon=epsilon, rng=rng) for _ in range(7)]
    raw = np.array([max(draw.sum(), 0) for draw in noisy])
    added = [denoise(draw, epsilon=epsilon).sum() for draw in noisy] - raw
    # Cells that stand clear of the noise, by luck or not, can carry the odd draw over the limit.
    assert (added <= np.minimum(0.02 * raw, 10) + 1e-6).sum() >= 5


def test_a_swamped_map_holds_about_as_many_people_as_it_should(houses):
    rng = np.random.default_rng(0)
    true = rng.multinomial(500, houses.ravel() / houses.sum()).reshape(houses.shape)
    maps = [denoised_counts(true, epsilon=0.1, rng=rng) for _ in range(60)]
    # The raw total is 500 give or take 905, so with its negative draws set to 0 it averages 665.
    assert 450 < np.mean([estimate.sum() for estimate in maps]) < 850
    assert rmse_against_clamping(true, 0.1) < 0.1


@pytest.mark.parametrize("epsilon", [0.01, 0.1, 1, 5])
@pytest.mark.parametrize("side", [3, 8, 64, 200])
def test_a_lone_peak_survives_even_when_the_raw_total_is_negative(side, epsilon):
    noisy = noised(np.zeros((side, side), int), epsilon)
    noisy[0, 2] = peak = round(15 / epsilon)
    noisy[-1, 0] -= abs(noisy.sum()) + 1
    estimate = denoise(noisy, epsilon=epsilon)
    assert estimate[0, 2] == peak
    assert estimate.sum() < 1.5 * peak


def test_a_town_of_small_counts_survives_in_an_empty_county():
    true = np.zeros((64, 64), int)
    true[20:25, 20:25] = 40  # Four noise scales: no one cell stands clear.
    rng = np.random.default_rng(0)
    kept = [denoised_counts(true, epsilon=0.1, rng=rng)[20:25, 20:25].sum() for _ in range(20)]
    assert min(kept) > 0.6 * true.sum()


def test_noise_alone_rarely_makes_a_peak():
    rng = np.random.default_rng(0)
    tops = [denoised_counts(0 * ROW, epsilon=0.1, rng=rng).max() for _ in range(200)]
    assert np.mean(np.array(tops) > 90) <= 0.05


def test_the_faint_cells_of_a_small_map_outlast_a_dip_in_the_raw_total():
    addresses = load_cholera_deaths()
    deaths = addresses.loc[addresses.index.repeat(addresses.deaths)]
    true = Grid((-15_700, -14_600), (6_712_000, 6_713_200), (12, 11)).count(deaths.x, deaths.y)
    rates = pass_rates(
        true, [2], rng=np.random.default_rng(0), draws=200, mechanism=denoised_counts
    )
    assert rates["all"].item() >= 0.85


def test_counts_far_above_the_noise_are_unchanged():
    noisy = noised(AWKWARD["flat at 3000000"], 0.1)
    np.testing.assert_array_equal(denoise(noisy, epsilon=0.1), noisy)


def test_a_tiny_grid_is_only_clamped_and_scaled():
    assert denoise([4, 0, 1], epsilon=1).tolist() == [4, 0, 1]
    # 45 is a peak. The raw total is 50, so with 2% of slack the other 8 are scaled to 6.
    assert denoise([45, 4, -3, 4], epsilon=1).tolist() == [45, 3, 0, 3]


@pytest.mark.parametrize("epsilon", [1e-4, 0.03, 1, 30, 700, 1000])
@pytest.mark.parametrize("shape", [(1,), (1, 1), (40,), (1, 40), (40, 1), (2, 16), (30, 17)])
def test_any_shape_and_epsilon_give_finite_counts_in_that_shape(shape, epsilon):
    true = np.random.default_rng(0).choice([0, 0, 1, 50, 2**52], shape)
    for noisy in (noised(true, epsilon), np.full(shape, -3)):
        estimate = denoise(noisy, epsilon=epsilon)
        assert (estimate.shape, estimate.dtype) == (shape, np.float64)
        assert np.isfinite(estimate).all()
        assert estimate.min() >= 0


def test_only_epsilon_over_sensitivity_matters_and_the_input_is_left_alone(houses):
    noisy = noised(houses, 0.5).astype(float)
    estimate = denoise(noisy, epsilon=0.5)
    np.testing.assert_array_equal(noisy, noised(houses, 0.5))
    np.testing.assert_array_equal(denoise(noisy, epsilon=2, sensitivity=4), estimate)


def test_no_direction_is_favoured(houses):
    noisy = noised(houses, 0.5)
    turned = denoise(np.rot90(noisy), epsilon=0.5)
    np.testing.assert_allclose(turned, np.rot90(denoise(noisy, epsilon=0.5)), atol=1e-3)


@pytest.mark.parametrize(
    ("noisy", "options", "message"),
    [
        ([1, 2], {"epsilon": 0}, "epsilon must be"),
        ([1, 2], {"epsilon": np.inf}, "epsilon must be"),
        ([1, 2], {"epsilon": 1, "sensitivity": 0.5}, "sensitivity must be"),
        ([1, 2.5], {"epsilon": 1}, "whole numbers"),
        ([1, np.nan], {"epsilon": 1}, "NaN or infinite"),
        ([1, np.inf], {"epsilon": 1}, "NaN or infinite"),
        ([], {"epsilon": 1}, "not empty"),
        ([[[1]]], {"epsilon": 1}, "one row or a grid"),
    ],
)
def test_bad_input_is_refused_by_name(noisy, options, message):
    with pytest.raises(ValueError, match=message):
        denoise(noisy, **options)
