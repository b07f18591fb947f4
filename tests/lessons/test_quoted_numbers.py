import re

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from quoted_numbers import NEAR, faults, is_printed, quotations

from course_tools.bundled import lesson_paths


def test_quoted_numbers_are_printed_nearby_or_declared(notebook):
    found = faults(notebook)
    assert not found, "\n".join(found)


def changed_by_one(number):
    """The number with its last digit one up and one down, if it has at most two that count."""
    sign, digits, rest = re.fullmatch(r"([-−]?)([\d,.]+)(.*)", number).groups()
    places = len(digits.partition(".")[2])
    units = int(re.sub(r"\D", "", digits))
    changes = (1, -1) if units < 100 else ()
    return [f"{sign}{(units + change) / 10**places:.{places}f}{rest}" for change in changes]


def test_most_short_numbers_changed_by_one_are_caught():
    """Those that get through have a neighbour in the same table. Longer numbers rarely do."""
    accepted = [
        is_printed(changed, outputs)
        for path in lesson_paths()
        for number, _cell, outputs in quotations(nbformat.read(path, as_version=4))
        for changed in changed_by_one(number)
    ]
    print(f"{sum(accepted)} of {len(accepted)} accepted")
    assert len(accepted) > 200 and sum(accepted) / len(accepted) < 0.3


def showing(output, **more):
    return new_code_cell(outputs=[new_output("stream", text=output)], **more)


def lesson(text, output, *, tags=(), between=(), **course):
    code = showing(output, id="far", metadata={"tags": list(tags)})
    prose = new_markdown_cell(text, metadata={"course": course})
    return new_notebook(cells=[code, *between, prose])


@pytest.mark.parametrize(
    "between", [[new_markdown_cell("## Next")], [showing("5") for _ in range(NEAR)]]
)
def test_distant_output_vouches_only_when_named(between):
    assert "'far'" in faults(lesson("It is 17.", "17", between=between))[0]
    assert not faults(lesson("It is 17.", "17", between=between, quotes={"17": "far"}))
    assert faults(lesson("It is 17.", "18", between=between, quotes={"17": "far"}))
    assert faults(lesson("It is 17.", "17", between=between, quotes={"17": "gone"}))


def test_later_output_vouches_for_nothing():
    assert faults(new_notebook(cells=[new_markdown_cell("It is 17."), showing("17")]))


def test_row_numbers_vouch_for_nothing():
    notebook = lesson("There are 2.", "")
    table = pd.DataFrame({"people": [7, 8, 9]})
    for shown, wrong in ((table, 1), (table.rename_axis("children"), 0), (table - 5, 0)):
        notebook.cells[0].outputs = [new_output("display_data", {"text/html": shown.to_html()})]
        assert len(faults(notebook)) == wrong


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("It scores 0.819.", "0.8194"),
        ("That is 98.6% of them.", "0.9857"),
        ("1,242 people", "1242"),
        ("It falls to −0.02.", "-0.0214"),
        ("See [lesson 04](04_differential_privacy.ipynb), and $x^2$.", ""),
    ],
)
def test_true_quotation_passes(text, output):
    assert faults(lesson(text, output)) == []


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("It scores 0.820.", "0.8194"),
        ("It scores 0.8190.", "0.819"),
        ("That is 98.5% of them.", "0.9857"),
        ("1,243 people", "1242"),
        ("There is 1.", "0.8194"),
        ("It is 0.02.", "-0.0214"),
        (r"So $\sigma = 7.04$.", "7.032"),
    ],
)
def test_stale_quotation_fails(text, output):
    assert len(faults(lesson(text, output))) == 1


def test_output_that_nbval_ignores_vouches_for_nothing():
    assert faults(lesson("It is 17.", "17", tags=["nbval-ignore-output"]))


def test_declarations_excuse_a_number_and_cannot_go_stale():
    assert not faults(lesson("In 2020, at 0.5.", "", constants=["0.5"], cited={"2020": "Census"}))
    assert faults(lesson("At one half.", "", constants=["0.5"]))
