"""The public list of each column's values. Labels and their order never come from the rows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Self

import pandas as pd

from course_lib.columns import plain_name
from course_tools.publishing.surveys.questions import (
    MOST_BOXES,
    MOST_VALUES,
    Choices,
    Question,
    TickBoxes,
    meaning,
)
from course_tools.publishing.surveys.ranges import Bands, Dates
from course_tools.reading.missing import MISSING_WORDS

MOST_CELLS = 1_000_000

CodebookLike = Mapping[str, Iterable[Any] | Question]


class Codebook(Mapping[str, Question]):
    """A codebook that has been checked. It reads no row in doing so."""

    def __init__(self, codebook: CodebookLike) -> None:
        if not (isinstance(codebook, Mapping) and codebook):
            raise ValueError(
                "codebook must be a dict from each column to its values, such as "
                "{'smoker': ['Yes', 'No'], 'age': Bands([18, 40, 65])}."
            )
        if not all(isinstance(name, str) and name.strip() for name in codebook):
            raise ValueError(f"The codebook's columns must be named in text; got {[*codebook]}.")
        self._names = {plain_name(name): name for name in codebook}
        if len(self._names) < len(codebook):
            twice = next(name for name in codebook if name not in self._names.values())
            raise ValueError(f"The codebook lists the column {twice!r} twice, in two spellings.")
        self._values = {name: _checked(name, values) for name, values in codebook.items()}

    def __getitem__(self, name: str) -> Question:
        return self._values[name]

    def __iter__(self) -> Any:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def spelling(self, name: str) -> str:
        """The codebook's own spelling of a column's name."""
        if plain_name(name) not in self._names:
            raise ValueError(f"The codebook has no column {name!r}. It has: {', '.join(self)}.")
        return self._names[plain_name(name)]

    def labels(self, name: str) -> list[str]:
        """A column's values as text, in declared order, ending with "other"."""
        return self[name].labels

    def shape(self, names: Iterable[str]) -> tuple[int, ...]:
        """How many labels each of these columns has."""
        return tuple(len(self.labels(name)) for name in names)

    def places(self, names: Iterable[str]) -> tuple[int, ...]:
        """Where each of these columns is in a row of codes."""
        return tuple(map(list(self).index, names))

    def combinations(self, names: Sequence[str]) -> pd.DataFrame:
        """A row for every combination of labels. The last column changes fastest."""
        return pd.DataFrame(list(product(*map(self.labels, names))), columns=list(names))

    def require_few_cells(self, tables: Iterable[Sequence[str]]) -> None:
        """Refuse tables that together have more than `MOST_CELLS` cells."""
        if (cells := sum(math.prod(self.shape(names)) for names in tables)) > MOST_CELLS:
            raise ValueError(
                f"These tables have {cells:,} cells, and the limit is {MOST_CELLS:,}. "
                "Cross fewer columns, or give them fewer values."
            )

    def lists_a_missing_word(self, name: str) -> bool:
        """Whether an answer such as "None" is listed, which among numbers is read as a blank."""
        return any(meaning(label) in MISSING_WORDS for label in self[name].listed)

    def may_have_lost_answers(self, name: str, numbers: pd.Series) -> bool:
        """Whether a column that was read as numbers should have been read as text."""
        has_decimals = name in self.tick_boxes and bool((numbers % 1).any())
        return has_decimals or (numbers.hasnans and self.lists_a_missing_word(name))

    @property
    def tick_boxes(self) -> dict[str, TickBoxes]:
        """The columns in which one row can have several labels."""
        return {name: each for name, each in self.items() if isinstance(each, TickBoxes)}

    def most_cells(self, names: Iterable[str]) -> int:
        """In how many cells of a table of these columns one row can be."""
        boxes = self.tick_boxes
        return math.prod(boxes[name].most for name in names if name in boxes)

    def with_a_column_for_each_box(self) -> Self:
        """The same, with a column of Yes and No for each label of any tick boxes."""
        columns: list[tuple[str, Any]] = []
        for name, question in self.items():
            labels = question.labels if question.blank else [*question.listed, "other or no answer"]
            boxes = [(f"{name}: {label}", ["Yes", "No"]) for label in labels]
            columns += boxes if isinstance(question, TickBoxes) else [(name, question)]
        if len(dict(columns)) < len(columns):
            raise ValueError(
                "A column is named like the box of another, 'Name: option'. Rename it."
            )
        return type(self)(dict(columns))

    def as_format_2_meant_it(self) -> Self:
        """Then the last of any bands left out its top edge."""
        bands = {n: replace(q, includes_top=False) for n, q in self.items() if isinstance(q, Bands)}
        return type(self)({**self, **bands})

    def to_json(self) -> dict[str, Any]:
        """The codebook as it is saved."""
        return {name: question.to_json() for name, question in self.items()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`."""
        return cls({name: _from_json(each) for name, each in dict(saved).items()})


def _from_json(saved: Any) -> Question:
    if not isinstance(saved, dict):
        return Choices(saved)
    if "bands" in saved:
        extras = {
            key: each for key, each in {"includes_top": False, **saved}.items() if key != "bands"
        }
        return Bands(list(map(float, saved["bands"])), **extras)
    return TickBoxes(**saved) if "options" in saved else Dates(**saved)


def _checked(name: str, values: Iterable[Any] | Question) -> Question:
    try:
        question = values if isinstance(values, Question) else Choices(values)
    except ValueError as error:
        raise ValueError(f"Check {name!r} in the codebook: {error}") from None
    if len(question.listed) > (
        most := MOST_BOXES if isinstance(values, TickBoxes) else MOST_VALUES
    ):
        raise ValueError(f"{name!r} has more than the limit of {most:,} values. Group them.")
    return question
