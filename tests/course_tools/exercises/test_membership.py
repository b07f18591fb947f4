"""The exercises of lesson 12. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import math
import statistics

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from course_lib.exercises import membership as exercises
from course_tools.bundled import lesson_paths


def by_every_threshold(members, others, allowed):
    cuts = [cut for cut in [*members, *others] if sum(others > cut) <= allowed]
    return max(sum(members > cut) for cut in cuts) / len(members)


def splitting_ties(members, others, allowed):
    cuts = [np.inf, *np.unique([*members, *others])[::-1]]
    accused = [sum(others >= cut) for cut in cuts]
    return np.interp(allowed, accused, [np.mean(members >= cut) for cut in cuts])


def with_pandas(scores, shadows, inside):
    without = pd.DataFrame(shadows).mask(inside)
    return (scores - without.mean()) / without.std()


def both_limits(fpr, epsilon, delta):
    return min(math.exp(epsilon) * fpr + delta, 1 - (1 - fpr - delta) / math.exp(epsilon))


WRONG = {
    "few_false_alarms": [
        (lambda m, o, allowed: by_every_threshold(o, m, allowed), "swapped"),
        (lambda m, o, allowed: len(m) * by_every_threshold(m, o, allowed), "Give the share"),
        (lambda m, o, allowed: np.mean(m >= sorted(o)[-1 - allowed]), "tie"),
        (lambda m, o, allowed: np.mean(m > o.max()), "You may accuse"),
        (lambda m, o, allowed: np.mean(m > np.quantile(o, 1 - allowed / len(o))), "quantile"),
        (splitting_ties, "should be 0.2"),
    ],
    "only_from_outside": [
        (lambda s, shadows, inside: with_pandas(s, shadows, ~inside), "You used"),
        (lambda s, shadows, inside: (s - shadows.mean(0)) / shadows.std(0), "Leave out"),
        (lambda s, shadows, inside: abs(with_pandas(s, shadows, inside)), "sign"),
        (lambda s, shadows, inside: (s - shadows[~inside].mean()) / shadows.std(), "its own"),
    ],
    "ceiling_with_delta": [
        (lambda fpr, epsilon, delta: both_limits(fpr, epsilon, 0), "leaves out delta"),
        (lambda fpr, epsilon, delta: math.exp(epsilon) * fpr + delta, "second limit"),
        (lambda fpr, epsilon, delta: min(1, both_limits(fpr, epsilon, 0) + delta), "divided by"),
        (both_limits, "above 1"),
    ],
    "worth_of_an_accusation": [
        (lambda tpr, fpr, share: tpr / (tpr + fpr), "half of the suspects"),
        (lambda tpr, fpr, share: share * tpr / (share * tpr + fpr), "Only non-members"),
        (lambda tpr, fpr, share: share * tpr + (1 - share) * (1 - fpr), "all guesses"),
    ],
}

ALSO_RIGHT = {
    "few_false_alarms": [by_every_threshold],
    "only_from_outside": [with_pandas, lambda *given: with_pandas(*given).round(4).tolist()],
    "ceiling_with_delta": [lambda *given: round(np.clip(both_limits(*given), 0, 1), 4)],
    "worth_of_an_accusation": [lambda tpr, fpr, share: 1 / (1 + fpr / tpr * (1 / share - 1))],
}


@pytest.mark.parametrize("allowed", [0, 1, 7, 29])
def test_share_found_is_the_best_of_every_threshold(allowed):
    members, others = np.random.default_rng(allowed).integers([[2], [0]], 15, (2, 30))
    found = exercises.share_found(members, others, allowed)
    assert found == pytest.approx(by_every_threshold(members, others, allowed))


def test_neither_the_key_nor_the_lesson_swaps_members_and_others():
    members, others = np.array([0.9, 0.8, 0.7, 0.1]), np.array([0.6, 0.5, 0.4, 0.3])
    assert exercises.share_found(members, others, 0) == 0.75

    (path,) = (path for path in lesson_paths() if path.stem == "12_membership")
    (source,) = (c.source for c in nbformat.read(path, 4).cells if "def tpr_at" in c.source)
    names = {"np": np}
    exec(source.partition("\n\n\n")[0], names)
    scores, member = np.append(members, others), np.arange(8) < 4
    assert names["tpr_at"](0.01, scores, member) == 0.75
    assert names["tpr_at"](0.01, np.ones(8), member) == pytest.approx(0.01)


def test_surprise_of_a_case_worked_by_hand():
    shadows, inside = np.array([[1.0], [50], [3], [8]]), np.array([[0], [1], [0], [0]], dtype=bool)
    by_hand = (10 - 4) / statistics.pstdev([1, 3, 8])
    assert exercises.surprise(np.array([10]), shadows, inside) == pytest.approx([by_hand])


@pytest.mark.parametrize("fpr", [0, 0.01, 0.4, 0.99])
def test_ceiling_is_the_highest_rate_that_the_definition_allows(fpr):
    e, delta = math.exp(1.5), 0.03
    limits = [[1], [-e], [-1], [e]], np.array([e * fpr, -fpr, e * (1 - fpr) - 1, e - 1 + fpr])
    best = optimize.linprog([-1], limits[0], limits[1] + delta, bounds=(0, 1))
    assert exercises.highest_tpr(fpr, 1.5, delta) == pytest.approx(-best.fun)


def test_accusations_counted_in_a_crowd():
    # Of a million suspects 1,000 are members. 200 of them are accused, and 9,990 others.
    assert exercises.share_rightly_accused(0.2, 0.01, 0.001) == pytest.approx(200 / 10_190)
