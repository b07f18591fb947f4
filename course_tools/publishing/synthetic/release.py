"""Released synthetic rows, and the files that they are saved in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.privacy.calibration import error_bar
from course_tools.publishing.csv_files import SavedCsv
from course_tools.publishing.surveys.answers import marginal
from course_tools.publishing.surveys.release import SurveyRelease
from course_tools.publishing.surveys.saved_counts import read_codes, read_counts
from course_tools.publishing.synthetic.network import Measurement, noisy_total
from course_tools.publishing.synthetic.sampling import synthetic_codes
from course_tools.publishing.synthetic.settings import MOST_ROWS, SyntheticDraw, SyntheticSettings


@dataclass(frozen=True, eq=False, repr=False)
class SyntheticRelease(SurveyRelease[SyntheticSettings, SyntheticDraw]):
    """Made-up `rows`, and the noisy `marginals` that they came from. Both are copies."""

    _codes: NDArray[np.int16]

    @classmethod
    def from_draw(cls, settings: SyntheticSettings, drawn: Iterable[Any], simulated: bool) -> Self:
        listed, *seeds = drawn
        marginals = [(tuple(columns), noisy, epsilon) for columns, noisy, epsilon in listed]
        drawn, most = SyntheticDraw(marginals, *seeds), settings.max_rows
        measured, rng = _measurements(drawn, settings.sizes), np.random.default_rng(drawn.deal_seed)
        rows = settings.rows or min(round(noisy_total(measured)), MOST_ROWS)
        codes = synthetic_codes(measured, settings.sizes, rows=rows, max_rows=most, rng=rng)
        return cls(settings, drawn, simulated, codes)

    @classmethod
    def load(cls, settings: SyntheticSettings, folder: Path, manifest: Mapping[str, Any]) -> Self:
        """The rows are read and not made again, which could change them."""
        book, marginals = settings.columns, []
        for number, each in enumerate(manifest["marginals"], 1):
            noisy, _ = read_counts(
                SavedCsv(folder / f"marginal-{number}.csv", manifest),
                book,
                each["columns"],
                "count",
            )
            marginals.append((book.places(each["columns"]), noisy, each["epsilon"]))
        codes = read_codes(SavedCsv(folder / "rows.csv", manifest), book, list(book))
        if len(codes) != manifest["rows_made"]:
            raise ValueError(f"rows.csv must hold {manifest['rows_made']} rows, not {len(codes)}")
        drawn = SyntheticDraw(marginals, manifest["row_seed"], manifest["deal_seed"])
        return cls(settings, drawn, manifest["simulated"], codes)

    @property
    def rows(self) -> pd.DataFrame:
        """The made-up rows, in random order. Each cell is one of its column's labels, as text."""
        book = self.settings.columns
        columns = zip(book, self._codes.T, strict=True)
        return pd.DataFrame({n: np.array(book.labels(n), object)[codes] for n, codes in columns})

    @property
    def total(self) -> float:
        """A noisy count of the real rows that were used, 1 or above."""
        return noisy_total(_measurements(self.drawn, self.settings.sizes))

    @property
    def measured(self) -> list[tuple[str, ...]]:
        """Each marginal's columns: every column alone, then each child after its parents."""
        names = list(self.settings.columns)
        return [tuple(names[c] for c in columns) for columns, _, _ in self.drawn.marginals]

    @property
    def marginals(self) -> list[pd.DataFrame]:
        """For each: labels, raw `noisy` counts, and the rows' `count`, scaled to `total`."""
        book, sizes = self.settings.columns, self.settings.sizes
        weight = self.total / len(self._codes)
        return [
            book.combinations(names).assign(
                noisy=noisy, count=(weight * marginal(self._codes, sizes, columns)).ravel().round(2)
            )
            for names, (columns, noisy, _) in zip(self.measured, self.drawn.marginals, strict=True)
        ]

    @property
    def error_bars(self) -> list[int]:
        """For each marginal: a raw count is within this of the true one, 95% of the time."""
        most = self.settings.max_rows
        return [
            error_bar(epsilon=epsilon, sensitivity=most) for _, _, epsilon in self.drawn.marginals
        ]

    def _frames(self) -> dict[str, pd.DataFrame]:
        return {f"marginal-{n}": frame for n, frame in enumerate(self.marginals, 1)} | {
            "rows": self.rows
        }

    def _about_the_draw(self) -> dict[str, Any]:
        parts = zip(self.measured, self.drawn.marginals, strict=True)
        return super()._about_the_draw() | {
            "deal_seed": self.drawn.deal_seed,
            "rows_made": len(self._codes),
            "marginals": [{"columns": names, "epsilon": cost} for names, (_, _, cost) in parts],
        }

    def _in_words(self) -> str:
        return (
            f"{len(self._codes):,} synthetic rows\nfrom {len(self.measured)} noisy "
            f"marginals, at epsilon {self.epsilon:g} in all, max_rows {self.settings.max_rows}."
        )


def _measurements(drawn: SyntheticDraw, sizes: tuple[int, ...]) -> list[Measurement]:
    return [
        Measurement(tuple(columns), np.reshape(noisy, [sizes[c] for c in columns]), epsilon)
        for columns, noisy, epsilon in drawn.marginals
    ]
