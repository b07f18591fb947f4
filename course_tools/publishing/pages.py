"""Self-contained HTML pages, with maps or tables on them."""

import math
from base64 import b64encode
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import ArrayLike

from course_lib.maps.grid import Grid


def render_page(template: str, **values: Any) -> str:
    """Fill one of the templates. Every value is escaped, so users' text stays text."""
    pages = Environment(
        loader=PackageLoader("course_tools.publishing"), autoescape=True, undefined=StrictUndefined
    )
    pages.globals.update(
        image=_image, ticks=_ticks, busiest=_busiest, ramp=np.linspace(0, 1, 256) ** 2
    )
    pages.globals.update(round_up=_round_up, largest_answer=_largest_answer)
    pages.filters.update(number=_number, coordinate=_coordinate, within=_within)
    return pages.get_template(template).render(**values) + "\n"


def _image(counts: ArrayLike, top: float) -> str:
    """One pixel per cell, on a square-root scale that keeps quiet areas visible."""
    from matplotlib.image import imsave  # Slow to import, and only saving needs it.

    png = BytesIO()
    shades = np.sqrt(np.atleast_2d(counts).clip(0) / top)
    imsave(png, shades, vmin=0, vmax=1, cmap="viridis", origin="lower", format="png")
    return "data:image/png;base64," + b64encode(png.getvalue()).decode()


def _number(value: float, digits: int = 12) -> str:
    return f"{float(f'{value:.{digits}g}'):,.12g}"


def _within(value: float, bounds: tuple[float, float]) -> str:
    """A value to about a hundredth of the width of its bounds, or finer."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(bounds[1] - bounds[0])))}f}"


def _round_up(value: float) -> float:
    """A round end for an axis."""
    step = 10.0 ** math.floor(math.log10(value)) / 2
    return math.ceil(value / step) * step


def _largest_answer(frame: pd.DataFrame, names: list[str], error_bar: int) -> list[Any]:
    """The largest cell of listed answers, unless it is mostly noise."""
    listed = ~frame[list(names)].isin(["other", "no answer"]).any(axis=1)
    return frame[listed & (frame["noisy"] > error_bar)].nlargest(1, "count").to_dict("records")


def _ticks(bounds: tuple[float, float]) -> list[tuple[float, float]]:
    """A few round coordinates, each after its place along the axis in per cent."""
    from matplotlib.ticker import MaxNLocator

    low, high = bounds
    values = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
    places = [(round(100 * (value - low) / (high - low), 2), value) for value in values]
    return [(place, value) for place, value in places if 0 <= place <= 100]


def _coordinate(value: float, compass: str = "") -> str:
    """`compass` holds the letters for degrees above and below zero."""
    return f"{abs(value):.9g}°{compass[bool(value < 0)]}" if compass else _number(value, 9)


def _busiest(grid: Grid, counts: np.ndarray) -> list[tuple[int, int, float, float]]:
    """The row, the column and the middle of up to five occupied cells, the busiest first."""
    xs, ys = (
        np.round((edges[:-1] + edges[1:]) / 2, 2 - int(np.log10(edges[1] - edges[0])))
        for edges in grid.edges()
    )
    cells = (divmod(int(cell), grid.shape[1]) for cell in np.argsort(-counts, None)[:5])
    return [(row, col, xs[col], ys[row]) for row, col in cells if counts[row, col] >= 0.5]
