"""The settings that every release from a codebook has."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from course_tools.publishing.people import IdRules
from course_tools.publishing.release import Settings
from course_tools.publishing.surveys.answers import Answers, read_answers
from course_tools.publishing.surveys.codebook import Codebook
from course_tools.publishing.surveys.fit import mismatch, split_over_forms
from course_tools.publishing.surveys.means import Mean
from course_tools.publishing.surveys.questions import Question


@dataclass(frozen=True, kw_only=True)
class SurveySettings(Settings):
    """A kind adds `draw` and `from_manifest`."""

    limit_name = "max_rows"
    codebook: Codebook
    max_rows: int = 1
    means: Sequence[Mean] = ()

    @staticmethod
    def _shared(manifest: Mapping[str, Any]) -> dict[str, Any]:
        plain = {name: manifest[name] for name in ("epsilon", "max_rows", "person")}
        return plain | {"codebook": Codebook.from_json(manifest["codebook"])}

    def public(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("kind", "epsilon", "max_rows", "person")}
        return plain | {"codebook": self.codebook.to_json()}

    def identity(self) -> str:
        """With the questions' names, or equal noise would show that two were answered alike."""
        return json.dumps(self.public() | {"person": None}, ensure_ascii=False).casefold()

    def purpose(self) -> str:
        return f"{self.kind}: {', '.join(self.codebook)}"

    def read(self, table: pd.DataFrame, ids: IdRules) -> Answers:
        rows = read_answers(table, self.codebook, self.person, ids, self.means)
        return replace(rows, blank={name: rows.blank[name] for name in self.questions()})

    def questions(self) -> list[str]:
        return list(dict.fromkeys([*self._asked, *(mean.column for mean in self.means)]))

    def mismatch(self, table: pd.DataFrame, rows: Answers) -> str | None:
        problem = super().mismatch(table, rows) or mismatch(table, self._asked, self.means)
        return problem or split_over_forms(rows)

    def as_format_2_meant_them(self) -> Self:
        return replace(self, codebook=self.codebook.as_format_2_meant_it())

    @property
    def _asked(self) -> Mapping[str, Question]:
        """The entries of the codebook that are counted."""
        return self.codebook

    @property
    def columns(self) -> Codebook:
        """The columns of what is published."""
        return self.codebook

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many labels each of those has."""
        return self.columns.shape(self.columns)
