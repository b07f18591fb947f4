"""A file, its releases, a ledger and a budget, as version 0.2.0 left them in /project."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from ledger_entries import releases

from course_lib import Bands, Budget, Grid, Mean, Plan, SurveyPlan, load_release, synthesise

BOOK = {"travel": ["Bus", "Car"], "age": Bands([18, 40, 60])}
SHARED = {"person": "id", "people": 60}
GRID = Grid((10, 11), (59, 60), (2, 3), True)
HOURS = Mean("hours", by=["travel"], bounds=(0, 10))
PLANS = {
    "map": Plan("visits.csv", x="lon", y="lat", grid=GRID, epsilon=1, max_points=2, **SHARED),
    "tables": SurveyPlan(
        "visits.csv",
        codebook=BOOK,
        tables=[("travel", "age")],
        means=[HOURS],
        epsilon=0.5,
        **SHARED,
    ),
    "synthetic": SurveyPlan("visits.csv", codebook=BOOK, synthetic=True, epsilon=0.25, **SHARED),
}
KINDS = pytest.mark.parametrize("kind", PLANS)


def in_the_old_ledger(statement, *values):
    with closing(sqlite3.connect("ledger.sqlite")) as database, database:
        database.execute(statement, values)


@pytest.fixture(autouse=True)
def codes(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("project_0.2.0.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEASURING_PRIVACY_LEDGER", str(tmp_path / "ledger.sqlite"))
    here = str(tmp_path.resolve() / "x")[:-1]
    in_the_old_ledger("UPDATE draws SET folder = replace(folder, '/project/', ?)", here)
    return json.loads(Path("codes.json").read_bytes())


@KINDS
def test_an_old_code_reopens_its_release_and_restores_it(kind, codes):
    plan = replace(PLANS[kind])
    first = plan.publish(codes[kind])
    assert first.origin == "reopened" and first.release.drawn == load_release(first.folder).drawn
    shutil.rmtree(first.folder)
    again = plan.publish(codes[kind])
    assert again.origin == "restored" and again.release.drawn == first.release.drawn
    assert plan.publish(plan.code).origin == "reopened" and len(releases()) == 5


@KINDS
def test_with_another_ledger_an_old_code_opens_the_folder_but_never_draws(kind, codes):
    Path("ledger.sqlite").unlink()
    assert replace(PLANS[kind], folder="new").publish(codes[kind]).release.simulated
    assert not releases() and replace(PLANS[kind]).publish(codes[kind]).origin == "found"


@KINDS
def test_a_table_that_changed_before_the_upgrade_is_still_noticed(kind):
    pd.read_csv("visits.csv")[1:].to_csv("visits.csv", index=False)
    plan = replace(PLANS[kind])
    with pytest.raises(ValueError, match="table has changed"):
        plan.publish(plan.code)


def test_the_budget_keeps_its_charges_and_counts_each_release_once(codes):
    budget = Budget(epsilon=4, path="visits.budget")
    assert budget.ledger.epsilon.tolist() == [1, 0.5, 0.125]
    replace(PLANS["map"], budget=budget).publish(codes["map"])
    assert budget.spent == 1.875  # The synthetic rows were published without it.
    replace(PLANS["synthetic"], budget=budget).publish(codes["synthetic"])
    assert budget.spent == 1.9375  # And so were those in "by hand", from the same answers.
    Path("visits.budget").unlink()
    assert Budget(epsilon=4, path="visits.budget").spent == 1.9375


def test_the_summary_counts_what_it_can_place_and_names_the_rest():
    summary = repr(replace(PLANS["map"], epsilon=3, folder="new").summary())
    assert "these people: 4.75," in summary and "2 more that cost 2.0625" in summary


def test_an_old_release_keeps_its_bands_and_a_new_table_gets_the_new_ones(codes):
    plan = replace(PLANS["tables"], folder="renamed")
    assert "40 to under 60" in plan.publish(codes["tables"]).release.tables[0].age.tolist()
    pd.read_csv("visits.csv")[1:].to_csv("visits.csv", index=False)
    plan = replace(plan, folder="next year")
    assert "40 to 60" in plan.publish(plan.code).release.tables[0].age.tolist()


def test_a_stop_that_came_later_keeps_no_old_release_from_being_restored(codes):
    shutil.rmtree("visits-csv-tables")
    assert replace(PLANS["tables"], people=1000).publish(codes["tables"]).origin == "restored"


def test_rows_that_were_not_round_still_open():
    options = {"person": "id", "epsilon": 0.0625, "rows": 37, "folder": "by hand"}
    assert len(synthesise(pd.read_csv("visits.csv"), BOOK, **options).rows) == 37


def test_a_draw_that_was_charged_and_cut_short_is_finished_at_no_cost():
    in_the_old_ledger("UPDATE draws SET fingerprint = NULL, outcome = NULL WHERE epsilon = 1")
    shutil.rmtree("visits-csv-release")
    plan = replace(PLANS["map"], budget=Budget(epsilon=4, path="visits.budget"))
    assert [plan.publish(plan.code).origin for _ in range(2)] == ["drawn", "reopened"]
    assert plan.budget.spent == 1.875 and len(releases()) == 5
