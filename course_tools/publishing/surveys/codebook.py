"""The public list of each column's values. Labels and their order never come from the rows."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise, product
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import number_in, plain_name
from course_tools.publishing.distinct import distinct_texts
from course_tools.reading.missing import MISSING_WORDS

OTHER = "other"
MOST_VALUES = 10_000
MOST_CELLS = 1_000_000
_TYPESET = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


@dataclass(frozen=True)
class Bands:
    """Ranges of a number. Each includes its lower edge and not its upper one.

    ``Bands([18, 25, math.inf])`` has the values "18 to under 25" and "25 or more".
    """

    edges: Sequence[float]

    def __post_init__(self) -> None:
        edges = _listed(self.edges)
        if not (
            len(edges) > 1
            and all(isinstance(edge, Real) for edge in edges)
            and all(low < high for low, high in pairwise(edges))
        ):
            raise ValueError(
                f"Bands needs two or more rising edges, such as [18, 25, 65]; got {self.edges!r}."
            )
        object.__setattr__(self, "edges", tuple(number_in(edge) + 0.0 for edge in edges))

    @property
    def labels(self) -> list[str]:
        """The bands in words, which no spreadsheet mistakes for dates."""
        edges = [repr(edge).removesuffix(".0") for edge in self.edges]
        words = [f"{low} to under {high}" for low, high in pairwise(edges)]
        return [w.removeprefix("-inf to ").replace("to under inf", "or more") for w in words]


CodebookLike = Mapping[str, Iterable[Any] | Bands]


class Codebook(Mapping[str, tuple[str, ...] | Bands]):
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

    def __getitem__(self, name: str) -> tuple[str, ...] | Bands:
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
        values = self[name]
        return [*(values.labels if isinstance(values, Bands) else values), OTHER]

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
        return any(_meaning(label) in MISSING_WORDS for label in self.labels(name))

    def codes(self, name: str, cells: pd.Series) -> NDArray[np.int16]:
        """Each cell's place among the column's labels. No cell affects how another is read."""
        values, other = self[name], len(self.labels(name)) - 1
        if isinstance(values, Bands):
            band = np.searchsorted(values.edges, numbers(cells), side="right") - 1
            return np.where(band < 0, other, band).astype(np.int16)  # NaN sorts after every edge.
        if cells.dtype.kind in "iuf" and cells.hasnans and self.lists_a_missing_word(name):
            raise ValueError(
                f"The codebook lists an answer such as 'None' or 'NA' for {name!r}, but that "
                "column was read as numbers, where such answers turn into blanks. "
                f"Read it with text=[{name!r}]."
            )
        places = {_meaning(label): place for place, label in enumerate(values)}
        rows, texts = distinct_texts(cells)
        return np.array([places.get(_meaning(text), other) for text in texts], np.int16)[rows]

    def to_json(self) -> dict[str, Any]:
        """The codebook as it is saved. JSON has no infinity, so edges are written as text."""
        return {
            name: {"bands": list(map(repr, v.edges))} if isinstance(v, Bands) else list(v)
            for name, v in self.items()
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`."""
        return cls(
            {
                name: Bands(list(map(float, v["bands"]))) if isinstance(v, dict) else v
                for name, v in dict(saved).items()
            }
        )


def numbers(cells: pd.Series) -> NDArray[np.float64]:
    """Each cell as a finite number, or NaN."""
    if cells.dtype.kind in "iu" or cells.dtype == np.float64:
        found = cells.to_numpy(float, na_value=np.nan)
    else:
        rows, texts = distinct_texts(cells)
        found = np.array([number_in(_tidied(text)) for text in texts])[rows]
    return np.where(np.isfinite(found), found, np.nan)


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPESET).casefold().split())


def _meaning(text: str) -> str | float:
    """What a cell is matched by: its number if it is one, and otherwise its plainest spelling."""
    number = number_in(plain := _tidied(text))
    return number if math.isfinite(number) else plain


def _listed(values: Any) -> list[Any]:
    """Nothing for a lone word or a set, which has no order to publish in."""
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        return []
    return [value for value, _ in zip(values, range(MOST_VALUES + 2), strict=False)]


def _checked(name: str, values: Iterable[Any] | Bands) -> tuple[str, ...] | Bands:
    listed = values.labels if isinstance(values, Bands) else _listed(values)
    if not listed:
        raise ValueError(f"Give {name!r} a list of values, or Bands(edges); got {values!r}.")
    if len(listed) > MOST_VALUES:
        raise ValueError(f"{name!r} has more than the limit of {MOST_VALUES:,} values. Group them.")
    if isinstance(values, Bands):
        return values
    seen: dict[str | float, Any] = {}
    for value in listed:
        if not pd.api.types.is_scalar(value) or pd.isna(value) or not str(value).strip():
            raise ValueError(
                f"{name!r} lists {value!r}. List words or numbers: blanks are counted as 'other'."
            )
        if (meaning := _meaning(str(value))) in seen:
            raise ValueError(
                f"{name!r} lists {seen[meaning]!r} and {value!r}, which clash: cells match "
                "whatever their case, spacing or way of writing a number. Keep one of them."
            )
        seen[meaning] = value
    # A questionnaire's own "Other" is the last value, which every column has anyway.
    if not (labels := tuple(str(v).strip() for meaning, v in seen.items() if meaning != OTHER)):
        raise ValueError(f"Give {name!r} at least one value besides 'other'.")
    return labels
