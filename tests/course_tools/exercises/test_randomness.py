import numpy as np
import pytest
from repeated_checks import RIGHT_TRIES, WRONG_TRIES
from scipy import stats

from course_lib.exercises.judging import MistakeError
from course_lib.exercises.randomness import expect_distribution, expect_shares


def laplace_cdf(x):
    return 0.5 + 0.5 * np.sign(x) * -np.expm1(-np.abs(x))


def passes(judge, tries):
    rng, passed = np.random.default_rng(0), 0
    for _ in range(tries):
        try:
            judge(rng)
        except MistakeError:
            continue
        passed += 1
    return passed


@pytest.mark.locked_only
@pytest.mark.parametrize(
    ("scale", "tries", "passed"),
    [(1, RIGHT_TRIES, RIGHT_TRIES), *((scale, WRONG_TRIES, 0) for scale in (0, 0.5, 2))],
)
def test_only_noise_of_the_right_scale_passes(scale, tries, passed):
    def judge(rng):
        expect_distribution(rng.laplace(0, scale, 2000), laplace_cdf, on="zeros")

    assert passes(judge, tries) == passed


def test_ties_in_discrete_noise_are_no_fault():
    rng = np.random.default_rng(0)
    draws = rng.geometric(0.5, 2000) - rng.geometric(0.5, 2000)
    expect_distribution(draws, stats.dlaplace(np.log(2)).cdf, on="zeros")
    with pytest.raises(MistakeError, match="right distribution"):
        expect_distribution(draws, stats.dlaplace(np.log(2) / 3).cdf, on="zeros")


def test_a_missing_draw_is_named():
    with pytest.raises(MistakeError, match="NaN"):
        expect_distribution([0.1, np.nan], laplace_cdf, on="zeros")


@pytest.mark.locked_only
@pytest.mark.parametrize(
    ("chance", "tries", "passed"), [(0.73, RIGHT_TRIES, RIGHT_TRIES), (0.88, WRONG_TRIES, 0)]
)
def test_only_the_right_shares_pass(chance, tries, passed):
    def judge(rng):
        heads = (rng.random(1000) < chance).sum()
        expect_shares([heads, 1000 - heads, 0], [0.73, 0.27, 0], draws=1000, on="coins")

    assert passes(judge, tries) == passed


@pytest.mark.parametrize("count", [1, -1, 1001])
def test_an_impossible_count_fails(count):
    with pytest.raises(MistakeError):
        expect_shares([count], [0], draws=1000, on="coins")


@pytest.mark.parametrize(
    ("centre", "scale", "words"),
    [(0, 0, "all the same"), (0, 0.5, "too small"), (0, 2, "too large"), (1, 1, "off centre")],
)
def test_the_message_says_which_way_it_is_wrong(centre, scale, words):
    draws = np.random.default_rng(0).laplace(centre, scale, 2000)
    with pytest.raises(MistakeError, match=words):
        expect_distribution(draws, laplace_cdf, on="zeros")
