"""Private cross-tabulations and means: their settings, their draw, and their saved files."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import plain_name
from course_lib.privacy.calibration import error_bar
from course_lib.privacy.noise import check_noise, private_counts
from course_tools.publishing.agreement import agreeing_counts, require_little_overlap
from course_tools.publishing.answers import Answers, answers
from course_tools.publishing.budget import Budget
from course_tools.publishing.codebook import Codebook, CodebookLike
from course_tools.publishing.drawing import Drawn, make_release
from course_tools.publishing.folder import write_folder
from course_tools.publishing.lots import new_seed
from course_tools.publishing.means import STEPS, Mean
from course_tools.publishing.pages import render_page
from course_tools.publishing.people import SimilarIds
from course_tools.publishing.sheets import Sheet, csv_lines
from course_tools.publishing.survey import SurveySettings
from course_tools.publishing.synthetic_.network import cells_of, marginal

MOST_TABLES = 500
_COUNTS, _MEANS = ["noisy", "count"], ["noisy", "noisy_sum", "mean", "low", "high"]


def release_tables(
    table: pd.DataFrame,
    codebook: CodebookLike,
    tables: Sequence[Sequence[str]],
    *,
    person: str | None,
    epsilon: float,
    max_rows: int = 1,
    means: Sequence[Mean] = (),
    similar_ids: SimilarIds = None,
    budget: Budget | None = None,
    folder: str | PathLike[str] | None = None,
    ledger: str | PathLike[str] | None = None,
    rng: np.random.Generator | None = None,
) -> "TablesRelease":
    """Cross-tabulate so that any one person, with all their rows, is hidden to `epsilon`.

    Parameters
    ----------
    table
        One row per response. Rows that name nobody are left out, silently.
    codebook
        Each column's list of values, or its `Bands`, written without looking at the data.
        Whatever else a cell holds, a blank too, is counted as "other".
    tables
        Tuples of columns, such as ``[("faculty",), ("faculty", "travel")]``.
    person
        The column that says whose row it is. None states that every row is a different person.
    epsilon
        Above 0. It is the total: each table and each mean gets an equal share.
    max_rows
        The most rows counted for one person, chosen at random once for all the tables.
    means
        Such as ``[Mean("age", by=["faculty"], bounds=(16, 70))]``.
    similar_ids, budget, rng
        As for `release_heatmap`.
    folder, ledger
        With a folder, the release is saved there and drawn only once, as by `release_once`.
        Without one, every call is a new release, and spends `epsilon` again.
    """
    settings = TableSettings(
        codebook=Codebook(codebook),
        tables=tables,
        means=means,
        person=person,
        epsilon=epsilon,
        max_rows=max_rows,
        rng=rng,
    )
    return make_release(
        table, settings, similar_ids=similar_ids, budget=budget, folder=folder, ledger=ledger
    )


@dataclass(frozen=True, kw_only=True)
class TableSettings(SurveySettings):
    """The public settings of a set of tables. The codebook is cut down to the columns they use."""

    kind = "tables"
    tables: Sequence[Sequence[str]]
    means: Sequence[Mean] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("tables", "means"):
            asked = getattr(self, name)
            object.__setattr__(self, name, [asked] if isinstance(asked, str | Mean) else [*asked])
        if len(self.tables) > 1 and all(isinstance(names, str) for names in self.tables):
            raise ValueError(
                "tables must list tuples of columns: [('a', 'b')] for one table of both, or "
                f"[('a',), ('b',)] for one of each; got {self.tables!r}."
            )
        if not all(isinstance(mean, Mean) for mean in self.means):
            raise ValueError("means must list Mean(column, by=[...], bounds=(lowest, highest)).")
        tables = tuple(self._spelled(names, _COUNTS) for names in self.tables)
        means = tuple(replace(mean, by=self._spelled(mean.by, _MEANS)) for mean in self.means)
        if not (all(tables) and 0 < self.shares <= MOST_TABLES):
            raise ValueError(f"Ask for 1 to {MOST_TABLES} tables, each of one or more columns.")
        if len({*map(frozenset, tables), *means}) < self.shares:
            raise ValueError("A table is asked for twice, which only thins out epsilon. Drop one.")
        groups = [*tables, *(mean.by for mean in means)]
        self.codebook.require_few_cells(groups)
        require_little_overlap(tables, [math.prod(self.codebook.shape(names)) for names in tables])
        most = self.sensitivity * (2 * STEPS if means else 1)
        check_noise(epsilon=self.epsilon, sensitivity=most, rng=self.rng)
        used = {name: self.codebook[name] for names in groups for name in names}
        object.__setattr__(self, "codebook", Codebook(used or self.codebook))
        object.__setattr__(self, "tables", tables)
        object.__setattr__(self, "means", means)

    def _spelled(self, names: Sequence[str], ours: list[str]) -> tuple[str, ...]:
        spelled = tuple(map(self.codebook.spelling, [names] if isinstance(names, str) else names))
        if len(set(spelled)) < len(spelled):
            raise ValueError(f"The table {spelled} names a column twice.")
        if taken := [name for name in spelled if plain_name(name) in ours]:
            raise ValueError(f"The result has a column {taken[0]!r} of its own. Rename yours.")
        return spelled

    @property
    def shares(self) -> int:
        """Into how many equal parts epsilon is split."""
        return len(self.tables) + len(self.means)

    @property
    def sensitivity(self) -> int:
        """Noise for this at the whole epsilon is noise for `max_rows` at one share of it."""
        return self.max_rows * self.shares

    @property
    def error_bar(self) -> int:
        """A table's raw noisy count is within this of the count before noise, 95% of the time."""
        return error_bar(epsilon=self.epsilon, sensitivity=self.sensitivity)

    def public(self) -> dict[str, Any]:
        """The settings as the manifest holds them."""
        return super().public() | {"tables": self.tables, "means": list(map(asdict, self.means))}

    def read(self, table: pd.DataFrame, similar_ids: SimilarIds) -> Answers:
        """The table's people, their answers, and the numbers to average."""
        averaged = [mean.column for mean in self.means]
        return answers(
            table, self.codebook, person=self.person, similar_ids=similar_ids, averaged=averaged
        )

    def draw(self, rows: Answers) -> Drawn:
        """Each table's noisy counts, each mean's noisy counts and sums, and the seed of the lot."""
        seed, book = new_seed(self.rng), self.codebook
        kept = rows.kept(self.max_rows, seed)
        codes, sizes = rows.codes[kept], book.shape(book)
        true = (marginal(codes, sizes, book.places(names)) for names in self.tables)
        tables = [self._noisy(counts.ravel(), 1) for counts in true]
        means = []
        for mean, values in zip(self.means, rows.amounts[kept].T, strict=True):
            group = cells_of(codes, sizes, book.places(mean.by))
            counts, sums = mean.totals(values, group, math.prod(book.shape(mean.by)))
            means.append([self._noisy(counts, 2), self._noisy(sums, 2 * STEPS)])  # Half each.
        return [tables, means, seed]

    def _noisy(self, true: np.ndarray, times: int) -> Drawn:
        # Sums can be negative, so the noise is drawn around zero. Adding integers is exact.
        most = self.sensitivity * times
        noise = private_counts(0 * true, epsilon=self.epsilon, sensitivity=most, rng=self.rng)
        return list((true + noise).tolist())

    def release(self, drawn: Drawn) -> "TablesRelease":
        """What can be published, from the result of `draw` alone."""
        book = self.codebook
        noisy = [np.reshape(n, book.shape(t)) for n, t in zip(drawn[0], self.tables, strict=True)]
        counts = agreeing_counts(noisy, self.tables) if noisy else []
        return TablesRelease(self, self.rng is not None, drawn, [each.ravel() for each in counts])

    def load(self, folder: Path, manifest: dict[str, Any]) -> "TablesRelease":
        """Saved tables."""
        return load_tables(folder, manifest)


@dataclass(frozen=True, eq=False, repr=False)
class TablesRelease:
    """Noisy `tables` and `means`, and the public `settings` that made them.

    Nothing here comes from the data without noise. The frames are copies: changing one changes
    nothing that is saved.
    """

    settings: TableSettings
    simulated: bool
    drawn: Drawn
    _counts: list[np.ndarray]

    @property
    def epsilon(self) -> float:
        """The total, for all the tables and means."""
        return self.settings.epsilon

    @property
    def error_bar(self) -> int:
        """A table's raw noisy count is within this of the count before noise, 95% of the time."""
        return self.settings.error_bar

    @property
    def tables(self) -> list[pd.DataFrame]:
        """For each table: its labels, the raw `noisy` counts, and the estimated `count`."""
        parts = zip(self.settings.tables, self.drawn[0], self._counts, strict=True)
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
            for mean, totals in zip(self.settings.means, self.drawn[1], strict=True)
        ]

    def page(self, with_files: bool) -> str:
        """The page to publish, as HTML."""
        return render_page("tables.html", release=self, with_files=with_files)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the publishable files to a new or empty folder: all of them, or none."""
        files = {
            f"{name}-{number}.csv": csv_lines(frame, self.simulated)
            for name, frames in [("table", self.tables), ("mean", self.means)]
            for number, frame in enumerate(frames, 1)
        }
        settings = self.settings.public() | {"simulated": self.simulated, "row_seed": self.drawn[2]}
        return write_folder(Path(folder), settings, {"index.html": [self.page(True)], **files})

    def __repr__(self) -> str:
        kind = "SIMULATION, which protects nobody" if self.simulated else "Private release"
        asked = {"table": len(self.settings.tables), "mean": len(self.settings.means)}
        what = " and ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in asked.items() if n)
        bar = f"\nEach raw count of a table has a 95% error bar of ±{self.error_bar}."
        return (
            f"{kind}: {what} at epsilon {self.epsilon:g} in all, "
            f"max_rows {self.settings.max_rows}.{bar if asked['table'] else ''}"
        )


def load_tables(folder: Path, manifest: dict[str, Any]) -> TablesRelease:
    """The tables saved in `folder`."""
    means = [Mean(**mean) for mean in manifest["means"]]
    settings = TableSettings(
        **SurveySettings.shared(manifest), tables=manifest["tables"], means=means
    )
    book, noisy, counts, totals = settings.codebook, [], [], []
    for number, names in enumerate(settings.tables, 1):
        raw, count = read_counts(folder / f"table-{number}.csv", book, names, "count")
        if count.min() < 0:
            raise ValueError(f"in table-{number}.csv, count must be 0 or above")
        noisy.append(raw)
        counts.append(count)
    for number, mean in enumerate(settings.means, 1):
        raw, sums = read_counts(folder / f"mean-{number}.csv", book, mean.by, "noisy_sum")
        totals.append([raw, [round(total) for total in sums / mean.step]])
    drawn = [noisy, totals, manifest["row_seed"]]
    return TablesRelease(settings, manifest["simulated"], drawn, counts)


def read_counts(
    path: Path, book: Codebook, names: Sequence[str], beside: str
) -> tuple[list[int], np.ndarray]:
    """`noisy` and the column `beside` it, in declared order, even if the file has been sorted."""
    sheet, shape = Sheet(path), book.shape(names)
    place = cells_of(read_codes(sheet, book, names), shape, tuple(range(len(names))))
    order = place.argsort()
    if not np.array_equal(place[order], np.arange(math.prod(shape))):
        raise ValueError(f"{path.name} must list each combination of labels once")
    return list(map(int, sheet.numbers("noisy", whole=True)[order])), sheet.numbers(beside)[order]


def read_codes(sheet: Sheet, book: Codebook, names: Sequence[str]) -> np.ndarray:
    """A row of codes for each line of a saved file, and a column for each of `names`."""
    codes = [sheet.codes(name, book.labels(name)) for name in names]
    return np.array(codes, np.int16).reshape(len(names), len(sheet)).T
