"""The publisher's own record of how a release compares with the truth. Never published."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.maps.gate import utility_gate
from course_lib.maps.metrics import HeatmapMetrics
from course_tools.publishing.folder import private_path, require_unused
from course_tools.publishing.maps.points import Points
from course_tools.publishing.maps.release import MapRelease
from course_tools.publishing.pages import render_page
from course_tools.publishing.people import IdRules, SimilarIds, UnclearIds
from course_tools.writing import draft_of


@dataclass(frozen=True, eq=False, repr=False)
class InternalReport:
    """True figures about a release.

    `true` counts every usable row, and `limited` those that the release kept. `checks` and
    `metrics` compare the release with `limited`, so they measure the noise alone. With no usable
    row there are none. Format 1 did not record which rows it kept, so `limited` is their average.
    """

    release: MapRelease
    true: NDArray[np.int64]
    limited: NDArray[np.float64]
    rows: pd.DataFrame
    passed: bool
    checks: pd.DataFrame
    metrics: HeatmapMetrics | None

    @property
    def maps(self) -> dict[str, np.ndarray]:
        """The maps to show side by side, by caption. Students' copies of lesson 10 use them."""
        cut = {} if (self.true == self.limited).all() else {"True, after the limit": self.limited}
        return {"True": self.true, **cut, "Released": self.release.counts}

    @cached_property
    def html(self) -> str:
        """What `save` writes."""
        return render_page("report.html", report=self)

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one new HTML file, anywhere but inside a release's folder."""
        require_unused(full := private_path(Path(path)))
        with draft_of(full) as draft:
            draft.touch(0o600)  # True counts are for the owner's eyes only.
            draft.write_bytes(self.html.encode())
        return Path(path)

    def __repr__(self) -> str:
        verdict = f"The gate {'passed' if self.passed else 'failed'}.\n{self.checks.to_string()}"
        caution = "Withholding or redrawing the release because of this voids its epsilon."
        if self.release.simulated:
            caution = "This describes a simulation, and no epsilon has been spent on it."
        return (
            f"NOT FOR PUBLICATION. {caution}\n{verdict if self.metrics else 'No row was counted.'}"
        )


def internal_report(
    table: pd.DataFrame,
    release: MapRelease,
    *,
    similar_ids: SimilarIds = None,
    unclear_ids: UnclearIds = None,
) -> InternalReport:
    """Compare a release with the table it came from. Decide to publish before you call this."""
    return report_on(release.settings.read(table, IdRules(similar_ids, unclear_ids)), release)


def report_on(rows: Points, release: MapRelease) -> InternalReport:
    """The report, from rows that have been read already."""
    max_points, seed = release.settings.max_points, release.drawn.row_seed
    true, fates = release.grid.tally(rows.content), rows.fates(max_points)
    if seed is None:
        limited = rows.expected_counts(max_points)
    else:
        limited = rows.limited_counts(max_points, seed).astype(float)
    if not true.any():
        return InternalReport(release, true, limited, fates, False, pd.DataFrame(), None)
    # The gate itself stays behind, because it suggests remedies and a release has none.
    gate = utility_gate(limited, release.counts)
    return InternalReport(release, true, limited, fates, gate.passed, gate.table(), gate.metrics)
