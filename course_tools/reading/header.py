"""Where the table is among a file's rows: its header, and the columns below it."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import count, zip_longest
from statistics import mode

import numpy as np

from course_tools.reading import records
from course_tools.reading.cells import Cells, Column
from course_tools.reading.decimals import is_number

TOP_ROWS = 500


def tidy_name(name: str) -> str:
    """Return a column's name as `read_table` spells it."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").strip().lstrip("\ufeff").lower()


def columns_of(
    cells: Cells,
    header_lines: list[int],
    names: Sequence[str] | None,
    skip: Collection[int],
    keep: Collection[int],
    short_rows: bool,
) -> tuple[list[Column], dict[str, str]]:
    """The named columns of the records, and each one's question if Qualtrics has written it."""
    filled = [column.each(map(bool, column.texts)) for column in cells.columns]
    rows = np.any(filled, axis=0) & ~np.isin(cells.lines, list(skip))
    top = {int(cells.lines[row]): cells.row(row) for row in np.flatnonzero(rows)[:TOP_ROWS]}
    if not top:
        raise ValueError("The file is empty: it needs a line of column names, with rows below.")
    if absent := [line for line in header_lines if line not in top]:
        raise ValueError(f"header_line={absent[0]} must be a line with names, near the top.")
    guessed = not header_lines and names is None
    header_lines = [_first_below_titles(top)] if guessed else header_lines
    end, questions = max(header_lines, default=0), []
    # Qualtrics puts two more rows under its header, and marks the last.
    below = [line for line in top if line > end][:3]
    for line in (line for line in below if top[line][0].startswith('{"ImportId"')):
        end, questions = line, top[below[0]] if line > below[0] else []
    body = {line: row for line, row in top.items() if line > end}
    header = _joined([top[line] for line in header_lines]) if names is None else list(names)
    if body and min(body) not in keep:
        records.refuse_second_header(header_lines, header, body)
    if guessed:
        _refuse_doubtful_header(header_lines[0], top, list(body.values()))
    rows &= cells.lines > end
    header, used = list(map(tidy_name, header)), [each[rows].any() for each in filled]
    _refuse_ragged(header, used, cells.lines[rows], cells.widths[rows], short_rows)
    columns: dict[str, Column] = {}
    lines, wording = cells.lines[rows], {}
    for place, (name, column) in enumerate(zip(header, cells.columns, strict=False)):
        if name or used[place]:
            label = name or f"unnamed {place + 1}"
            if label in columns:
                numbered = (f"{label} {number}" for number in count(2))
                label = next(new for new in numbered if new not in columns and new not in header)
            columns[label] = column.only(rows, lines, label)
            if place < len(questions):
                wording[label] = questions[place]
    return list(columns.values()), wording


def _refuse_ragged(
    header: list[str], used: list[bool], lines: np.ndarray, widths: np.ndarray, short_rows: bool
) -> None:
    named = max((place for place, name in enumerate(header, start=1) if name), default=0)
    # A delimiter may end each row, or only the header.
    may_differ = len(widths) and widths[0] >= named and not any(used[len(header) :])
    width = (
        widths[0] if may_differ and not (short_rows and widths[0] < len(header)) else len(header)
    )
    for row in np.flatnonzero(widths > width if short_rows else widths != width)[:1]:
        short = "Pass short_rows=True if rows leave off their empty last cells. "
        raise ValueError(
            f"Line {lines[row]} is ragged: it has {widths[row]} cells where {width} were expected. "
            f"{short * bool(widths[row] < width)}Mend it, quoting any cell that holds the "
            f"delimiter, or leave it out with skip_lines=[{lines[row]}]. If the header was "
            "misread, pass header_line= or delimiter=."
        )


def _first_below_titles(top: dict[int, list[str]]) -> int:
    """A title is much narrower than the table, or narrower and set off by an empty line."""
    filled = {line: [i for i, cell in enumerate(cells) if cell] for line, cells in top.items()}
    margin = min(places[0] for places in filled.values())
    reach = {line: places[-1] + 1 - margin for line, places in filled.items()}
    width = mode([reach[line] for line in top if len(filled[line]) > 1] or [1])
    full = next((line for line in top if len(filled[line]) >= width), 0)
    gap = max((line for line in range(full) if line not in top), default=0)
    wide = (line for line in top if 2 * len(filled[line]) > width)
    return next((line for line in wide if line > gap or reach[line] >= width), min(top))


def _joined(header: list[list[str]]) -> list[str]:
    """Make one name of each column's header cells. An upper one spans the gap to its right."""
    *upper, names = header
    for row in reversed(upper):
        group, joined = "", []
        for above, name in zip_longest(row, names, fillvalue=""):
            group = above or group
            joined.append(f"{group} {name}" if name not in ("", group) else name or above)
        names = joined
    return names


def _refuse_doubtful_header(line: int, top: dict[int, list[str]], body: list[list[str]]) -> None:
    header, above = top[line], top.get(line - 1, [])
    if sum(map(bool, above)) > 1 and any(a and not h for a, h in zip(above, header, strict=False)):
        raise records.two_row_header(line - 1, line)
    names = [name for name in header if name]
    others = [cells for cells in body if cells != header]  # a repeated header has its own message
    pairs = list(zip(header, records.values_below(others), strict=False))
    named = any(records.is_word(name) and records.mostly_numbers(values) for name, values in pairs)
    alike = [name for name, values in pairs if _like_its_column(name, values)]
    # A word above numbers is a name, and outweighs another word that is among its own values.
    doubtful = all(map(is_number, names)) or any(not (named and name.isalpha()) for name in alike)
    if line == min(top):
        doubtful |= len(names) == 1 and bool(body) and line + 1 not in top
    else:
        doubtful |= any(map(is_number, names)) or not body
        # One column of "Lee, Ann" under its name looks like two columns under a title.
        doubtful |= len(header) == 2 and len(above) == 1 and line - 1 == min(top)
    if doubtful:
        raise ValueError(
            f"Line {line} may be data or a title, and not the header. If the file has no header, "
            "name its columns, as names=['id', 'town']. If it has one, say where, as "
            "header_line=1. If cells are split in the wrong places, pass delimiter=."
        )


def _like_its_column(name: str, values: list[str]) -> bool:
    """Say whether a name is one more of the values below it."""
    if name in values:
        return len(set(values)) > 1  # A tick box's column holds nothing but its own name.
    if re.fullmatch(year := r"(19|20)\d\d", name):
        return 2 * sum(bool(re.fullmatch(year, value)) for value in values) > len(values)
    if is_number(name):
        return not name.isdigit() or records.mostly_numbers(values)
    shape, *shapes = (re.sub(r"\d+", "0", text) for text in [name, *values])
    return 2 * shapes.count(shape) > len(values)  # Such as p1 above p2, or a date above dates.
