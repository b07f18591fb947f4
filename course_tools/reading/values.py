"""A column as numbers or as text, and the warnings for a choice that could surprise."""

import re
import unicodedata
from collections import defaultdict
from itertools import compress, filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_tools.reading.missing import MISSING_WORDS
from course_tools.reading.numerals import AMOUNT, Column, is_number

# A float keeps any 15 significant digits, and programs write one with up to 17.
EXACT_DIGITS, FLOAT_DIGITS = 15, 17
TOO_PRECISE = re.compile(
    rf"[+-]?+[0.]*+(?=.{{{FLOAT_DIGITS + 1}}})(?:\d\.?+){{{FLOAT_DIGITS}}}[0.]*+[1-9]"
)
INVISIBLE = " \ufeff\u200b"


class MostlyNumbersWarning(UserWarning):
    """A few cells keep a column of numbers as text."""


def numeric_column(
    column: Column, notes: list[Warning]
) -> "pd.Series[int] | pd.Series[float] | None":
    """Return a column as numbers, or None if that would lose a value or merge two."""
    words = [cell for cell in column.odd if cell.casefold() in MISSING_WORDS]
    spoilers = [cell for cell in column.odd if cell.casefold() not in MISSING_WORDS]
    if not spoilers:
        blanks = dict.fromkeys(["", *words], "nan")
        cells = (
            list(map(blanks.get, column.cells, column.cells))
            if words or not all(column.cells)
            else column.cells
        )
        numbers = np.array(cells, dtype=float)
        spoilers = _changed_by_a_float(cells, numbers)
    if spoilers:
        filled = len(column.cells) - column.cells.count("") - len(words)
        notes += map(MostlyNumbersWarning, _why_text(column, spoilers, filled))
        return None
    missing = np.isnan(numbers)
    if (~missing).sum() == 1 < len(words):
        note = (
            f"{column.quote(words[0])} is read as missing, because one other cell is a number. "
            f"If it is a value, pass text=[{column.name!r}]."
        )
        notes.append(UserWarning(note))
    if all(cell.lstrip("-").isdigit() or cell == "nan" for cell in cells):
        return pd.Series(numbers).astype("Int64" if missing.any() else "int64")
    return pd.Series(numbers)


def text_column(column: Column, notes: list[Warning]) -> "pd.Series[str]":
    """Return a column as text, in which only an empty cell is missing."""
    cells, whole = column.cells, "\n".join([*column.cells, ""])
    if not whole.isascii():  # an accent or a space can be stored in two ways that look the same
        cells = [
            unicodedata.normalize("NFC", c).replace("\xa0", " ").strip(INVISIBLE) for c in cells
        ]
    if not whole.isascii() or ".\n" in whole or whole not in (whole.lower(), whole.upper()):
        notes += map(UserWarning, _look_alikes(column.name, list(dict.fromkeys(cells))))
    return pd.Series([cell or np.nan for cell in cells])


def _changed_by_a_float(cells: list[str], numbers: NDArray[np.float64]) -> list[str]:
    """Find cells with too many digits, or 250.10 after 250.1, which may be two diagnoses.

    1.0 after 1, and .5 after 0.5, are only other spellings.
    """
    long = max(map(len, cells)) > EXACT_DIGITS + 1
    if long and (precise := list(filter(TOO_PRECISE.match, cells))):
        return precise
    # Sorting finds the few numbers that may have two spellings, far quicker than a dict does.
    order = numbers.argsort()
    places = np.array([len(cell) - cell.find(".") for cell in cells])[order]
    twice = (np.diff(numbers[order]) == 0) & (long | (np.diff(places) != 0))
    first: dict[float, str] = {}
    changed = []
    for cell in compress(cells, np.isin(numbers, numbers[order][1:][twice]).tolist()):
        decimals = cell.partition(".")[2]
        if decimals.isdigit() and first.setdefault(float(cell), decimals) != decimals:
            changed.append(cell)
    return list(dict.fromkeys(changed))


def _why_text(column: Column, spoilers: list[str], filled: int) -> list[str]:
    """Name the cell that keeps a column of numbers as text, unless it is plainly codes or words."""
    codes = all(cell.lstrip("+").isdigit() for cell in spoilers) and len(set(spoilers)) > 1
    if codes or 2 * len(list(filterfalse(AMOUNT.fullmatch, spoilers))) >= filled:
        return []
    cell = spoilers[0]
    reason = "may be a code" if is_number(cell) else "is not a plain number"
    return [
        f"{column.quote(cell)} {reason}, so the whole column is text. Mend the cell, or pass "
        f"text=[{column.name!r}] if text is right."
    ]


def _look_alikes(name: str, distinct: list[str]) -> list[str]:
    keys = [unicodedata.normalize("NFKC", c).casefold().removesuffix(".") or c for c in distinct]
    if len(set(keys)) == len(keys):
        return []
    spellings = defaultdict(list)
    for key, cell in zip(keys, distinct, strict=True):
        spellings[key].append(repr(cell))
    alike = [" and ".join(group) for group in spellings.values() if len(group) > 1]
    more = f"; and {len(alike) - 10:,} more" if len(alike) > 10 else ""
    return [
        f"Column {name!r} has values that differ only in case, letter width or a full stop: "
        f"{'; '.join(alike[:10])}{more}. They are kept apart. If they are one, write them alike; "
        f"table[{name!r}].str.casefold() does so for case."
    ]
