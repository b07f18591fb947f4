"""A survey's file and its codebook, taken step by step to published tables or synthetic rows."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import column
from course_tools.publishing.loading import KINDS
from course_tools.publishing.people import People
from course_tools.publishing.plans.file_plan import FilePlan
from course_tools.publishing.plans.forecast import Forecast, SyntheticForecast, title
from course_tools.publishing.plans.mismatches import mismatch_in_answers
from course_tools.publishing.plans.outcome import Text
from course_tools.publishing.release import Release, Rows
from course_tools.publishing.surveys.answers import Answers
from course_tools.publishing.surveys.codebook import OTHER, Codebook, CodebookLike, numbers
from course_tools.publishing.surveys.means import Mean
from course_tools.publishing.synthetic.settings import SyntheticSettings
from course_tools.publishing.tables.settings import TableSettings
from course_tools.reading.values import MostlyNumbersWarning

_WORTH_A_LOOK = 0.05  # The share of unlisted answers that the summary points out.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurveyPlan(FilePlan[TableSettings | SyntheticSettings]):
    """What to publish from a survey. Every step looks at the file as it is at that moment.

    Parameters
    ----------
    file, reading, people, folder
        As for `Plan`.
    person, codebook, tables, means, epsilon, max_rows, similar_ids, unclear_ids, budget
        As for `release_tables`.
    synthetic
        True, with no tables or means, to publish synthetic rows of all the codebook's columns.
    """

    codebook: CodebookLike
    tables: Sequence[Sequence[str]] = ()
    means: Sequence[Mean] = ()
    synthetic: bool = False
    max_rows: int = 1

    def _checked_settings(self) -> TableSettings | SyntheticSettings:
        if bool(self.synthetic) == bool(self.tables or self.means):
            raise ValueError("List some tables= or means=, or set synthetic=True, but not both.")
        shared = {name: getattr(self, name) for name in ("person", "epsilon", "max_rows")}
        book = Codebook(self.codebook)
        if self.synthetic:
            return SyntheticSettings(codebook=book, **shared)
        return TableSettings(codebook=book, tables=self.tables, means=self.means, **shared)

    def _columns(self) -> list[tuple[str, str | None]]:
        averaged = (("means", mean.column) for mean in self._settings.means)
        return [*(("codebook", name) for name in self._settings.codebook), *averaged]

    def _read_file(self, *as_text: str) -> pd.DataFrame:
        # Among numbers the reader takes "None" for a blank, but the codebook says it is an answer.
        book = self._settings.codebook
        # Numbers are still read from text, and `quick_look` counts the cells that hold none.
        with warnings.catch_warnings(action="ignore", category=MostlyNumbersWarning):
            return super()._read_file(*as_text, *filter(book.lists_a_missing_word, book))

    def _fit(self) -> pd.DataFrame:
        """How each column of the file that was last read fits the codebook."""
        table, book, lines = self._last.table, self._settings.codebook, {}
        for name in book:
            cells, labels = column(table, name), book.labels(name)
            *listed, other = np.bincount(book.codes(name, cells), minlength=len(labels))
            unused = [label for label, rows in zip(labels, listed, strict=False) if not rows]
            said = cells.value_counts().items()
            said_other = sum(rows for text, rows in said if str(text).strip().lower() == OTHER)
            lines[name] = cells.isna().sum(), other, ", ".join(unused), said_other
        for mean in self._settings.means:
            cells = column(table, mean.column)
            lines[title(mean)] = cells.isna().sum(), np.isnan(numbers(cells)).sum(), "", 0
        return pd.DataFrame(
            [
                (
                    blank,
                    other - blank,
                    f"{other / len(table):.1%}",
                    unused,
                    other - blank - foreseen,
                )
                for blank, other, unused, foreseen in lines.values()
            ],
            list(lines),
            ["blank", "not listed", "other", "never given", "unforeseen"],
        )

    def _mismatch(self, rows: Rows) -> str | None:
        problem = super()._mismatch(rows)
        return problem or mismatch_in_answers(self._fit()["unforeseen"], len(self._last.table))

    def quick_look(self) -> pd.DataFrame:
        """How much of each column would fall under "other", and why. Not private."""
        self._request()
        return self._fit().drop(columns="unforeseen")

    @property
    def _forecast(self) -> Forecast | SyntheticForecast:
        settings = self._settings
        if isinstance(settings, TableSettings):
            return Forecast(settings, [*settings.tables, *settings.means], self.people)
        return SyntheticForecast(settings, self.people)

    def forecast(self) -> pd.DataFrame:
        """The error to expect of each table and mean, from `people` alone. No row is read."""
        return self._forecast.table()

    def advice(self) -> Text:
        """What is worth publishing, in plain words, from `people` alone. No row is read."""
        return Text(self._forecast.advice())

    def _details(self) -> list[str]:
        rows, what = len(self._request().table), "; ".join(map(title, self._forecast.asked))
        shares = self._fit()["unforeseen"] / rows
        unlisted = [
            f"For your eyes only: {share:.0%} of {name} is not listed. Check the form."
            for name, share in shares[shares > _WORTH_A_LOOK].items()
        ]
        kind = "Synthetic rows of" if self.synthetic else "Tables"
        return [f"{kind}: {what}", repr(self.advice()), *unlisted]

    def _rehearsal(self) -> tuple[Release[Any, Any], Answers]:
        rng, rows = np.random.default_rng(0), self.people * self.max_rows
        settings = replace(self._settings, person="made-up person")
        codes = [rng.integers(size - 1, size=rows, dtype=np.int16) for size in settings.sizes]
        amounts = [rng.uniform(*mean.bounds, rows) for mean in settings.means]
        # Everybody is within the limit, so each row can stand for a person of its own.
        made_up = Answers(People.one_for_each(rows), np.transpose(codes), settings.means, amounts)
        drawn = settings.draw(made_up, rng)
        return KINDS[settings.kind][1].from_draw(settings, drawn, True), made_up
