"""Choosing and measuring marginals, and dealing rows from them."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from numpy.random import default_rng

from course_tools.publishing.synthetic import network
from course_tools.publishing.synthetic.network import (
    Measurement,
    dependence,
    marginal,
    measure_network,
)
from course_tools.publishing.synthetic.sampling import synthetic_codes, values_in_proportion


def made(codes, sizes, *, epsilon, rows=None, seed=0):
    rng = default_rng(seed)
    measured = measure_network(codes, sizes, epsilon=epsilon, rng=rng)
    return synthetic_codes(measured, sizes, rows=rows or len(codes), rng=rng)


def test_dependence_by_hand():
    assert dependence(np.array([[40, 10], [10, 40]]), np.array([0.5, 0.5])) == 60
    assert dependence(np.array([[10, 30], [5, 15]]), np.array([0.25, 0.75])) == 0


@pytest.mark.parametrize("shares", [(1, 0, 0), (1 / 3, 1 / 3, 1 / 3), (0.9, 0.099, 0.001)])
@pytest.mark.parametrize("max_rows", [1, 2, 3])
def test_no_small_neighbour_moves_the_score_by_more_than_twice_its_rows(shares, max_rows):
    def tables(rows):
        picks = combinations_with_replacement(range(6), rows)
        return [np.bincount(np.array(pick, int), minlength=6).reshape(2, 3) for pick in picks]

    shares, people = np.array(shares, float), tables(max_rows)
    moves = [
        abs(dependence(table + person, shares) - dependence(table, shares))
        for rows in range(5)
        for table, person in product(tables(rows), people)
    ]
    assert max(moves) <= 2 * max_rows
    if shares.min() == 0:
        assert max(moves) == 2 * max_rows  # So no smaller bound would do.


@pytest.mark.parametrize(("width", "max_rows"), [(1, 1), (2, 1), (5, 1), (5, 4), (30, 2)])
def test_neighbours_differ_only_within_the_sensitivities_that_are_paid_for(
    monkeypatch, width, max_rows
):
    """Replay one run's noisy outputs on its neighbour, and compare what each step was given."""
    rng, sizes = default_rng(1), [3] * width
    crowd = rng.integers(2, size=(3000, width))
    steps = []

    def recording(mechanism, norm):
        def run(true, *, epsilon, sensitivity, rng):
            output = mechanism(true, epsilon=epsilon, sensitivity=sensitivity, rng=rng)
            steps.append((np.ravel(true), epsilon, sensitivity, norm, output))
            return output

        return run

    monkeypatch.setattr(network, "private_counts", recording(network.private_counts, 1))
    monkeypatch.setattr(network, "private_choice", recording(network.private_choice, np.inf))
    first = measure_network(crowd, sizes, epsilon=0.7, max_rows=max_rows, rng=rng)
    assert 0.79 * 0.7 < sum(Fraction(step[1]) for step in steps) <= Fraction(0.7)

    def replay(true, *, epsilon, sensitivity, rng):
        before, *price, norm, output = steps.pop(0)
        assert [epsilon, sensitivity] == price
        assert np.linalg.norm(np.ravel(true) - before, norm) <= sensitivity
        return output

    monkeypatch.setattr(network, "private_counts", replay)
    monkeypatch.setattr(network, "private_choice", replay)
    joined = np.vstack([crowd, np.full((max_rows, width), 2)])
    second = measure_network(joined, sizes, epsilon=0.7, max_rows=max_rows, rng=rng)
    assert not steps
    assert [(m.columns, m.epsilon) for m in first] == [(m.columns, m.epsilon) for m in second]


@pytest.mark.parametrize("rows", [10, 1000])
def test_noise_is_sized_for_counts_whatever_the_number_of_rows(rows):
    codes = np.zeros((rows, 1), int)
    single, _ = measure_network(codes, [10_000], epsilon=1 / 0.15, rng=default_rng(0))
    assert single.epsilon == pytest.approx(1)
    assert (single.noisy - marginal(codes, [10_000], (0,))).var() == pytest.approx(1.841, rel=0.08)


def test_dealing_two_independent_columns_invents_no_correlation():
    halves = [Measurement((column,), np.array([50, 50]), 1.0) for column in (0, 1)]
    corners = []
    for seed in range(200):
        codes = synthetic_codes(halves * 2, [2, 2], rows=100, rng=default_rng(seed))
        assert codes.sum(axis=0).tolist() == [50, 50]
        corners.append(marginal(codes, [2, 2], (0, 1))[0, 0])
    assert np.mean(corners) == pytest.approx(25, abs=0.6)
    assert np.std(corners) == pytest.approx(2.51, rel=0.2)  # The hypergeometric spread.


def test_a_rare_value_gets_its_chance_in_groups_of_one():
    values = values_in_proportion(
        np.arange(20_000), np.tile([0.9, 0, 0.1], (20_000, 1)), default_rng(0)
    )
    assert np.bincount(values) / 20_000 == pytest.approx([0.9, 0, 0.1], abs=0.007)
    assert 1 not in values


def test_the_last_row_is_dealt_even_if_the_chances_fall_short_of_one():
    values = values_in_proportion(np.zeros(10, int), np.array([[0.5, 0.4]]), default_rng(0))
    assert np.bincount(values).tolist() == [5, 5]


def test_a_relation_among_three_columns_is_found_where_no_pair_shows_it():
    coins = default_rng(0).integers(2, size=(4000, 2))
    codes = made(np.column_stack([coins, coins.sum(axis=1) % 2]), [3, 3, 3], epsilon=1)
    assert (codes.sum(axis=1) % 2 == 0).mean() > 0.98


def test_a_clear_relation_between_rare_values_is_not_shrunk_away():
    rare = np.repeat([0, 1], [29_800, 200])
    codes = made(np.column_stack([rare, rare]), [2, 2], epsilon=0.2)
    assert marginal(codes, [2, 2], (0, 1))[1, 1] > 150


def test_even_one_row_keeps_the_relation():
    twins = np.repeat([[0, 0], [1, 1]], 500, axis=0)
    rows = {tuple(made(twins, [2, 2], epsilon=50, rows=1, seed=seed)[0]) for seed in range(30)}
    assert rows == {(0, 0), (1, 1)}


@pytest.mark.parametrize("sizes", [[2], [200, 200], [10_001, 2, 2], [2] * 40])
@pytest.mark.parametrize("epsilon", [1e-6, 1, 1e6])
@pytest.mark.parametrize("rows", [0, 50])
def test_every_column_is_made_once_whatever_the_shape(sizes, epsilon, rows):
    rng = default_rng(0)
    codes = np.ones((rows, len(sizes)), int)
    measured = measure_network(codes, sizes, epsilon=epsilon, rng=rng)
    assert {c for m in measured[len(sizes) :] for c in m.columns} == set(range(len(sizes)))
    assert max(m.noisy.size for m in measured) <= 10_001
    found = synthetic_codes(measured, sizes, rows=50, rng=rng)
    assert found.shape == (50, len(sizes))
    assert ((found >= 0) & (found < sizes)).all()
    if rows and epsilon > 1:
        assert (found == 1).all()
