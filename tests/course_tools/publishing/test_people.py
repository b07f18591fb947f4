import string
import warnings
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Budget, Grid, audit, read_table, release_heatmap
from course_tools.publishing.people import IdRules

pytestmark = pytest.mark.filterwarnings("error")

CELL = Grid(x=(0, 1), y=(0, 1), shape=(1, 1))


def release(ids, **options):
    table = ids if isinstance(ids, pd.DataFrame) else pd.DataFrame({"id": ids, "x": 1, "y": 1})
    options = {"epsilon": 1e6, "rng": np.random.default_rng(0)} | options
    return release_heatmap(table, CELL, x="x", y="y", person="id", **options)


@pytest.mark.parametrize(
    ("ids", "people"),
    [
        ([1067, " 1067", 1067.0, "1067.0", "1067.00", "1067\xa0", "\u200b1067"], 1),
        (["Zo\u00eb", "Zoe\u0308"], 1),
        ([2**60, 2**60 + 1], 2),
        (pd.array([2**60, None, 2**60 + 1], dtype="Int64"), 2),
        ([2**60, str(2**60), f"{2**60 + 1}.0"], 2),
        (["NA", "None", "nan", "NULL", "#N/A", "Unknown", "a1"], 1),
        (["a", "", "  ", None, np.nan, pd.NA, pd.NaT], 1),
        ([7, np.nan, 7], 1),
        ([250.1, "250.1", "250.01", "2501"], 3),
        ([True, "True", 1], 2),
        (["01a1", "1a01", "10", "100"], 4),
        (pd.Categorical(["a", "a ", None]), 1),
        (["a", "b", "b"] * 50_000, 2),
    ],
)
def test_who_is_who(ids, people):
    assert release(ids).noisy.sum() == people


@pytest.mark.parametrize(
    "ids",
    [
        ["AB1", "ab1"],
        ["STRASSE", "straße"],
        ["\uff21\uff22\uff11", "AB1"],
        ["01067", 1067],
        ["P007", "P7"],
        ["+4420", "4420"],
        ["250.1", "250.10"],
        ["a  b", "a b"],
    ],
)
def test_similar_ids_are_for_the_user_to_settle(ids):
    budget = Budget(epsilon=1e6)
    with pytest.raises(ValueError, match="similar_ids='same'"):
        release(ids, budget=budget)
    assert budget.spent == 0
    assert release(ids, similar_ids="same").noisy.sum() == 1
    assert release(ids, similar_ids="different").noisy.sum() == 2


@pytest.mark.parametrize(
    "ids", [[2.0**53, 1], np.float32([2**24, 1]), ["a", 1e17], ["1.23457E+11", "a"]]
)
@pytest.mark.parametrize("similar_ids", [None, "same", "different"])
def test_ids_that_may_have_lost_digits_are_refused(ids, similar_ids):
    with pytest.raises(ValueError, match="lost its last digits"):
        release(ids, similar_ids=similar_ids)


@pytest.mark.parametrize(
    ("cells", "people"),
    [
        (["1067", "1067.0", "NA", "NA", "8"], 2),
        (["9007199254740993", "9007199254740992", "", "NULL"], 2),
        (["01067", "1067", "NA"], "similar_ids"),
        (["250.1", "250.10", "3"], "similar_ids"),
        (["1.23457E+11", "1.23457E+11", "1.23458E+11"], "lost its last digits"),
    ],
)
def test_ids_survive_the_file(cells, people, tmp_path):
    lines = ["x,y,id", *(f"1,1,{cell}" for cell in cells)]
    (tmp_path / "ids.csv").write_text("\n".join(lines), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):  # One cell can make the column text.
        table = read_table(tmp_path / "ids.csv")
    if isinstance(people, str):
        with pytest.raises(ValueError, match=people):
            release(table)
    else:
        assert release(table).noisy.sum() == people


@pytest.mark.parametrize(
    "ids",
    [
        *([name, "Kim"] for name in ("Nat", "Nan", "Blank", "Null", "Na", "nat", "BLANK")),
        ["Nat", "1067"],
        ["NA", "JB"],
        ["nan", "kim"],
    ],
)
def test_an_id_that_may_be_a_name_or_a_blank_is_for_the_user_to_settle(ids):
    budget = Budget(epsilon=1e6)
    with pytest.raises(ValueError, match=f"unclear_ids={{'{ids[0]}': 'person'}}"):
        release(ids, budget=budget)
    assert budget.spent == 0
    assert release(ids, unclear_ids={ids[0]: "person"}).noisy.sum() == 2
    assert release(ids, unclear_ids={ids[0]: "nobody"}).noisy.sum() == 1


def test_any_id_can_be_declared_and_a_name_does_not_draw_in_the_blank_that_resembles_it():
    assert release([0, 0, 7], unclear_ids={0: "nobody"}).noisy.sum() == 1
    said = {"unclear_ids": {"Nat": "person", "None": "person"}, "similar_ids": "same"}
    assert release(["Nat", "NaT", "None", "none"], **said).noisy.sum() == 2
    for wrong in (["Nat"], "Nat", {"Nat": True}):
        with pytest.raises(ValueError, match="unclear_ids must be"):
            release(["Kim"], unclear_ids=wrong)


def test_case_sensitive_ids_are_all_counted():
    ids = [a + b for a in string.ascii_letters for b in string.ascii_letters]
    ids = [each for each in ids if each.lower() != "na"][:2000]
    assert release(ids, similar_ids="different").noisy.sum() == 2000


@given(st.lists(st.sampled_from([3, 3.0, "3", "3.0", 4, "x", None, "NA", 2.5]), max_size=6))
def test_a_row_counts_the_same_whatever_dtype_the_others_give_it(ids):
    people = {3 if each in (3, "3", "3.0") else each for each in ids} - {None, "NA"}
    assert release(pd.Series(ids)).noisy.sum() == len(people)


def test_the_choice_is_not_published(tmp_path):
    same, different = (
        release(["a", "b"], similar_ids=choice).save(tmp_path / choice)
        for choice in ("same", "different")
    )
    for name in ("release.json", "counts.csv", "index.html"):
        assert (same / name).read_bytes() == (different / name).read_bytes()


def test_audit_of_a_newcomer_whose_id_differs_only_in_case():
    grid = Grid(x=(0, 2), y=(0, 1), shape=(1, 2))
    without = pd.DataFrame({"x": [0.5], "y": 0.5, "id": "ab1"})
    newcomer = pd.DataFrame({"x": [1.5] * 20, "y": 0.5, "id": "AB1"})

    def bound(similar_ids):
        def mechanism(table, size, rng):
            options = {"x": "x", "y": "y", "person": "id", "epsilon": 1, "max_points": 1}
            twin = deepcopy(rng)
            whole = release_heatmap(table, grid, similar_ids=similar_ids, rng=twin, **options)
            rows = whole.settings.read(table, IdRules(similar_ids))
            drawn = [whole.settings.draw(rows, rng) for _ in range(size)]
            assert drawn[0] == whole.drawn  # What is audited is what the call publishes.
            return drawn

        def telling(drawn):
            return [noisy[0][0] <= 0 < noisy[0][1] for noisy, _seed in drawn]

        pair, rng = (without, pd.concat([without, newcomer])), np.random.default_rng(0)
        return audit(mechanism, *pair, statistic=telling, draws=1200, rng=rng).epsilon

    assert 0.3 < bound("different") <= 1 < bound("same")
