"""`private_choice` is permute-and-flip, with real noise and in simulation."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib import audit, private_choice
from course_lib.privacy import choice
from course_lib.privacy.choice import opendp_noisy_max


def permute_and_flip(scores, epsilon, sensitivity=1):
    """Exact chances, from the definition: in a random order, stop at the first heads."""
    heads = np.exp(epsilon * (np.array(scores) - max(scores)) / (2 * sensitivity))
    chances = np.zeros(len(scores))
    for order in itertools.permutations(range(len(scores))):
        reached = 1 / math.factorial(len(scores))
        for position in order:
            chances[position] += reached * heads[position]
            reached *= 1 - heads[position]
    return chances


def test_the_chance_in_the_docs():
    assert permute_and_flip([0, 2], 1)[1] == pytest.approx(0.8161, abs=5e-5)


@pytest.mark.parametrize("real", [True, False])
@pytest.mark.parametrize(
    ("scores", "epsilon", "sensitivity"),
    [([0, 2], 1, 1), ([-1e6 - 0.25, -1e6, -1e6 - 0.5, -1e6], 2, 0.25)],
)
def test_it_is_permute_and_flip_and_not_the_exponential_mechanism(
    scores, epsilon, sensitivity, real
):
    draws, rng = 8000, np.random.default_rng(0)
    if real:
        measurement = opendp_noisy_max(float(epsilon), float(sensitivity))
        picks = [measurement([float(score) for score in scores]) for _ in range(draws)]
    else:
        picks = [
            private_choice(scores, epsilon=epsilon, sensitivity=sensitivity, rng=rng)
            for _ in range(draws)
        ]
    seen = np.bincount(picks, minlength=len(scores))
    ours = permute_and_flip(scores, epsilon, sensitivity)
    assert stats.chisquare(seen, draws * ours).pvalue > 1e-8
    weights = np.exp(epsilon * (np.array(scores) - max(scores)) / (2 * sensitivity))
    assert stats.chisquare(seen, draws * weights / weights.sum()).pvalue < 1e-3


def test_real_noise_comes_from_opendp_at_the_price_asked(monkeypatch):
    asked = []

    def recorded(epsilon, sensitivity):
        asked.append((epsilon, sensitivity))
        return opendp_noisy_max(epsilon, sensitivity)

    monkeypatch.setattr(choice, "opendp_noisy_max", recorded)
    assert private_choice([0, 1e6, 0.5], epsilon=0.5, sensitivity=3) == 1
    assert asked == [(0.5, 3)]


@pytest.mark.parametrize("epsilon", [1e-100, 0.1, 1 / 3, 0.7, 3.0, 1e100])
@pytest.mark.parametrize("sensitivity", [1e-100, 0.1, 1.0, 7.0, 1e100])
def test_opendp_confirms_the_price(epsilon, sensitivity):
    assert (
        epsilon * (1 - 1e-12) <= opendp_noisy_max(epsilon, sensitivity).map(sensitivity) <= epsilon
    )


@pytest.mark.locked_only
@pytest.mark.parametrize(("sensitivity", "caught"), [(1, False), (0.5, True)])
def test_an_audit_with_scores_that_move_apart(sensitivity, caught):
    def choose(scores, size, rng):
        return [
            private_choice(scores, epsilon=1, sensitivity=sensitivity, rng=rng) for _ in range(size)
        ]

    rng = np.random.default_rng(1)
    found = audit(choose, [0, 2], [1, 1], statistic=np.asarray, draws=4000, rng=rng)
    assert found.epsilon > 0.7
    assert (found.epsilon > 1) == caught


@pytest.mark.parametrize("rng", [None, np.random.default_rng(2)])
def test_large_tied_scores_are_both_chosen(rng):
    picks = {private_choice([9e15, 9e15, -9e15], epsilon=1e6, rng=rng) for _ in range(40)}
    assert picks == {0, 1}


@pytest.mark.parametrize("rng", [None, np.random.default_rng(3)])
@pytest.mark.parametrize("dtype", ["uint8", "float32", "Int64", "Float64", object])
def test_a_series_gives_a_position_and_not_a_label(dtype, rng):
    picked = private_choice(
        pd.Series([0, 200, 1], index=[7, 8, 9], dtype=dtype), epsilon=9, rng=rng
    )
    assert type(picked) is int
    assert picked == 1


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"scores": []}, "at least one"),
        ({"scores": 3}, "one number for each"),
        ({"scores": {"a": 1}}, "got a dict"),
        ({"scores": [[1, 2]]}, "one number for each"),
        ({"scores": [1, np.nan]}, "none missing"),
        ({"scores": [1, None]}, "none missing"),
        ({"scores": pd.Series([1, None], dtype="Int64")}, "none missing"),
        ({"scores": np.ma.array([1, 99], mask=[False, True])}, "none missing"),
        ({"scores": [1, -np.inf]}, "finite"),
        ({"scores": ["1", "2"]}, "numbers"),
        ({"scores": [0, 2**53 + 1]}, "within 2"),
        ({"epsilon": 0}, "epsilon must"),
        ({"epsilon": np.inf}, "epsilon must"),
        ({"epsilon": 1e-320}, "between"),
        ({"sensitivity": -1}, "sensitivity must"),
        ({"sensitivity": np.nan}, "sensitivity must"),
        ({"rng": 0}, "generator"),
    ],
)
def test_bad_input_is_refused_before_anything_is_drawn(bad, words, monkeypatch):
    monkeypatch.delattr(choice, "opendp_noisy_max")
    simulated = np.random.default_rng(4)
    for rng in (None, simulated):
        with pytest.raises(ValueError, match=words):
            private_choice(**{"scores": [1, 2], "epsilon": 1, "rng": rng} | bad)
    assert simulated.random() == np.random.default_rng(4).random()


@pytest.mark.parametrize("features", [set(), {"contrib"}])
def test_opendps_flags_are_left_as_they_were(features, monkeypatch):
    from opendp import mod

    monkeypatch.setattr(mod, "GLOBAL_FEATURES", set(features))
    assert private_choice([5], epsilon=1) == 0
    assert features == mod.GLOBAL_FEATURES
