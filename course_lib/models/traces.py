"""How far each training record moves a model: its trace."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from course_lib.columns import Floats
from course_lib.models.cell import CellModel
from course_lib.models.inputs import as_labels, as_rows, require_rows, with_intercept
from course_lib.models.linear import (
    LinearModel,
    blocks_of,
    estimated_weights_without_each,
    logistic,
    weights_without_each,
)
from course_lib.models.refitting import Refitter
from course_lib.stream import SEED, Stream

_CONTROLS = 20
_ROUNDING = 1e-6  # As a share of the range of the answers. It allows for 32-bit floats.


def record_traces(model: Any, X: Any, y: Any, queries: Any) -> pd.DataFrame:
    """Leave out each training record in turn, and see how the answers to `queries` move.

    Parameters
    ----------
    model
        A classifier with ``fit(X, y)`` and ``predict_proba(X)``, or a regressor with ``fit`` and
        ``predict``. It is copied, never changed. `LinearModel` and `CellModel` take an exact
        short cut, and any other is refitted once per record.
    X, y
        The training rows and their labels, matched by position.
    queries
        The rows on which the model's answers are compared.

    Returns
    -------
    For each record, its `trace`, the largest change in any answer, and the number of decisions
    that `changed`. A decision is the likeliest class, and a regressor makes none. The index is
    that of `X`.

    A random model also moves when nobody is left out, whatever its seed. `floor` is the furthest
    that it moved when refitted on all the rows, shuffled, at least once for each record. A move of
    up to twice that may be mostly chance, so its `trace` and `changed` are missing.
    """
    can_answer = hasattr(model, "predict_proba") or hasattr(model, "predict")
    if isinstance(model, type) or not (hasattr(model, "fit") and can_answer):
        raise ValueError(
            "model must be an object with fit, and predict_proba or predict, like LinearModel()."
        )
    # A subclass may train differently, so only the exact types take a short cut.
    if type(model) is LinearModel:
        return _linear_traces(weights_without_each, model, X, y, queries)
    table, asked = _checked(X, queries)
    if type(model) is CellModel:
        before = CellModel().fit(table, y).predict_proba(asked)[:, 1]
        afters = _cell_answers_without_each(table, as_labels(y, len(table)), asked)
        return _moves(before, afters, table.index)
    # The model gets the kind of input that the caller would have given it.
    rows, same = (table, asked) if isinstance(X, pd.DataFrame) else (table.values, asked.values)
    return _refitted_traces(Refitter(model, rows, y, same), table.index)


def _refitted_traces(refitter: Refitter, records: pd.Index) -> pd.DataFrame:
    everyone, rng = np.arange(len(records)), np.random.default_rng(SEED)
    before = refitter.answers(everyone)
    afters = (refitter.answers(np.delete(everyone, record)) for record in everyone)
    moves = _moves(before, afters, records)

    def furthest(shuffles: int) -> float:
        shuffled = (refitter.answers(rng.permutation(everyone)) for _ in range(shuffles))
        return max(float(np.abs(answers - before).max()) for answers in shuffled)

    if (floor := furthest(_CONTROLS)) <= _ROUNDING * np.ptp(before) + 1e-12 * np.abs(before).max():
        return moves  # Sums in another order differ in their last digits.
    floor = max(floor, furthest(len(records)))  # Luck gets as many tries here as among the records.
    if (unclear := moves["trace"] <= 2 * floor).any():
        warnings.warn(
            f"With nobody left out, this model's answers move by up to {floor:.3g} when its rows "
            f"are shuffled. That hides the traces of {unclear.sum():,} of {len(records):,} "
            "records, so they are missing. A model that averages more has a lower floor.",
            stacklevel=3,
        )
    return moves.mask(unclear, axis=0).assign(floor=floor)


def quick_traces(model: LinearModel, X: Any, y: Any, queries: Any) -> pd.DataFrame:
    """Estimate `record_traces` of a `LinearModel` by the influence function, with no retraining.

    The time grows with the records, not with their square. The estimate is of first order, so
    confirm the largest traces by refitting.
    """
    if type(model) is not LinearModel:
        raise ValueError("quick_traces needs a LinearModel(). For any other, use record_traces.")
    return _linear_traces(estimated_weights_without_each, model, X, y, queries)


def _linear_traces(
    without_each: Callable[[LinearModel, Floats, Floats], Floats],
    model: LinearModel,
    X: Any,
    y: Any,
    queries: Any,
) -> pd.DataFrame:
    table, asked = _checked(X, queries)
    labels, columns = as_labels(y, len(table)), with_intercept(asked).T
    before = deepcopy(model).fit(table, labels).predict_proba(asked)[:, 1]
    # BLAS threads wait on each other at every small product: 100 times slower on a busy machine.
    with threadpool_limits(1, "blas"):
        weights = without_each(model, with_intercept(table), labels)
        afters = (logistic(scores) for block in blocks_of(weights) for scores in block @ columns)
        return _moves(before, afters, table.index)


def _checked(X: Any, queries: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = as_rows(X)
    require_rows(table, 2)
    if not len(asked := as_rows(queries, list(table.columns))):
        raise ValueError("queries has no rows. Pass the held-out rows, in the columns of X.")
    return table, asked


def _moves(before: Floats, afters: Iterable[Floats], records: pd.Index) -> pd.DataFrame:
    decided = _decisions(before)
    moves = [
        (np.abs(after - before).max(), np.count_nonzero(_decisions(after) != decided), 0.0)
        for after in afters
    ]
    return pd.DataFrame(moves, columns=["trace", "changed", "floor"], index=records)


def _decisions(answers: Floats) -> NDArray[Any]:
    """From the chances of a 1, or from a column for each class. A tie goes to the first class."""
    return answers > 0.5 if answers.ndim == 1 else np.asarray(answers.argmax(axis=1))


def _cell_answers_without_each(X: pd.DataFrame, labels: Floats, queries: Any) -> Iterator[Floats]:
    model = CellModel().fit(X, labels)
    own, asked = model.locate(X), model.locate(queries)
    sizes, ones, all_ones = np.bincount(own), np.bincount(own, labels), labels.sum()
    for cell, label in zip(own, labels, strict=True):
        overall = (all_ones - label) / (len(labels) - 1)
        after = np.where(asked < 0, overall, model.shares_[asked])
        after[asked == cell] = (
            (ones[cell] - label) / (sizes[cell] - 1) if sizes[cell] > 1 else overall
        )
        yield after


def own_cell_traces(X: Any, y: Any, queries: Any) -> pd.DataFrame:
    """How far each record moves the published share of its own cell, queried or not.

    A cell that loses its only record falls back to the share over all of `X`. `changed` counts
    the queries in a cell whose decision flips; `size` and `share` describe the record's cell.
    """
    model = CellModel().fit(X, y)
    own, asked = model.locate(X), model.locate(queries)
    labels = as_labels(y, len(own))
    size, share = np.bincount(own)[own], model.shares_[own]
    others = (np.bincount(own, labels)[own] - labels) / np.maximum(size - 1, 1)
    after = np.where(size > 1, others, model.overall_)
    queried = np.bincount(asked[asked >= 0], minlength=len(model.cells_))[own]
    changed = queried * ((after > 0.5) != (share > 0.5))
    return pd.DataFrame(
        {"trace": np.abs(after - share), "changed": changed, "size": size, "share": share},
        index=as_rows(X).index,
    )


def sampled_rows(rows: int, size: int = 16) -> list[int]:
    """The course's fixed random sample of row positions. A position can be drawn twice."""
    stream = Stream(SEED + 71_000)
    return [math.floor(rows * stream.draw()) for _ in range(size)]
