"""A released heatmap, and the files that it is saved in."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from course_lib.columns import Floats
from course_lib.maps.denoising import denoise
from course_lib.maps.grid import Grid
from course_lib.privacy.calibration import error_bar
from course_tools.publishing.csv_files import SavedCsv
from course_tools.publishing.folder import SIMULATION
from course_tools.publishing.maps.settings import MapDraw, MapSettings
from course_tools.publishing.release import Release

_COLUMNS = ("row", "column", "west", "south", "east", "north", "noisy", "count")


@dataclass(frozen=True, eq=False, repr=False)
class MapRelease(Release[MapSettings, MapDraw]):
    """The raw `noisy` counts, the denoised `counts`, and the public `settings` that made them."""

    noisy: NDArray[np.int64]
    counts: Floats

    def __post_init__(self) -> None:
        self.noisy.flags.writeable = self.counts.flags.writeable = False

    @classmethod
    def from_draw(cls, settings: MapSettings, drawn: Iterable[Any], simulated: bool) -> Self:
        drawn = MapDraw(*drawn)
        noisy = np.array(drawn.noisy, dtype=np.int64)
        counts = denoise(noisy, epsilon=settings.epsilon, sensitivity=settings.max_points)
        return cls(settings, drawn, simulated, noisy, counts)

    @classmethod
    def load(cls, settings: MapSettings, folder: Path, manifest: Mapping[str, Any]) -> Self:
        noisy, counts = _read_counts(SavedCsv(folder / "counts.csv", manifest), settings.grid)
        drawn = MapDraw(noisy.tolist(), manifest.get("row_seed"))
        return cls(settings, drawn, manifest["simulated"], noisy, counts)

    @property
    def grid(self) -> Grid:
        """Where the cells are."""
        return self.settings.grid

    @property
    def error_bar(self) -> int:
        """A raw noisy count is within this of the count before noise, 95% of the time."""
        return error_bar(epsilon=self.epsilon, sensitivity=self.settings.max_points)

    def _files(self) -> dict[str, Iterable[str]]:
        cells = {"cells.geojson": _geojson(self)} if self.grid.degrees else {}
        return {"counts.csv": _csv(self), **cells}

    def _in_words(self) -> str:
        return (
            f"{self.grid.shape[0]} x {self.grid.shape[1]} cells at epsilon "
            f"{self.epsilon:g}, max_points {self.settings.max_points}.\n"
            f"Each raw count has a 95% error bar of ±{self.error_bar}."
        )


def _cells(release: MapRelease, task: str) -> Iterator[tuple[Any, ...]]:
    """Each cell's values, in the order of `_COLUMNS`."""
    xs, ys = ([f"{edge:.14g}" for edge in edges] for edges in release.grid.edges())
    for row in tqdm(range(release.grid.shape[0]), task, leave=False, delay=3):
        pairs = zip(release.noisy[row].tolist(), release.counts[row].tolist(), strict=True)
        for column, (noisy, count) in enumerate(pairs):
            yield row, column, xs[column], ys[row], xs[column + 1], ys[row + 1], noisy, count


def _csv(release: MapRelease) -> Iterator[str]:
    # Numbers and our own words only, so a spreadsheet finds no formula to run.
    heading, notice = (",notice", f",{SIMULATION}") if release.simulated else ("", "")
    yield ",".join(_COLUMNS) + heading + "\n"
    for cell in _cells(release, "Writing counts"):
        yield ",".join(map(str, cell)) + notice + "\n"


def _geojson(release: MapRelease) -> Iterator[str]:
    notice = f'"notice":"{SIMULATION}",' if release.simulated else ""
    yield f'{{"type":"FeatureCollection",{notice}"features":['
    for row, column, w, s, e, n, noisy, count in _cells(release, "Writing cells"):
        ring = f"[[{w},{s}],[{e},{s}],[{e},{n}],[{w},{n}],[{w},{s}]]"
        yield (
            f'{"," if row or column else ""}\n{{"type":"Feature","properties":{{{notice}'
            f'"row":{row},"column":{column},"noisy":{noisy},"count":{count}}},'
            f'"geometry":{{"type":"Polygon","coordinates":[{ring}]}}}}'
        )
    yield "\n]}\n"


def _read_counts(saved: SavedCsv, grid: Grid) -> tuple[NDArray[np.int64], Floats]:
    row, column, noisy = (saved.numbers(name, whole=True) for name in ("row", "column", "noisy"))
    order, counts = np.lexsort([column, row]), saved.numbers("count")
    if not np.array_equal([row[order], column[order]], np.indices(grid.shape).reshape(2, -1)):
        raise ValueError(f"counts.csv must list each of the {math.prod(grid.shape):,} cells once")
    if counts.min() < 0:
        raise ValueError("in counts.csv, count must be 0 or above")
    return noisy[order].astype(np.int64).reshape(grid.shape), counts[order].reshape(grid.shape)
