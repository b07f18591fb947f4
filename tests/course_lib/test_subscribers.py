import pandas as pd
import pytest

import course_lib
from course_lib import AXES, data_path, generate_subscribers, load_subscribers
from course_lib.stream import SEED, Stream


def test_stream_starts_with_the_reference_draws():
    stream = Stream(SEED)
    assert [stream.draw(), stream.draw()] == [0.9695386900566518, 0.6241345212329179]


def test_generator_reproduces_the_bundled_table():
    pd.testing.assert_frame_equal(generate_subscribers(), load_subscribers(), check_exact=True)


def test_table_has_the_reference_totals():
    table = load_subscribers()
    assert (len(table), table.suspicious.sum()) == (1260, 276)
    totals = table[["mean_consumption", "volatility", "per_person"]].sum()
    assert list(totals) == pytest.approx([24965.01, 12191.35, 9321.105], abs=1e-6)


def test_split_and_baseline():
    table = load_subscribers()
    assert list(table.split) == ["train"] * 756 + ["held_out"] * 504
    assert list(table.iloc[0, :5]) == ["north", 4, 3, 3, 17.28]
    assert round(1 - table.suspicious[756:].mean(), 4) == 0.7857


def test_axes_give_thirteen_subgroups():
    table = load_subscribers()
    assert {axis: set(table[axis]) for axis in AXES} == {a: set(v) for a, v in AXES.items()}
    assert sum(map(len, AXES.values())) == 13


@pytest.mark.parametrize("seed", [SEED + 1, SEED - 99_999, SEED + 100_001, SEED - 10**9])
def test_seed_that_could_repeat_customers_is_refused(seed):
    with pytest.raises(ValueError, match="multiple of 100,000"):
        generate_subscribers(seed)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("adult", 48_842),
        ("house_sales", 25_357),
        ("harbour_ships", 172_679),
        ("cholera_deaths", 324),
        ("cholera_pumps", 13),
    ],
)
def test_real_sets_load_whole(name, rows):
    assert len(getattr(course_lib, f"load_{name}")()) == rows


def test_unknown_file_lists_the_bundled_ones():
    with pytest.raises(ValueError, match=r"house_sales\.csv\.gz"):
        data_path("houses.csv")
