from dataclasses import fields
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import (
    Budget,
    Grid,
    internal_report,
    load_release,
    read_table,
    release_heatmap,
    row_fates,
)

pytestmark = pytest.mark.filterwarnings("error")

ROW = Grid(x=(0, 4), y=(0, 1), shape=(1, 4))
WHERE = {"x": "x", "y": "y", "person": "id"}


def table(x, ids):
    return pd.DataFrame({"x": x, "y": 0.5, "id": ids})


def release(rows, seed=0, grid=ROW, **options):
    """By default the epsilon is so large that there is no noise."""
    options = WHERE | {"epsilon": 1e6, "rng": np.random.default_rng(seed)} | options
    return release_heatmap(rows, grid, **options)


def test_one_person_adds_at_most_max_points_and_the_noise_is_scaled():
    rows = table([0.5] * 1000, "a")
    assert release(rows, max_points=3).noisy.tolist() == [[3, 0, 0, 0]]
    wide = Grid(x=(0, 4), y=(0, 1), shape=(100, 100))
    noisy = release(rows, grid=wide, max_points=3, epsilon=0.1).noisy
    assert np.abs(noisy).mean() == pytest.approx(30, rel=0.04)


def test_person_has_no_default_and_none_counts_every_row():
    rows = table([0.5, 0.5], "a")
    assert release(rows, person=None).noisy.sum() == 2
    with pytest.raises(TypeError, match="person"):
        release_heatmap(rows, ROW, x="x", y="y", epsilon=1)


def test_the_choice_of_rows_is_even_whoever_else_is_there():
    mine = table([0.5, 1.5, 2.5, 9], "me")
    crowd = pd.concat([table([3.5] * 50, [*"abcde"] * 10), mine])
    for rows in (mine, crowd):
        kept = np.mean(
            [release(rows, seed, max_points=2).noisy[0, :3] for seed in range(300)], axis=0
        )
        assert kept == pytest.approx([2 / 3] * 3, abs=0.09)


ODD = ["1,5", "", "unknown", None, np.nan, np.inf, 10**400, "1e999", [1], pd.NaT, pd.NA, 99, -1]


@given(st.lists(st.sampled_from(ODD), min_size=1, max_size=4))
def test_unusable_rows_change_nothing_and_say_nothing(values):
    clean = table([0.5, 1.5, 1.5], [1, 2, 3])
    mixed = table(pd.Series([*values, *clean.x], dtype=object), ["new"] * len(values) + [1, 2, 3])
    with_odd = release(mixed, epsilon=1)
    assert np.array_equal(with_odd.noisy, release(clean, epsilon=1).noisy)


def test_no_points_at_all_is_a_release_like_any_other():
    hours = Grid(x=(0, 24), y=(0, 1), shape=(1, 24))
    empty = release(table([], []), grid=hours, epsilon=1e-4)
    assert empty.noisy.all() and empty.counts.min() >= 0


def test_noise_is_real_by_default():
    grid = Grid(x=(0, 4), y=(0, 1), shape=(8, 8))
    one, other = (release_heatmap(table([1], "a"), grid, **WHERE, epsilon=0.1) for _ in range(2))
    assert not one.simulated and not np.array_equal(one.noisy, other.noisy)
    assert "SIMULATION" in repr(release(table([1], "a")))


def test_release_holds_only_noisy_counts_and_public_settings():
    few, many = release(table([0.5], "a"), epsilon=1), release(table([0.5] * 99, "a"), epsilon=1)
    assert set(vars(few)) == {field.name for field in fields(few)}
    assert (few.settings, few.drawn) == (many.settings, many.drawn)
    assert np.array_equal(few.counts, many.counts)
    with pytest.raises(ValueError, match="read-only"):
        few.noisy[0, 0] = 0


class Tripwire:
    def __float__(self):
        raise AssertionError("a row was read")


def test_a_spent_budget_is_refused_before_any_row_is_read():
    budget = Budget(epsilon=1)
    release(table([1], "a"), epsilon=0.95, budget=budget)
    with pytest.raises(ValueError, match="left"):
        release(table([Tripwire()], "a"), epsilon=0.1, budget=budget)
    assert budget.ledger.epsilon.tolist() == [0.95]


@pytest.mark.parametrize("epsilon", [np.float32(0.3), Fraction(1, 3), np.int64(2)])
def test_any_real_number_is_an_epsilon(epsilon, tmp_path):
    budget, options = Budget(epsilon=2), {"epsilon": epsilon, "max_points": np.int8(2)}
    made = release(table([1], "a"), budget=budget, rng=None, **options)
    assert load_release(made.save(tmp_path)).epsilon == float(epsilon) == budget.spent


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "lon"}, "Choose from: x, y, id"),
        ({"person": "name"}, "no column 'name'"),
        ({"y": "X"}, "different columns"),
        ({"grid": None}, "Grid"),
        ({"epsilon": 0}, "epsilon"),
        ({"max_points": 0}, "max_points"),
        ({"person": None, "max_points": 2}, "max_points must be 1"),
        ({"person": "x"}, "different columns"),
        ({"similar_ids": True}, "'same' or 'different'"),
        ({"rng": 1}, "default_rng"),
    ],
)
def test_a_mistaken_call_costs_nothing(options, message):
    budget = Budget(epsilon=1e7)
    with pytest.raises(ValueError, match=message):
        release(table([1], "a"), budget=budget, **options)
    assert budget.spent == 0


def test_a_file_as_people_save_it_gives_the_same_map(tmp_path):
    (tmp_path / "clean.csv").write_bytes(b"id,x,y\na,0.5,0.5\nb,2.25,0.5\nc,unknown,0.5\n")
    (tmp_path / "saved.csv").write_bytes(
        b"\xef\xbb\xbfVisits\r\n\r\nID; X ;Y\r\na;0,5;0,5\r\n\r\n b ;2,25;0,5\r\nc;unknown;0,5\r\n"
    )
    for name in ("clean.csv", "saved.csv"):
        with pytest.warns(UserWarning, match="whole column is text"):
            rows = read_table(tmp_path / name)
        assert release(rows, x="X").noisy.tolist() == [[1, 0, 1, 0]]


MESSY = pd.DataFrame(
    [
        (0.5, 0.5, "a"),
        (1.5, 0.5, " a"),
        (3.5, 0.5, "b"),
        (1, 0.5, ""),
        ("?", 0.5, "c"),
        (0.5, 3, "d"),
        (9, 9, "e"),
    ],
    columns=["x", "y", "id"],
)


def test_every_row_has_one_fate():
    assert row_fates(MESSY, ROW, **WHERE).rows.tolist() == [1, 1, 1, 1, 1, 2]


def test_report_compares_with_the_limited_map_and_offers_no_remedy():
    report = internal_report(MESSY, release(MESSY, epsilon=0.01))
    assert report.true.tolist() == [[1, 1, 0, 1]]
    assert report.limited.tolist() in ([[1, 0, 0, 1]], [[0, 1, 0, 1]])
    assert not report.passed and report.metrics.true_total == 2
    assert repr(report).startswith("NOT FOR PUBLICATION") and "more epsilon" not in repr(report)


@pytest.mark.parametrize("seed", [None, 0])
def test_report_passes_a_release_with_no_noise_whichever_rows_it_kept(seed, tmp_path):
    rng, grid = np.random.default_rng(0), Grid(x=(0, 4), y=(0, 1), shape=(8, 8))
    rows = table(4 * rng.random(900), rng.integers(30, size=900)).assign(y=rng.random(900))
    made = release(rows, grid=grid, max_points=2, rng=None if seed is None else rng)
    report = internal_report(rows[::-1].astype({"id": str}), load_release(made.save(tmp_path)))
    assert report.passed and report.metrics.rmse == 0 and report.limited.sum() == 60


def test_with_the_seed_known_one_person_moves_only_their_own_points():
    rng = np.random.default_rng(0)
    rows = table(4 * rng.random(400), rng.integers(20, size=400))
    for seed in range(20):
        everyone, without = (
            release(each, seed, max_points=3).noisy for each in (rows, rows[rows.id != seed])
        )
        assert (everyone >= without).all() and (everyone - without).sum() == 3
