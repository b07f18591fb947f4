import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Grid, read_table, row_fates
from course_tools.publishing.maps.coordinates import coordinates
from course_tools.publishing.maps.coordinates import whole_points as points


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" 1.5", 1.5),
        ("\uff12\uff0e\uff15", 2.5),
        ("3e0", 3),
        ("−0.25", -0.25),
        ("48.25N", 48.25),
        ("48,25 s", -48.25),
        ("W 3.5", -3.5),
        ("3.5E", 3.5),
        ("-3.5°", -3.5),
        ("3.5º W", -3.5),
        ("48°15'36\"N", 48.26),
        ("0° 15\u2032 36\u2033 W", -0.26),
        ("-0°15'36''", -0.26),
        ("48 15 36 N", 48.26),
        ("N48°15.6'", 48.26),
    ],
)
def test_coordinates_as_people_write_them(cell, value):
    assert coordinates(pd.Series([cell, "unknown"]))[0] == pytest.approx(value)


@pytest.mark.parametrize("cell", ["1,234", "48 15", "-3.5W", "N3S", "48°75'N", "NEWS", "", None])
def test_a_doubtful_coordinate_is_unreadable(cell):
    assert np.isnan(coordinates(pd.Series([cell], dtype=object))).all()


@pytest.mark.parametrize(
    "cell",
    [
        "(48.25, -3.5)",
        "48.25,-3.5",
        "48,25°; -3,5°",
        "12 High St, Brest\n(48.25, -3.5)",
        "48°15'N 3°30'W",
        "3.5W, 48.25N",
        "POINT (-3.5 48.25)",
        "SRID=4326;point z(-3.5 48.25 12)",
        (48.25, -3.5),
    ],
)
def test_points_in_one_column(cell):
    x, y = points(pd.Series([cell, "nowhere", None, 7]), degrees=True)
    assert (x[0], y[0]) == (-3.5, 48.25) and np.isnan([x[1:], y[1:]]).all()


def test_a_pair_that_is_not_in_degrees_has_x_first():
    assert np.ravel(points(pd.Series(["(500, 20)"]), degrees=False)).tolist() == [500, 20]


@given(st.text("0123456789.,°'\" NSEW-();POINT²", max_size=14))
def test_no_cell_raises(cell):
    assert coordinates(pd.Series([cell, "2"]))[1] == 2
    assert points(pd.Series([cell, "2, 3"]), degrees=True)[0][1] == 3


@pytest.mark.parametrize(("x", "y"), [("lon", "lat"), ("place", "place"), ("shape", "Shape")])
def test_from_a_file(x, y, tmp_path):
    (tmp_path / "points.csv").write_text(
        "lat,lon,place,shape\n"
        '48.25N,3.5W,"(48.25, -3.5)",POINT (-3.5 48.25)\n'
        '"48°15\'00""N",-3.5°,"(48.25, -3.5)",POINT (-3.5 48.25)\n',
        encoding="utf-8",
    )
    grid = Grid(x=(-3.51, -3.49), y=(48.24, 48.26), shape=(1, 1), degrees=True)
    fates = row_fates(read_table(tmp_path / "points.csv"), grid, x=x, y=y, person=None)
    assert fates.rows["counted"] == 2
