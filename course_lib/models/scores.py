"""How good a model's answers are. Each takes the chances of a 1, then the true 0/1 labels."""

from typing import Any

import numpy as np
from scipy import special

from course_lib.columns import Floats
from course_lib.models.inputs import as_labels


def _paired(chances: Any, y: Any) -> tuple[Floats, Floats]:
    answers = np.asarray(chances, dtype=float)
    if answers.ndim != 1 or not answers.size or np.isnan(answers).any():
        raise ValueError("Expected one chance per row, none missing: predict_proba(X)[:, 1].")
    return answers, as_labels(y, len(answers))


def accuracy(chances: Any, y: Any) -> float:
    """The share of right decisions. A decision is 1 strictly above 0.5."""
    answers, labels = _paired(chances, y)
    return float(((answers > 0.5) == labels).mean())


def auc(chances: Any, y: Any) -> float:
    """How often a random 1 gets a higher chance than a random 0. A tie counts half."""
    answers, labels = _paired(chances, y)
    ones, zeros = answers[labels == 1], np.sort(answers[labels == 0])
    if not (ones.size and zeros.size):
        raise ValueError("AUC compares 1s with 0s, so the labels must include both.")
    beaten = np.searchsorted(zeros, ones, "left") + np.searchsorted(zeros, ones, "right")
    return float(beaten.sum() / (2 * ones.size * zeros.size))


def mcnemar_p(chances: Any, y: Any) -> float:
    """McNemar's exact two-sided p-value for the decisions against always answering 0."""
    answers, labels = _paired(chances, y)
    alarms = labels[answers > 0.5]  # On every other row the two agree.
    rarer = int(min(alarms.sum(), len(alarms) - alarms.sum()))
    return min(1.0, 2 * float(special.bdtr(rarer, len(alarms), 0.5)))
