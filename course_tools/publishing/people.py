"""Who is who. Merging two people breaks the guarantee, and so does splitting one: never guess."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import column
from course_tools.publishing.distinct import distinct_texts
from course_tools.publishing.errors import ReleaseError
from course_tools.reading.missing import MISSING_WORDS

SimilarIds = Literal["same", "different"] | None
UnclearIds = Mapping[str, Literal["person", "nobody"]] | None

_NOBODY = MISSING_WORDS | {"unknown", "anonymous", "refused", "not given", "not known", "blank"}
_ALSO_NAMES = {"nat", "nan", "na", "null", "blank"}
# How programs write a blank, and the look of other ids among which it could be a person after all.
_FROM_PROGRAMS = {"NaN": "", "NaT": "", "NULL": "", "null": "", "NA": "[A-Z]+", "nan": "[a-z]+"}
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_WHOLE = re.compile(r"(-?\d+)\.0+")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+[eE]\+\d\d")
_PADDING = re.compile(r"^\+|^(\D*)0+(?=\d)|^(\d+\.\d+?)0+$")


@dataclass(frozen=True, eq=False, repr=False)
class People:
    """Whose each row is. Not private.

    `of_row` is a place in `ids`, or -1 for nobody. `loose_ids` are the same without their case
    and padding. If every row is a different person, both lists are empty.
    """

    of_row: NDArray[np.intp]
    ids: list[str]
    loose_ids: list[str]

    @classmethod
    def one_for_each(cls, rows: int) -> Self:
        """Every row is a different person."""
        return cls(np.arange(rows), [], [])

    def only(self, rows: NDArray[np.bool_]) -> Self:
        """The people of some of the rows."""
        return replace(self, of_row=self.of_row[rows])

    def rows_counted(self, limit: int) -> int:
        """How many rows are left if each person keeps `limit`. Every row must have a person."""
        return int(np.minimum(np.bincount(self.of_row), limit).sum())

    @cached_property
    def id_hashes(self) -> NDArray[np.uint64]:
        """A number for each id, which is the same if a spreadsheet has dropped its zeros."""
        return pd.util.hash_array(np.array(self.loose_ids, dtype=object), categorize=False)


@dataclass(frozen=True)
class IdRules:
    """The publisher's `similar_ids` and `unclear_ids`. They are never published."""

    similar: SimilarIds = None
    unclear: UnclearIds = None

    def __post_init__(self) -> None:
        if self.similar not in (None, "same", "different"):
            raise ValueError(f"similar_ids must be 'same' or 'different'; got {self.similar!r}.")
        said = self.unclear or {}
        if not (
            isinstance(said, Mapping) and all(s in ("person", "nobody") for s in said.values())
        ):
            raise ValueError(
                f"unclear_ids must be like {{'Nat': 'person', 'Blank': 'nobody'}}; got {said!r}."
            )

    def people(self, table: pd.DataFrame, person: str | None) -> People:
        """Read the column `person`, in which 1067, 1067.0 and " 1067" are one id."""
        if person is None:
            return People.one_for_each(len(table))
        cells = column(table, person)
        rows, texts = distinct_texts(cells, _as_text)
        names = list(map(_tidied, texts))
        nobody = self._nobody(names)
        names = ["" if name in nobody else name for name in names]
        if self.similar == "same":
            names = list(map(_loosely, names))
        places = {name: place for place, name in enumerate(dict.fromkeys(filter(None, names)))}
        ids = list(places)
        loose = ids if cells.dtype.kind in "iuf" else list(map(_loosely, ids))
        if self.similar is None and loose is not ids:
            _refuse_similar(ids, loose)
        return People(np.array([places.get(name, -1) for name in names])[rows], ids, loose)

    def _nobody(self, names: list[str]) -> set[str]:
        """The ids that stand for a blank. One that may as well be a name is refused."""
        said = {_tidied(_as_text(name)): what for name, what in (self.unclear or {}).items()}
        blanks = {name for name in names if name.casefold() in _NOBODY} - said.keys()
        for name in sorted(name for name in blanks if name.casefold() in _ALSO_NAMES):
            look = _FROM_PROGRAMS.get(name)
            others = (other for other in names if other and other not in blanks)
            if look is None or (look and any(map(re.compile(look).fullmatch, others))):
                raise ReleaseError(
                    f"The id {name!r} may be somebody's name, or may stand for a blank. Pass "
                    f"unclear_ids={{{name!r}: 'person'}} or unclear_ids={{{name!r}: 'nobody'}}. "
                    "Nothing was drawn or charged."
                )
        return blanks | {name for name, what in said.items() if what == "nobody"}


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if not (isinstance(cell, float | np.floating) and np.isfinite(cell)):
        return str(cell)
    number = float(cell)
    # A spreadsheet saves an id of twelve digits or more as 1.23457E+11.
    shortened = abs(number) >= 1e11 and number == float(f"{number:.5e}")
    if shortened or abs(number) >= 2 ** (np.finfo(type(cell)).nmant + 1):
        raise _lost_digits(f"{number:.0f}")
    return str(int(number) if number.is_integer() else cell)


def _tidied(text: str) -> str:
    """The one way to write an id."""
    name = text.strip()
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.strip(_INVISIBLE).strip())
    if "+" in name and _ROUNDED_BY_A_SPREADSHEET.fullmatch(name):
        raise _lost_digits(name)
    return whole[1] if "." in name and (whole := _WHOLE.fullmatch(name)) else name


def _lost_digits(example: str) -> ReleaseError:
    return ReleaseError(
        f"The person column holds {example}, a long id that was stored as a decimal number and "
        "may have lost its last digits, so that different people look like one. Export or read "
        "that column again as text. Nothing was drawn or charged."
    )


def _loosely(name: str) -> str:
    """What is left of an id without its letter case and width, doubled spaces and padding zeros."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return _PADDING.sub(lambda zeros: zeros[1] or zeros[2] or "", plain)


def _refuse_similar(ids: list[str], loose_ids: list[str]) -> None:
    seen: dict[str, str] = {}
    for name, loose in zip(ids, loose_ids, strict=True):
        if (other := seen.setdefault(loose, name)) != name:
            raise ReleaseError(
                f"The ids {other!r} and {name!r} differ only in case, spacing or padding. Pass "
                "similar_ids='same' if such ids are one person typed in two ways, or "
                "similar_ids='different' if they are two people. Nothing was drawn or charged."
            )
