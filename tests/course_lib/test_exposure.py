import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import AXES, coarsen, joinability, load_adult, load_subscribers


def last(table, fields, **options):
    return joinability(pd.DataFrame(table), fields, **options).iloc[-1]


def test_subscribers_match_the_reference():
    table = joinability(load_subscribers(), [*AXES, "satisfaction", "mean_consumption"])
    assert list(table) == ["field", "combinations", "lone_records", "lone_share", "k"]
    assert table.combinations.tolist() == [5, 15, 41, 72, 247, 1251]
    assert table.lone_records.tolist() == [0, 1, 4, 6, 69, 1242]
    assert table.lone_share.round(4).tolist() == [0, 0.0008, 0.0032, 0.0048, 0.0548, 0.9857]


def test_adult_matches_the_reference():
    adult = load_adult()
    fields = ["age", "education", "occupation", "relationship", "sex", "native_country"]
    row = last(adult[adult.split == "train"], fields, sensitive="income")
    assert (row.combinations, row.lone_records, row.k, row.l) == (15_093, 10_154, 1, 1)
    assert round(row.t, 7) == 0.7591904
    assert last(adult, fields)[["combinations", "lone_records"]].tolist() == [19_781, 12_889]


def test_missing_is_one_value_of_its_own():
    assert last({"a": ["a", "a", None]}, ["a"])[["k", "lone_records"]].tolist() == [1, 1]
    assert last({"a": pd.Series([1, 1, None, np.nan, pd.NA], dtype=object)}, ["a"]).k == 2


def test_unused_categories_are_not_groups():
    assert last({"a": pd.Categorical(["a", "a"], categories=["a", "b"])}, ["a"]).k == 2


@pytest.mark.parametrize("index", [[10, 11, 12, 13], [3, 0, 2, 1], [0, 0, 0, 0]])
def test_index_labels_are_not_positions(index):
    table = pd.DataFrame({"key": list("aabb"), "secret": list("xxyy")}, index)
    assert last(table, "key", sensitive="secret")[["l", "t"]].tolist() == [1, 0.5]


def by_definition(table):
    overall = table.secret.value_counts(normalize=True).sort_index()
    groups = [rows for _, rows in table.secret.groupby([table.u.fillna("?"), table.v])]
    gaps = [
        rows.value_counts(normalize=True).reindex(overall.index).fillna(0) - overall
        for rows in groups
        if rows.count()
    ]
    distances = [gap.cumsum().abs().sum() / max(len(overall) - 1, 1) for gap in gaps]
    sizes = [len(rows) for rows in groups]
    diversity = min(rows.nunique() for rows in groups)
    return [len(sizes), sizes.count(1), min(sizes), diversity, max(distances, default=np.nan)]


@pytest.mark.parametrize("blank", [None, np.nan, "", " "])
def test_a_blank_secret_is_no_diversity(blank):
    table = {"key": list("aaabb"), "secret": ["flu", "flu", blank, "flu", "gout"]}
    assert last(table, "key", sensitive="secret")[["k", "l", "t"]].tolist() == [2, 1, 0.25]


@pytest.mark.parametrize("dtype", [float, "Int64", object])
def test_one_blank_does_not_change_how_t_is_measured(dtype):
    whole = pd.DataFrame({"key": np.arange(50) % 5, "secret": pd.array(range(50), dtype)})
    blank = pd.DataFrame({"key": [*whole.key, 0], "secret": pd.array([*range(50), None], dtype)})
    for table in (whole, blank):
        assert last(table, "key", sensitive="secret").t == pytest.approx(2 / 49)


@pytest.mark.parametrize("secrets", [st.integers(0, 9), st.sampled_from([0, 1, 5, np.nan])])
@given(st.data())
def test_agrees_with_the_definitions_in_any_row_order(secrets, data):
    row = st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 1), secrets)
    rows = data.draw(st.lists(row, min_size=1, max_size=30))
    table, shuffled = (
        pd.DataFrame(each, columns=["u", "v", "secret"])
        for each in (rows, data.draw(st.permutations(rows)))
    )
    found = last(shuffled, ["u", "v"], sensitive="secret")
    assert found[["combinations", "lone_records", "k", "l", "t"]].tolist() == pytest.approx(
        by_definition(table), nan_ok=True
    )


def test_fields_are_found_whatever_their_case():
    assert last({"post code": [1, 1]}, [" Post Code"]).k == 2


@pytest.mark.parametrize(
    ("table", "fields", "message"),
    [
        (pd.DataFrame({"age": [1], "sex": [1]}), ["zip"], "no column 'zip'. Choose from: age, sex"),
        (pd.DataFrame({"age": [1]}), [], "at least one field"),
        (pd.DataFrame({"age": []}), ["age"], "no rows"),
        (pd.DataFrame([[1, 2]], columns=["age", "age"]), ["age"], "2 columns"),
        ("people.csv", ["age"], "read_table"),
    ],
)
def test_bad_input_names_the_cause(table, fields, message):
    with pytest.raises(ValueError, match=message):
        joinability(table, fields)


def test_coarsen_gives_the_bottom_of_each_band():
    assert coarsen([17.28, 20, -0.5], 10).tolist() == [10, 20, -10]
    assert coarsen([0.3, 0.29, 0.7], 0.1).tolist() == [0.3, 0.2, 0.7]
    kept = coarsen(pd.Series([None, 34], index=[7, 3], dtype="Int64"), 5)
    assert kept.isna()[7] and kept[3] == 30
    with pytest.raises(ValueError, match="width"):
        coarsen([1], 0)
    with pytest.raises(ValueError, match="first characters"):
        coarsen(["01067"], 10)


@pytest.mark.parametrize("power", range(-15, 16, 3))
def test_coarsen_works_in_any_unit(power):
    def scaled(*numbers):
        return [float(f"{number}e{power}") for number in numbers]

    found = coarsen(scaled(45, 65, 90, 44.99999999999, -15), scaled(5)[0])
    assert found.tolist() == scaled(45, 65, 90, 40, -15)


def test_t_of_many_groups_and_many_values_never_crosses_them_all():
    table = pd.DataFrame({"key": range(200_000), "secret": range(200_000)})
    assert last(table, "key", sensitive="secret").t == pytest.approx(0.5)
