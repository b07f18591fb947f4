"""The exercises of lesson 20. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib import SurveyPlan, error_bar
from course_lib.exercises import your_own_table as key


def by_pattern(cells, option):
    return np.where(cells.fillna("").str.contains(rf"(?:^|,) *{option} *(?:,|$)"), "Yes", "No")


def by_size(tables):
    kept = []
    for table in sorted(tables, key=len, reverse=True):
        if all(any(name not in other for name in table) for other in kept):
            kept.append(list(table))
    return kept


WRONG = {
    "the_tram": [("add", "published exactly"), ("delete", "already hides")],
    "tick_boxes": [
        (lambda cells, option: ["Yes" if option in str(c) else "No" for c in cells], "whole"),
        (lambda cells, option: ["Yes" if option in c.split(",") else "No" for c in cells], "space"),
        (
            lambda cells, option: ["Yes" if option in c.split(", ") else "No" for c in cells],
            "space",
        ),
        (lambda cells, option: by_pattern(cells.dropna(), option), "keeps its row"),
    ],
    "enough_people": [
        (lambda cells, tables, epsilon: key.people_needed(cells, 1, epsilon), "share epsilon"),
        (lambda cells, tables, epsilon: 4 * cells * error_bar(epsilon=epsilon / tables), "5%"),
        (lambda cells, tables, epsilon: 3 * tables / epsilon * max(4 * cells, 20), "rule of thumb"),
    ],
    "fewer_tables": [
        (lambda tables: tables, "adds up to"),
        (lambda tables: [table for table in tables if len(table) > 1], "Keep a small"),
    ],
}
ALSO_RIGHT = {
    "the_tram": [" Leave"],
    "tick_boxes": [by_pattern, lambda cells, option: pd.Series(by_pattern(cells, option))],
    "enough_people": [lambda c, t, e: stats.dlaplace(e / t).ppf(0.975) * max(c / 0.25, 1 / 0.05)],
    "fewer_tables": [by_size],
}


@pytest.mark.parametrize(("cells", "tables", "epsilon"), [(12, 3, 1), (2, 1, 1), (3, 4, 0.5)])
def test_people_needed_is_where_the_forecast_turns(cells, tables, epsilon):
    book = {f"q{n}": range(cells) for n in range(tables)}
    settings = {"person": None, "codebook": book, "tables": [(q,) for q in book]}
    needed = key.people_needed(cells, tables, epsilon)
    plans = (
        SurveyPlan("none.csv", people=n, epsilon=epsilon, **settings) for n in (needed - 1, needed)
    )
    assert [plan.forecast()["worth it"].iloc[0] for plan in plans] == ["no", "yes"]


def test_ticks_and_margins_by_hand():
    assert key.ticked(pd.Series(["a, b", "ab", None]), "b") == ["Yes", "No", "No"]
    assert key.without_margins([("a",), ("b", "a"), ("c",)]) == [("b", "a"), ("c",)]
