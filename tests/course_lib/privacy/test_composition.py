import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import composed_epsilon, zcdp_epsilon


def test_zcdp_matches_opendp_and_the_census():
    assert zcdp_epsilon(rho=0.005, delta=1e-6) == pytest.approx(0.42994146883694934, abs=1e-12)
    assert round(zcdp_epsilon(rho=(542 / 339) ** 2, delta=1e-10), 2) == 17.14


@given(st.floats(0.001, 10), st.integers(1, 10_000))
def test_composition_is_never_worse_than_adding(epsilon, queries):
    assert 0 < composed_epsilon(epsilon=epsilon, queries=queries, delta=1e-6) <= epsilon * queries


def test_composition_beats_adding_for_many_small_queries():
    assert composed_epsilon(epsilon=1, queries=200, delta=1e-6) <= 200
    assert round(composed_epsilon(epsilon=0.1, queries=1000, delta=1e-6), 2) == 20.55
