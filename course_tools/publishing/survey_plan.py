"""A survey's file and its codebook, taken step by step to published tables or synthetic rows."""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import column
from course_tools.publishing.answers import Answers
from course_tools.publishing.codebook import OTHER, Codebook, CodebookLike, numbers
from course_tools.publishing.contributions import COUNTED, NO_PERSON, OVER_LIMIT
from course_tools.publishing.folder import holds_release, read_manifest
from course_tools.publishing.forecast import Forecast, SyntheticForecast, title
from course_tools.publishing.means import Mean
from course_tools.publishing.mismatches import mismatch_in_answers
from course_tools.publishing.outcome import Outcome, Text
from course_tools.publishing.planning import FilePlan, PlanError
from course_tools.publishing.synthetic import SyntheticSettings
from course_tools.publishing.tables import TableSettings

_WORTH_A_LOOK = 0.05  # The share of unlisted answers that the summary points out.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurveyPlan(FilePlan):
    """What to publish from a survey. Every step looks at the file as it is at that moment.

    Parameters
    ----------
    file, reading, people, folder
        As for `Plan`.
    person, codebook, tables, means, epsilon, max_rows, similar_ids, budget
        As for `release_tables`.
    synthetic
        True, with no tables or means, to publish synthetic rows of all the codebook's columns.
    """

    codebook: CodebookLike
    tables: Sequence[Sequence[str]] = ()
    means: Sequence[Mean] = ()
    synthetic: bool = False
    max_rows: int = 1

    def __post_init__(self) -> None:
        if isinstance(self.file, pd.DataFrame):
            raise PlanError(
                "A plan reads a file. Save your table with .to_csv('answers.csv', index=False), "
                "and give that name."
            )
        self._check(max_rows=self.max_rows)
        if bool(self.synthetic) == bool(self.tables or self.means):
            raise PlanError("List some tables= or means=, or set synthetic=True, but not both.")
        try:
            _ = self._settings
        except ValueError as error:
            raise PlanError(str(error)) from None

    @cached_property
    def _settings(self) -> TableSettings | SyntheticSettings:
        shared: dict[str, Any] = {
            name: getattr(self, name) for name in ("person", "epsilon", "max_rows")
        } | {"codebook": Codebook(self.codebook)}
        if self.synthetic:
            return SyntheticSettings(**shared)
        return TableSettings(**shared, tables=self.tables, means=self.means)

    @property
    def _means(self) -> Sequence[Mean]:
        return self._settings.means if isinstance(self._settings, TableSettings) else ()

    @property
    def _reading(self) -> Mapping[str, Any]:
        # Among numbers the reader takes "None" for a blank, but the codebook says it is an answer.
        book, text = self._settings.codebook, self.reading.get("text", ())
        text = [text] if isinstance(text, str) else text
        return {**self.reading, "text": [*text, *filter(book.lists_a_missing_word, book)]}

    def _columns(self) -> list[tuple[str, str | None]]:
        averaged: list[tuple[str, str | None]] = [("means", mean.column) for mean in self._means]
        return [*(("codebook", name) for name in self._settings.codebook), *averaged]

    def table(self) -> pd.DataFrame:
        """The file's rows, once every column that the plan names has been found. Not private."""
        with warnings.catch_warnings():
            # Numbers are still read from text, and `quick_look` counts the cells that hold none.
            warnings.filterwarnings("ignore", "(?s).*so the whole column is text")
            try:
                return super().table()
            except ValueError as error:
                if isinstance(error, PlanError) or "=" not in str(error):
                    raise
                raise PlanError(
                    f"{error} In a plan, such an option goes in reading=, as in "
                    "reading={'sheet': 'Data'}."
                ) from None

    def _others(self) -> pd.DataFrame:
        """How each column of the file that was last read fits the codebook."""
        if "others" not in self._read:
            table, book, lines = self._read["table"], self._settings.codebook, {}
            for name in book:
                cells, labels = column(table, name), book.labels(name)
                *listed, other = np.bincount(book.codes(name, cells), minlength=len(labels))
                unused = [label for label, rows in zip(labels, listed, strict=False) if not rows]
                lines[name] = cells.isna().sum(), other, ", ".join(unused)
            for mean in self._means:
                cells = column(table, mean.column)
                lines[title(mean)] = cells.isna().sum(), np.isnan(numbers(cells)).sum(), ""
            self._read["others"] = pd.DataFrame(
                [
                    (blank, other - blank, f"{other / max(len(table), 1):.1%}", unused)
                    for blank, other, unused in lines.values()
                ],
                list(lines),
                ["blank", "not listed", "other", "never given"],
            )
        return pd.DataFrame(self._read["others"], copy=True)

    def _unlisted(self) -> pd.Series:
        """Each column's answers that the plan did not foresee. The word "Other" is foreseen."""
        if "unlisted" not in self._read:
            unlisted = self._others()["not listed"].copy()
            for name in self._settings.codebook:
                said = column(self._read["table"], name).value_counts()
                unlisted[name] -= sum(n for s, n in said.items() if str(s).strip().lower() == OTHER)
            self._read["unlisted"] = unlisted
        return pd.Series(self._read["unlisted"])

    def _mismatch(self, rows: Answers) -> str | None:
        unlisted = self._unlisted()
        return mismatch_in_answers(rows, unlisted, people=self.people, max_rows=self.max_rows)

    def quick_look(self) -> pd.DataFrame:
        """How much of each column would fall under "other", and why. Not private."""
        self._rows()
        return self._others()

    def row_fates(self) -> pd.DataFrame:
        """How many `rows` would be counted, and why the rest would not. Not private."""
        rows: Answers = self._rows()
        counted = np.minimum(np.bincount(rows.person), self.max_rows).sum()
        fates = {NO_PERSON: rows.nameless, OVER_LIMIT: len(rows.person) - counted, COUNTED: counted}
        return pd.DataFrame({"rows": fates})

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

    def _folder_clash(self) -> str | None:
        """Which settings differ from those of a release that is in the folder already."""
        if not holds_release(self._folder):
            return None
        saved, asked = read_manifest(self._folder), json.loads(json.dumps(self._settings.public()))
        # The codebook comes last, since it is cut down to the columns of the tables.
        for name in ("tables", "means", "epsilon", "max_rows", "codebook"):
            if saved.get(name) != asked.get(name):
                return (
                    f"{self._folder.name} holds a release with a different {name}=. Change it "
                    "back to open that one. For a second release, give the plan "
                    'folder="another name", and count the epsilon of both.'
                )
        return None

    def summary(self) -> Text:
        """The plan in words, ending with the `code` that `publish` needs. Not private."""
        self._rows()
        what = "; ".join(map(title, self._forecast.asked))
        shares = self._unlisted() / len(self._read["table"])
        unlisted = [
            f"For your eyes only: {share:.0%} of {name} is not listed. Check the form."
            for name, share in shares[shares > _WORTH_A_LOOK].items()
        ]
        return self._summary(
            self.max_rows,
            f"{'Synthetic rows of' if self.synthetic else 'Tables'}: {what}",
            repr(self.advice()),
            *unlisted,
            *filter(None, [self._folder_clash()]),
        )

    def publish(self, decided: str = "") -> Outcome:
        """Draw and save the release, once, if `decided` is this plan's `code`. Else rehearse."""
        if (clash := self._folder_clash()) and str(decided).strip() == self.code:
            raise PlanError(clash)
        return super().publish(decided)

    def _rehearsal(self) -> tuple[Any, None]:
        rng, rows = np.random.default_rng(0), self.people * self.max_rows
        book = self._settings.codebook
        codes = [rng.integers(size - 1, size=rows, dtype=np.int16) for size in book.shape(book)]
        amounts = [rng.uniform(*mean.bounds, rows) for mean in self._means]
        # Everybody is within the limit, so each row can stand for a person of its own.
        made_up = Answers(
            np.transpose(codes),
            np.reshape(amounts, (len(amounts), rows)).T,
            np.arange(rows),
            None,
            0,
        )
        settings = replace(self._settings, person="made-up person", rng=rng)
        return settings.release(settings.draw(made_up)), None
