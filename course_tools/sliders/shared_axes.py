"""Give a slider's pictures the same axes, so that only the data moves."""

from collections import defaultdict
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from course_lib.plots.style import Picture, course_style


def share_axes(frames: Sequence[Picture]) -> None:
    """Give each panel the same limits, colour scale and place on the page in every frame."""
    alike = defaultdict(list)
    for frame in frames:
        alike[len(frame.figure.axes)].append(frame.figure.axes)
    tallest = max(frame.figure.get_figheight() for frame in frames)
    with course_style():
        for layouts in alike.values():
            for panel in zip(*layouts, strict=True):
                _share_limits([axes for axes in panel if not axes.images])
                _share_colours([axes for axes in panel if axes.images])
        for frame in frames:
            frame.figure.set_figheight(tallest)
            frame.lay_out()
        for layouts in alike.values():
            _share_places(layouts)


def _share_limits(panel: list[Axes]) -> None:
    across = [limit for axes in panel for limit in axes.get_xlim()]
    up = [limit for axes in panel for limit in axes.get_ylim()]
    for axes in panel:
        axes.set_xbound(min(across), max(across))
        axes.set_ybound(min(up), max(up))


def _share_colours(panel: list[Axes]) -> None:
    # A count in a cell of another size is another unit, so each size keeps its own scale.
    scales = defaultdict(list)
    for axes in panel:
        scales[axes.images[0].get_size()].append(axes.images[0])
    for images in scales.values():
        limits = [limit for image in images for limit in image.get_clim()]
        for image in images:
            image.set_clim(min(limits), max(limits))


def _share_places(layouts: list[list[Axes]]) -> None:
    """Use the room that every frame's title and labels leave free."""
    tightest = min(layouts, key=lambda layout: sum(axes.get_position().height for axes in layout))
    for model, panel in zip(tightest, zip(*layouts, strict=True), strict=True):
        room = model.get_position()
        if model.get_aspect() == "auto":  # Trimming maps would leave them unequal in size.
            for axes in panel:
                room = Bbox.intersection(room, axes.get_position()) or room
        for axes in panel:
            axes.set_position(room)
