import csv
import json
import math
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ledger_entries import releases
from saved_files import text_of

from course_lib import Bands, Budget, Grid, Mean, load_release, release_once, release_tables
from course_tools.publishing.csv_files import SavedCsv, csv_lines, guarded

LABELS = ["=1+1", "<script>alert(1)</script>", "1-2", "007", "NA", "'tis", 'a,"b"', "Tromsø", "3"]
BOOK = {"@a<b>": LABELS, "age": Bands([18, 30, math.inf]), "unused": ["never shown"]}
ROWS = pd.DataFrame(
    {"id": range(977), "@a<b>": ["=1+1"] * 976 + ["a secret"], "age": np.arange(977) % 40 + 18}
)
TABLES, MEANS = [("@a<b>", "age"), ("age",)], [Mean("age", by=["@a<b>"], bounds=(18, 60.1))]


def release(rows=ROWS, book=BOOK, asked=TABLES, **options):
    return release_tables(
        rows, book, asked, **{"person": "id", "epsilon": 1, "means": MEANS} | options
    )


def contents(folder):
    return {file.name: text_of(file) for file in folder.iterdir()}


@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)])
def test_it_reloads_exactly_and_a_simulation_says_so_in_every_file(tmp_path, rng):
    first = release(rng=rng)
    changed = first.tables[0]
    changed.loc[:, "count"] = 0.0
    again = load_release(first.save(tmp_path / "first"))
    assert again.drawn == first.drawn and again.tables[0]["count"].sum() > 900
    for one, other in zip(first.tables + first.means, again.tables + again.means, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)
    files = contents(tmp_path / "first")
    assert files == contents(again.save(tmp_path / "again"))
    assert set(files) == {
        "index.html",
        "release.json",
        "release.xlsx",
        "table-1.csv",
        "table-2.csv",
        "mean-1.csv",
    }
    assert {"SIMULATION" in text for text in files.values()} == {rng is not None}


def test_labels_stay_text(tmp_path):
    files = contents(release().save(tmp_path))
    assert "<script>" not in files["index.html"] and "@a<b>" not in files["index.html"]
    assert "&lt;script&gt;" in files["index.html"] and "=1+1" in files["index.html"]
    header, *rows = csv.reader(files["mean-1.csv"].removeprefix("\ufeff").splitlines())
    assert header[0] == "'@a<b>"
    assert [row[0] for row in rows] == [
        *["'=1+1", LABELS[1], "1-2", "007", "NA", "'tis", 'a,"b"', "Tromsø", "3", "other"]
    ]


@pytest.mark.parametrize("text", ["+A1", "-x", "\t=A1", "@SUM(1)", " =1", '"=1', "-1+1", "\uff1d1"])
def test_what_a_spreadsheet_would_run_is_guarded(text):
    assert guarded(text).startswith("'") and guarded(f"b;{text}").startswith("b;'")


def test_labels_join_in_pandas_and_are_text_in_the_workbook(tmp_path):
    book = {"a": ["2017-01", "000100", "TRUE", "-1", "50%", "Mar 1", "=1+1"]}
    first = release(ROWS.assign(a=book["a"][0]), book, ["a"], means=[]).save(tmp_path)
    assert pd.read_csv(first / "table-1.csv").a.tolist()[:6] == book["a"][:6]
    _, *rows = openpyxl.load_workbook(first / "release.xlsx")["table-1"].rows
    assert [row[0].value for row in rows] == [*book["a"], "other"]
    assert {tuple(cell.data_type for cell in row) for row in rows} == {("s", "n", "n")}
    assert [row[1].value for row in rows] == load_release(first).drawn.tables[0]


def test_the_format_3_sample_opens():
    saved = load_release(Path(__file__).with_name("format_3_tables"))
    assert saved.tables[0]["mode"].tolist() == ["=Bus", "'Car", "no answer", "other"]
    assert saved.tables[1]["month"].tolist() == ["2026-01", "2026-02", "other"]
    assert saved.text.title == "A sample" and saved.means[0]["mean"][0] == pytest.approx(5, abs=0.5)


@given(st.lists(st.text("'=;,\"\n\t 1a-", min_size=1), min_size=1))
def test_any_label_is_read_back(tmp_path_factory, labels):
    file = tmp_path_factory.getbasetemp() / "labels.csv"
    frame = pd.DataFrame({f"{labels[0]}?": labels, "n": 1})
    file.write_text("".join(csv_lines(frame, False)), encoding="utf-8", newline="")
    for name, cells in frame.astype(str).items():
        rows, texts = SavedCsv(file, {"format_version": 3}).text(name)
        assert [texts[row] for row in rows] == cells.tolist()


def test_the_folder_depends_on_the_rows_only_through_the_draw(tmp_path):
    first = release(folder=tmp_path / "first")
    files = contents(tmp_path / "first")
    assert files == contents(
        first.from_draw(first.settings, first.drawn, first.simulated).save(
            tmp_path / "from the draw"
        )
    )
    for word in ("secret", "never shown", releases()[0].digest[:8]):
        assert not any(word in text for text in files.values())


def test_the_page_marks_noise_and_has_the_statement():
    result = release(asked=[("age",)], means=[], epsilon=0.5)
    page = result.from_draw(result.settings, [[[500, 7, 6]], [], 1], False).page(True)
    assert page.count('class="faint"') == page.count("<sup>†") == 1 and "±6" in page
    for words in ("Unit of privacy", "0.5 in all", "its scale is 2.", "What is not protected"):
        assert words in page
    assert "http" not in page and 'href="table-1.csv"' in page


def test_a_sorted_file_with_semicolons_opens_and_a_damaged_one_does_not(tmp_path):
    first, file = release(folder=tmp_path), tmp_path / "table-1.csv"
    cells = pd.read_csv(file, keep_default_na=False).sort_values("noisy")
    cells.to_csv(file, sep=";", decimal=",", index=False)
    assert load_release(tmp_path).drawn == first.drawn
    for damaged in (cells[1:], cells.assign(age="old"), cells.assign(count=-1), cells[["noisy"]]):
        damaged.to_csv(file, index=False)
        with pytest.raises(ValueError, match="changed or damaged"):
            load_release(tmp_path)


def test_it_is_drawn_and_charged_once(tmp_path):
    budget = Budget(epsilon=5)
    release(folder=tmp_path / "first", budget=budget)
    saved = contents(tmp_path / "first")
    for name in ("first", "copy"):
        release(ROWS[::-1].astype(str), folder=tmp_path / name, budget=budget)
        assert contents(tmp_path / name) == saved
    assert budget.spent == 1 and len(releases()) == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"rows": ROWS[1:]}, "table has changed"),
        ({"rows": ROWS.assign(age=ROWS["age"] + 0.1)}, "table has changed"),
        ({"asked": TABLES[:1]}, "tables="),
        ({"book": BOOK | {"age": Bands([18, 31])}}, "codebook="),
        ({"means": []}, "means="),
        ({"epsilon": 2}, "epsilon="),
    ],
)
def test_a_folder_is_not_reused_for_anything_else(tmp_path, change, words):
    release(folder=tmp_path)
    with pytest.raises(ValueError, match=words):
        release(folder=tmp_path, **change)


def test_two_questions_with_the_same_answers_get_their_own_noise(tmp_path):
    rows, book = ROWS.assign(q1=1, q2=1), {"q1": range(50), "q2": range(50)}
    one, two = (release(rows, book, [(q,)], means=[], folder=tmp_path / q) for q in book)
    assert one.drawn[0] != two.drawn[0]


def test_kinds_are_not_confused(tmp_path):
    release(folder=tmp_path)
    with pytest.raises(ValueError, match="different kind="):
        grid = Grid((0, 1), (0, 1), (2, 2))
        release_once(tmp_path, ROWS, grid, x="age", y="id", person=None, epsilon=1)
    manifest = tmp_path / "release.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"kind": "graph"}))
    with pytest.raises(ValueError, match="Upgrade"):
        load_release(tmp_path)


def test_the_format_2_sample_opens(tmp_path):
    sample = shutil.copytree(Path(__file__).with_name("format_2_tables"), tmp_path / "sample")
    saved = load_release(sample)
    assert saved.tables[0]["a"].tolist() == ["=1+1", "b", "other"] and not saved.simulated
    assert saved.means[0]["mean"].tolist() == pytest.approx([2.5])
