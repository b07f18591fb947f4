"""The exercises of lesson 06. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import numpy as np
import pandas as pd
import pytest
from course_lib.exercises.release_gate import own_pass_rate
from repeated_checks import RIGHT_TRIES, WRONG_TRIES, passes

from course_lib import private_counts, utility_gate
from course_lib.exercises import release_gate as exercises


def errors(true, epsilon, draws, rng):
    return private_counts(np.zeros((draws, true.size)), epsilon=epsilon, rng=rng)


def corners(n):
    return n[::2, ::2] + n[1::2, ::2] + n[::2, 1::2] + n[1::2, 1::2]


WRONG = {
    "last_to_pass": [
        (lambda r, target: r.iloc[0].idxmin(), "Spearman does not until 1"),
        (lambda r, target: (r >= target).idxmax().idxmin(), "you gave overlap"),
        (lambda r, target: (r > target).idxmax().idxmax(), "overlap does not until 2"),
        (lambda r, target: (r >= 0.9).idxmax().idxmax(), "target 0.5"),
        (lambda r, target: (r >= target).idxmax().max(), "one of"),
    ],
    "merged_cells": [
        (lambda n: corners(n) / 4, "average"),
        (lambda n: corners(n.clip(0)), "keep the negative"),
        (lambda n: corners(n).clip(0), "sums"),
        (lambda n: n.reshape(len(n) // 2, -1, 4).sum(axis=2), "two rows by two"),
    ],
    "own_pass_rate": [
        (lambda *given: (errors(*given).max(axis=1) <= 5).mean(), "either direction"),
        (lambda *given: (abs(errors(*given)).max(axis=1) < 5).mean(), "exactly 5"),
    ],
    "finer_cells": [(0.2, "more than half"), (0.025, "more noise")],
    "rounded_gate": [
        (lambda s, kl: not (s < 0.8 or kl > 0.05), "NaN"),
        (lambda s, kl: round(s, 4) >= 0.8 and kl <= 0.05, "0.79997"),
        (lambda s, kl: s > 0.8 and kl < 0.05, "exactly at"),
        (lambda s, kl: s >= 0.8 or kl <= 0.05, "should be False"),
    ],
    "after_a_failure": [("withhold", "Silence"), ("redraw", "Which draw")],
}

ALSO_RIGHT = {
    "finer_cells": [0.4, 0.39],
    "after_a_failure": ["Publish", "publish it as it is"],
    "own_pass_rate": [lambda *given: round((abs(errors(*given)) < 6).all(axis=1).mean(), 4)],
    "rounded_gate": [lambda s, kl: np.all([s >= 0.8, kl <= 0.05])],
    "last_to_pass": [
        lambda r, target: (r < target).sum().idxmax(),
        lambda r, target: r[(r < target).any(axis=1)].iloc[-1].idxmin(),
    ],
    "merged_cells": [corners, lambda n: corners(n).tolist(), lambda n: pd.DataFrame(corners(n))],
}


def pass_rate(test):
    def answer(true, epsilon, draws, rng):
        return test(private_counts(np.zeros((draws, true.size)), epsilon=epsilon, rng=rng)).mean()

    return answer


@pytest.mark.locked_only
def test_right_random_answer_always_passes():
    answer = pass_rate(lambda errors: abs(errors).max(axis=1) <= 5)
    assert passes(own_pass_rate, answer, RIGHT_TRIES) == RIGHT_TRIES


@pytest.mark.locked_only
@pytest.mark.parametrize(
    "answer",
    [
        pass_rate(lambda errors: abs(errors).max(axis=1) < 5),
        pass_rate(lambda errors: errors.max(axis=1) <= 5),
    ],
)
def test_wrong_random_answer_never_passes(answer):
    assert passes(own_pass_rate, answer, WRONG_TRIES) == 0


def test_finer_cells_key_keeps_the_error_in_proportion():
    def error_over_mean(true, epsilon):
        noisy = private_counts(true, epsilon=epsilon, rng=np.random.default_rng(0))
        return np.sqrt(np.mean((noisy - true) ** 2)) / true.mean()

    coarse, fine = np.full((200, 200), 28), np.full((400, 400), 7)
    after = error_over_mean(fine, exercises.epsilon_for_finer_cells())
    assert after == pytest.approx(error_over_mean(coarse, 0.1), rel=0.03)


def test_rounded_gate_key_agrees_with_the_real_gate():
    rng, verdicts = np.random.default_rng(0), set()
    for spread in np.linspace(1, 25, 30):
        true = rng.poisson(rng.uniform(20, 80, (8, 8)))
        gate = utility_gate(true, rng.normal(true, spread), clamp=True)
        verdict = exercises.good_enough(gate.metrics.spearman, gate.metrics.kl)
        assert verdict == {"Spearman", "KL"}.isdisjoint(gate.failed)
        verdicts.add(verdict)
    assert verdicts == {True, False}


def test_only_publishing_whatever_comes_keeps_epsilon():
    def chance_of_nine(count, action):
        noisy = private_counts(np.full(100_000, count), epsilon=0.5, rng=np.random.default_rng(0))
        passed = abs(noisy - count) <= 1
        nine = noisy == 9
        # Withholding and coarsening both put something else in a failed draw's place.
        return {"publish": nine, "redraw": nine[passed]}.get(action, nine & passed).mean()

    safe = [
        action
        for action in ("redraw", "withhold", "coarsen", "publish")
        if chance_of_nine(10, action) <= 1.05 * np.exp(0.5) * chance_of_nine(11, action)
    ]
    assert safe == [exercises.after_failing()]


def test_binding_and_merged_by_hand():
    rates = pd.DataFrame({"RMSE": [0, 0.9, 1], "KL": [0.6, 0.7, 1]}, [0.5, 1, 2])
    assert [exercises.binding(rates, target) for target in (0.5, 0.9)] == ["RMSE", "KL"]
    assert exercises.merged(np.array([[1, 2, -3, 0], [3, 4, 1, -1]])).tolist() == [[10, -3]]
