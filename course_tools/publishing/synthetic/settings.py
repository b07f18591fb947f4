"""The settings of private synthetic rows, and their draw."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from course_lib.columns import plain_name
from course_lib.privacy.noise import check_noise
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.errors import ReleaseError
from course_tools.publishing.row_limit import new_seed
from course_tools.publishing.surveys.answers import Answers
from course_tools.publishing.surveys.codebook import Codebook
from course_tools.publishing.surveys.settings import SurveySettings
from course_tools.publishing.synthetic.network import Family, measure_network

MOST_COLUMNS = 100
MOST_ROWS = 2_000_000
_MOST_EPSILON = 1e6


class SyntheticDraw(NamedTuple):
    """Each marginal's columns, noisy counts and epsilon. `deal_seed` makes rows from them."""

    marginals: list[tuple[Family, list[int], float]]
    row_seed: int
    deal_seed: int


@dataclass(frozen=True, kw_only=True)
class SyntheticSettings(SurveySettings):
    """The public settings of a synthetic table."""

    kind = "synthetic"
    rows: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (width := len(self.columns)) > MOST_COLUMNS:
            raise ValueError(f"The codebook has {width} columns, and the limit is {MOST_COLUMNS}.")
        if taken := [name for name in self.codebook if plain_name(name) in ("noisy", "count")]:
            raise ValueError(f"The marginals have a column {taken[0]!r} already. Rename yours.")
        if self.rows is not None:
            require_whole(rows=self.rows)
            if self.rows > MOST_ROWS:
                raise ValueError(f"rows must be at most {MOST_ROWS:,}; got {self.rows:,}.")
            self._tidy(rows=int(self.rows))
        if self.epsilon > _MOST_EPSILON:
            raise ValueError(f"epsilon must be at most {_MOST_EPSILON:,.0f}; got {self.epsilon:g}.")
        # No marginal gets under a two-hundredth of an equal share, so no draw fails once charged.
        check_noise(epsilon=self.epsilon / (200 * width), sensitivity=self.max_rows, rng=None)

    @cached_property
    def columns(self) -> Codebook:
        return self.codebook.with_a_column_for_each_box()

    def check_for_real(self) -> None:
        if self.rows and not re.fullmatch(r"[1-9]0+|[1-9]\d00+", str(self.rows)):
            raise ReleaseError(
                f"rows={self.rows} would be published, and may be an exact count. Leave it out, or "
                "give a round number such as 50, 700 or 12,000, chosen without the data."
            )

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> Self:
        # A JSON tool may have sorted the codebook. The first marginals have its columns in order.
        shared, singles = cls._shared(manifest), [each["columns"] for each in manifest["marginals"]]

        def place(name: str) -> int:
            alone = Codebook({name: shared["codebook"][name]}).with_a_column_for_each_box()
            return singles.index([next(iter(alone))])

        in_order = sorted(shared["codebook"].items(), key=lambda entry: place(entry[0]))
        shared["codebook"] = Codebook(dict(in_order))
        return cls(**shared, rows=manifest["rows"])

    def public(self) -> dict[str, Any]:
        return super().public() | {"rows": self.rows}

    def draw(self, rows: Answers, rng: np.random.Generator | None) -> SyntheticDraw:
        row_seed, deal_seed = new_seed(rng), new_seed(rng)
        codes = rows.codes_with_a_column_for_each_box(rows.kept(self.max_rows, row_seed))
        measured = measure_network(
            codes, self.sizes, epsilon=self.epsilon, max_rows=self.max_rows, rng=rng
        )
        plain = [(each.columns, each.noisy.ravel().tolist(), each.epsilon) for each in measured]
        return SyntheticDraw(plain, row_seed, deal_seed)
