import os
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from ledger_entries import releases

from course_lib import Grid, Plan, SurveyPlan
from course_tools.publishing.plans import file_plan

VISITS = pd.DataFrame({"id": range(60), "x": [100, 900] * 30, "y": 500, "travel": "bus"})
SHARED = {"person": "id", "epsilon": 1, "people": 60}


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    VISITS.to_csv("visits.csv", index=False)


def map_plan(**changes):
    grid = Grid((0, 1000), (0, 1000), (2, 2))
    return Plan("visits.csv", x="x", y="y", grid=grid, **SHARED | changes)


def survey_plan():
    return SurveyPlan("visits.csv", codebook={"x": [100, 900]}, tables=[("x",)], **SHARED)


def report(**changes):
    plan = map_plan(**changes)
    return plan.publish(plan.code).report_file


def test_folders_of_one_name_each_keep_their_report_however_often_they_are_opened():
    for _ in range(2):
        first, second = report(folder="a/map"), report(folder="b/map", epsilon=0.5)
        assert sorted(Path.cwd().glob("NOT-*")) == [second, first]
        assert (first.stem, second.stem) == ("NOT-FOR-PUBLICATION-map", "NOT-FOR-PUBLICATION-map-2")
        assert "at epsilon 1," in first.read_text(encoding="utf-8")
        assert "at epsilon 0.5," in second.read_text(encoding="utf-8")


def test_a_report_that_was_edited_is_kept():
    (first := report()).write_bytes(b"My notes")
    assert report() == first and b"Internal report" in first.read_bytes()
    assert first.with_stem(f"{first.stem}-2").read_bytes() == b"My notes"


def test_a_folder_beside_the_data_takes_the_plain_name_and_the_other_report_is_kept():
    page = report(folder="site/map").read_bytes()
    assert report(folder="map", epsilon=0.5).name == "NOT-FOR-PUBLICATION-map.html"
    assert Path("NOT-FOR-PUBLICATION-map-2.html").read_bytes() == page
    assert report(folder="site/map").name == "NOT-FOR-PUBLICATION-map-2.html"


PLANS = pytest.mark.parametrize("make", [map_plan, survey_plan])


@PLANS
def test_a_change_that_keeps_the_files_size_and_time_is_noticed(make):
    plan = make()
    assert plan.publish(code := plan.code).origin == "drawn"
    before = Path("visits.csv").stat()
    VISITS.assign(x=[900, 900, *VISITS.x[2:]]).to_csv("visits.csv", index=False)
    os.utime("visits.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert plan.publish(code).origin == "another plan"


@PLANS
def test_a_dataframe_is_told_to_become_a_file(make):
    with pytest.raises(ValueError, match="to_csv"):
        replace(make(), file=VISITS)


@PLANS
def test_the_advice_about_several_sheets_can_be_followed(make):
    with pd.ExcelWriter("two.xlsx") as book:
        pd.DataFrame({"About": ["This workbook"]}).to_excel(book, sheet_name="Notes", index=False)
        VISITS.to_excel(book, sheet_name="Visits", index=False)
    with pytest.raises(ValueError, match=r"sheet='Visits'.*reading=\{'sheet'"):
        replace(make(), file="two.xlsx").table()
    assert len(replace(make(), file="two.xlsx", reading={"sheet": "Visits"}).table()) == 60


@PLANS
def test_a_file_over_the_limit_is_refused_unread(make, monkeypatch):
    monkeypatch.setattr(file_plan, "MAX_BYTES", 100)
    monkeypatch.setattr(Path, "open", None)
    with pytest.raises(ValueError, match="limit of 100 bytes"):
        make().table()


@PLANS
@pytest.mark.parametrize(("blank", "letter"), [("Blank", "P"), ("Null", "")])
def test_unclear_ids_reach_every_step(make, blank, letter):
    VISITS.assign(id=["Nat", blank, *(f"{letter}{n}" for n in range(58))]).to_csv(
        "visits.csv", index=False
    )
    with pytest.raises(ValueError, match="unclear_ids"):
        make().summary()
    plan = replace(make(), unclear_ids={"Nat": "person", blank: "nobody"})
    assert plan.row_fates()["rows"][["no person", "counted"]].tolist() == [1, 59]
    assert plan.publish(plan.code).origin == "drawn"


def test_a_data_folder_that_cannot_take_the_report_is_found_before_the_draw(monkeypatch):
    Path("site").mkdir()
    plan = map_plan(folder="site/map")
    monkeypatch.setattr(os, "access", lambda place, _: Path(place) != Path.cwd())
    with pytest.raises(OSError, match="may not write"):
        plan.publish(plan.code)
    assert not releases() and not Path("site/map").exists()
