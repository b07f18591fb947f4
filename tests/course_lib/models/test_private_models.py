import numpy as np
import pandas as pd
import pytest

from course_lib import (
    AXES,
    PrivateCellModel,
    PrivateLinearModel,
    accuracy,
    adult_columns,
    gaussian_sigma,
    generate_subscribers,
    load_adult,
    subscriber_columns,
)
from course_lib.stream import SEED


def private(seed=0, **settings):
    settings = {"epsilon": 1, "delta": 1e-5, "public_rows": 750} | settings
    return PrivateLinearModel(rng=np.random.default_rng(seed), **settings)


def mean_accuracy(X, y, queries, truth, draws, **settings):
    models = (private(seed, **settings).fit(X, y) for seed in range(draws))
    return np.mean([accuracy(model.predict_proba(queries)[:, 1], truth) for model in models])


def test_subscribers_score_at_least_0_800_at_epsilon_1(data):
    X, queries = subscriber_columns(data.train), subscriber_columns(data.held_out)
    assert mean_accuracy(X, data.y, queries, data.truth, 300) >= 0.800


def test_adult_scores_at_least_0_843_at_epsilon_1():
    adult = load_adult()
    X, y, train = adult_columns(adult), adult.income == ">50K", adult.split == "train"
    settings = {"public_rows": 32_500, "steps": 200, "clip": 3}
    assert mean_accuracy(X[train], y[train], X[~train], y[~train], 3, **settings) >= 0.843


def test_tuning_tables_share_no_customer_with_each_other_or_ours():
    # Two strangers can match by chance on a single reading, but not on all three.
    tables = [generate_subscribers(SEED + 100_000 * n) for n in range(5)]
    rows = pd.concat(tables).query("readings == 3").iloc[:, :7]
    assert len(rows) > 3000 and not rows.duplicated().any()


def test_no_row_changes_how_another_is_scaled(data):
    extreme = data.train[:1].assign(mean_consumption=1e9, volatility=np.nan, region="elsewhere")
    columns = subscriber_columns(pd.concat([data.train, extreme], ignore_index=True))
    pd.testing.assert_frame_equal(columns[:756], subscriber_columns(data.train))
    assert columns.abs().max().max() == 2 and not columns.isna().any().any()


def test_noise_is_that_of_exact_composition():
    model = private(steps=25, clip=3, public_rows=1)
    assert model.sigma == pytest.approx(15 * gaussian_sigma(epsilon=1, delta=1e-5))
    noise = model.fit(np.zeros((0, 20_000)), []).weights_
    assert noise.std() == pytest.approx(5 * model.sigma, rel=0.02)


@pytest.mark.parametrize("row", [[1, 1], [1e9, -1e9]])
def test_one_row_moves_a_step_by_at_most_the_clip_over_the_public_count(row):
    X, y = np.random.default_rng(0).normal(size=(2, 2)), [0, 1]
    without = private(steps=1, clip=0.5, public_rows=10).fit(X, y).weights_
    added = private(steps=1, clip=0.5, public_rows=10).fit([*X, row], [*y, 1]).weights_
    assert np.linalg.norm(added - without) == pytest.approx(0.05)


def test_private_training_does_not_refuse_unscaled_columns(data):
    model = private().fit(data.train[["mean_consumption"]] * 1000, data.y)
    assert np.isfinite(model.weights_).all()


def test_text_labels_are_refused_and_not_quietly_trained_on():
    for model in (private(), PrivateCellModel({0: [1]}, epsilon=1, rng=np.random.default_rng(0))):
        with pytest.raises(ValueError, match="0 or 1"):
            model.fit([[1], [1]], [">50K", "<=50K"])


def test_all_90_cells_get_noise_even_with_no_rows(data):
    model = PrivateCellModel(AXES, epsilon=0.01, rng=np.random.default_rng(0))
    model.fit(data.cells[:0], [])
    assert model.counts_.shape == (90, 2) and model.counts_.any(axis=1).all()
    assert ((model.shares_ >= 0) & (model.shares_ <= 1)).all()


def test_cell_table_counts_the_right_rows_and_ignores_unknown_values():
    model = PrivateCellModel({"a": ["p", "q", "r"]}, epsilon=1e6, rng=np.random.default_rng(0))
    model.fit(pd.DataFrame({"a": ["q", "q", "q", "p", "z"]}), [1, 1, 0, 0, 1])
    assert model.counts_.tolist() == [[1, 0], [1, 2], [0, 0]]
    assert model.shares_ == pytest.approx([0, 2 / 3, 0.5], abs=1e-4)


def test_private_training_exists_only_as_a_simulation():
    with pytest.raises(ValueError, match="simulation"):
        PrivateCellModel(AXES, epsilon=1, rng=None)
    with pytest.raises(ValueError, match="simulation"):
        PrivateLinearModel(epsilon=1, delta=1e-5, public_rows=9, rng=None)
