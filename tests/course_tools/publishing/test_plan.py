import os
from pathlib import Path

import pandas as pd
import pytest

from course_lib import Grid, Plan, SurveyPlan
from course_tools.publishing import answers, contributions, people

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


@pytest.mark.parametrize(("make", "module"), [(map_plan, contributions), (survey_plan, answers)])
def test_the_rows_are_digested_once_until_the_file_changes(monkeypatch, make, module):
    calls = []
    monkeypatch.setattr(module, "rows_digest", lambda *a: calls.append(1) or people.rows_digest(*a))
    plan = make()
    plan.summary()
    assert plan.publish(code := plan.code).origin == "drawn"
    assert plan.earlier_releases().same_rows.all() and len(calls) == 1

    before = Path("visits.csv").stat()  # The change keeps the file's size and time.
    VISITS.assign(x=[900, 900, *VISITS.x[2:]]).to_csv("visits.csv", index=False)
    os.utime("visits.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert plan.publish(code).origin == "another plan" and len(calls) == 2
