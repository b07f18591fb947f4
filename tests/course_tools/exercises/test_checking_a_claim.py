"""The exercises of lesson 09. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import math

import numpy as np
import pandas as pd
import pytest
from course_lib.exercises.checking_a_claim import seventh_bug
from repeated_checks import RIGHT_TRIES, WRONG_TRIES, passes
from scipy import stats

from course_lib import audit, delta_between
from course_lib.exercises import checking_a_claim as exercises


def best_bound(trials):
    low = stats.binomtest(trials, trials).proportion_ci(0.95).low
    return math.log(low / stats.binomtest(0, trials).proportion_ci(0.95).high)


WRONG = {
    "from_rates": [
        (lambda p, q: abs(math.log(p / q)), "not happening"),
        (lambda p, q: p / q, "logarithm"),
        (lambda p, q: math.log(p / q), "Either neighbour"),
        (lambda p, q: max(math.log(p / q), math.log((1 - p) / (1 - q))), "other way up"),
    ],
    "plan_an_audit": [
        (lambda claimed: 3.7 * math.exp(claimed), "half of the draws"),
        (lambda claimed: 2 * math.exp(claimed), "does not show"),
        (lambda claimed: 4 * 3.7 * math.exp(claimed), "not on both"),
        (lambda claimed: 6 * math.exp(claimed), "one time in forty"),
        (lambda claimed: 152, "should be about"),
    ],
    "choose_the_neighbours": [
        (([10, 20, 30], [10, 20, 30, 25]), "claim is true"),
        (([100], [100, 100]), "claim is true"),
        (([1, 1], [1, 100]), "not neighbours"),
        (([1], [1, 100, 100]), "not neighbours"),
        (([1], [2, 100]), "not neighbours"),
        (([1], [1, 5000]), "0 to 100"),
        (([99], [99, 100]), "stand out more"),
        ([1, 100], "two lists"),
    ],
    "the_ceiling": [
        (7.6, "does not show"),
        (6.3, "half of the draws"),
        (math.inf, "never seeing"),
    ],
    "seventh_bug": [
        (lambda o: o[:, 0], "no noise left"),
        (lambda o: o.sum(), "each row"),
        (lambda o: o.sum(axis=0), "each row"),
    ],
    "read_the_report": [("confirmed", "anything above"), ("refuted", "upper limit")],
}

ALSO_RIGHT = {
    "the_ceiling": [6, 5.6],
    "read_the_report": ["still open", "Open.", ["open"]],
    "from_rates": [
        lambda p, q: round(math.log(max(p / q, q / p, (1 - p) / (1 - q), (1 - q) / (1 - p))), 4),
    ],
    "plan_an_audit": [
        lambda claimed: 2 * 3.7 * math.exp(claimed),
        lambda claimed: round(2 * math.log(40) * (1 + math.exp(claimed))),
    ],
    "choose_the_neighbours": [
        ([], [100]),
        [[100, 20, 10, 30], [10, 20, 30]],
        (np.array([5.0]), pd.Series([5, 60])),
    ],
    "seventh_bug": [
        lambda o: o.sum(axis=1) == 31,
        lambda o: [sum(row) for row in o],
        lambda o: pd.DataFrame(o).mean(axis=1),
    ],
}


@pytest.mark.locked_only
def test_right_random_answer_always_passes():
    answer = seventh_bug.solved
    assert passes(seventh_bug, answer, RIGHT_TRIES) == RIGHT_TRIES


@pytest.mark.locked_only
@pytest.mark.parametrize("answer", [lambda outputs: outputs[:, 0]])
def test_wrong_random_answer_never_passes(answer):
    assert passes(seventh_bug, answer, WRONG_TRIES) == 0


def test_ceiling_key_agrees_with_scipy():
    assert exercises.highest_bound() == pytest.approx(best_bound(1000))


def test_report_key_holds_because_both_a_true_and_a_false_claim_can_pass():
    def bound(true_epsilon):
        def mechanism(count, size, rng):
            # The excess is all in a second column, which the statistic never reads.
            noise = rng.laplace(0, [1 / 0.45, 1 / (true_epsilon - 0.45)], (size, 2))
            return count + noise

        rng = np.random.default_rng(0)
        return audit(mechanism, 0, 1, statistic=lambda o: o[:, 0], rng=rng).epsilon

    assert round(bound(1), 1) == round(bound(5), 1) == 0.4
    assert exercises.read_the_report.solved() == "open"


@pytest.mark.parametrize(("p", "q"), [(0.2, 0.5), (0.99, 0.9), (0.6, 0.01)])
def test_rates_key_is_where_delta_vanishes(p, q):
    key, pair = exercises.implied_epsilon(p, q), ([p, 1 - p], [q, 1 - q])
    assert delta_between(*pair, epsilon=key) < 1e-12 < delta_between(*pair, epsilon=key - 1e-6)


@pytest.mark.parametrize("claimed", [3, 5.5, 9])
def test_planned_draws_are_the_fewest_that_can_refute(claimed):
    trials = exercises.draws_needed(claimed) // 2
    assert best_bound(trials - 1) <= claimed < best_bound(trials)


def test_refuting_seventeen_takes_what_the_solution_says():
    assert exercises.draws_needed(17) == pytest.approx(180e6, rel=0.02)


def test_telltale_is_the_true_total():
    outputs = exercises._tidy_total([4, 0, 9], 50, np.random.default_rng(0))
    assert set(exercises.telltale(outputs)) == {13}


def test_telling_pair_breaks_the_claim_in_exact_probabilities():
    outputs = np.arange(-3000, 3000)
    p, q = (stats.dlaplace.pmf(outputs, 1 / max(v), sum(v)) for v in exercises.telling_pair())
    assert delta_between(p, q, epsilon=1) > 0.9
