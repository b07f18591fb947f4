"""Who is who. Merging two people breaks the guarantee, and so does splitting one: never guess."""

import hashlib
import re
import unicodedata
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import column
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.spellings import spellings
from course_tools.reading.missing import MISSING_WORDS

SimilarIds = Literal["same", "different"] | None

_NOBODY = MISSING_WORDS | {"unknown", "anonymous", "refused", "not given", "not known", "blank"}
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_WHOLE = re.compile(r"(-?\d+)\.0+")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d+[eE]\+\d\d")
_PADDING = re.compile(r"^\+|^(\D*)0+(?=\d)|^(\d+\.\d+?)0+$")


def check_similar_ids(similar_ids: SimilarIds) -> None:
    """Refuse anything but the two answers, or none."""
    if similar_ids not in (None, "same", "different"):
        raise ValueError(f"similar_ids must be 'same' or 'different'; got {similar_ids!r}.")


def check_limit(person: str | None, **limit: int) -> None:
    """Refuse a limit on each person's rows that is not a whole number, or that has no people."""
    require_whole(**limit)
    for name, rows in limit.items():
        if person is None and rows != 1:
            raise ValueError(
                f"person=None says that every row is a different person, so {name} must be 1. "
                "If people have several rows, pass the column that names them as person."
            )


def who_is_who(
    table: pd.DataFrame, person: str | None, similar_ids: SimilarIds
) -> tuple[NDArray[np.intp], list[str] | None]:
    """`people` in the column `person`. With None, each row is its own person, and has no name."""
    if person is None:
        return np.arange(len(table)), None
    return people(column(table, person), similar_ids)


def rows_digest(rows: pd.DataFrame, person: NDArray[np.intp]) -> str:
    """A fingerprint of which rows go together, in any order. Never published.

    The ids play no part, so a file that has lost their leading zeros is not drawn from again.
    """
    owners, places = np.unique(person, return_inverse=True)
    totals = np.zeros(len(owners), np.uint64)
    np.add.at(totals, places, pd.util.hash_pandas_object(rows, index=False).to_numpy())
    return hashlib.sha256(np.sort(totals).astype("<u8").tobytes()).hexdigest()


def people(ids: pd.Series, similar_ids: SimilarIds) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's person, as a place in the list of names; -1 if the row names nobody.

    1067, 1067.0 and " 1067" are one person. Ids that differ only in case or leading zeros are
    refused, unless `similar_ids` says that they are the ``"same"`` person or ``"different"`` ones.
    """
    check_similar_ids(similar_ids)
    rows, texts = spellings(ids, _spelling)
    names = list(map(_name, texts))
    if similar_ids == "same":
        names = [_loosely(name) for name in names]
    places = {name: place for place, name in enumerate(dict.fromkeys(filter(None, names)))}
    if similar_ids is None and ids.dtype.kind not in "iuf":
        _refuse_similar(list(places))
    return np.array([places.get(name, -1) for name in names])[rows], list(places)


def _spelling(cell: Any) -> str:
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


def _name(spelling: str) -> str:
    """The one way to write an id, or "" for nobody."""
    name = spelling.strip()
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.strip(_INVISIBLE).strip())
    if name.casefold() in _NOBODY:
        return ""
    if "+" in name and _ROUNDED_BY_A_SPREADSHEET.fullmatch(name):
        raise _lost_digits(name)
    return whole[1] if "." in name and (whole := _WHOLE.fullmatch(name)) else name


def _lost_digits(example: str) -> ValueError:
    return ValueError(
        f"The person column holds {example}, a long id that was stored as a decimal number and "
        "may have lost its last digits, so that different people look like one. Export or read "
        "that column again as text. Nothing was drawn or charged."
    )


def _loosely(name: str) -> str:
    """What is left of an id without its letter case and width, doubled spaces and padding zeros."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return _PADDING.sub(lambda zeros: zeros[1] or zeros[2] or "", plain)


def _refuse_similar(names: list[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(_loosely(name), name)) != name:
            raise ValueError(
                f"The ids {other!r} and {name!r} differ only in case, spacing or padding. Pass "
                "similar_ids='same' if such ids are one person typed in two ways, or "
                "similar_ids='different' if they are two people. Nothing was drawn or charged."
            )
