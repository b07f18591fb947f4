"""Saved releases that a spreadsheet, an editor or a JSON tool has saved again."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from course_lib import Grid, load_release, release_heatmap, release_tables, synthesise

ROWS = pd.DataFrame({"x": [0.2] * 2000 + [0.7] * 5, "y": 0.5, "town": "Tromsø", "age": 1})
BOOK = {"town": ["Tromsø"], "age": [1, 2]}
FILES = {"map": "counts.csv", "tables": "table-1.csv", "synthetic": "marginal-1.csv"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, grid = tmp_path_factory.mktemp("saved"), Grid((0, 1), (0, 1), (1, 2))
    exact = {"person": None, "epsilon": 1000, "rng": np.random.default_rng(0)}
    release_heatmap(ROWS, grid, x="x", y="y", **exact).save(folder / "map")
    release_tables(ROWS[:2000], BOOK, [("town",)], **exact).save(folder / "tables")
    synthesise(ROWS[:2000], BOOK, rows=5, **exact).save(folder / "synthetic")
    return folder


@pytest.fixture
def reopen(saved, tmp_path):
    def reopen(kind, name, change, encoding="utf-8"):
        file = shutil.copytree(saved / kind, tmp_path / kind, dirs_exist_ok=True) / name
        file.write_text(change(file.read_text(encoding="utf-8-sig")), encoding=encoding)
        return load_release(file.parent)

    return reopen


def with_semicolons(text):
    return text.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    "change",
    [
        with_semicolons,
        lambda text: text.replace(",", "\t").replace(".", ","),
        lambda text: text.replace(",", ", "),
        lambda text: text.replace("noisy", "Noisy ").replace("other", " other "),
    ],
)
def test_the_same_content_opens(saved, reopen, kind, change):
    assert reopen(kind, FILES[kind], change).drawn == load_release(saved / kind).drawn


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text.replace(",2000,", ',"2,000",'), "noisy holds '2,000'.*thousands"),
        (lambda text: text.replace(",2000.0", ',"2,000"').replace(",5.0", ",5"), "count holds"),
        (lambda text: with_semicolons(text).replace(";2000;", ";2.000;"), "'2.000'.*thousands"),
        (lambda text: text.replace(",2000,", ",1e30,"), "noisy holds '1e30'"),
        (lambda text: text.replace(",2000,", ",2000.5,"), "not a plain whole number"),
        (lambda text: text.replace(",2000.0", ",#DIV/0!"), "count holds '#DIV/0!'"),
        (lambda text: text.replace("noisy", "raw"), "no column 'noisy'"),
        (lambda text: "A title\n" + text, "not a CSV file"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(reopen, kind, change, words):
    with pytest.raises(ValueError, match=f"{re.escape(FILES[kind])}.*{words}"):
        reopen(kind, FILES[kind], change)


@pytest.mark.parametrize("change", [str, with_semicolons])
def test_three_decimals_with_the_usual_mark_are_decimals(reopen, change):
    def edited(text):
        return change(text.replace(",2000.0", ",1.234").replace(",5.0", ",5"))

    assert reopen("map", "counts.csv", edited).counts.tolist() == [[1.234, 5]]


def test_a_changed_label_and_another_encoding_are_named(reopen):
    with pytest.raises(ValueError, match=r"in rows\.csv, town holds 'Oslo'"):
        reopen("synthetic", "rows.csv", lambda text: text.replace("Tromsø", "Oslo"))
    with pytest.raises(ValueError, match=r"rows\.csv is not a CSV file in UTF-8"):
        reopen("synthetic", "rows.csv", str, "cp1252")


def test_sorted_keys_leave_the_synthetic_columns_in_order(saved, reopen):
    first = load_release(saved / "synthetic")
    again = reopen("synthetic", "release.json", lambda t: json.dumps(json.loads(t), sort_keys=True))
    assert again.drawn == first.drawn and again.rows.equals(first.rows)


@pytest.mark.parametrize("setting", [{"simulated": None}, {"format_version": "2"}, {"kind": None}])
def test_a_setting_of_the_wrong_type_is_damage(reopen, setting):
    with pytest.raises(ValueError, match=f"damaged.*{next(iter(setting))}"):
        reopen("map", "release.json", lambda text: json.dumps(json.loads(text) | setting))
