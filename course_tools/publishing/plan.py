"""A file and its settings, taken step by step to a published map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import column
from course_lib.maps.grid import Grid
from course_lib.maps.stand_in import stand_in_points
from course_lib.privacy.calibration import error_bar
from course_tools.publishing.contributions import Contributions
from course_tools.publishing.heatmap import MapSettings, release_heatmap
from course_tools.publishing.mismatches import mismatch_in_rows, mismatch_in_settings
from course_tools.publishing.outcome import Text
from course_tools.publishing.people import people
from course_tools.publishing.planning import FilePlan, PlanError
from course_tools.publishing.report import InternalReport, internal_report, report_on
from course_tools.publishing.saved_map import Release


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(FilePlan):
    """What to publish from a file. Every step looks at the file as it is at that moment.

    Parameters
    ----------
    file, reading
        The table, and any options that `read_table` needs for it.
    person, x, y, grid, epsilon, max_points, similar_ids, budget
        As for `release_heatmap`. With no coordinates, `x` and `y` are None: only the table is
        measured, and the map is a rehearsal.
    people
        A round, public guess at how many people the map will hold.
    fields, sensitive
        What an outsider might know, by default the coordinates; and what they want to learn.
    units
        What the coordinates are in, if they are not degrees.
    folder
        Where the release goes. By default it is beside the file, and named after it.
    """

    x: str | None
    y: str | None
    grid: Grid
    max_points: int = 1
    fields: Sequence[str] = ()
    sensitive: str | None = None
    units: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.fields, str):
            object.__setattr__(self, "fields", [self.fields])
        if (self.x is None) != (self.y is None):
            raise PlanError("Name both x= and y=, or set both to None if there are no coordinates.")
        if self.x is None and not self.fields:
            raise PlanError("There is nothing to measure. Name x= and y=, or list some fields=.")
        if not isinstance(self.grid, Grid):
            raise PlanError("grid= must be a Grid(x=..., y=..., shape=...) with public bounds.")
        self._check(max_points=self.max_points)
        settings = self._settings
        if problem := mismatch_in_settings(self.grid, settings.x, settings.y, self.units):
            raise PlanError(problem)

    @property
    def _settings(self) -> MapSettings:
        x, y = self.x or "x", self.y or "y"
        return MapSettings(self.grid, x, y, self.person, self.epsilon, self.max_points)

    @property
    def _can_publish(self) -> bool:
        return self.x is not None

    def _columns(self) -> list[tuple[str, str | None]]:
        named = [(name, getattr(self, name)) for name in ("x", "y", "sensitive")]
        return [*named, *(("fields", name) for name in self.fields)]

    def _mismatch(self, rows: Contributions) -> str | None:
        return mismatch_in_rows(rows, people=self.people, max_points=self.max_points)

    def known_rows(self) -> tuple[pd.DataFrame, list[str]]:
        """The rows and the fields for `joinability`. Nobody can hide behind their own repeats."""
        table = self.table()
        wanted = self.fields or [self._settings.x, self._settings.y]
        fields = list(dict.fromkeys(str(column(table, name).name) for name in wanted))
        if self.person is None:
            return table, fields
        who, _ = people(column(table, self.person), self.similar_ids)
        # A row with no id is still in the table, and an outsider can still find it.
        repeats = table.groupby([who, *fields], dropna=False).cumcount().to_numpy() > 0
        return table[~repeats | (who < 0)], fields

    def quick_look(self) -> pd.DataFrame | Text:
        """What a release would do with the rows; a `PlanError` if they do not fit. Not private."""
        if self.x is None:
            return Text("No coordinates, so the map will only be a rehearsal on made-up points.")
        rows: Contributions = self._rows()
        return rows.fates(self.max_points)

    def stand_in(self, rng: np.random.Generator) -> pd.DataFrame:
        """Made-up `x` and `y` for the planned people, each with `max_points` points."""
        self.quick_look()  # Pass rates for the wrong plan would only reassure.
        return stand_in_points(self.grid, points=self.people * self.max_points, rng=rng)

    def summary(self) -> Text:
        """The plan in words, ending with the `code` that `publish` needs."""
        margin = error_bar(epsilon=self.epsilon, sensitivity=self.max_points)
        return self._summary(
            self.max_points,
            "Epsilon {:g} on {} x {} cells".format(self._settings.epsilon, *self.grid.shape),
            f"95% error bar of a raw count: ±{margin}",
            *([] if self._can_publish else ["With no coordinates there is nothing to publish."]),
        )

    def _report(self, rows: Contributions, release: Release) -> InternalReport:
        return report_on(rows, release)

    def _rehearsal(self) -> tuple[Release, InternalReport]:
        rng = np.random.default_rng(0)
        points = self.stand_in(rng).rename(columns={"x": "made-up x", "y": "made-up y"})
        points["made-up person"] = points.index // self.max_points
        x, y, person = points.columns
        options: dict[str, Any] = {"epsilon": self.epsilon, "max_points": self.max_points}
        release = release_heatmap(points, self.grid, x=x, y=y, person=person, rng=rng, **options)
        return release, internal_report(points, release)
