"""Private synthetic rows: their settings, their draw, and their saved files."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import plain_name
from course_lib.privacy.calibration import error_bar
from course_lib.privacy.noise import check_noise
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.answers import Answers
from course_tools.publishing.budget import Budget
from course_tools.publishing.codebook import Codebook, CodebookLike
from course_tools.publishing.drawing import Drawn, make_release
from course_tools.publishing.folder import MANIFEST, write_folder
from course_tools.publishing.lots import new_seed
from course_tools.publishing.pages import render_page
from course_tools.publishing.people import SimilarIds
from course_tools.publishing.sheets import Sheet, csv_lines
from course_tools.publishing.survey import SurveySettings
from course_tools.publishing.synthetic_.network import (
    Measurement,
    marginal,
    measure_network,
    noisy_total,
)
from course_tools.publishing.synthetic_.sampling import synthetic_codes
from course_tools.publishing.tables import read_codes, read_counts

MOST_COLUMNS = 100
MOST_ROWS = 2_000_000
_MOST_EPSILON = 1e6


def synthesise(
    table: pd.DataFrame,
    codebook: CodebookLike,
    *,
    person: str | None,
    epsilon: float,
    max_rows: int = 1,
    rows: int | None = None,
    similar_ids: SimilarIds = None,
    budget: Budget | None = None,
    folder: str | PathLike[str] | None = None,
    ledger: str | PathLike[str] | None = None,
    rng: np.random.Generator | None = None,
) -> "SyntheticRelease":
    """Make up rows like the table's, so that any one person is hidden to `epsilon`.

    The rows come from a few noisy marginals, and keep only the relations that those hold. The
    method follows PrivBayes (Zhang and others, 2014); docs/synthetic.md has the proof.

    Parameters
    ----------
    table
        One row per response. Rows that name nobody are left out, silently.
    codebook
        The columns to make up, at most 100: each one's list of values, or its `Bands`, written
        without looking at the data. Whatever else a cell holds is counted as "other".
    person
        The column that says whose row it is. None states that every row is a different person.
    epsilon
        Above 0. It is the total, the choice of marginals included. Delta is 0.
    max_rows
        The most rows counted for one person, chosen at random. All noise grows in proportion.
    rows
        How many to make, up to 2,000,000. Leave it out for as many as a noisy count. Never pass
        ``len(table)``, which would publish the exact number.
    similar_ids, budget, rng
        As for `release_heatmap`.
    folder, ledger
        With a folder, the release is saved there and drawn only once, as by `release_once`.
        Without one, every call is a new release, and spends `epsilon` again.
    """
    settings = SyntheticSettings(
        codebook=Codebook(codebook),
        person=person,
        epsilon=epsilon,
        max_rows=max_rows,
        rows=rows,
        rng=rng,
    )
    return make_release(
        table, settings, similar_ids=similar_ids, budget=budget, folder=folder, ledger=ledger
    )


@dataclass(frozen=True, kw_only=True)
class SyntheticSettings(SurveySettings):
    """The public settings of a synthetic table."""

    kind = "synthetic"
    rows: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (width := len(self.codebook)) > MOST_COLUMNS:
            raise ValueError(f"The codebook has {width} columns, and the limit is {MOST_COLUMNS}.")
        if taken := [name for name in self.codebook if plain_name(name) in ("noisy", "count")]:
            raise ValueError(f"The marginals have a column {taken[0]!r} already. Rename yours.")
        if self.rows is not None:
            require_whole(rows=self.rows)
            if self.rows > MOST_ROWS:
                raise ValueError(f"rows must be at most {MOST_ROWS:,}; got {self.rows:,}.")
            object.__setattr__(self, "rows", int(self.rows))
        if self.epsilon > _MOST_EPSILON:
            raise ValueError(f"epsilon must be at most {_MOST_EPSILON:,.0f}; got {self.epsilon:g}.")
        # No marginal gets under a two-hundredth of an equal share, so no draw fails once charged.
        check_noise(epsilon=self.epsilon / (200 * width), sensitivity=self.max_rows, rng=self.rng)

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many labels each column has."""
        return self.codebook.shape(self.codebook)

    def public(self) -> dict[str, Any]:
        """The settings as the manifest holds them."""
        return super().public() | {"rows": self.rows}

    def draw(self, rows: Answers) -> Drawn:
        """Each marginal's columns, noisy counts and epsilon; the seeds of the lot and the deal."""
        row_seed, deal_seed = new_seed(self.rng), new_seed(self.rng)
        codes = rows.limited_codes(self.max_rows, row_seed)
        measured = measure_network(
            codes, self.sizes, epsilon=self.epsilon, max_rows=self.max_rows, rng=self.rng
        )
        plain = [[list(m.columns), m.noisy.ravel().tolist(), m.epsilon] for m in measured]
        return [plain, row_seed, deal_seed]

    def measured(self, drawn: Drawn) -> list[Measurement]:
        """The marginals in the result of `draw`."""
        sizes = self.sizes
        return [
            Measurement(tuple(columns), np.reshape(noisy, [sizes[c] for c in columns]), epsilon)
            for columns, noisy, epsilon in drawn[0]
        ]

    def release(self, drawn: Drawn) -> "SyntheticRelease":
        """What can be published, from the result of `draw` alone."""
        measured, rng = self.measured(drawn), np.random.default_rng(drawn[2])
        rows = self.rows or min(round(noisy_total(measured)), MOST_ROWS)
        codes = synthetic_codes(measured, self.sizes, rows=rows, max_rows=self.max_rows, rng=rng)
        return SyntheticRelease(self, self.rng is not None, drawn, codes)

    def load(self, folder: Path, manifest: dict[str, Any]) -> "SyntheticRelease":
        """Saved synthetic rows."""
        return load_synthetic(folder, manifest)


@dataclass(frozen=True, eq=False, repr=False)
class SyntheticRelease:
    """Made-up `rows`, the noisy `marginals` they came from, and the public `settings`.

    Nothing here comes from the data without noise. The frames are copies: changing one changes
    nothing that is saved.
    """

    settings: SyntheticSettings
    simulated: bool
    drawn: Drawn
    _codes: NDArray[np.int16]

    @property
    def epsilon(self) -> float:
        """The total, for choosing the marginals and measuring them."""
        return self.settings.epsilon

    @property
    def rows(self) -> pd.DataFrame:
        """The made-up rows, in random order. Each cell is one of its column's labels, as text."""
        book = self.settings.codebook
        columns = zip(book, self._codes.T, strict=True)
        return pd.DataFrame({n: np.array(book.labels(n), object)[codes] for n, codes in columns})

    @property
    def total(self) -> float:
        """A noisy count of the real rows that were used, 1 or above."""
        return noisy_total(self.settings.measured(self.drawn))

    @property
    def measured(self) -> list[tuple[str, ...]]:
        """Each marginal's columns: every column alone, then each child after its parents."""
        names = list(self.settings.codebook)
        return [tuple(names[c] for c in columns) for columns, _, _ in self.drawn[0]]

    @property
    def marginals(self) -> list[pd.DataFrame]:
        """For each: labels, raw `noisy` counts, and the rows' `count`, scaled to `total`."""
        book, sizes = self.settings.codebook, self.settings.sizes
        weight = self.total / len(self._codes)
        return [
            book.combinations(names).assign(
                noisy=noisy, count=(weight * marginal(self._codes, sizes, columns)).ravel().round(2)
            )
            for names, (columns, noisy, _) in zip(self.measured, self.drawn[0], strict=True)
        ]

    @property
    def error_bars(self) -> list[int]:
        """For each marginal: a raw count is within this of the true one, 95% of the time."""
        most = self.settings.max_rows
        return [error_bar(epsilon=epsilon, sensitivity=most) for _, _, epsilon in self.drawn[0]]

    def page(self, with_files: bool) -> str:
        """The page to publish, as HTML."""
        return render_page("synthetic.html", release=self, with_files=with_files)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the publishable files to a new or empty folder: all of them, or none."""
        frames = {f"marginal-{n}.csv": frame for n, frame in enumerate(self.marginals, 1)}
        frames["rows.csv"] = self.rows
        files = {name: csv_lines(frame, self.simulated) for name, frame in frames.items()}
        plain, row_seed, deal_seed = self.drawn
        parts = zip(self.measured, plain, strict=True)
        settings = self.settings.public() | {
            "simulated": self.simulated,
            "row_seed": row_seed,
            "deal_seed": deal_seed,
            "rows_made": len(self._codes),
            "marginals": [{"columns": names, "epsilon": each[2]} for names, each in parts],
        }
        return write_folder(Path(folder), settings, {"index.html": [self.page(True)], **files})

    def __repr__(self) -> str:
        kind = "SIMULATION, which protects nobody" if self.simulated else "Private release"
        return (
            f"{kind}: {len(self._codes):,} synthetic rows\nfrom {len(self.measured)} noisy "
            f"marginals, at epsilon {self.epsilon:g} in all, max_rows {self.settings.max_rows}."
        )


def load_synthetic(folder: Path, manifest: dict[str, Any]) -> SyntheticRelease:
    """The rows saved in `folder`. They are read and not dealt again, which could change them."""
    # A JSON tool may have sorted the codebook. The first marginals have its columns in order.
    saved = manifest["codebook"]
    names = [name for each in manifest["marginals"][: len(saved)] for name in each["columns"]]
    if sorted(names) != sorted(saved):
        raise ValueError(f"in {MANIFEST}, the marginals must start with the codebook's columns")
    shared = SurveySettings.shared(manifest | {"codebook": {name: saved[name] for name in names}})
    settings = SyntheticSettings(**shared, rows=manifest["rows"])
    book, plain = settings.codebook, []
    for number, each in enumerate(manifest["marginals"], 1):
        noisy, _ = read_counts(folder / f"marginal-{number}.csv", book, each["columns"], "count")
        plain.append([list(book.places(each["columns"])), noisy, each["epsilon"]])
    codes = read_codes(Sheet(folder / "rows.csv"), book, list(book))
    if len(codes) != manifest["rows_made"]:
        raise ValueError(f"rows.csv must hold {manifest['rows_made']} rows, not {len(codes)}")
    drawn = [plain, manifest["row_seed"], manifest["deal_seed"]]
    return SyntheticRelease(settings, manifest["simulated"], drawn, codes)
