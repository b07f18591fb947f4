"""Adding a person changes nobody else's contribution, in any kind of release and in any unit."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from course_lib import (
    Bands,
    Grid,
    Mean,
    TickBoxes,
    load_release,
    release_heatmap,
    release_once,
    release_tables,
    synthesise,
)

UNITS = st.floats(-15, 15).map(lambda power: 10**power)
NO_NOISE = 1e10


def table(unit, seed, people=200):
    """Three rows each, many of which tie in all but the number."""
    rng, rows = np.random.default_rng(seed), 3 * people
    return pd.DataFrame(
        {
            "id": np.arange(rows) // 3,
            "group": rng.integers(5, size=people).repeat(3),
            "x": rng.uniform(0, 4, rows) * unit,
            "ticks": rng.choice(["a", "a, b", "b;c", None], rows),
            "y": rng.integers(4, size=rows) * unit,
        }
    ).sample(frac=1, random_state=seed)


def a_map(rows, unit, folder=None, **options):
    grid = Grid((0, 4 * unit), (0, 4 * unit), (4, 4))
    call = partial(release_once, folder) if folder else release_heatmap
    return call(rows, grid, x="x", y="y", person="id", **options)


def tables(rows, unit, **options):
    means = [Mean("x", by=["group"], bounds=(0, 4 * unit))]
    return release_tables(
        rows, {"group": range(5)}, [("group",)], means=means, person="id", **options
    )


def synthetic(rows, unit, **options):
    book = {"x": Bands(np.arange(5) * unit), "group": range(5)}
    return synthesise(
        rows, book, person="id", **options | {"epsilon": min(options["epsilon"], 1e6)}
    )


def ticks_and_blanks(rows, unit, **options):
    means = [Mean("x", by=["ticks"], bounds=(0, 4 * unit))]
    rows = rows.assign(x=rows.x.where(rows.ticks.notna()))
    return release_tables(
        rows, {"ticks": TickBoxes(["a", "b"])}, ["ticks"], means=means, person="id", **options
    )


TALLIES = {
    ticks_and_blanks: lambda drawn: np.concatenate([*drawn.tables, *drawn.means[0]]),
    a_map: lambda drawn: np.ravel(drawn.noisy),
    tables: lambda drawn: np.concatenate([*drawn.tables, *drawn.means[0]]),
    synthetic: lambda drawn: np.concatenate([noisy for _, noisy, _ in drawn.marginals[:2]]),
}


@pytest.mark.parametrize("kind", TALLIES)
@given(unit=UNITS, seed=st.integers(0, 1000))
@example(unit=1e-15, seed=0)
@example(unit=1e-10, seed=0)
@example(unit=1e15, seed=0)
def test_everybody_adds_the_same_with_and_without_a_newcomer(kind, unit, seed):
    def tally(rows):
        release = kind(rows, unit, epsilon=NO_NOISE, rng=np.random.default_rng(seed))
        return TALLIES[kind](release.drawn)

    everybody = table(unit, seed)
    is_new = everybody.id == seed % 200
    alone = tally(everybody[is_new])
    assert alone.any() and np.array_equal(tally(everybody), tally(everybody[~is_new]) + alone)


@pytest.mark.parametrize("kind", TALLIES)
@pytest.mark.parametrize("unit", [1e-15, 1e-10, 1, 1e15])
def test_two_tables_never_share_a_draw_and_each_opens_again(kind, unit, tmp_path):
    rows = table(unit, 0)
    first = kind(rows, unit, epsilon=1, folder=tmp_path / "first")
    second = kind(rows.assign(x=rows.x / 2), unit, epsilon=1, folder=tmp_path / "second")
    assert first.drawn.row_seed != second.drawn.row_seed
    assert kind(rows[::-1], unit, epsilon=1, folder=tmp_path / "first").drawn == first.drawn
    assert load_release(tmp_path / "second").drawn == second.drawn
