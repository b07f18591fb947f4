import json
import math

import numpy as np
import pandas as pd
import pytest

from course_lib import Bands, Dates, TickBoxes, read_table
from course_tools.publishing.distinct import distinct_texts
from course_tools.publishing.surveys.answers import coded_rows, marginal
from course_tools.publishing.surveys.codebook import Codebook


def labels_of(cells, values):
    question = Codebook({"a": values})["a"]
    return [question.labels[code] for code in question.codes(question.places(pd.Series(cells)))]


@pytest.mark.parametrize("stranger", [4, 4.5, "four", None, True, [3], pd.NA])
def test_a_cell_is_read_alike_whatever_its_neighbour(stranger):
    for cell in (3, 3.0, "3", " 3.0 ", np.float32(3)):
        assert labels_of([cell, stranger], [2, 3]) == ["3", "other"]


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float64", "category", "string", object])
def test_the_dtype_does_not_matter(dtype):
    cells = pd.Series([0.7, 2, None]).astype(dtype)
    assert labels_of(cells, [2, 0.7]) == ["0.7", "2", "other"]
    assert labels_of(cells, Bands([0.7, 2])) == ["0.7 to 2", "0.7 to 2", "other"]


def test_case_and_spacing_do_not_matter_and_all_else_is_other():
    cells = [" on  FOOT", "cafe\u0301", "Other", "tram", "", None, "none"]
    found = labels_of(cells, ["Other", "On foot", "Café", "None"])
    assert found == ["On foot", "Café", "other", "other", "other", "other", "None"]
    assert labels_of(["Don\u2019t", "1\u20132"], ["Don't", "1-2"]) == ["Don't", "1-2"]
    assert Codebook({"a": ["Other", "b"]}).labels("a") == ["b", "other"]


def test_bands_hold_their_lower_edge():
    found = labels_of([-5, 18, "24.9", 25, "old", math.inf], Bands([-math.inf, 18, 25, math.inf]))
    assert found == ["under 18", *["18 to under 25"] * 2, "25 or more", "other", "other"]


def test_the_last_band_holds_its_top_edge():
    found = labels_of([-1, 0, 50, 100, 100.5], Bands([0, 50, 100]))
    assert found == ["other", "0 to under 50", "50 to 100", "50 to 100", "other"]
    assert labels_of([99, 100], Bands([50, 100], includes_top=False)) == [
        "50 to under 100",
        "other",
    ]


@pytest.mark.parametrize("stranger", [3, "three"])
def test_a_blank_can_be_an_answer_of_its_own(stranger):
    cells = [1, None, np.nan, " ", "NA", 7, stranger]
    assert labels_of(cells, [1, None, 2])[:-1] == ["1", *["no answer"] * 4, "other"]
    bands = Bands([0, 5, math.inf], blank=True, missing=[999])
    assert labels_of([999, *cells], bands)[:-1] == [
        "no answer",
        "0 to under 5",
        *["no answer"] * 4,
        "5 or more",
    ]


def test_an_underscore_makes_no_number():
    assert labels_of(["1_2", "12"], [12]) == ["other", "12"]
    assert labels_of(["1_2"], Bands([0, 20])) == ["other"]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-02-03",
        "2026/2/3 9:05:00 AM GMT",
        "2026-02-03T23:59:00+01:00",
        pd.Timestamp("2026-02-03 09:00"),
    ],
)
def test_dates_are_counted_by_day_month_or_year(cell):
    assert labels_of([cell], Dates(2025, 2026)) == ["2026"]
    assert labels_of([cell], Dates("2025-11", "2026-02", format="%d/%m/%Y")) == ["2026-02"]
    assert labels_of([cell], Dates("2026-01-30", "2026-02-03")) == ["2026-02-03"]
    assert labels_of([cell], Dates("2026-03", "2026-04")) == ["other"]


def test_the_order_of_day_and_month_is_never_guessed():
    cells, ends = ["03/02/2026 09:05:00", "31/01/2026", None], ("2026-01", "2026-12")
    assert labels_of(["2026-02-30"], Dates(*ends)) == ["other"]
    with pytest.raises(ValueError, match="format must"):
        Dates(*ends, format="%d/%m/%m")
    assert labels_of(cells, Dates(*ends)) == ["other"] * 3
    assert labels_of(cells, Dates(*ends, format="%d/%m/%Y")) == ["2026-02", "2026-01", "other"]
    assert labels_of(cells, Dates(*ends, format="%m/%d/%Y", blank=True)) == [
        "2026-03",
        "other",
        "no answer",
    ]


@pytest.mark.parametrize(
    "ends", [("2026-02", "2026-01"), ("2026", "2026-05"), ("May", "June"), ("2026-01", "2026-13")]
)
def test_bad_dates_are_refused(ends):
    with pytest.raises(ValueError, match="Dates needs"):
        Dates(*ends)


@pytest.mark.parametrize(
    ("codebook", "words"),
    [
        ({"a": ["Yes", " yes"]}, "clash"),
        ({"a": [1, "1.0"]}, "clash"),
        ({"a": ["01", "1"]}, "clash"),
        ({"a": ["x"], "A ": ["y"]}, "twice"),
        ({"a": ["x", ""]}, "None for a blank"),
        ({"a": ["No answer", None]}, "clash"),
        ({"a": TickBoxes(range(101))}, "limit of 100"),
        ({"a": "yes"}, "a list of values"),
        ({"a": {"x", "y"}}, "a list of values"),
        ({"a": ["other"]}, "besides"),
        ({"a": range(10**12)}, "10,000"),
        (["a"], "must be a dict"),
    ],
)
def test_a_bad_codebook_is_refused(codebook, words):
    with pytest.raises(ValueError, match=words):
        Codebook(codebook)


@pytest.mark.parametrize("edges", [[1], [2, 1], [1, 1], [0, math.nan], ["1", "2"], 5])
def test_bad_edges_are_refused(edges):
    with pytest.raises(ValueError, match="rising edges"):
        Bands(edges)


def test_a_codebook_survives_strict_json():
    book = Codebook(
        {
            "a": [1, "=1+1"],
            "b": Bands([-math.inf, 0.1, math.inf]),
            "c": Bands([0, 1], blank=True, missing=9),
            "d": TickBoxes(["x", "y", None], most=2),
            "e": Dates(2020, 2021),
            "f": [1, None],
        }
    )
    assert Codebook.from_json(json.loads(json.dumps(book.to_json(), allow_nan=False))) == book


def test_a_listed_answer_that_the_reader_turned_into_a_blank_is_refused(tmp_path):
    (file := tmp_path / "pets.csv").write_text("id,pets\n1,1\n2,None\n3,2\n")
    book = {"pets": ["None", 1, 2]}
    with pytest.raises(ValueError, match=r"text=\['pets'\]"):
        coded_rows(read_table(file), book, person="id", seed=0)
    codes = coded_rows(read_table(file, text=["pets"]), book, person="id", seed=0)
    assert codes.ravel().tolist() == [1, 0, 2]


def test_one_person_moves_only_their_own_rows_whatever_the_seed_and_order():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, [12, 4, 4], (90, 3)), columns=["id", "a", "b"])
    book = Codebook({"a": range(3), "b": range(3)})

    def counts(rows, seed):
        return marginal(coded_rows(rows, book, person="id", max_rows=2, seed=seed), (4, 4), (0, 1))

    for seed in range(12):
        change = counts(table, seed) - counts(table[table["id"] != seed][::-1], seed)
        assert (change.min(), change.sum()) == (0, 2)
    assert (counts(table, 0) != counts(table, 1)).any()


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (pd.Series([1, True, None, [1], 1], dtype=object), ["1", "True", "", "[1]", "1"]),
        (pd.Series([0.1, None], dtype="float32"), ["0.1", ""]),
        (pd.Series(["a", None], dtype="category"), ["a", ""]),
    ],
)
def test_each_cell_has_its_own_spelling(cells, texts):
    rows, distinct = distinct_texts(cells)
    assert [distinct[row] for row in rows] == texts


def test_a_marginal_has_its_axes_in_the_order_asked_for():
    book, rows = Codebook({"a": [0], "b": [0, 1]}), pd.DataFrame({"a": [0, 9, 9], "b": [1, 0, 0]})
    codes = coded_rows(rows, book, person=None, seed=0)
    counts = marginal(codes, book.shape(book), book.places(["b", "a"]))
    assert counts.tolist() == [[0, 2], [1, 0], [0, 0]]
