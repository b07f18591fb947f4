import numpy as np
import pandas as pd
import pytest

from course_lib import Mean, SurveyPlan, TickBoxes, audit, load_release, release_tables, synthesise
from course_tools.publishing.people import IdRules
from course_tools.publishing.tables.settings import TableSettings

OPTIONS = ["Bus, tram or metro", "Car", "Bus", "On foot"]


def exact(cells, question, tables=("mode",), **options):
    table = pd.DataFrame({"mode": cells, "town": "Ely", "age": 30})
    book, rng = {"mode": question, "town": ["Ely"]}, np.random.default_rng(0)
    return release_tables(table, book, tables, person=None, epsilon=1e9, rng=rng, **options)


@pytest.mark.parametrize(
    ("cell", "ticked"),
    [
        ("Car, On foot", ["Car", "On foot"]),
        ("Bus;Car;", ["Car", "Bus"]),
        ("car,BUS|Car", ["Car", "Bus"]),
        ("Bus, tram or metro, Car", ["Bus, tram or metro", "Car"]),
        ("Bus, tram", ["Bus", "other"]),
        ("Car, Horse, Mule", ["Car", "other"]),
        ("Carriage", ["other"]),
        *((blank, ["no answer"]) for blank in (None, "", ";", "NA")),
    ],
)
def test_each_tick_is_counted_once(cell, ticked):
    table = exact([cell], TickBoxes([*OPTIONS, None])).tables[0]
    assert table["mode"].repeat(table.noisy).tolist() == ticked


def test_spaces_can_separate_and_a_cell_with_too_many_ticks_is_other():
    question = TickBoxes(["a", "b", "c"], most=2, separators=" ")
    assert exact(["a b", "a b c", "c"], question).tables[0].noisy.tolist() == [1, 1, 1, 1]


def test_ticks_that_were_read_as_a_decimal_are_refused_and_a_plan_reads_them_as_text(tmp_path):
    with pytest.raises(ValueError, match="text="):
        exact([1.2, 1], TickBoxes([1, 2]))
    pd.DataFrame({"id": range(60), "q": ["1,2", "1,2,3", "2"] * 20}).to_csv(
        tmp_path / "a.csv", index=False
    )
    book = {"q": TickBoxes([1, 2, 3])}
    plan = SurveyPlan(
        tmp_path / "a.csv", codebook=book, tables=["q"], person="id", epsilon=1e6, people=60
    )
    assert plan.publish(plan.code).release.tables[0].noisy.tolist() == [40, 60, 20, 0]


def test_a_table_of_ticks_is_not_made_to_agree_with_one_of_people():
    means = [Mean("age", by="mode", bounds=(0, 100))]
    tables = [("town",), ("mode",), ("town", "mode")]
    release = exact(["Bus, Car"] * 10, TickBoxes(["Bus", "Car"]), tables, means=means)
    assert [round(table["count"].sum()) for table in release.tables] == [10, 20, 20]
    assert release.means[0]["mean"][:2].tolist() == pytest.approx([30, 30])
    assert "about 10 people" in release.page(False)


@pytest.mark.parametrize(("most", "shares"), [(None, 1 + 5 + 5 * 3), (2, 1 + 2 + 2 * 3)])
def test_each_cell_that_a_row_can_be_in_takes_a_share_and_the_forecast_knows(most, shares):
    book = {
        "mode": TickBoxes(OPTIONS, most=most),
        "pets": TickBoxes(["Cat", "Dog"]),
        "town": ["Ely"],
    }
    settings = {"tables": [("town",), ("mode",), ("mode", "pets")], "person": None, "epsilon": 1}
    everything = pd.DataFrame(
        {"mode": [", ".join([*OPTIONS, "Ox"][:most])], "pets": "Cat;Dog;Eel", "town": "Ely"}
    )
    rng = np.random.default_rng(0)
    added = release_tables(everything, book, **settings | {"epsilon": 1e9}, rng=rng).drawn.tables
    assert sum(map(sum, added)) == shares
    release = release_tables(everything, book, **settings, rng=rng)
    assert release.error_bar == pytest.approx(3 * shares, abs=1)
    bars = SurveyPlan("none.csv", codebook=book, people=900, **settings).forecast()["error bar"]
    assert set(bars) == {f"±{release.error_bar}"}


@pytest.mark.parametrize("broken", [False, True])
def test_audit_of_a_newcomer_who_ticks_everything(monkeypatch, broken):
    crowd = pd.DataFrame({"mode": ["Bus"] * 5})
    joined = pd.concat([crowd, pd.DataFrame({"mode": ["Bus, Car, Ox"]})])
    if broken:  # Noise for one tick.
        monkeypatch.setattr(TableSettings, "sensitivity", 1)

    def mechanism(table, size, rng):
        book = {"mode": TickBoxes(["Bus", "Car"])}
        settings = release_tables(table, book, ["mode"], person=None, epsilon=1, rng=rng).settings
        rows = settings.read(table, IdRules())
        return np.array([settings.draw(rows, rng).tables[0] for _ in range(size)])

    def evidence(noisy):
        return (noisy - [5, 0, 0]).clip(0, 1).sum(axis=1)

    rng = np.random.default_rng(0)
    found = audit(mechanism, joined, crowd, statistic=evidence, draws=3000, rng=rng).epsilon
    assert found > 2 if broken else 0.5 < found <= 1


def test_synthetic_rows_have_a_column_for_each_box_and_open_again(tmp_path):
    table = pd.DataFrame({"town": ["Ely", "Rye"] * 500, "mode": ["Bus, Car", "Car"] * 500})
    book = {"town": ["Ely", "Rye"], "mode": TickBoxes(["Bus", "Car"])}
    release = synthesise(table, book, person=None, epsilon=1e4, folder=tmp_path / "rows")
    assert [*release.rows] == ["town", "mode: Bus", "mode: Car", "mode: other or no answer"]
    assert (release.rows.iloc[:, 1:] == "Yes").mean().tolist() == pytest.approx(
        [0.5, 1, 0], abs=0.02
    )
    assert load_release(tmp_path / "rows").rows.equals(release.rows)
