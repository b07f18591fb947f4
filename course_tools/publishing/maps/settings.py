"""The settings of a private heatmap, and its draw."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from course_lib.maps.grid import Grid
from course_lib.privacy.noise import private_counts
from course_tools.publishing.maps.points import Points, read_points
from course_tools.publishing.people import IdRules
from course_tools.publishing.release import Settings
from course_tools.publishing.row_limit import new_seed

_PLAIN = ("x", "y", "person", "epsilon", "max_points")


class MapDraw(NamedTuple):
    """The noisy counts, and the seed that chose each person's rows. Format 1 did not save that."""

    noisy: list[list[int]]
    row_seed: int | None


@dataclass(frozen=True, kw_only=True)
class MapSettings(Settings):
    """As `release_heatmap` takes them."""

    kind, limit_name = "heatmap", "max_points"
    grid: Grid
    x: str
    y: str
    max_points: int

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> Self:
        return cls(grid=Grid(**manifest["grid"]), **{name: manifest[name] for name in _PLAIN})

    def public(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("kind", *_PLAIN)}
        return plain | {"grid": asdict(self.grid)}

    def identity(self) -> str:
        """Renaming a column does not make it another map."""
        return json.dumps([self.kind, asdict(self.grid), self.epsilon, self.max_points])

    def purpose(self) -> str:
        return f"heatmap of {self.x} and {self.y}"

    def read(self, table: pd.DataFrame, ids: IdRules) -> Points:
        return read_points(table, self.grid, self.x, self.y, self.person, ids)

    def draw(self, rows: Points, rng: np.random.Generator | None) -> MapDraw:
        seed = new_seed(rng)
        true = rows.limited_counts(self.max_points, seed)
        noisy = private_counts(true, epsilon=self.epsilon, sensitivity=self.max_points, rng=rng)
        return MapDraw(noisy.tolist(), seed)
