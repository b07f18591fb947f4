"""Released tables and means, and the files that they are saved in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from course_lib.privacy.calibration import error_bar
from course_tools.publishing.csv_files import csv_lines
from course_tools.publishing.release import Release
from course_tools.publishing.surveys.saved_counts import read_counts
from course_tools.publishing.tables.agreement import agreeing_counts
from course_tools.publishing.tables.settings import TablesDraw, TableSettings


@dataclass(frozen=True, eq=False, repr=False)
class TablesRelease(Release[TableSettings, TablesDraw]):
    """Noisy `tables` and `means`. They are copies: changing one changes nothing that is saved."""

    _counts: list[np.ndarray]

    @classmethod
    def from_draw(cls, settings: TableSettings, drawn: Iterable[Any], simulated: bool) -> Self:
        drawn, shapes = TablesDraw(*drawn), map(settings.codebook.shape, settings.tables)
        noisy = [np.reshape(each, shape) for each, shape in zip(drawn.tables, shapes, strict=True)]
        counts = agreeing_counts(noisy, settings.tables) if noisy else []
        return cls(settings, drawn, simulated, [each.ravel() for each in counts])

    @classmethod
    def load(cls, settings: TableSettings, folder: Path, manifest: Mapping[str, Any]) -> Self:
        book, drawn, counts = settings.codebook, TablesDraw([], [], manifest["row_seed"]), []
        for number, names in enumerate(settings.tables, 1):
            raw, count = read_counts(folder / f"table-{number}.csv", book, names, "count")
            if count.min() < 0:
                raise ValueError(f"in table-{number}.csv, count must be 0 or above")
            drawn.tables.append(raw)
            counts.append(count)
        for number, mean in enumerate(settings.means, 1):
            raw, sums = read_counts(folder / f"mean-{number}.csv", book, mean.by, "noisy_sum")
            drawn.means.append([raw, [round(total) for total in sums / mean.step]])
        return cls(settings, drawn, manifest["simulated"], counts)

    @property
    def error_bar(self) -> int:
        """A table's raw noisy count is within this of the count before noise, 95% of the time."""
        return error_bar(epsilon=self.epsilon, sensitivity=self.settings.sensitivity)

    @property
    def tables(self) -> list[pd.DataFrame]:
        """For each table: its labels, the raw `noisy` counts, and the estimated `count`."""
        parts = zip(self.settings.tables, self.drawn.tables, self._counts, strict=True)
        return [
            self.settings.codebook.combinations(names).assign(noisy=noisy, count=counts.copy())
            for names, noisy, counts in parts
        ]

    @property
    def means(self) -> list[pd.DataFrame]:
        """For each mean: its labels, `noisy` count, `noisy_sum`, `mean`, `low` and `high`."""
        book, scale = self.settings.codebook, 2 * self.settings.sensitivity / self.epsilon
        return [
            book.combinations(mean.by).join(mean.estimates(*np.array(totals), scale=scale))
            for mean, totals in zip(self.settings.means, self.drawn.means, strict=True)
        ]

    def _files(self) -> dict[str, Iterable[str]]:
        return {
            f"{name}-{number}.csv": csv_lines(frame, self.simulated)
            for name, frames in [("table", self.tables), ("mean", self.means)]
            for number, frame in enumerate(frames, 1)
        }

    def _in_words(self) -> str:
        asked = {"table": len(self.settings.tables), "mean": len(self.settings.means)}
        what = " and ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in asked.items() if n)
        bar = f"\nEach raw count of a table has a 95% error bar of ±{self.error_bar}."
        words = f"{what} at epsilon {self.epsilon:g} in all, max_rows {self.settings.max_rows}."
        return words + (bar if asked["table"] else "")
