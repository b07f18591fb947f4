"""The exercises of lesson 00. `test_answers.py` tries WRONG and ALSO_RIGHT."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from course_lib.exercises.start_here import baseline

from course_lib import accuracy

WRONG = {
    "the_baseline": [
        (lambda y: 1 - y.mean(), "[1, 1, 0, 1, 1]"),
        (lambda y: y.mean(), "rarer label"),
        (lambda y: np.bincount(y).max(), "a count"),
        (lambda y: 100 * np.bincount(y).max() / len(y), "percentage"),
        (lambda y: round(np.bincount(y).max() / len(y), 2), "0.67"),
    ],
}

ALSO_RIGHT = {
    "the_baseline": [
        lambda y: Fraction(int(np.bincount(y).max()), len(y)),
        lambda y: round(pd.Series(y).value_counts(normalize=True).max(), 4),
        lambda y: np.mean(y == round(y.mean())),
    ],
}


@pytest.mark.parametrize("labels", [[0, 0, 1], [1, 1, 1, 0], [0, 1], [1]])
def test_baseline_is_the_better_of_the_two_constant_guesses(labels):
    scores = [accuracy([guess] * len(labels), labels) for guess in (0, 1)]
    assert baseline(np.array(labels)) == pytest.approx(max(scores))
