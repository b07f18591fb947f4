import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Budget


@pytest.mark.parametrize("parts", [1, 3, 10, 11, 20, 49])
def test_equal_parts_use_up_the_budget_exactly(parts):
    budget = Budget(epsilon=1)
    for _ in range(parts):
        budget.charge(epsilon=1 / parts)
    assert (budget.spent, budget.remaining) == (1, 0)
    with pytest.raises(ValueError, match=r"0\.0 left"):
        budget.charge(epsilon=1e-15)


def test_refusal_leaves_the_ledger_unchanged():
    budget = Budget(epsilon=1)
    budget.charge(epsilon=0.95, purpose="map")
    with pytest.raises(ValueError, match=r"needs epsilon 0\.1"):
        budget.charge(epsilon=0.1)
    assert budget.ledger.values.tolist() == [["map", 0.95]]
    assert budget.remaining == 0.05
    assert "kernel" in repr(budget)


@given(st.floats(0.001, 0.999))
def test_what_remains_can_be_spent(first):
    budget = Budget(epsilon=1)
    budget.charge(epsilon=first)
    budget.charge(epsilon=budget.remaining)
    assert budget.remaining < 1e-15


def test_a_budget_on_disk_outlives_its_object(tmp_path):
    path = tmp_path / "private" / "students.budget"
    first = Budget(epsilon=1, path=path)
    for _ in range(19):
        Budget(epsilon=1, path=path).charge(epsilon=0.05, purpose="=a count")
    assert first.remaining == 0.05 and first.ledger.purpose.tolist() == ["=a count"] * 19
    with pytest.raises(ValueError, match="left"):
        Budget(epsilon=1, path=path).charge(epsilon=0.06)
    assert first.spent == 0.95 and "students.budget" in repr(first)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


def test_a_saved_budget_cannot_be_raised_by_opening_it(tmp_path):
    Budget(epsilon=1, path=tmp_path / "budget")
    with pytest.raises(ValueError, match="a budget of 1, not 5"):
        Budget(epsilon=5, path=tmp_path / "budget")


def test_programs_that_share_a_budget_cannot_overspend_it(tmp_path):
    def spend(_):
        with suppress(ValueError):
            Budget(epsilon=1, path=tmp_path / "budget").charge(epsilon=0.25)
            return 1
        return 0

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(spend, range(12))) == 4


def test_another_file_is_not_taken_for_an_empty_budget(tmp_path):
    (path := tmp_path / "visits.csv").write_bytes(b"id,x,y\n1,2,3\n")
    with pytest.raises(ValueError, match="cannot be used as a budget"):
        Budget(epsilon=1, path=path)
    assert path.read_bytes() == b"id,x,y\n1,2,3\n"
