"""The exercises of lesson 20."""

from typing import Any

import numpy as np
import pandas as pd

from course_lib import error_bar
from course_tools.exercises.checker import Exercise, exercise
from course_tools.exercises.judging import MistakeError, call, choice_judge, expect


def what_to_do_about_tram() -> str:
    return "leave"


the_tram = Exercise(
    title="A write-in answer",
    asks_for="value",
    solved=what_to_do_about_tram,
    judge=choice_judge(
        what_to_do_about_tram,
        {
            "add": "The label would be published exactly, and is there only because she is.",
            "delete": "No need: 'other' already hides her, and deleting her row loses her "
            "answers to every other question.",
        },
    ),
    nudge="Which choice gives the same codebook whether or not she took part?",
    reasoning="Labels get no noise, so they must not depend on any one person.",
    meaning="If many answers fall under 'other', offer more choices in next year's questionnaire.",
)


def ticked(cells: pd.Series, option: str) -> list[str]:
    def one(cell: Any) -> str:
        parts = [part.strip() for part in cell.split(",")] if isinstance(cell, str) else []
        return "Yes" if option in parts else "No"

    return [one(cell) for cell in cells]


@exercise(
    title="Tick all that apply",
    solved=ticked,
    nudge="Split each cell at its commas, and strip the spaces from each part.",
    reasoning="Each cell is read on its own, against an option from the questionnaire, so one "
    "person's row changes nobody else's.",
    meaning="`get_dummies` makes a column for every option that somebody gave. The names of the "
    "columns would come from the rows, and a write-in would be published as a heading.",
)
def tick_boxes(answer: Any, _rng: np.random.Generator) -> None:
    for cells, option, why in [
        (["Bus", "Car"], "Bus", "Give 'Yes' or 'No' for each cell."),
        (["Car, Bus", "Car", "Car,Bus"], "Bus", "A comma may or may not have a space after it."),
        (["Bus pass", "Car,Bus"], "Bus", "Compare whole options: one can be part of another."),
        (["Car", "Train,Car"], "Bus", "The option exists even if nobody ticked it."),
        (["Bus, On foot"], "On foot", "Keep the spaces inside an option."),
        (["Train", None, "Car"], "Train", "A blank ticked nothing, and keeps its row."),
    ]:
        on, right = f"{cells} and {option!r}", ticked(pd.Series(cells), option)
        got = call(answer, pd.Series(cells), option, on=on)
        gave = [str(each) for each in got] if np.iterable(got) else got
        if gave != right:
            raise MistakeError(f"On {on}, you gave {gave!r:.200} and it should be {right}. {why}")


def people_needed(cells: int, tables: int, epsilon: float) -> int:
    bar = error_bar(epsilon=epsilon / tables)
    return max(4 * bar * cells, 20 * bar)


@exercise(
    title="How many must answer?",
    solved=people_needed,
    nudge="Find the error bar at one table's share. Each of the two rules then gives a least size.",
    reasoning="The bar does not depend on the number of people. So each rule can be turned round: "
    "four bars for every cell, and twenty bars in all.",
    meaning="The rule is for an average cell. The group that you care about may be far smaller, "
    "so size the survey for that group, or merge it with its neighbours.",
)
def enough_people(answer: Any, _rng: np.random.Generator) -> None:
    for cells, tables, epsilon in [(12, 3, 1), (2, 1, 1), (30, 5, 2), (3, 4, 0.5)]:
        on = f"{cells} cells, {tables} tables and epsilon {epsilon}"
        bar = error_bar(epsilon=epsilon / tables)
        right = people_needed(cells, tables, epsilon)
        slips = {
            "Use error_bar, not the rule of thumb.": 3 * tables / epsilon * max(4 * cells, 20),
            "The tables share epsilon.": people_needed(cells, 1, epsilon),
            "The bar must also be within 5% of the total.": 4 * bar * cells,
            "The bar must also be within a quarter of an average cell.": 20 * bar,
        }
        slips = {why: slip for why, slip in slips.items() if slip != right}
        expect(call(answer, cells, tables, epsilon, on=on), right, on=on, slips=slips)


def without_margins(tables: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [one for one in tables if not any(set(one) < set(other) for other in tables)]


@exercise(
    title="Ask for less",
    solved=without_margins,
    nudge="`set(a) < set(b)` says whether b has all of a's columns, and more.",
    reasoning="Adding up a published table is post-processing, so its margins cost nothing.",
    meaning="When the margin is your headline and the large table has many cells. A sum of many "
    "noisy cells carries the noise of them all, so a table of its own can be more accurate.",
)
def fewer_tables(answer: Any, _rng: np.random.Generator) -> None:
    cases: list[tuple[list[tuple[str, ...]], str]] = [
        ([("year",), ("year", "travel")], "Drop a table that another one adds up to."),
        ([("age",), ("year", "travel")], "Keep a small table that no other one contains."),
        ([("age", "year"), ("age", "travel")], "Sharing one column is not enough."),
        (
            [("age", "travel", "year"), ("year", "age"), ("fare",), ("travel",)],
            "The order of the columns, and of the tables, does not matter.",
        ),
    ]
    for tables, why in cases:
        got, right = call(answer, list(tables), on=str(tables)), without_margins(tables)
        is_tables = np.iterable(got) and all(map(np.iterable, got := list(got)))
        if not is_tables or sorted(sorted(map(str, t)) for t in got) != sorted(map(sorted, right)):
            raise MistakeError(f"On {tables}, the result should be {right}. {why}")
