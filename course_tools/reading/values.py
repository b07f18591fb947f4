"""Columns as numbers or as text. Warnings give lines, and quote no cell."""

import re
import unicodedata
from collections.abc import Collection
from itertools import compress, filterfalse

import numpy as np
import pandas as pd

from course_lib.columns import plain_name
from course_tools.reading import decimals
from course_tools.reading.cells import Column
from course_tools.reading.missing import MISSING_WORDS

# A float keeps any 15 significant digits, and programs write one with up to 17.
_TOO_PRECISE = re.compile(r"[+-]?+[0.]*+(?=.{18})(?:\d\.?+){17}[0.]*+[1-9]")


class MostlyNumbersWarning(UserWarning):
    """A few cells keep a column of numbers as text."""


def typed(
    columns: list[Column], as_text: Collection[str], decimal: str | None, usual: str
) -> tuple[pd.DataFrame, list[Warning]]:
    """The table, and its warnings. `usual` is the decimal mark to assume, or empty."""
    odd = {c.name: _odd(c) for c in columns if plain_name(c.name) not in as_text}
    numeric = [c for c in columns if c.name in odd and decimals.holds_numbers(c, odd[c.name])]
    proofs = [decimals.proofs(column, odd[column.name]) for column in numeric]
    in_file = {mark: sum(len(each[mark]) for each in proofs) for mark in ".,"}
    table = {}
    notes: list[Warning] = []
    for column in columns:
        values = None
        if any(column is each for each in numeric):
            not_plain = odd[column.name]
            mark = decimal or decimals.decimal_mark(column, not_plain, in_file, usual)
            if decimal == "," or any(map(decimals.is_number, not_plain)):
                column = decimals.with_points(column, mark, stated=bool(decimal))
                not_plain = _odd(column)
            values = _as_numbers(column, not_plain, notes)
        values = _as_text(column, notes) if values is None else values
        table[column.name] = values.array.take(column.places)
    return pd.DataFrame(table, copy=False), notes


def _odd(column: Column) -> list[str]:
    return list(filterfalse(decimals.PLAIN.fullmatch, column.texts))


def _as_numbers(column: Column, odd: list[str], notes: list[Warning]) -> pd.Series | None:
    """Each text's number, or None if that would lose a value or merge two."""
    blanks = {text: "nan" for text in odd if not text or text.casefold() in MISSING_WORDS}
    texts = list(map(blanks.get, column.texts, column.texts)) if blanks else column.texts
    filled = len(column.lines) - len(column.lines_with(blanks))
    if not (spoilers := [text for text in odd if text not in blanks]):
        numbers = pd.Series(np.array(texts, dtype=float))
        spoilers = _changed_by_a_float(texts, numbers)
    if spoilers:
        codes = all(text.lstrip("+").isdigit() for text in spoilers) and len(spoilers) > 1
        words = column.lines_with(filterfalse(decimals.AMOUNT.fullmatch, spoilers))
        if not codes and 2 * len(words) < filled:
            what = "is not a plain number, so the whole column is text. Mend it"
            notes.append(MostlyNumbersWarning(_about(column, spoilers, what)))
        return None
    if filled == 1 < len(column.lines_with(filter(None, blanks))):
        what = "is read as missing, because one other cell is a number. Mend that one"
        notes.append(UserWarning(_about(column, list(filter(None, blanks)), what)))
    if any(mark in "".join(texts) for mark in ".eE"):
        return numbers
    return numbers.astype("Int64" if blanks else "int64")


def _changed_by_a_float(texts: list[str], numbers: pd.Series) -> list[str]:
    """Find too many digits, or 250.10 after 250.1. But 1.0 after 1 is only another spelling."""
    changed = [text for text in texts if len(text) > 18 and _TOO_PRECISE.match(text)]
    first: dict[float, str] = {}
    for text in compress(texts, numbers.duplicated(keep=False).tolist()):
        digits = text.partition(".")[2]
        if digits.isdigit() and first.setdefault(float(text), digits) != digits:
            changed.append(text)
    return changed


def _as_text(column: Column, notes: list[Warning]) -> pd.Series:
    """Each text, of which only the empty one is missing."""
    texts, whole = column.texts, "\n".join([*column.texts, ""])
    if not whole.isascii():  # An accent or a space can be stored in two ways that look the same.
        composed = (unicodedata.normalize("NFC", text).replace("\xa0", " ") for text in texts)
        texts = [text.strip(" \ufeff\u200b") for text in composed]
    if not whole.isascii() or ".\n" in whole or whole not in (whole.lower(), whole.upper()):
        first: dict[str, str] = {}
        keys = (unicodedata.normalize("NFKC", t).casefold().removesuffix(".") or t for t in texts)
        spellings = zip(column.texts, texts, keys, strict=True)
        if later := [raw for raw, text, key in spellings if first.setdefault(key, text) != text]:
            what = (
                "differs from an earlier one only in case, width or a full stop. Write them alike"
            )
            notes.append(UserWarning(_about(column, later, what, " if they are one value.")))
    return pd.Series([text or np.nan for text in texts])


def _about(column: Column, texts: list[str], what: str, ending: str = "") -> str:
    first, *more = column.lines_with(texts).tolist()
    also = f" The same goes for {len(more):,} more, from lines {more[:5]}." if more else ""
    ending = ending or f", or pass text=[{column.name!r}] if text is right."
    return f"Line {first}: the cell in column {column.name!r} {what}{ending}{also}"
