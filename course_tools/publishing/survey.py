"""The settings that every release from a codebook has."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from course_lib.privacy.noise import check_noise
from course_tools.publishing.answers import Answers, answers
from course_tools.publishing.codebook import Codebook
from course_tools.publishing.people import SimilarIds, check_limit


@dataclass(frozen=True, kw_only=True)
class SurveySettings:
    """Checked without any data. A kind adds `draw`, `release` and `load`."""

    kind: ClassVar[str]
    codebook: Codebook
    person: str | None
    epsilon: float
    max_rows: int = 1
    rng: np.random.Generator | None = None

    def __post_init__(self) -> None:
        check_limit(self.person, max_rows=self.max_rows)
        check_noise(epsilon=self.epsilon, sensitivity=self.max_rows, rng=self.rng)
        object.__setattr__(self, "codebook", Codebook(self.codebook))
        object.__setattr__(self, "epsilon", float(self.epsilon))
        object.__setattr__(self, "max_rows", int(self.max_rows))

    @property
    def purpose(self) -> str:
        """A few words for the budget's record."""
        return f"{self.kind}: {', '.join(self.codebook)}"

    def public(self) -> dict[str, Any]:
        """The settings as the manifest holds them."""
        plain = {name: getattr(self, name) for name in ("kind", "epsilon", "max_rows", "person")}
        return plain | {"codebook": self.codebook.to_json()}

    @staticmethod
    def shared(manifest: Mapping[str, Any]) -> dict[str, Any]:
        """These settings from a manifest, as keywords."""
        plain = {name: manifest[name] for name in ("epsilon", "max_rows", "person")}
        return plain | {"codebook": Codebook.from_json(manifest["codebook"])}

    def identity(self) -> str:
        """The settings as the ledger knows them.

        The questions' names are part of it: if two questions got the same noise, that would show
        that everybody had answered them alike.
        """
        return json.dumps(self.public() | {"person": None}, ensure_ascii=False).casefold()

    def read(self, table: pd.DataFrame, similar_ids: SimilarIds) -> Answers:
        """The table's people and their answers."""
        return answers(table, self.codebook, person=self.person, similar_ids=similar_ids)
