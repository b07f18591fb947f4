"""Rows that would be counted as people and plainly are not: more header, units, totals, notes."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from course_tools.reading.cells import Column
from course_tools.reading.decimals import is_number
from course_tools.reading.missing import MISSING_WORDS

# Units in brackets, a ruled line, KoboToolbox's tags and SurveyMonkey's second header.
_NO_ANSWER = r"\([^\d-].*\)|\[[^\d-].*\]|[-–—=_:]*|#[a-z].*|(open-ended )?response"
_UNIT = r".*[/%°?].*|[kcm]?[mgls]|(year|month|week|day|hour|minute|yr|hr|min|lb)s?|eur|usd|gbp"
_TOTAL = r"(grand |sub-?)?totals?\W*|totals? ?[(:].*|totals? (for|of) .*|.+ total"
# Elsewhere these could be a name or an answer, so they count only at the start of the last row.
_SUMMARY = r"(sum|mean|average|overall|gesamt|summe|totaal|totale|total .*)\W*"


def two_row_header(upper: int, lower: int) -> ValueError:
    """Return the refusal for a header that seems to take two rows."""
    return ValueError(
        f"Line {upper} and line {lower} look like a two-row header. Pass header_line=[{upper}, "
        f"{lower}] to join their names, header_line={lower} for the lower ones alone, or "
        f"header_line={upper} and keep_lines=[{lower}] if line {lower} is a record."
    )


def refuse_second_header(
    header_lines: list[int], header: list[str], body: dict[int, list[str]]
) -> None:
    """Refuse a first record that has no number, and looks like more names or like units."""
    line, (first, *rest) = min(body), body.values()
    if not rest or any(map(is_number, first)):
        return
    pairs = list(zip(first, values_below(rest), strict=False))
    over_numbers = [(cell, cells) for cell, cells in pairs if mostly_numbers(cells)]
    # A name that spans columns leaves gaps to its right, or is repeated.
    spanned = [
        cell
        for place, (name, (cell, cells)) in enumerate(zip(header, pairs, strict=False))
        if (cell or cells) and any(header[:place]) and name in ("", header[place - 1])
    ]
    unlike = bool(over_numbers) or not any(cell in cells for cell, cells in pairs)
    if header_lines and spanned and all(spanned) and unlike:
        raise two_row_header(max(header_lines), line)
    words = [cell for cell, cells in over_numbers if is_word(cell) and cell not in cells]
    # One word, such as "unknown", may well be an answer.
    are_units = len(words) > 1 or any(not first[0] or _matches(_UNIT, word) for word in words)
    if are_units or all(_matches(_NO_ANSWER, cell) for cell in first):
        raise _not_a_record([line], "a row of units or tags, or the second row of a two-row header")


def refuse_others(table: pd.DataFrame, columns: list[Column], keep: Collection[int]) -> None:
    """Refuse the header of a second file, a row of totals, or a note below the table."""
    found, lines = {"the header again": _headers(columns)}, columns[0].lines
    if len(table) > 1:
        found |= {"a row of totals": _totals(table, columns), "a note": _notes(table, lines)}
    for kind, suspects in found.items():
        if suspects := sorted({*map(int, suspects)} - {*keep}):
            raise _not_a_record(suspects, kind)


def _headers(columns: list[Column]) -> list[int]:
    rows = np.arange(len(columns[0].lines))
    for column in sorted(columns, key=lambda column: len(column.texts)):
        # A column's name may have had a number added, or stand for no name.
        spelt = column.name, re.sub(r"(^unnamed)? \d+$", "", column.name)
        places = pd.unique(column.places[rows]).tolist()
        alike = [n for n in places if column.texts[n].lower().strip('\ufeff"') in spelt]
        rows = rows[np.isin(column.places[rows], alike)]
    return list(columns[0].lines[rows])


def _totals(table: pd.DataFrame, columns: list[Column]) -> list[int]:
    """Find rows that start with a label such as Total, and a last row that adds up the others."""
    first, last = columns[0], [column.texts[column.places[-1]] for column in columns]
    labels = (text for text in first.texts if "otal" in text or "OTAL" in text)
    lines = list(first.lines_with(label for label in labels if _matches(_TOTAL, label)))
    words = [pair for pair in zip(columns, last, strict=True) if is_word(pair[1])]
    for place, (column, cell) in enumerate(words):
        label = _matches(_TOTAL, cell) or (place == 0 and _matches(_SUMMARY, cell))
        if label and len(column.lines_with([cell])) == 1:  # Others would give an answer too.
            lines.append(first.lines[-1])
    sums = []
    for _, cells in table.select_dtypes("number").items():
        numbers = cells.to_numpy(dtype=float, na_value=0)
        parts, total = numbers[:-1], numbers[-1]
        if abs(total) > abs(parts).max() and np.isclose(parts.sum(), total, atol=0):
            sums.append(abs(total))
    # Under a label, one small sum can be chance, as in 1, 2, 3.
    if sums and (not last[0] or (len(table) > 5 and (len(sums) > 1 or sums[0] >= 100))):
        lines.append(first.lines[-1])
    return lines


def _notes(table: pd.DataFrame, lines: np.ndarray) -> list[int]:
    """Find last rows of one cell each, that follow an empty line or read as a phrase."""
    if table.iloc[-1].count() > 1 or not (full := table.count(axis=1) > 1).any():
        return []
    start = int(np.flatnonzero(full)[-1]) + 1
    cell = "".join(map(str, table.iloc[start].dropna()))
    phrase = ": " in cell or (" " in cell and table.shape[1] > 2)
    set_off = lines[start] - lines[start - 1] > 1
    return list(lines[start:]) if set_off or phrase else []


def _not_a_record(lines: list[int], kind: str) -> ValueError:
    more = f" There are {len(lines):,} such lines." if len(lines) > 1 else ""
    return ValueError(
        f"Line {lines[0]} looks like {kind}, and would count as a person.{more} Pass "
        f"skip_lines={lines[:50]} if that is so, or keep_lines={lines[:50]} if it is a record."
    )


def values_below(rows: Sequence[list[str]]) -> list[list[str]]:
    """The filled cells of each column."""
    return [list(filter(None, cells)) for cells in zip_longest(*rows, fillvalue="")]


def mostly_numbers(values: list[str]) -> bool:
    """Say whether over half of the values are numbers."""
    return 2 * sum(map(is_number, values)) > len(values)


def is_word(cell: str) -> bool:
    """Say whether a cell is neither blank, nor a number or an angle."""
    return (
        bool(cell)
        and cell.casefold() not in MISSING_WORDS
        and not re.match(r"-?\d+([.,°]|$)", cell)
    )


def _matches(pattern: str, cell: str) -> bool:
    return re.fullmatch(pattern, cell, re.IGNORECASE) is not None
