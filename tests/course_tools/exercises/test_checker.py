from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from course_lib.exercises.judging import MistakeError, choice_judge, expect, number_judge
from course_tools.exercises.checker import Exercise


def a_third():
    return 1 / 3


def refusal():
    return "no"


THIRD = Exercise(
    title="A third",
    asks_for="value",
    solved=a_third,
    judge=number_judge(a_third, slips={2 / 3: "That is the rest."}, otherwise="Divide."),
    nudge="Divide.",
    reasoning="One of three.",
    meaning="Not much.",
)
CHOICE = replace(
    THIRD,
    solved=refusal,
    judge=choice_judge(
        refusal, {"yes": "Look again."}, also=["not at all", "never"], synonyms={"sure": "yes"}
    ),
)


def test_only_a_right_verdict_is_true():
    assert [bool(THIRD.check(answer)) for answer in (1 / 3, 0.5, ...)] == [True, False, False]


def test_hint_and_solution_show_once_wherever_they_stand():
    shown = {
        "from course_lib.exercises.start_here import the_baseline as e": 0,
        "e.hint()": 1,
        "e.hint(len)\nx = 1": 1,
        "e.solution(len)": 1,
        "e.hint()\ne.solution()": 2,
        "kept = e.hint()": 1,
        "kept": 1,
        "text = e.solution_text()": 0,
    }
    notebook = new_notebook(cells=[new_code_cell(source) for source in shown])
    NotebookClient(notebook).execute()
    assert {cell.source: len(cell.outputs) for cell in notebook.cells} == shown
    assert notebook.cells[2].outputs[0].data["text/markdown"].startswith("**Hint.**")


def test_outside_a_notebook_they_are_returned_and_not_printed(capsys):
    assert THIRD.hint().text == repr(THIRD.hint()) == "**Hint.** Divide."
    assert THIRD.solution().text == THIRD.solution_text()
    assert capsys.readouterr().out == ""


def test_short_answer_is_stated_first_and_code_only_if_it_computes():
    assert THIRD.solution_text().startswith("**Answer:** `0.3333`\n\n```python\ndef a_third")
    assert CHOICE.solution_text().startswith("**Answer:** `'no'`\n\nOne of three.")


@pytest.mark.parametrize("number", [0.3333, 0.33333, 0.3333333, np.float32(1 / 3)])
def test_four_decimals_or_more_pass(number):
    expect(number, 1 / 3, on="", slips={})
    assert THIRD.check(round(float(number), 7))


@pytest.mark.parametrize(
    ("number", "right"), [(0.333, 1 / 3), (0.3334, 1 / 3), (0, 1e-5), (2e-5, 1e-5), (1e-5, 0)]
)
def test_rounding_excuses_nothing_else(number, right):
    with pytest.raises(MistakeError):
        expect(number, right, on="", slips={})


def test_rounded_slip_is_recognised():
    assert "the rest" in THIRD.check(0.6667).message
    with pytest.raises(MistakeError, match="the rest"):
        expect(0.6667, 1 / 3, on="", slips={"That is the rest.": 2 / 3})


@pytest.mark.parametrize(
    "answer",
    [" No. ", ["no"], {"NO"}, np.array(["no"]), pd.Series(["no"]), False, "Not-at-all", ("never",)],
)
def test_choice_is_read_in_any_form(answer):
    assert CHOICE.check(answer)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (np.True_, "Look again"),
        (["Sure"], "Look again"),
        (["no", "yes"], "one of 'no', 'yes'"),
        ("", "one of"),
        ("not no", "one of"),
    ],
)
def test_wrong_choice_stays_wrong(answer, words):
    assert words in CHOICE.check(answer).message
