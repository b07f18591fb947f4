"""Rows that would be counted as people and are not: more header, units, totals and notes."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from course_tools.reading.missing import MISSING_WORDS
from course_tools.reading.numerals import is_number

UNIT_OR_RULE = r"\([^\d-].*\)|\[[^\d-].*\]|[-–—=_:]*"
TOTAL = r"(grand |sub-?)?totals?\W*|totals? ?[(:].*|totals? (for|of) .*|.+ total"
# Elsewhere these could be a name or an answer, so they count only at the start of the last row.
SUMMARY = r"(sum|mean|average|overall|gesamt|summe|totaal|totale|total .*)\W*"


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
    below = [[cell for cell in cells if cell] for cells in zip_longest(*rest, fillvalue="")]
    pairs = list(zip(first, below, strict=False))
    over_numbers = [(c, cells) for c, cells in pairs if 2 * sum(map(is_number, cells)) > len(cells)]
    # A name that spans columns leaves gaps to its right, or is repeated.
    spanned = [
        cell
        for place, (name, (cell, cells)) in enumerate(zip(header, pairs, strict=False))
        if cells and any(header[:place]) and name in ("", header[place - 1])
    ]
    unlike = bool(over_numbers) or not any(cell in cells for cell, cells in pairs)
    if header_lines and spanned and all(spanned) and unlike:
        raise two_row_header(max(header_lines), line)
    words = [cell for cell, cells in over_numbers if _is_word(cell) and cell not in cells]
    if words or all(re.fullmatch(UNIT_OR_RULE, cell) for cell in first):
        raise _not_a_record([line], "a row of units, or the second row of a two-row header")


def refuse_repeated_header(
    columns: dict[str, list[str]], lines: Sequence[int], keep: Collection[int]
) -> None:
    """Refuse the header of a second file, joined to the end of the first."""
    rows: Sequence[int] = range(len(lines))
    for label, cells in columns.items():
        # A label may be a name with a number added, or stand for no name.
        spelt = {
            label,
            "\ufeff" + label,
            f'\ufeff"{label}"',
            re.sub(r"(^unnamed)? \d+$", "", label),
        }
        rows = [row for row in rows if cells[row].lower() in spelt]
    for line in (lines[row] for row in rows if lines[row] not in keep):
        raise ValueError(f"Line {line} repeats the header. Leave it out with skip_lines=[{line}].")


def refuse_summaries(table: pd.DataFrame, lines: Sequence[int], keep: Collection[int]) -> None:
    """Refuse a row of totals, or a note below the table."""
    if len(table) < 2:
        return
    found = {"a row of totals": _totals(table), "a note below the table": _notes(table, lines)}
    for kind, rows in found.items():
        if suspects := [lines[row] for row in rows if lines[row] not in keep]:
            raise _not_a_record(suspects, kind)


def _totals(table: pd.DataFrame) -> list[int]:
    """Find rows that start with a label such as Total, and a last row that adds up the others."""
    first = table.iloc[:, 0]
    rows: set[int] = set()
    if not pd.api.types.is_numeric_dtype(first):
        labels = [cell for cell in first.dropna().tolist() if "total" in cell.lower()]
        labels = [label for label in set(labels) if _matches(TOTAL, label)]
        rows = set(np.flatnonzero(first.isin(labels)).tolist()) if labels else rows
    words = [(name, cell) for name, cell in table.iloc[-1].items() if isinstance(cell, str)]
    for place, (name, cell) in enumerate(words):
        label = _matches(TOTAL, cell) or (place == 0 and _matches(SUMMARY, cell))
        if label and (table[name] == cell).sum() == 1:  # an answer would be given by others too
            rows.add(len(table) - 1)
    for _, column in table.select_dtypes("number").items():
        numbers = column.to_numpy(dtype=float, na_value=0)
        parts, total = numbers[:-1][numbers[:-1] != 0], numbers[-1]
        enough = len(parts) >= (2 if pd.isna(first.iloc[-1]) else 5)  # 1, 2, 3 adds up by chance
        if enough and abs(total) > abs(parts).max() and np.isclose(parts.sum(), total, atol=0):
            rows.add(len(table) - 1)
    return sorted(rows)


def _notes(table: pd.DataFrame, lines: Sequence[int]) -> Sequence[int]:
    """Find last rows of one cell each, that follow an empty line or read as a phrase."""
    if table.iloc[-1].count() > 1 or not (full := table.count(axis=1) > 1).any():
        return []
    start = int(np.flatnonzero(full)[-1]) + 1
    cell = "".join(map(str, table.iloc[start].dropna()))
    phrase = ": " in cell or (" " in cell and table.shape[1] > 2)
    set_off = lines[start] - lines[start - 1] > 1
    return range(start, len(table)) if set_off or phrase else []


def _not_a_record(lines: list[int], kind: str) -> ValueError:
    more = f" There are {len(lines):,} such lines." if len(lines) > 1 else ""
    return ValueError(
        f"Line {lines[0]} looks like {kind}, and would count as a person.{more} Pass "
        f"skip_lines={lines[:50]} if that is so, or keep_lines={lines[:50]} if it is a record."
    )


def _is_word(cell: str) -> bool:
    return bool(cell) and cell.casefold() not in MISSING_WORDS and not re.match(r"-?\d+[.,°]", cell)


def _matches(pattern: str, cell: str) -> bool:
    return re.fullmatch(pattern, cell, re.IGNORECASE) is not None
