"""The publisher's own record of how a release compares with the truth. Never published."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.maps.gate import utility_gate
from course_lib.maps.metrics import HeatmapMetrics
from course_tools.publishing.contributions import Contributions, contributions
from course_tools.publishing.folder import private_path
from course_tools.publishing.pages import render_page
from course_tools.publishing.people import SimilarIds
from course_tools.publishing.saved_map import Release
from course_tools.publishing.saving import new_file


@dataclass(frozen=True, eq=False, repr=False)
class InternalReport:
    """True figures about a release.

    `true` counts every usable row, and `limited` those that the release kept. `checks` and
    `metrics` compare the release with `limited`, so they measure the noise alone. With no usable
    row there are none. Format 1 did not record which rows it kept, so `limited` is their average.
    """

    release: Release
    true: NDArray[np.int64]
    limited: NDArray[np.float64]
    rows: pd.DataFrame
    passed: bool
    checks: pd.DataFrame
    metrics: HeatmapMetrics | None

    @property
    def maps(self) -> dict[str, NDArray[Any]]:
        """The maps to show side by side, by caption."""
        cut = {} if (self.true == self.limited).all() else {"True, after the limit": self.limited}
        return {"True": self.true, **cut, "Released": self.release.counts}

    @cached_property
    def html(self) -> str:
        """What `save` writes."""
        return render_page("report.html", report=self)

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one new HTML file, anywhere but inside a release's folder."""
        # True counts are for the owner's eyes only.
        new_file(private_path(Path(path)), self.html, mode=0o600)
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
    table: pd.DataFrame, release: Release, *, similar_ids: SimilarIds = None
) -> InternalReport:
    """Compare a release with the table it came from. Decide to publish before you call this."""
    rows = contributions(
        table,
        release.grid,
        x=release.x,
        y=release.y,
        person=release.person,
        similar_ids=similar_ids,
    )
    return report_on(rows, release)


def report_on(rows: Contributions, release: Release) -> InternalReport:
    """The report, from rows that have been read already."""
    true, fates = release.grid.tally(rows.cell[rows.usable]), rows.fates(release.max_points)
    if release.row_seed is None:
        limited = rows.expected_counts(release.max_points)
    else:
        limited = rows.limited_counts(release.max_points, release.row_seed).astype(float)
    if not true.any():
        return InternalReport(release, true, limited, fates, False, pd.DataFrame(), None)
    # The gate itself stays behind, because it suggests remedies and a release has none.
    gate = utility_gate(limited, release.counts)
    return InternalReport(release, true, limited, fates, gate.passed, gate.table(), gate.metrics)
