"""The exercises of lesson 08. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from course_lib.exercises import private_models


def lengths(rows):
    return np.linalg.norm(rows, axis=1, keepdims=True)


def shortening(too_long):
    def clipped_sum(gradients, clip):
        sizes = [math.hypot(*row) for row in gradients]
        pairs = zip(gradients, sizes, strict=True)
        return sum(row * clip / size if too_long(size, clip) else row for row, size in pairs)

    return clipped_sum


def gap(table, values):
    return np.ptp(values.groupby(table.group).mean())


def recalls(table):
    return (table.chance[table.label == 1] > 0.5).groupby(table.group).mean()


WRONG = {
    "more_steps": [(141.6, "adding epsilons"), (35.4, "again"), (17.7, "not less")],
    "clip_gradients": [
        (lambda g, c: g.clip(-c, c).sum(axis=0), "not each number"),
        (lambda g, c: (g * c / lengths(g)).sum(axis=0), "left as it is"),
        (lambda g, c: (g * np.minimum(1, c / lengths(g))).mean(axis=0), "not their mean"),
        (shortening(lambda size, clip: size**2 > clip), "not its square"),
        (lambda g, c: (g * np.minimum(1, c / lengths(g))).sum(), "each column"),
        (shortening(lambda size, clip: size > 1), "not with 1"),
        (shortening(lambda size, clip: size > clip**2), "should be"),
        (shortening(lambda size, clip: size > max(clip, 1)), "should be"),
        (lambda g, c: sum(r * c / math.hypot(*r) if sum(abs(r)) > c else r for r in g), "should"),
        (lambda g, c: sum(r * c / math.hypot(*r) if max(abs(r)) > c else r for r in g), "should"),
    ],
    "side_door": [
        (lambda a: a / a.max(), "changed the first three"),
        (lambda a: a / 100, "clipped"),
        (lambda a: np.minimum(a, 100) / 100, "clipped"),
        (lambda a: a.clip(0, 100) / a.clip(0, 100).max(), "changed the first three"),
    ],
    "who_is_missed": [
        (lambda t: gap(t, (t.chance > 0.5) == t.label), "gap in accuracy"),
        (lambda t: gap(t, t.chance > 0.5), "gap in alarms"),
        (lambda t: gap(t, t.label[t.chance > 0.5]), "precision"),
        (lambda t: gap(t, t.chance[t.label == 1]), "decision first"),
        (lambda t: gap(t, t.chance[t.label == 1] >= 0.5), "exactly 0.5"),
        (lambda t: abs(recalls(t).iloc[0] - recalls(t).iloc[1]), "should be"),
        (lambda t: abs(recalls(t).iloc[0] - recalls(t).iloc[-1]), "should be"),
    ],
    "which_model": [("a", "learned"), ("c", "all twenty")],
}

ALSO_RIGHT = {
    "more_steps": [70.8, 71, 2 * 35.4],
    "clip_gradients": [
        lambda g, c: list(sum(g * np.minimum(1, c / lengths(g)))),
        lambda g, c: (g * np.minimum(1, c / (lengths(g) + 1e-9))).sum(axis=0).round(4),
        shortening(lambda size, clip: size**2 >= clip**2),
    ],
    "side_door": [
        lambda a: [min(max(age, 0), 100) / 100 for age in a],
        lambda a: pd.Series(a).div(100).clip(0, 1),
    ],
    "who_is_missed": [
        lambda t: round(recalls(t).max() - recalls(t).min(), 4),
        lambda t: np.ptp(
            t.query("label == 1").groupby("group").chance.agg(lambda c: c.gt(0.5).mean())
        ),
    ],
    "which_model": ["B", ["b"]],
}


def test_160_steps_at_that_sigma_spend_exactly_the_budget():
    # The privacy loss of all the steps is normal, so delta has a closed form.
    shift = math.sqrt(160 * 1.5**2) / private_models.sigma_at_160_steps()
    delta = norm.cdf(shift / 2 - 1 / shift) - math.e * norm.cdf(-shift / 2 - 1 / shift)
    assert delta == pytest.approx(1e-5, rel=1e-4)


def test_keys_by_hand():
    gradients = np.array([[3, 4], [0, 0], [0.5, 0]])
    assert private_models.clipped_sum(gradients, 1) == pytest.approx([1.1, 0.8])
    assert private_models.scaled(np.array([-3, 25, 140])).tolist() == [0, 0.25, 1]
    chances = [0.9, 0.5, 0.9, 0.6, 0.1]
    table = pd.DataFrame({"group": list("aaabb"), "label": [1, 1, 0, 1, 0], "chance": chances})
    assert private_models.recall_gap(table) == 1 - 1 / 2


def test_model_to_ship_ranks_best_within_the_budget():
    spent_and_auc = {"a": (1, 0.52), "b": (1, 0.76), "c": (20, 0.80)}
    allowed = {name: auc for name, (spent, auc) in spent_and_auc.items() if spent <= 1}
    assert private_models.model_to_ship() == max(allowed, key=allowed.get)
