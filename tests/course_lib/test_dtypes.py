"""Every numeric call gives the same result whichever dtype holds the same numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng

import course_lib as course

pytestmark = pytest.mark.filterwarnings("error")

WHOLE = ["int8", "uint8", "Int8", "UInt8", "Int64", "float16", "float32", "Float32", "category"]
TENTHS = ["float32", "Float32", "Float64", "category", "float32 category", "object"]
AGES = pd.Series([45, 65, 90, 120, 17, 45, 64, 100, 3, 88, 90, 21])
LABELS = pd.Series([0, 1, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0])
COUNTS = pd.DataFrame(default_rng(0).integers(0, 127, (6, 6)))
SUBSCRIBERS = course.load_subscribers()[:40]
ADULT = course.load_adult()[:40]


def exact():
    return {"epsilon": 1e7, "rng": default_rng(0)}


def people(values, labels=LABELS):
    return pd.DataFrame({"id": range(12), "x": values, "y": values[::-1].array, "label": labels})


def with_columns(table, names, cast):
    return table.assign(**{name: cast(table[name].clip(0, 120)) for name in names})


def linear(cast):
    return course.LinearModel(rate=1e-4, steps=5), cast(AGES).to_frame(), cast(LABELS)


def fitted(model, cast):
    return model.fit(*linear(cast)[1:]).predict_proba(AGES.to_frame())


def private_linear():
    return course.PrivateLinearModel(epsilon=1, delta=1e-5, public_rows=12, rng=default_rng(0))


def mapped(values, top):
    grid = course.Grid((0, top), (0, top), (10, 10))
    where = {"x": "x", "y": "y", "person": "id"}
    release = course.release_heatmap(people(values), grid, **where, **exact())
    fates = course.row_fates(people(values), grid, **where)
    return [*release.noisy.flat, *grid.count(values, values).flat, *fates.rows]


def tabulated(values, top):
    book = {"x": course.Bands(np.linspace(0, top, 11).round(9)), "y": [0.7, 45, 90]}
    means = [course.Mean("x", bounds=(0, top))]
    release = course.release_tables(
        people(values), book, [("x", "y")], means=means, person="id", **exact()
    )
    rows = course.synthesise(people(values), book, person="id", epsilon=1, rng=default_rng(0))
    return [*release.tables[0].noisy, *release.means[0]["mean"], *rows.marginals[0].noisy]


def metrics(cast):
    true, noisy = cast(COUNTS), cast(COUNTS[::-1])
    gate = course.utility_gate(true, noisy)
    return [*vars(course.heatmap_metrics(true, noisy)).values(), *(c.value for c in gate.checks)]


SOME = ["household", "satisfaction", "readings"]
ON_WHOLE_NUMBERS = {
    "coarsen": lambda cast: [course.coarsen(cast(AGES), width) for width in (5, 0.1, 200)],
    "joinability": lambda cast: course.joinability(
        people(cast(AGES), cast(LABELS)), ["label"], sensitive="x"
    ).drop(columns="field"),
    "LinearModel": lambda cast: fitted(linear(cast)[0], cast),
    "CellModel": lambda cast: fitted(course.CellModel(), cast),
    "PrivateLinearModel": lambda cast: fitted(private_linear(), cast),
    "PrivateCellModel": lambda cast: fitted(
        course.PrivateCellModel({0: [45, 90]}, **exact()), cast
    ),
    "record_traces": lambda cast: course.record_traces(*linear(cast), linear(cast)[1]),
    "quick_traces": lambda cast: course.quick_traces(*linear(cast), linear(cast)[1]),
    "own_cell_traces": lambda cast: course.own_cell_traces(*linear(cast)[1:], linear(cast)[1]),
    "noise_sweep": lambda cast: course.noise_sweep(
        course.CellModel().fit(*linear(cast)[1:]), *linear(cast)[1:], repeats=2
    ),
    "scores": lambda cast: [
        score(cast(LABELS[::-1]), cast(LABELS))
        for score in (course.accuracy, course.auc, course.mcnemar_p)
    ],
    "standardised_columns": lambda cast: course.standardised_columns(
        *[with_columns(SUBSCRIBERS, SOME, cast)] * 2
    ),
    "subscriber_columns": lambda cast: course.subscriber_columns(
        with_columns(SUBSCRIBERS, SOME, cast)
    ),
    "adult_columns": lambda cast: course.adult_columns(
        with_columns(ADULT, ["age", "capital_gain"], cast)
    ),
    "private_counts": lambda cast: course.private_counts(cast(COUNTS), **exact()),
    "gaussian_counts": lambda cast: course.gaussian_counts(cast(AGES), delta=1e-5, **exact()),
    "private_mean": lambda cast: course.private_mean(cast(AGES), bounds=(-200, 300), **exact()),
    "private_choice": lambda cast: course.private_choice(cast(AGES), **exact()),
    "delta_between": lambda cast: course.delta_between(
        cast(LABELS[:2]), cast(LABELS[3:5]), epsilon=1
    ),
    "metrics": metrics,
    "morans_i": lambda cast: course.morans_i(cast(COUNTS)),
    "hotspots": lambda cast: course.hotspots(cast(COUNTS)),
    "denoise": lambda cast: course.denoise(cast(COUNTS), epsilon=0.1),
    "pass_rates": lambda cast: course.pass_rates(cast(COUNTS), [0.1], draws=3, rng=default_rng(0)),
    "a map": lambda cast: mapped(cast(AGES), 100),
    "tables and rows": lambda cast: tabulated(cast(AGES), 100),
}
SHARES = pd.Series([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.7, 0.3, 0.9])
ON_TENTHS = {
    "coarsen": lambda cast: course.coarsen(cast(SHARES), 0.1),
    "CellModel": lambda cast: (
        course.CellModel().fit(cast(SHARES).to_frame(), LABELS).predict_proba(SHARES.to_frame())
    ),
    "private_mean": lambda cast: course.private_mean(cast(SHARES), bounds=(0, 1), **exact()),
    "a map": lambda cast: mapped(cast(SHARES), 1),
    "tables and rows": lambda cast: tabulated(cast(SHARES), 1),
}


def assert_same(call, dtypes):
    def cast(values):
        for dtype in dtypes.split():
            values = values.astype(dtype)
        return values

    found, right = (np.asarray(call(each), dtype=float) for each in (cast, lambda values: values))
    np.testing.assert_allclose(found, right, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("dtype", WHOLE)
@pytest.mark.parametrize("name", ON_WHOLE_NUMBERS)
def test_whole_numbers(name, dtype):
    assert_same(ON_WHOLE_NUMBERS[name], dtype)


@pytest.mark.parametrize("dtype", TENTHS)
@pytest.mark.parametrize("name", ON_TENTHS)
def test_decimals_on_an_edge(name, dtype):
    assert_same(ON_TENTHS[name], dtype)


@pytest.mark.parametrize("dtype", ["Int8", "Float32", "category", "object"])
def test_a_blank_is_a_blank_in_any_dtype(dtype):
    def blanked(values):
        return values.astype("Int64").mask(values.index == 4).astype(dtype)

    for name in ("coarsen", "joinability", "CellModel", "private_mean", "a map", "tables and rows"):

        def call(cast, name=name):
            return ON_WHOLE_NUMBERS[name](lambda values: cast(values) if values is AGES else values)

        right = call(lambda values: values.mask(values.index == 4))
        np.testing.assert_allclose(np.asarray(call(blanked), float), np.asarray(right, float))


def test_settings_may_be_small_numbers_too():
    tenth, hundred = np.float32(0.1), np.int8(100)
    assert course.coarsen([0.7, 90], tenth).tolist() == [0.7, 90]
    assert course.Bands(np.float32([0.1, 0.7])) == course.Bands([0.1, 0.7])
    assert course.Grid(np.float32([0.1, 0.7]), (0, 1), (hundred, hundred)).x == (0.1, 0.7)
    assert course.private_mean([7], bounds=(-hundred, hundred), **exact()) == pytest.approx(7, 1e-3)
    for call, settings in [
        (course.error_bar, {"epsilon": 1, "sensitivity": hundred}),
        (course.composed_epsilon, {"epsilon": hundred, "queries": hundred, "delta": 1e-5}),
        (course.classic_gaussian_sigma, {"epsilon": 0.5, "delta": 1e-5, "sensitivity": hundred}),
    ]:
        plain = {name: np.asarray(value).item() for name, value in settings.items()}
        assert call(**settings) == call(**plain)
