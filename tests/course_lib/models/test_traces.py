import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import (
    CellModel,
    LinearModel,
    own_cell_traces,
    quick_traces,
    record_traces,
    sampled_rows,
)


class RefittedLinear(LinearModel):
    pass


class RefittedCell(CellModel):
    pass


@pytest.fixture(scope="module")
def linear(data):
    return record_traces(LinearModel(), data.X, data.y, data.queries)


def summary(traces, middle="linear"):
    median = traces.trace.quantile(0.5, interpolation=middle)
    return round(traces.trace.max(), 4), round(median, 4), traces.changed.max()


def test_linear_traces_match_the_reference(linear):
    sample = linear.iloc[sampled_rows(756)]
    assert summary(sample, "lower") == (0.0313, 0.0030, 2)
    assert summary(linear) == (0.0388, 0.0035, 3)
    assert linear.trace.idxmax() == 222
    assert (linear.trace > sample.trace.max()).sum() == 6


def test_cell_traces_match_the_reference(data):
    own = own_cell_traces(data.cells, data.y, data.cell_queries)
    assert summary(own) == (0.7778, 0.0074, 14)
    assert (own.trace == 0).sum() == 77
    assert own.loc[own.changed.idxmax(), ["size", "share"]].tolist() == [8, 0.5]
    refitted = record_traces(CellModel(), data.cells, data.y, data.cell_queries)
    assert summary(refitted) == (0.5, 0.0065, 14)


def test_traces_above_each_level_match_the_reference(data, linear):
    own = own_cell_traces(data.cells, data.y, data.cell_queries)
    levels = [0, 0.02, 0.04, 0.08, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8]
    assert [sum(own.trace > b) for b in levels] == [679, 246, 140, 59, 34, 25, 12, 11, 1, 0]
    assert [sum(linear.trace > b) for b in levels[:3]] == [756, 54, 0]
    assert [sum(linear.trace[sampled_rows(756)] > b) for b in levels[:3]] == [16, 1, 0]


@pytest.mark.parametrize(("deviations", "trace"), [(10, 0.102), (50, 0.391)])
def test_a_trace_bounds_nothing(data, deviations, trace):
    X = np.vstack([data.X, [deviations] + [0] * 11])
    traces = record_traces(LinearModel(), X, [*data.y, 0], data.queries)
    assert round(traces.trace.iloc[-1], 3) == trace


@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(1, 3))
def test_fast_linear_traces_equal_plain_refitting(seed, rows, columns):
    rng = np.random.default_rng(seed)
    X, y = rng.uniform(-2, 2, (rows, columns)), rng.integers(0, 2, rows)
    queries = rng.normal(size=(5, columns))
    fast, slow = (record_traces(m(steps=25), X, y, queries) for m in (LinearModel, RefittedLinear))
    pd.testing.assert_frame_equal(fast, slow, atol=1e-12, rtol=0)


def test_quick_traces_are_close_to_the_exact_ones(data, linear):
    quick = quick_traces(LinearModel(), data.X, data.y, data.queries)
    errors = (quick.trace / linear.trace - 1).abs()
    assert errors.median() < 0.002 and errors.max() < 0.05
    assert quick.trace.idxmax() == 222
    assert (quick.changed == linear.changed).mean() > 0.99


@pytest.mark.parametrize(("deviations", "trace"), [(10, 0.102), (50, 0.391)])
def test_quick_traces_find_an_outlier_that_has_bent_the_model_to_itself(data, deviations, trace):
    X = np.vstack([data.X, [deviations] + [0] * 11])
    quick = quick_traces(LinearModel(), X, [*data.y, 0], data.queries).trace
    assert quick.idxmax() == 756 and quick.max() == pytest.approx(trace, rel=0.03)


def test_quick_traces_of_one_step_are_exact():
    X = pd.DataFrame({"a": [1, -1, 0.5, 2]}, index=list("wxyz"))
    asked = LinearModel(steps=1, rate=0.7), X, [1, 0, 0, 1], X
    pd.testing.assert_frame_equal(quick_traces(*asked), record_traces(*asked), atol=1e-12, rtol=0)


def test_quick_traces_never_hold_every_record_by_every_query():
    X = np.random.default_rng(0).normal(size=(3000, 2))
    tracemalloc.start()
    quick_traces(LinearModel(steps=2), X, X[:, 0] > 0, X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 5


@pytest.mark.parametrize("model", [CellModel(), RefittedLinear(), LinearModel])
def test_quick_traces_refuse_any_other_model(model):
    with pytest.raises(ValueError, match="use record_traces"):
        quick_traces(model, [[0], [1]], [0, 1], [[0]])


@pytest.mark.parametrize("traces", [record_traces, quick_traces])
@pytest.mark.parametrize(
    "columns", [["mean_consumption"], ["volatility", "household"], ["per_person", "readings"]]
)
def test_unscaled_columns_are_refused_by_name(data, traces, columns):
    with pytest.raises(ValueError, match=f"overshoot.*'{columns[0]}'.*Standardise"):
        traces(LinearModel(), data.train[columns], data.y, data.held_out[columns])


def test_a_lower_rate_mends_an_overshoot(data):
    with pytest.raises(ValueError, match="lower the rate"):
        LinearModel(rate=30).fit(data.X, data.y)
    LinearModel(rate=0.003).fit(data.X * 10, data.y)


@given(st.integers(0, 10**6), st.floats(0.01, 1000))
def test_a_rate_that_theory_calls_stable_is_never_refused(seed, scale):
    rng = np.random.default_rng(seed)
    X, y = scale * rng.normal(1, 1, (20, 2)), rng.integers(0, 2, 20)
    steepest = np.linalg.norm(np.column_stack([np.ones(20), X]), 2) ** 2 / (4 * 20)
    assert np.isfinite(LinearModel(rate=1.99 / steepest).fit(X, y).weights_).all()


VALUES = st.sampled_from(["a", "b", "c", None])
RECORDS = st.lists(st.tuples(VALUES, VALUES, st.integers(0, 1)), min_size=2, max_size=12)


@given(RECORDS, RECORDS, st.randoms())
def test_fast_cell_traces_equal_plain_refitting_in_any_row_order(records, asked, random):
    table, queries = (pd.DataFrame(rows, columns=["u", "v", "y"]) for rows in (records, asked))
    shuffled = table.iloc[random.sample(range(len(table)), len(table))]
    fast = record_traces(CellModel(), shuffled[["u", "v"]], shuffled.y, queries[["v", "u"]])
    slow = record_traces(RefittedCell(), table[["u", "v"]], table.y, queries[["u", "v"]])
    pd.testing.assert_frame_equal(fast.sort_index(), slow, atol=1e-12, rtol=0)


def test_any_model_is_refitted_and_left_unchanged():
    class Mean:
        def fit(self, X, y):
            self.share = y.mean()

        def predict_proba(self, X):
            return [[1 - self.share, self.share]] * len(X)

    model = Mean()
    traces = record_traces(model, [[0], [0], [0]], [1, 1, 0], [[0], [0]])
    assert traces.trace.tolist() == pytest.approx([1 / 6, 1 / 6, 1 / 3])
    assert traces.changed.tolist() == [2, 2, 0]
    assert vars(model) == {}


@pytest.mark.filterwarnings("error")
def test_huge_values_do_not_overflow():
    traces = record_traces(LinearModel(), [[1e6], [-1e6], [1e6]], [1, 0, 1], [[1e6]])
    assert traces.trace.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("model", "X", "y", "queries", "message"),
    [
        (LinearModel, [[0], [1]], [0, 1], [[0]], r"LinearModel\(\)"),
        (LinearModel(), [[0]], [0], [[0]], "at least 2"),
        (LinearModel(), [0, 1], [0, 1], [[0]], "rows and columns"),
        (LinearModel(), [[0], [1]], [0], [[0]], "one label for each"),
        (LinearModel(), [[0], [1]], [0, 2], [[0]], "0 or 1"),
        (LinearModel(), [[0], [1]], ["no", "yes"], [[0]], "0 or 1"),
        (LinearModel(), [[0], [np.nan]], [0, 1], [[0]], "missing"),
        (LinearModel(), [["a"], ["b"]], [0, 1], [["a"]], "needs numbers"),
        (CellModel(), [[0], [1]], [0, 1], [[0, 1]], "fitted on columns"),
        (CellModel(), [[0], [1]], [0, 1], np.zeros((0, 1)), "no rows"),
    ],
)
def test_bad_input_names_the_cause(model, X, y, queries, message):
    with pytest.raises(ValueError, match=message):
        record_traces(model, X, y, queries)
