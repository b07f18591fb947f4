"""Figures and sliders in one style. They draw results and compute none."""

from importlib import import_module
from typing import TYPE_CHECKING

from course_lib.plots.charts import bars, curve_panels, curves
from course_lib.plots.distributions import distributions, dots, intervals, rate_grid
from course_lib.plots.maps import heatmaps

if TYPE_CHECKING:
    from course_tools.sliders.slider import slider
else:

    def __getattr__(name: str) -> object:
        if name == "slider":
            return import_module("course_tools.sliders.slider").slider
        raise AttributeError(f"module 'course_lib.plots' has no attribute {name!r}")


__all__ = [
    "bars",
    "curve_panels",
    "curves",
    "distributions",
    "dots",
    "heatmaps",
    "intervals",
    "rate_grid",
    "slider",
]
