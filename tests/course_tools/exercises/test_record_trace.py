"""The exercises of lesson 02. `test_answers.py` tries WRONG and ALSO_RIGHT."""

from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from statistics import mean

import numpy as np
import pandas as pd
import pytest

from course_lib import AXES, load_subscribers
from course_lib.exercises import record_trace


def by_definition(values):
    values = list(values)
    return max(abs(mean(values[:i] + values[i + 1 :]) - mean(values)) for i in range(len(values)))


def shares(table):
    return table.groupby("cell").label.transform("mean")


WRONG = {
    "one_in_five": [(0.05, "other four"), (0.8, "distance"), (-0.2, "never negative")],
    "trace_of_a_mean": [
        (lambda v: np.abs(v - v.mean()).max() / len(v), "one fewer"),
        (lambda v: (v.max() - v.mean()) / (len(v) - 1), "low value"),
        (lambda v: np.abs(v - v.mean()).max(), "not how far the mean moves"),
        (lambda v: max(abs(v[v != x].mean() - v.mean()) for x in v), "every copy"),
        (lambda v: 1 / len(v), "should be"),
    ],
    "too_small": [
        (lambda b, a: (a - b).max(), "A fall"),
        (lambda b, a: abs((a - b).min()), "A rise"),
        (lambda b, a: abs(a - b).mean(), "dilute"),
        (lambda b, a: abs(a - b).sum(), "not a total"),
        (lambda b, a: abs(a.max() - b.max()), "should be"),
    ],
    "labels_given_away": [
        (lambda t: (t.groupby("cell").label.nunique() == 1).sum(), "not the cells"),
        (lambda t: (shares(t) == 1).sum(), "share of zero"),
        (lambda t: (shares(t) == 0).sum(), "share of one"),
        (lambda t: (t.cell.value_counts() == 1).sum(), "large cell"),
        (lambda t: (shares(t).isin([0, 1]) & t.cell.duplicated(keep=False)).sum(), "cell of one"),
        (lambda t: (shares(t) != 0.5).sum(), "should be"),
    ],
    "smallest_cell": [(8, "still has"), (10, "smaller number"), (8.5, "whole number")],
}

ALSO_RIGHT = {
    "one_in_five": [Decimal("0.2"), Fraction(1, 5)],
    "trace_of_a_mean": [
        by_definition,
        lambda v: round(by_definition(v), 4),
        lambda v: (pd.Series(v) - v.mean()).abs().max() / (len(v) - 1),
    ],
    "too_small": [
        lambda b, a: max(abs(x - y) for x, y in zip(b, a, strict=True)),
        lambda b, a: round(np.linalg.norm(a - b, np.inf), 4),
    ],
    "labels_given_away": [
        lambda t: len(t.groupby("cell").filter(lambda cell: cell.label.nunique() == 1)),
        lambda t: sum(len(cell) for _, cell in t.groupby("cell") if len(set(cell.label)) == 1),
    ],
    "smallest_cell": [9.0, np.int64(9)],
}


def test_traces_of_means_follow_the_definition():
    assert record_trace.trace_of_the_one() == pytest.approx(by_definition([1, 0, 0, 0, 0]))
    values = np.random.default_rng(0).normal(size=9)
    assert record_trace.largest_trace(values) == pytest.approx(by_definition(values))


def test_movement_by_hand():
    assert record_trace.movement(np.array([0.25, 0.75]), np.array([0.5, 0.25])) == 0.5


def test_the_77_traceless_and_the_13_alone_are_announced():
    train = load_subscribers()[:756]
    cell = train[list(AXES)].astype(str).agg("/".join, axis=1)
    assert record_trace.announced(pd.DataFrame({"cell": cell, "label": train.suspicious})) == 90


def test_fewest_records_by_trying_each_rule():
    cells = defaultdict(list)
    for *cell, label in load_subscribers()[:756][[*AXES, "suspicious"]].to_numpy():
        cells[tuple(cell)].append(Fraction(int(label)))

    def safe(fewest):
        published = (labels for labels in cells.values() if len(labels) >= fewest)
        return all(by_definition(labels) <= Fraction(1, 10) for labels in published)

    assert record_trace.fewest_records() == next(filter(safe, range(2, 12))) == 9
