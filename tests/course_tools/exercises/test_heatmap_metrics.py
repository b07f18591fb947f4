"""The exercises of lesson 05. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import numpy as np
import pandas as pd
import pytest
from repeated_checks import passes
from scipy import stats

from course_lib import heatmap_metrics, morans_i, utility_gate
from course_lib.exercises import heatmap_metrics as exercises


def top(grid, k):
    return set(np.argsort(grid, axis=None)[-k:])


def shares_kl(true, noisy):
    p, q = true / true.sum(), noisy / noisy.sum()
    return np.nansum(p * np.log(p / q))


def scaled(values, true):
    return values * true.sum() / values.sum()


def hill(side):
    north, east = np.mgrid[:side, :side] / side
    return np.sin(3 * north) * np.sin(3 * east)


WRONG = {
    "restored_moran": [
        (lambda n, s: morans_i(n), "still shrunk"),
        (lambda n, s: morans_i(n) * (1 + s**2 / n.var()), "already includes"),
        (lambda n, s: morans_i(n) * (1 - s**2 / n.var()), "shrinks it again"),
        (lambda n, s: morans_i(n) / (1 - s / n.var()), "square sigma"),
    ],
    "fooled_ranks": [
        (lambda t: t, "KL is only"),
        (lambda t: t**2, "total"),
        (lambda t: t[::-1], "order changed"),
        (lambda t: np.full(t.shape, t.mean()), "order changed"),
        (lambda t: 3 * t - 2 * t.mean(), "negative"),
    ],
    "top_k": [
        (lambda t, n, k: len(top(t, k) & top(n, k)) / len(top(t, k) | top(n, k)), "either list"),
        (lambda t, n, k: len(top(t, k) & top(n, k)), "Divide by k"),
        (lambda t, n, k: len(top(-t, k) & top(-n, k)) / k, "quietest"),
        (
            lambda t, n, k: np.mean(t.argsort(axis=None)[-k:] == n.argsort(axis=None)[-k:]),
            "should be",
        ),
    ],
    "halved_moran": [(900, "variance"), (15, "0.8")],
    "negative_kl": [
        (lambda t, n: np.nansum(t * np.log(t / n)), "own total"),
        (lambda t, n: shares_kl(n, t), "swapped"),
    ],
    "right_metric": [("rmse", "cannot see order"), ("Spearman", "quiet cells")],
}

ALSO_RIGHT = {
    "halved_moran": [30, 30.0, "30"],
    "top_k": [
        lambda t, n, k: round(len(top(t, k) & top(n, k)) / k, 4),
        lambda t, n, k: (pd.Series(n.ravel()).nlargest(k).index.isin(top(t, k))).mean(),
    ],
    "negative_kl": [shares_kl, stats.entropy, lambda t, n: round(shares_kl(t, n), 4)],
    "right_metric": ["Top-k overlap", ["overlap"], "top_k_overlap"],
    "restored_moran": [lambda n, s: round(morans_i(n) / (1 - s**2 / n.var(ddof=1)), 4)],
    "fooled_ranks": [
        lambda t: scaled(t**2, t).tolist(),
        lambda t: scaled(np.log(t + 1), t),
        lambda t: (t + 9 * t.mean()) / 10,
    ],
}


def test_halving_sigma_halves_a_simulated_map():
    true = 30 * stats.zscore(hill(200), axis=None)
    noisy = np.random.default_rng(0).normal(true, exercises.sigma_that_halves())
    assert morans_i(noisy) / morans_i(true) == pytest.approx(0.5, abs=0.015)


def test_restored_moran_finds_the_true_one():
    rng = np.random.default_rng(0)
    true = rng.normal(100 * hill(200), 25)
    noisy = rng.normal(true, 30)
    assert morans_i(noisy) < morans_i(true) - 0.15
    assert exercises.restored(noisy, 30) == pytest.approx(morans_i(true), abs=0.02)


def test_overlap_and_divergence_match_the_library_and_scipy():
    true, noisy = np.random.default_rng(0).uniform(1, 9, (2, 5, 6))
    for k in (3, 10, 20):
        assert (
            exercises.overlap(true, noisy, k) == heatmap_metrics(true, noisy, top_k=k).top_k_overlap
        )
    true[0] = 0
    assert exercises.divergence(true, noisy) == pytest.approx(stats.entropy(true, noisy, axis=None))


def test_distorted_map_keeps_total_and_order_but_not_shares():
    true = np.array([[5, 20, 20], [90, 40, 10]])
    damaged = exercises.distort(true)
    assert damaged.sum() == pytest.approx(185)
    assert (stats.rankdata(damaged) == stats.rankdata(true)).all()
    assert stats.entropy(true.ravel(), damaged.ravel()) > 0.05


def test_only_the_overlap_tracks_the_countys_choice():
    true = np.random.default_rng(0).permutation(np.arange(100, 1700)).reshape(40, 40)
    misled = np.where((true >= 1680) & (true < 1690), true + 20, true)
    assert not top(true, 10) & top(misled, 10)
    assert utility_gate(true, misled).failed == [exercises.metric_for_the_job()]


@pytest.mark.parametrize("exercise", [exercises.restored_moran, exercises.fooled_ranks])
def test_solutions_pass_on_any_draw(exercise):
    assert passes(exercise, exercise.solved, 50) == 50
