"""Drawing a private heatmap: at once, or once and for all."""

import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from course_lib.maps.denoising import denoise
from course_lib.maps.grid import Grid
from course_lib.privacy.noise import check_noise, private_counts
from course_tools.publishing.budget import Budget
from course_tools.publishing.contributions import Contributions, contributions
from course_tools.publishing.drawing import Drawn, make_release
from course_tools.publishing.lots import new_seed
from course_tools.publishing.people import SimilarIds, check_limit
from course_tools.publishing.saved_map import Release, load_map


@dataclass(frozen=True)
class MapSettings:
    """The public settings of a heatmap, checked without any data."""

    kind: ClassVar[str] = "heatmap"
    grid: Grid
    x: str
    y: str
    person: str | None
    epsilon: float
    max_points: int
    rng: np.random.Generator | None = None

    def __post_init__(self) -> None:
        check_limit(self.person, max_points=self.max_points)
        check_noise(epsilon=self.epsilon, sensitivity=self.max_points, rng=self.rng)
        object.__setattr__(self, "epsilon", float(self.epsilon))
        object.__setattr__(self, "max_points", int(self.max_points))

    def read(self, table: pd.DataFrame, similar_ids: SimilarIds) -> Contributions:
        """The table's people and places."""
        return contributions(
            table, self.grid, x=self.x, y=self.y, person=self.person, similar_ids=similar_ids
        )

    @property
    def purpose(self) -> str:
        """A few words for the budget's record."""
        return f"heatmap of {self.x} and {self.y}"

    def public(self) -> dict[str, Any]:
        """The settings as the manifest holds them."""
        names = ("kind", "x", "y", "person", "epsilon", "max_points")
        return {name: getattr(self, name) for name in names} | {"grid": asdict(self.grid)}

    def identity(self) -> str:
        """This map as the ledger knows it. Renaming a column does not make it another map."""
        return json.dumps([self.kind, asdict(self.grid), self.epsilon, self.max_points])

    def draw(self, rows: Contributions) -> Drawn:
        """The noisy counts, and the seed that chose each person's rows."""
        seed = new_seed(self.rng)
        true = rows.limited_counts(self.max_points, seed)
        noisy = private_counts(
            true, epsilon=self.epsilon, sensitivity=self.max_points, rng=self.rng
        )
        return [noisy.tolist(), seed]

    def release(self, drawn: Drawn) -> Release:
        """What can be published, from the result of `draw` alone."""
        noisy, seed = np.array(drawn[0], dtype=np.int64), drawn[1]
        counts = denoise(noisy, epsilon=self.epsilon, sensitivity=self.max_points)
        names, simulated = (self.x, self.y, self.person), self.rng is not None
        return Release(
            self.grid, noisy, counts, self.epsilon, self.max_points, *names, simulated, seed
        )

    def load(self, folder: Path, manifest: dict[str, Any]) -> Release:
        """A saved heatmap."""
        return load_map(folder, manifest)


def release_heatmap(
    table: pd.DataFrame,
    grid: Grid,
    *,
    x: str,
    y: str,
    person: str | None,
    epsilon: float,
    max_points: int = 1,
    similar_ids: SimilarIds = None,
    budget: Budget | None = None,
    rng: np.random.Generator | None = None,
) -> Release:
    """Count points on a grid so that any one person, with all their rows, is hidden to `epsilon`.

    Parameters
    ----------
    table
        One row per point. Rows with no person, no coordinates or outside the grid are left out,
        silently, since a message about them would itself reveal something.
    grid
        Chosen without looking at the data.
    x, y
        The columns of the coordinates. Name one column twice if it holds whole points.
    person
        The column that says whose row it is. None states that every row is a different person.
    epsilon
        Above 0. Every call spends it again.
    max_points
        The most rows counted for one person, chosen at random. The noise grows in proportion.
    similar_ids
        Whether ids that differ only in case or leading zeros are the ``"same"`` person or
        ``"different"`` people. A table with such ids is refused until you say.
    budget
        Checked before any row is read, and charged before any noise is drawn.
    rng
        Leave it out for real noise. With a generator the result is a marked simulation.
    """
    settings = MapSettings(grid, x, y, person, epsilon, max_points, rng)
    return make_release(table, settings, similar_ids=similar_ids, budget=budget)


def release_once(
    folder: str | PathLike[str],
    table: pd.DataFrame,
    grid: Grid,
    *,
    x: str,
    y: str,
    person: str | None,
    epsilon: float,
    max_points: int = 1,
    similar_ids: SimilarIds = None,
    budget: Budget | None = None,
    ledger: str | PathLike[str] | None = None,
    rng: np.random.Generator | None = None,
) -> Release:
    """`release_heatmap`, saved in `folder` and safe to run again: it is drawn and charged once.

    A private `ledger`, by default in your home folder, records the draw. After a rename or an
    interrupted save, the same rows and settings get the same noisy counts again. A folder that
    was used for other rows or settings is refused.
    """
    settings = MapSettings(grid, x, y, person, epsilon, max_points, rng)
    return make_release(
        table, settings, similar_ids=similar_ids, budget=budget, folder=Path(folder), ledger=ledger
    )
