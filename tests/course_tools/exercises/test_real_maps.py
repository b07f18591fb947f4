"""The exercises of lesson 07. `test_answers.py` tries WRONG and ALSO_RIGHT."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from course_lib import Grid, private_counts
from course_lib.exercises import real_maps


def by_rank(rows, cells, epsilon):
    """The limit that leaves at most cells / epsilon people over it."""
    over = int(cells / epsilon)
    return sorted(rows, reverse=True)[over] if over < len(rows) else 1


def weights(noisy, prior, epsilon):
    return prior * stats.dlaplace.pmf(noisy - np.arange(len(prior)), epsilon)


def mean_count(weights):
    return np.average(range(len(weights)), weights=weights)


def tidied(table):
    return table.person.str.strip().str.lower()


WRONG = {
    "ten_points": [(6, "ten times as far"), (19, "square root"), (600, "3 × sensitivity")],
    "free_clean_up": [
        ("lake", "public"),
        ("small", "post-processing"),
        (["lake", "empty"], "one of"),
    ],
    "ground_width": [
        (lambda d, lat: 111_200 * d * math.cos(lat), "radians"),
        (lambda d, lat: 111_200 * d, "at the equator"),
        (lambda d, lat: 111_200 * d / math.cos(math.radians(lat)), "narrower"),
        (lambda d, lat: 111_200 * d * math.sin(math.radians(lat)), "should be"),
        (lambda d, lat: 111_200 * d * math.cos(math.radians(lat)) / 1000, "kilometres"),
    ],
    "planned_limit": [
        (lambda rows, cells, e: rows.max(), "too high"),
        (lambda rows, cells, e: int(np.median(rows)), "too low"),
        (lambda rows, cells, e: by_rank(rows, 1, e), "too high"),
        (lambda rows, cells, e: by_rank(rows, cells, 1 / e), "too low"),
        (lambda rows, cells, e: by_rank(rows, cells, e) - 1, "too low"),
        (lambda rows, cells, e: min(by_rank(rows, cells, e), rows.max() - 1), "too low"),
        (lambda rows, cells, e: by_rank(rows, cells, e) * (cells / e < len(rows)), "from 1 up"),
    ],
    "two_spellings": [
        (lambda t, m: t.groupby(t.person.str.strip()).head(m), "only in case"),
        (lambda t, m: t.groupby(t.person.str.lower()).head(m), "outer spaces"),
        (lambda t, m: t.groupby(tidied(t).str.lstrip("0")).head(m), "leading zeros"),
        (lambda t, m: t.groupby(tidied(t).str.replace(" ", "")).head(m), "Only case"),
        (lambda t, m: t.groupby(tidied(t)).head(1), "as many rows"),
        (lambda t, m: t.groupby(tidied(t)).sample(m, replace=True), "twice"),
    ],
    "one_cell": [
        (lambda y, p, e: p * np.exp(-e * abs(y - np.arange(len(p)))) @ range(len(p)), "sums to"),
        (lambda y, p, e: weights(y, p, e).argmax(), "likeliest"),
        (lambda y, p, e: mean_count(weights(y, p * 0 + 1, e)), "ignores the prior"),
        (lambda y, p, e: mean_count(p), "ignores the noisy"),
        (lambda y, p, e: mean_count(weights(y, p, 1 / e)), "1 / epsilon"),
        (lambda y, p, e: mean_count(weights(abs(y), p, e)), "noisy -2"),
    ],
}

ALSO_RIGHT = {
    "ten_points": [60, 60.0, "60", 65],
    "free_clean_up": [["empty"], {"empty"}, "Empty"],
    "ground_width": [
        lambda d, lat: np.cos(np.radians(lat)) * d * 111_320,
        lambda d, lat: round(111_200 * d * math.cos(lat * math.pi / 180)),
    ],
    "planned_limit": [by_rank, lambda rows, cells, e: float(by_rank(rows, cells, e))],
    "two_spellings": [
        lambda t, m: t.groupby(t.person.str.upper().str.strip()).tail(m),
        lambda t, m: t.assign(person=tidied(t)).groupby("person").head(m).reset_index(drop=True),
        lambda t, m: t[t.groupby(tidied(t)).cumcount() < m].sample(frac=1),
    ],
    "one_cell": [
        lambda y, p, e: round(mean_count(weights(y, p, e)), 4),
        lambda y, p, e: mean_count(weights(max(y, 0), p, e)),
    ],
}


def test_ten_points_widen_the_bar_as_scipy_says():
    assert stats.dlaplace.ppf(0.975, 0.5) == 6
    assert real_maps.bar_with_ten_points() == stats.dlaplace.ppf(0.975, 0.05) == 60


def test_only_the_rule_that_reads_the_table_gives_a_lone_person_away():
    rules = {
        "lake": lambda noisy, true: noisy * (np.arange(true.size) % 2),
        "empty": lambda noisy, true: noisy * (true > 0),
        "small": lambda noisy, true: noisy * (noisy >= 5),
    }

    def chance_lit(rule, people):
        true = np.full(50_000, people)
        noisy = private_counts(true, epsilon=0.5, rng=np.random.default_rng(people))
        return np.mean(rule(noisy, true) > 0)

    bound = 1.15 * math.exp(0.5)
    broken = [name for name, r in rules.items() if chance_lit(r, 1) > bound * chance_lit(r, 0)]
    assert broken == [real_maps.not_free()]


def test_cell_width_agrees_with_the_grid_and_halves_at_sixty_degrees():
    assert real_maps.cell_width(2, 60) == pytest.approx(111_200)
    width, _ = Grid((10, 10.5), (-34.4, -33.4), (1, 1), degrees=True).cell_size()
    assert real_maps.cell_width(0.5, -33.9) == pytest.approx(width, rel=0.005)


@pytest.mark.parametrize("epsilon", [0.07, 0.3, 1.1, 30])
def test_best_limit_is_a_rank_and_depends_on_people_times_epsilon(epsilon):
    rows = np.random.default_rng(0).geometric(0.02, 90)
    assert real_maps.best_limit(rows, 16, epsilon) == by_rank(rows, 16, epsilon)
    twice_the_people = real_maps.best_limit(np.tile(rows, 2), 16, epsilon)
    assert twice_the_people == real_maps.best_limit(rows, 16, 2 * epsilon)


def test_within_limit_keeps_the_rows_picked_by_hand():
    table = pd.DataFrame({"person": ["AB1", " ab1", "07", "Ab1 ", "7", "7", "7"]})
    assert real_maps.within_limit(table, 2).index.tolist() == [0, 1, 2, 4, 5]


def test_best_guess_is_the_mean_truth_among_simulated_cells_that_show_that_count():
    rng, prior = np.random.default_rng(0), np.array([0.7, 0, 0.1, 0.05, 0.15])
    true = rng.choice(5, 400_000, p=prior)
    noisy = private_counts(true, epsilon=0.5, rng=rng)
    for seen in (-1, 1, 4):
        guess = real_maps.best_guess(seen, prior, 0.5)
        assert guess == pytest.approx(true[noisy == seen].mean(), abs=0.04)
