"""The numbers in a figure, to compare in place of its pixels, which are slow to draw."""

import numpy as np

from course_lib import plots
from course_lib.plots.style import Picture
from course_tools.sliders.slider import Sliders


def first_frame(draw, **stops):
    return draw(**{name: next(iter(values)) for name, values in stops.items()})


def stop_drawing():
    """For a kernel that will not be used again."""
    plots.slider = first_frame
    del Picture._repr_png_


def numbers_drawn(results):
    return ",".join(numbers_in(each.result) for each in results)


def numbers_in(value):
    """A cell's result as text, if it is a picture or a slider's first. Otherwise no text."""
    if isinstance(value, Sliders):
        value = value.frames[0]
    if not isinstance(value, Picture):
        return ""
    drawn = []
    for axes in value.figure.axes:
        drawn += [line.get_xydata() for line in axes.lines]
        drawn += [image.get_array() for image in axes.images]
        drawn += [each.get_offsets() for each in axes.collections]
        drawn += [each.get_array() for each in axes.collections]
        drawn += [each.get_path().vertices for each in axes.patches]
        drawn += [each.get_patch_transform().get_matrix() for each in axes.patches]
    numbers = tuple(np.asarray(x).tobytes() for x in drawn if x is not None)
    return f"drawn: {hash((value.alt, numbers))}"
