"""Every mechanism that the library offers, audited on tiny neighbouring inputs.

Each audit must clear the claim, and must also find a real share of it, or it could not fail.
"""

import numpy as np
import pandas as pd
import pytest

from course_lib import (
    Grid,
    PrivateCellModel,
    PrivateLinearModel,
    audit,
    gaussian_counts,
    private_counts,
    private_mean,
    release_heatmap,
)

pytestmark = pytest.mark.locked_only

REAL = 1 - 1e-6


def bound(mechanism, a, b, statistic=np.asarray, **options):
    return audit(
        mechanism, a, b, statistic=statistic, rng=np.random.default_rng(1), **options
    ).epsilon


def one_by_one(run):
    return lambda data, size, rng: np.array([run(data, rng) for _ in range(size)])


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize(
    ("a", "b", "sensitivity", "statistic"),
    [([0], [1], 1, np.asarray), ([0], [3], 3, np.asarray), ([10, 13], [11, 13], 1, np.diff)],
)
def test_private_counts(a, b, sensitivity, statistic, real):
    def mechanism(counts, size, rng):
        many = np.tile(counts, (size, 1))
        return private_counts(many, epsilon=1, sensitivity=sensitivity, rng=None if real else rng)

    assert 0.3 < bound(mechanism, a, b, statistic, confidence=REAL if real else 0.99) <= 1


def test_gaussian_counts():
    def mechanism(count, size, rng):
        return gaussian_counts(np.full(size, count), epsilon=1, delta=0.01, rng=rng)

    assert 0.6 < bound(mechanism, 0, 1, delta=0.01, draws=100_000) <= 1


@pytest.mark.parametrize(("a", "b"), [([0, 0], [0, 0, 900]), ([], [900])])
def test_private_mean(a, b):
    mean = one_by_one(lambda values, rng: private_mean(values, bounds=(0, 5), epsilon=2, rng=rng))
    assert 0.4 < bound(mean, a, b, draws=4000) <= 2


def test_private_mean_with_real_noise():
    mean = one_by_one(lambda values, _: private_mean(values, bounds=(0, 5), epsilon=8))
    assert 0.3 < bound(mean, [0], [0, 900], draws=1000, confidence=REAL) <= 8


def test_private_cell_model():
    def fitted(data, rng):
        return PrivateCellModel({"a": [0, 1]}, epsilon=1, rng=rng).fit(*data).counts_[1, 1]

    a, b = (pd.DataFrame({"a": [0]}), [0]), (pd.DataFrame({"a": [0, 1]}), [0, 1])
    assert 0.5 < bound(one_by_one(fitted), a, b, draws=1500) <= 1


def test_private_linear_model_against_an_extreme_row():
    def mechanism(data, size, rng):
        model = PrivateLinearModel(epsilon=1, delta=0.05, public_rows=10**9, steps=4, rng=rng)
        return np.array([model.fit(*data).weights_[1] for _ in range(size)])

    a, b = (pd.DataFrame([[0.0]]), [0]), (pd.DataFrame([[0.0], [1e4]]), [0, 1])
    assert 0.4 < bound(mechanism, a, b, delta=0.05, draws=3000) <= 1


@pytest.mark.parametrize("real", [False, True])
def test_release_against_a_person_with_many_rows_and_spellings(real):
    grid = Grid(x=(0, 2), y=(0, 1), shape=(1, 2))
    without = pd.DataFrame({"x": [0.5], "y": 0.5, "id": ["other"]})
    many = pd.DataFrame({"x": 1.5, "y": 0.5, "id": ["AB1", "ab1", " ab1 "] * 10})

    def released(table, rng):
        options = {
            "epsilon": 2,
            "max_points": 3,
            "similar_ids": "same",
            "rng": None if real else rng,
        }
        return release_heatmap(table, grid, x="x", y="y", person="id", **options).noisy[0, 1]

    pair = without, pd.concat([without, many])
    assert (
        0.6 < bound(one_by_one(released), *pair, draws=1200, confidence=REAL if real else 0.99) <= 2
    )
