import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Grid, stand_in_points

SQUARE = Grid(x=(0, 2), y=(0, 2), shape=(2, 2))


def test_row_0_is_in_the_south():
    assert SQUARE.count([0.5], [1.5]).tolist() == [[0, 0], [1, 0]]


def test_edges_are_inside_and_the_rest_is_dropped():
    assert SQUARE.count([2, 0, 2.1, np.nan, np.inf], [2, 0, 1, 1, 1]).tolist() == [[1, 0], [0, 1]]
    assert SQUARE.count([], []).tolist() == [[0, 0], [0, 0]]


def test_a_decimal_on_a_line_goes_east():
    grid = Grid(x=(-74.3, -73.3), y=(0, 1), shape=(1, 10))
    assert (grid.count(np.arange(-743, -733) / 10, [0.5] * 10) == 1).all()


@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 9))
def test_agrees_with_numpy(seed, rows, columns):
    x, y = np.random.default_rng(seed).normal(size=(2, 200))
    expected = np.histogram2d(y, x, (rows, columns), [(-2, 0.5), (-1, 1)])[0]
    assert (Grid(x=(-1, 1), y=(-2, 0.5), shape=(rows, columns)).count(x, y) == expected).all()


def test_a_degree_of_longitude_is_halved_at_60_north():
    size = Grid(x=(10, 11), y=(59.5, 60.5), shape=(1, 1), degrees=True).cell_size()
    assert size == pytest.approx((55_598, 111_195), abs=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": (2, 0)}, "rising"),
        ({"y": (0, np.inf)}, "finite"),
        ({"x": None}, "two numbers"),
        ({"shape": 4}, "rows, columns"),
        ({"shape": (0, 2)}, "rows must be"),
        ({"shape": (2, 2.5)}, "columns must be"),
        ({"shape": (2048, 2049)}, "4,194,304"),
        ({"y": (100, 120), "degrees": True}, "latitude"),
    ],
)
def test_bad_grid_names_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        Grid(**{"x": (0, 2), "y": (0, 2), "shape": (2, 2)} | options)


def test_bad_points_name_the_cause():
    with pytest.raises(ValueError, match="equally long"):
        SQUARE.count([1], [1, 1])
    with pytest.raises(ValueError, match="to_numeric"):
        SQUARE.count(["north"], [1])


def test_stand_in_is_inside_the_grid_and_clustered():
    grid = Grid(x=(-75, -73), y=(40, 41), shape=(20, 20))
    points = stand_in_points(grid, points=5000, rng=np.random.default_rng(0))
    counts = grid.count(points.x, points.y)
    assert counts.sum() == 5000 and counts.max() > 8 * counts.mean()
