import numpy as np
import pandas as pd
import pytest

from course_lib import CellModel, LinearModel, accuracy, auc, mcnemar_p, noise_sweep


def test_linear_model_matches_the_reference(data):
    model = LinearModel().fit(data.X, data.y)
    chances = model.predict_proba(data.queries)[:, 1]
    assert round(model.weights_[0], 7) == -1.6275559
    assert round(accuracy(chances, data.truth), 4) == 0.8194
    assert round(mcnemar_p(chances, data.truth), 3) == 0.043
    means = noise_sweep(model, data.queries, data.truth).mean(axis=1).round(4).tolist()
    assert means == [0.8194, 0.8184, 0.8172, 0.8151, 0.8126, 0.8043, 0.7910, 0.7560, 0.6908, 0.6436]


def test_cell_model_matches_the_reference(data):
    model = CellModel().fit(data.cells, data.y)
    sizes = np.bincount(model.locate(data.cells))
    assert (len(sizes), sum(sizes == 1), sum(sizes <= 2), sum(model.shares_ == 0.5)) == (
        66,
        13,
        22,
        7,
    )
    assert round(mcnemar_p(model.predict_proba(data.cell_queries)[:, 1], data.truth), 2) == 0.79
    means = noise_sweep(model, data.cell_queries, data.truth).mean(axis=1).round(4).tolist()
    assert means == [0.7917, 0.7792, 0.7792, 0.7792, 0.7780, 0.7696, 0.7584, 0.7265, 0.6779, 0.6188]


def test_missing_is_a_cell_and_an_empty_cell_answers_the_overall_share():
    model = CellModel().fit(pd.DataFrame({"a": [1, 1, np.nan, np.nan]}), [0, 0, 1, 1])
    answers = model.predict_proba(pd.DataFrame({"a": [1, None, 7]}))
    assert answers.tolist() == [[1, 0], [0, 1], [0.5, 0.5]]


def test_columns_are_matched_by_name(data):
    model = LinearModel().fit(data.X, data.y)
    backwards = data.queries[data.queries.columns[::-1]]
    assert np.array_equal(model.predict_proba(backwards), model.predict_proba(data.queries))


@pytest.mark.parametrize("model", [LinearModel(), CellModel()])
def test_unfitted_model_says_so(model):
    with pytest.raises(ValueError, match="not fitted"):
        model.predict_proba([[0]])


def test_scores_by_hand():
    assert accuracy([0.5, 0.51], [0, 1]) == 1
    assert auc([0.1, 0.4, 0.4, 0.8], [0, 0, 1, 1]) == 3.5 / 4
    assert mcnemar_p([1, 1, 1, 1, 0], [1, 1, 1, 1, 1]) == pytest.approx(2 / 16)
    assert mcnemar_p([0, 0], [0, 1]) == 1
    with pytest.raises(ValueError, match="both"):
        auc([0.1, 0.2], [0, 0])
    with pytest.raises(ValueError, match=r"\[:, 1\]"):
        accuracy([[0.9, 0.1]], [0])
