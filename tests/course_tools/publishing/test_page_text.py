import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from ledger_entries import releases
from saved_files import text_of

from course_lib import Budget, SurveyPlan, data_path, load_release, relabel

LONG = "How do you usually travel to the campus during term?"
BOOK = {LONG: ["Bus", "Car"], "Q2_1": [1, 2, None]}


@pytest.fixture
def plan(tmp_path):
    header = [["id", LONG, "Q2_1"], ["id", LONG, "Rate it - Price"], ['{"ImportId":"x"}'] * 3]
    rows = [[n, "Bus", [1, 2, ""][n % 3]] for n in range(300)]
    pd.DataFrame(header + rows).to_csv(tmp_path / "a.csv", index=False, header=False)
    settings = {"tables": [(LONG,), (LONG, "Q2_1")], "person": "id", "epsilon": 1, "people": 300}
    return SurveyPlan(tmp_path / "a.csv", codebook=BOOK, budget=Budget(epsilon=1), **settings)


def test_an_exports_own_wording_stands_in_for_a_code(plan):
    for outcome in (plan.publish(), plan.publish(plan.code)):
        page = outcome.release.page(False)
        assert "Rate it - Price" in page and "Q2_1" not in page and f"<h2>{LONG}</h2>" in page
    assert "labels=" in repr(plan.summary())


def test_a_finding_names_the_question_beside_each_answer(plan):
    plan = replace(plan, tables=[(LONG, "Q2_1")], labels={LONG: "Travel", "Q2_1": "Price"})
    page = plan.publish(plan.code).release.page(False)
    assert "</b> for Price, and <b>“Bus”</b> for Travel" in page


def test_only_a_label_that_holds_blanks_says_so(plan):
    _, travel, both = plan.publish(plan.code).release.page(False).split("<h2>")[:3]
    assert "<th>other or no answer</th>" in travel
    assert "<th>no answer</th>" in both and "<th>other</th>" in both


def test_words_change_after_the_draw_at_no_cost_and_stay_text(plan):
    first = plan.publish(code := plan.code)
    before = {file.name: text_of(file) for file in first.folder.iterdir()}
    words = {"title": "<b>Getting here", "about": "=1+1", "labels": {LONG.upper(): "Travel"}}
    again = replace(plan, **words).publish(code)
    after = {file.name: text_of(file) for file in first.folder.iterdir()}
    assert (again.origin, again.release.drawn) == ("reopened", first.release.drawn)
    assert {name for name in after if after[name] != before[name]} == {
        "index.html",
        "release.json",
        "release.xlsx",
    }
    assert (
        "<h1>&lt;b&gt;Getting here</h1>" in after["index.html"]
        and "<f>" not in after["release.xlsx"]
    )
    assert "<h2>Travel</h2>" in after["index.html"] and LONG in after["index.html"]
    assert load_release(first.folder).page(True) == after["index.html"]
    assert plan.publish(code).release.text.title == words["title"]
    assert len(releases()) == 1 and plan.budget.spent == 1


@pytest.mark.parametrize("sample", ["format_1", "format_2", "format_2_tables"])
def test_an_older_release_can_be_given_a_title(sample, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name(sample), tmp_path / "old")
    first, version = (
        load_release(folder),
        json.loads((folder / "release.json").read_bytes())["format_version"],
    )
    relabel(folder, title="Visits")
    again = relabel(folder, about="In 2026.")
    assert again.drawn == first.drawn and "<h1>Visits</h1>" in text_of(folder / "index.html")
    assert json.loads((folder / "release.json").read_bytes())["format_version"] == version


@pytest.mark.parametrize(
    "wrong",
    [{"labels": {"Q3": "Age"}}, {"labels": ["Age"]}, {"labels": {LONG: 3}}, {"title": 2026}],
)
def test_words_that_do_not_fit_are_refused_and_change_nothing(plan, wrong):
    folder = plan.publish(plan.code).folder
    before = text_of(folder / "index.html")
    for change in (lambda: replace(plan, **wrong), lambda: relabel(folder, **wrong)):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            change()
    assert text_of(folder / "index.html") == before


def test_a_changed_lesson_publishes_the_courses_file_beside_its_earlier_release(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shared = {"tables": ["Year"], "person": "StudentNumber", "epsilon": 1, "people": 4000}
    plans = [
        SurveyPlan(data_path("travel_survey.csv"), codebook={"Year": years}, **shared)
        for years in ([1, 2, 3, 4], [1, 2, 3, 4, None])
    ]
    outcomes = [plan.publish(plan.code) for plan in plans * 2]
    assert [each.origin for each in outcomes] == ["drawn", "drawn", "reopened", "reopened"]
    assert outcomes[3].folder.name == "travel_survey-csv-tables-2"
