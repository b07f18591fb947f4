import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest

from course_lib import Grid, plots


def test_compared_maps_share_a_scale_and_keep_their_proportions():
    grid = Grid(x=(10, 12), y=(59.5, 60.5), shape=(2, 2), degrees=True)
    maps = {"quiet": [[1, 0], [0, 0]], "busy": [[0, -5], [0, 90]]}
    quiet, busy = plots.heatmaps(maps, title="Two maps", grid=grid).figure.axes
    assert quiet.images[0].get_clim() == busy.images[0].get_clim() == (0, 90)
    assert quiet.images[0].origin == "lower"
    assert quiet.get_aspect() == pytest.approx(2)
    bar = quiet.artists[0]
    assert bar.txt_label.get_text() == "20 km"
    assert bar.size_bar.get_children()[0].get_width() == pytest.approx(20 / 55.6, rel=0.001)


def test_rings_sit_on_their_cells():
    mask = np.array([[False, False, False], [False, False, True]])
    picture = plots.heatmaps({"map": np.zeros((2, 3))}, title="Rings", rings={"top": mask})
    assert picture.figure.axes[0].lines[0].get_xydata().tolist() == [[2.5, 1.5]]


def test_a_name_is_drawn_as_text_and_the_readers_style_is_left_alone():
    before = mpl.rcParams["font.size"]
    picture = plots.bars(pd.Series({r"$\paid$": 3}), title="Pay", x="people", y="field")
    assert picture.alt == r"Pay. Bar chart of people by field. $\paid$: 3."
    assert mpl.rcParams["font.size"] == before


def bar_at(n=2):
    title = "A title so long that it takes two lines. " * 3 if n == 9 else f"At {n}"
    return plots.bars(pd.Series({"x" * n: n}), title=title, x="x", y="y")


def test_a_bar_twice_as_long_is_drawn_twice_as_long():
    frames = plots.slider(bar_at, n=[2, 4, 9]).frames
    bars = [frame.figure.axes[0].patches[0].get_window_extent() for frame in frames]
    assert [bar.width / bars[0].width for bar in bars] == pytest.approx([1, 2, 4.5])
    assert len({(bar.x0, bar.y0, bar.y1) for bar in bars}) == 1
    assert all(frame.figure.axes[0].yaxis_inverted() for frame in frames)


def test_maps_with_the_same_cells_share_a_colour_scale_and_its_key():
    def draw(side, top):
        return plots.heatmaps({"map": np.full((side, side), top / side)}, title="Map")

    frames = plots.slider(draw, side=[1, 2], top=[10, 600]).frames
    images = [frame.figure.axes[0].images[0] for frame in frames]
    assert [image.get_clim() for image in images] == [(0, 600), (0, 600), (0, 300), (0, 300)]
    assert list(images[0].colorbar.get_ticks()) == [0, 40, 200, 400, 600]


@pytest.mark.parametrize(
    ("stops", "start"), [([1, 2], 2), (np.array([7, 3]), 3), (range(4, 6), 4), (iter([5]), 5)]
)
def test_a_slider_starts_at_the_stop_nearest_to_the_default(stops, start):
    shown = (
        f"Slider at n = {start}. Figure: At {start}. Bar chart of x by y. {'x' * start}: {start}."
    )
    assert repr(plots.slider(bar_at, n=stops)) == shown


def test_a_slider_is_a_still_picture_without_its_script_and_names_stay_text():
    def draw(name="absent"):
        return plots.bars(pd.Series({name: 1}), title="Names", x="x", y="y")

    page = plots.slider(draw, name=['"</script><b>', "plain"])._repr_html_()
    assert "<b>" not in page and page.count("</script>") == 1
    still = re.sub(r"(?s)<script>.*</script>", "", page)
    assert re.search(r'<img src="data:image/png;base64,[^"]+" alt="Names\. Bar chart', still)
    assert page == plots.slider(draw, name=['"</script><b>', "plain"])._repr_html_()


@pytest.mark.parametrize(
    ("stops", "words"),
    [
        ({"m": [1]}, "no use for"),
        ({}, "Name an argument"),
        ({"n": []}, "one or more stops"),
        ({"n": 3}, "one or more stops"),
        ({"n": range(1000)}, "1,000 pictures"),
    ],
)
def test_bad_stops_are_refused(stops, words):
    with pytest.raises(ValueError, match=words):
        plots.slider(bar_at, **stops)


def test_a_drawing_that_fails_names_its_stop():
    with pytest.raises(ZeroDivisionError, match="was drawing n = 0"):
        plots.slider(lambda n: bar_at(6 // n), n=[3, 0])
    with pytest.raises(TypeError, match="returned NoneType"):
        plots.slider(lambda n: None, n=[1])


def test_a_log_axis_writes_millions_short():
    line = pd.DataFrame({"line": [1, 2]}, index=[1, 10**7])
    axes = plots.curves(line, title="Growth", x="x", y="y", log_x=True).figure.axes[0]
    labels = axes.xaxis.get_major_formatter().format_ticks([0.001, 1e5, 1e6, 1e7, 1e9, 1e12])
    assert labels == ["0.001", "100,000", "1M", "10M", "1B", "1T"]
