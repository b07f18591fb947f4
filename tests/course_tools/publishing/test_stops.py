"""The one draw is not spent on a table that would say something else than its labels do."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ledger_entries import releases

from course_lib import (
    Bands,
    Budget,
    Dates,
    Grid,
    Mean,
    Plan,
    SurveyPlan,
    TickBoxes,
    release_once,
    release_tables,
    synthesise,
)

TABLE = pd.DataFrame({"id": range(400), "mode": ["Bus", "Car"] * 200, "age": 40})
BOOK, AGE = {"mode": ["Bus", "Car"]}, Mean("age", bounds=(18, 90))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_of(table, book=BOOK, means=(AGE,), **changes):
    table.to_csv("survey.csv", index=False)
    settings = {"tables": ["mode"], "means": means, "person": "id", "epsilon": 1e6, "people": 400}
    return SurveyPlan("survey.csv", codebook=book, **settings | changes)


def by_a_plan(table, book=BOOK, means=(AGE,)):
    plan = plan_of(table, book, means)
    return plan.publish(plan.code).release


def by_a_call(table, book=BOOK, means=(AGE,)):
    return release_tables(
        table, book, ["mode"], means=means, person="id", epsilon=1e6, folder="out"
    )


WAYS = pytest.mark.parametrize("publish", [by_a_plan, by_a_call])


def with_some(name, value, rows):
    return TABLE.assign(**{name: [value] * rows + TABLE[name].tolist()[rows:]})


@WAYS
@pytest.mark.parametrize("ticks", ["Bus, Car", "Car;", "Bus Car"])
def test_tick_boxes_that_were_not_declared(publish, ticks):
    with pytest.raises(ValueError, match="'mode' looks like tick boxes"):
        publish(with_some("mode", ticks, 20))
    assert not releases()
    book = {"mode": TickBoxes(["Bus", "Car"], separators=",; ")}
    assert publish(with_some("mode", ticks, 20), book).tables[0].noisy[1] == 210


@WAYS
@pytest.mark.parametrize(("code", "rows"), [(-9, 100), (-99, 4), (999, 40), (0, 40), (99, 250)])
def test_a_code_for_no_answer_in_a_mean(publish, code, rows):
    with pytest.raises(ValueError, match=rf"missing=\[{code}\]"):
        publish(with_some("age", code, rows))
    assert not releases()
    means = publish(with_some("age", code, rows), means=[replace(AGE, missing=[code])]).means[0]
    assert (means["mean"][0], means.noisy[0]) == (pytest.approx(40, abs=0.01), 400 - rows)


@WAYS
def test_bounds_in_another_unit(publish):
    with pytest.raises(ValueError, match="outside its bounds"):
        publish(TABLE.assign(age=38_000 + TABLE.id), means=[Mean("age", bounds=(10, 100))])


@WAYS
def test_dates_with_months_listed(publish):
    table = TABLE.assign(mode=pd.date_range("2026-01-01", periods=400, freq="3h"))
    with pytest.raises(ValueError, match="Dates"):
        publish(table, {"mode": ["2026-01", "2026-02"]})
    counts = publish(table, {"mode": Dates("2026-01", "2026-02")}).tables[0].noisy
    assert counts.tolist() == [248, 152, 0]


@WAYS
@pytest.mark.parametrize(
    "table",
    [
        with_some("mode", "Bus, Car", 1),
        with_some("age", -9, 1),
        with_some("age", 93, 40),
        with_some("mode", None, 300),
    ],
)
def test_one_odd_person_some_clipping_and_many_blanks_stop_nothing(publish, table):
    assert publish(table).tables[0].noisy.sum() == 400


def test_the_stops_hold_for_every_kind_that_is_given_a_folder():
    with pytest.raises(ValueError, match="not in the codebook"):
        synthesise(TABLE, {"mode": [1, 2]}, person="id", epsilon=1, folder="out")
    with pytest.raises(ValueError, match="outside the grid"):
        release_once(
            "out", TABLE, Grid((0, 1), (0, 1), (2, 2)), x="id", y="age", person=None, epsilon=1
        )
    assert not releases() and not Path("out").exists()


@WAYS
def test_the_empty_rows_of_a_repeating_form_are_chosen_last(publish):
    visits = TABLE.assign(mode=None, age=np.nan)
    assert publish(pd.concat([visits, TABLE, visits, visits])).tables[0].noisy.tolist() == [
        200,
        200,
        0,
    ]


def test_a_plan_over_its_budget_is_not_called_worth_publishing():
    plan = plan_of(TABLE, epsilon=1, budget=Budget(epsilon=1.5))
    assert "worth publishing" in repr(plan.summary())
    release_tables(TABLE, BOOK, ["mode"], person="id", epsilon=1)
    for said in (plan.summary(), plan.advice()):
        assert "worth publishing" not in repr(said) and "cannot be published" in repr(said)


def test_a_maps_summary_has_its_bounds_what_is_outside_them_and_any_other_release():
    places = [f"{52 + n % 2} -1.5 84.0 4.5" if n > 99 else "10 10 0 5" for n in range(400)]
    TABLE.assign(place=places).to_csv("odk.csv", index=False)
    grid = Grid((-2, -1), (51.5, 53.5), (2, 1), degrees=True)
    plan = Plan("odk.csv", x="place", y="place", grid=grid, person="id", epsilon=1e6, people=400)
    assert all(words in repr(plan.summary()) for words in ("'place' from 51.5 to 53.5", "25.0%"))
    assert plan.publish(plan.code).release.noisy.tolist() == [[150], [150]]
    assert "different epsilon=" in repr(replace(plan, epsilon=1).summary())


@WAYS
def test_tick_boxes_with_another_separator_and_those_that_few_were_asked(publish):
    with pytest.raises(ValueError, match="separators=' '"):
        publish(with_some("mode", "Bus Car", 100), {"mode": TickBoxes(["Bus", "Car"])})
    with pytest.raises(ValueError, match="tick boxes"):
        publish(TABLE.assign(mode=["Bus, Car"] * 4 + ["Bus"] * 16 + [None] * 380))
    with pytest.raises(ValueError, match="not in the codebook"):
        publish(with_some("mode", None, 350), {"mode": [1, 2, None]})


@WAYS
def test_a_code_in_a_band_with_no_end(publish):
    table = TABLE.assign(mode=[999] * 40 + [30] * 360)
    with pytest.raises(ValueError, match=r"Bands missing=\[999\]"):
        publish(table, {"mode": Bands([18, 65, np.inf])})
    book = {"mode": Bands([18, 65, np.inf], missing=[999], blank=True)}
    assert publish(table, book).tables[0].noisy.tolist() == [360, 0, 40, 0]


@WAYS
def test_a_real_value_that_looks_like_a_code_can_be_clipped(publish):
    means = [Mean("age", bounds=(18, 75), missing=[])]
    assert publish(with_some("age", 77, 40), means=means).means[0]["mean"][0] == pytest.approx(
        43.5, abs=0.01
    )


@WAYS
def test_columns_of_two_forms_are_not_shown_as_unanswered(publish):
    table = pd.concat([TABLE.assign(age=np.nan), *[TABLE.assign(mode=None)] * 3])
    with pytest.raises(ValueError, match="different forms"):
        publish(table)
    alone = release_tables(table, BOOK, [], means=[AGE], person="id", epsilon=1e6, folder="ages")
    assert alone.means[0].noisy[0] == 400
