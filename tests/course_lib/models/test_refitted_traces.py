"""`record_traces` of models that are not ours: random ones, regressors and many classes."""

import numpy as np
import pandas as pd
import pytest

from course_lib import record_traces

pytestmark = pytest.mark.filterwarnings("error")


class Mean:
    def fit(self, X, y):
        self.mean = y.mean()

    def predict(self, X):
        return np.full(len(X), self.mean)


class BootstrapMean(Mean):
    def __init__(self, seed=0):
        self.seed = seed

    def fit(self, X, y):
        samples = np.random.default_rng(self.seed).choice(y, (200, len(y)))
        self.mean = samples.mean()


class Shares:
    """Like scikit-learn's classifiers, it has a column for each class that it has seen."""

    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.shares = counts / len(y)

    def predict_proba(self, X):
        return np.tile(self.shares, (len(X), 1))


class Commonest:
    fit = Shares.fit

    def predict(self, X):
        return np.full(len(X), self.classes_[self.shares.argmax()])


def traces(model, y):
    return record_traces(model, np.zeros((len(y), 1)), y, np.zeros((3, 1)))


@pytest.mark.parametrize("unit", [1e-15, 1, 1e15])
def test_a_regressor_has_the_traces_of_its_predictions(unit):
    y = np.random.default_rng(0).normal(size=30) * unit
    found = traces(Mean(), y)
    assert found.trace.to_numpy() == pytest.approx(abs(y - y.mean()) / 29, abs=0, rel=1e-6)
    assert (found.floor == 0).all() and (found.changed == 0).all()


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_a_class_of_one_record_is_lost_without_it(dtype):
    found = traces(Shares(), pd.Series([*"bbbccca"], dtype=dtype))
    assert found.trace.tolist() == pytest.approx([3 / 7 - 2 / 6] * 6 + [1 / 7])
    assert found.changed.tolist() == [3, 3, 3, 0, 0, 0, 0]


def test_a_classifier_that_only_names_a_class_is_not_taken_for_a_regressor():
    found = traces(Commonest(), [10, 10, 50, 50, 70])
    assert found.trace.tolist() == [1, 1, 0, 0, 0] and found.changed.tolist() == [3, 3, 0, 0, 0]


@pytest.mark.parametrize("seed", [0, 1, 2, None])
def test_chance_is_never_given_as_a_trace(seed):
    y = np.tile([0.0, 1.0], 200)  # Every true trace is 0.00125, which is under the floor.
    with pytest.warns(UserWarning, match="400 of 400"):
        found = traces(BootstrapMean(seed), y)
    assert found.trace.isna().all() and found.changed.isna().all()
    assert 0.002 < found.floor[0] < 0.015


def test_a_trace_far_above_the_floor_is_still_found():
    with pytest.warns(UserWarning, match="99 of 100"):
        found = traces(BootstrapMean(), np.append(np.zeros(99), 100))
    assert found.trace.dropna().to_dict() == {99: pytest.approx(1, abs=found.floor[0])}


@pytest.mark.parametrize(("y", "words"), [([1, np.nan], "none missing"), ([1, np.inf], "infinite")])
def test_labels_that_give_no_answer_are_refused(y, words):
    with pytest.raises(ValueError, match=words):
        traces(Mean(), y)
