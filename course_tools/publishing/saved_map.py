"""A released heatmap, and the files that it is saved in."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from course_lib.maps.grid import Grid
from course_lib.privacy.calibration import error_bar
from course_lib.privacy.noise import check_noise
from course_tools.publishing.folder import SIMULATION, write_folder
from course_tools.publishing.pages import render_page
from course_tools.publishing.sheets import Sheet

_SETTINGS = ("epsilon", "max_points", "x", "y", "person", "simulated", "row_seed")
_COLUMNS = ("row", "column", "west", "south", "east", "north", "noisy", "count")


@dataclass(frozen=True, eq=False, repr=False)
class Release:
    """The raw `noisy` counts, the denoised `counts`, and the public settings that made them.

    Nothing here comes from the data without noise. `row_seed` chose each person's rows; format 1
    did not keep it.
    """

    grid: Grid
    noisy: NDArray[np.int64]
    counts: NDArray[np.float64]
    epsilon: float
    max_points: int
    x: str
    y: str
    person: str | None
    simulated: bool
    row_seed: int | None

    def __post_init__(self) -> None:
        self.noisy.flags.writeable = self.counts.flags.writeable = False

    @property
    def error_bar(self) -> int:
        """A raw noisy count is within this of the count before noise, 95% of the time."""
        return error_bar(epsilon=self.epsilon, sensitivity=self.max_points)

    @property
    def drawn(self) -> list[Any]:
        """All that was random, as the ledger keeps it."""
        return [self.noisy.tolist(), self.row_seed]

    def page(self, with_files: bool) -> str:
        """The page to publish, as HTML."""
        return render_page("release.html", release=self, with_files=with_files)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the publishable files to a new or empty folder: all of them, or none."""
        settings = {name: getattr(self, name) for name in _SETTINGS}
        files = {
            "index.html": iter([self.page(True)]),
            "counts.csv": _csv(self),
            **({"cells.geojson": _geojson(self)} if self.grid.degrees else {}),
        }
        return write_folder(
            Path(folder), {"kind": "heatmap", **settings, "grid": asdict(self.grid)}, files
        )

    def __repr__(self) -> str:
        kind = "SIMULATION, which protects nobody" if self.simulated else "Private release"
        return (
            f"{kind}: {self.grid.shape[0]} x {self.grid.shape[1]} cells at epsilon "
            f"{self.epsilon:g}, max_points {self.max_points}.\n"
            f"Each raw count has a 95% error bar of ±{self.error_bar}."
        )


def _cells(release: Release, task: str) -> Iterator[tuple[Any, ...]]:
    """Each cell's values, in the order of `_COLUMNS`."""
    xs, ys = ([f"{edge:.14g}" for edge in edges] for edges in release.grid.edges())
    for row in tqdm(range(release.grid.shape[0]), task, leave=False, delay=3):
        pairs = zip(release.noisy[row].tolist(), release.counts[row].tolist(), strict=True)
        for column, (noisy, count) in enumerate(pairs):
            yield row, column, xs[column], ys[row], xs[column + 1], ys[row + 1], noisy, count


def _csv(release: Release) -> Iterator[str]:
    # Numbers and our own words only, so a spreadsheet finds no formula to run.
    heading, notice = (",notice", f",{SIMULATION}") if release.simulated else ("", "")
    yield ",".join(_COLUMNS) + heading + "\n"
    for cell in _cells(release, "Writing counts"):
        yield ",".join(map(str, cell)) + notice + "\n"


def _geojson(release: Release) -> Iterator[str]:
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


def load_map(folder: Path, manifest: dict[str, Any]) -> Release:
    """The heatmap saved in `folder`."""
    manifest = {"row_seed": None, **manifest}
    settings = {name: manifest[name] for name in _SETTINGS}
    check_noise(epsilon=settings["epsilon"], sensitivity=settings["max_points"], rng=None)
    grid = Grid(**manifest["grid"])
    return Release(grid, *_read_counts(folder / "counts.csv", grid), **settings)


def _read_counts(path: Path, grid: Grid) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    sheet = Sheet(path)
    row, column, noisy = (sheet.numbers(name, whole=True) for name in ("row", "column", "noisy"))
    order, counts = np.lexsort([column, row]), sheet.numbers("count")
    if not np.array_equal([row[order], column[order]], np.indices(grid.shape).reshape(2, -1)):
        raise ValueError(f"counts.csv must list each of the {math.prod(grid.shape):,} cells once")
    if counts.min() < 0:
        raise ValueError("in counts.csv, count must be 0 or above")
    return noisy[order].astype(np.int64).reshape(grid.shape), counts[order].reshape(grid.shape)
