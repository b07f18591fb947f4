import numpy as np
import pytest

from course_lib import gaussian_counts, pass_rates, smallest_epsilon, utility_gate

HILL = np.add.outer(np.arange(12), np.arange(12)) * 10 + 50


def check(gate, name):
    return next(each for each in gate.checks if each.name == name)


def test_40_by_40_fails_as_in_the_reference():
    rng = np.random.default_rng(0)
    true = rng.poisson(60, (40, 40))
    gate = utility_gate(true, true + rng.normal(0, 21.2, (40, 40)), clamp=True, sigma=21.2)
    assert not gate.passed and not gate
    assert gate.failed == ["Spearman", "overlap", "KL"]
    assert "-0.0365 to 0.0353" in check(gate, "Moran").note
    assert gate.table().needs["Moran"] == "-0.0365 to 0.0353"
    assert "21.2" in check(gate, "RMSE").note and "misleads" in check(gate, "overlap").note
    assert [bool(each.remedy) for each in gate.checks] == [False, True, True, True, False]
    assert "more epsilon or larger cells" in repr(gate)


def test_values_are_not_rounded_and_the_threshold_itself_passes():
    true, noisy = [1, 2, 3, 4], [1, 3, 2, 4]  # Spearman is exactly 0.8.
    assert check(utility_gate(true, noisy), "Spearman").passed
    assert not check(utility_gate(true, noisy, min_spearman=0.80003), "Spearman").passed


def test_each_threshold_can_be_set():
    noisy = HILL + 90 * (-1) ** np.add.outer(np.arange(12), np.arange(12))
    assert len(utility_gate(HILL, noisy, clamp=True, min_overlap=1).failed) == 5
    loose = {"max_rmse_share": 9, "min_spearman": 0, "min_overlap": 0, "max_kl": 9}
    assert utility_gate(HILL, noisy, clamp=True, max_moran_change=9, **loose).passed


@pytest.mark.parametrize("change", [0.1, 0.5])
def test_the_moran_row_shows_the_range_that_decided(change):
    street, rng = [2, 9, 40, 90, 44, 12, 3, 0], np.random.default_rng(0)
    verdicts = set()
    for noisy in [np.arange(8), *rng.integers(90, size=(40, 8))]:
        gate = utility_gate(street, noisy, max_moran_change=change)
        moran = check(gate, "Moran")
        low, high = map(float, gate.table().needs["Moran"].split(" to "))
        assert moran.passed == (low <= moran.value <= high)
        assert moran.threshold == pytest.approx(change * gate.metrics.moran_true)
        assert high == pytest.approx((1 + change) * gate.metrics.moran_true, abs=1e-4)
        verdicts.add(moran.passed)
    assert verdicts == {True, False}


def test_a_clustered_map_shows_the_band_around_its_own_moran():
    gate = utility_gate(HILL, HILL)
    true = gate.metrics.moran_true
    assert gate.table().needs["Moran"] == f"{true:.4f} ± {true / 10:.4g}"


def test_invented_clustering_fails():
    true = np.random.default_rng(0).permutation(HILL.ravel()).reshape(12, 12)
    moran = check(utility_gate(true, HILL), "Moran")
    assert "no clustering" in moran.note and not moran.passed


@pytest.mark.parametrize("true", [[5], [5, 5, 5]])
def test_undefined_passes_only_for_equal_maps(true):
    assert utility_gate(true, true).passed
    gate = utility_gate(true, np.add(true, 1))
    assert gate.failed == ["Spearman", "Moran"] and "undefined" in repr(gate)


def test_empty_overlap_check_says_so():
    assert "empty check" in check(utility_gate([3, 2, 1], [1, 2, 3]), "overlap").note


def test_pass_rate_rises_with_epsilon():
    rates = pass_rates(HILL, [0.001, 5], draws=20, rng=np.random.default_rng(0))
    assert list(rates) == ["RMSE", "Spearman", "overlap", "KL", "Moran", "all"]
    assert rates["all"].tolist() == [0, 1]


def failing_every(nth):
    draws = iter(range(1, 10**6))
    return lambda true, epsilon, rng: true * (2 if next(draws) % nth == 0 or epsilon < 1 else 1)


def test_search_stops_at_the_first_epsilon_that_reaches_the_target():
    options = {"rng": np.random.default_rng(0), "epsilons": [2, 0.5, 1], "draws": 20}
    found = smallest_epsilon(HILL, mechanism=failing_every(10), **options)
    assert (found.epsilon, found.pass_rate, found.binding) == (1, 0.9, "RMSE")
    missed = smallest_epsilon(HILL, mechanism=failing_every(5), **options)
    assert (missed.epsilon, missed.pass_rate) == (None, 0.8)


def test_search_says_plainly_when_no_epsilon_passes():
    def gaussian(true, epsilon, rng):
        return gaussian_counts(true, epsilon=epsilon, delta=1e-5, rng=rng)

    sparse = np.concatenate([np.zeros(1200), np.arange(400) * 10 + 100]).reshape(40, 40)
    found = smallest_epsilon(sparse, mechanism=gaussian, rng=np.random.default_rng(0))
    assert (found.epsilon, found.binding) == (None, "Spearman")
    assert repr(found).startswith("No epsilon up to 10 passes")


@pytest.mark.parametrize(
    "options", [{"epsilons": []}, {"epsilons": [0]}, {"target": 90}, {"draws": 0}, {"rng": None}]
)
def test_bad_search_names_the_option(options):
    with pytest.raises(ValueError, match=next(iter(options)).removesuffix("s")):
        smallest_epsilon(HILL, **{"rng": np.random.default_rng(0)} | options)
