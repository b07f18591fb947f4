"""Where the table is among a file's rows: its header, and the columns below it."""

import re
import unicodedata
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice, zip_longest
from statistics import mode
from typing import TypeVar

from tqdm import tqdm

from course_tools.reading import records
from course_tools.reading.numerals import is_number

TOP_ROWS = 500
YEAR = re.compile(r"(19|20)\d\d")

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
T = TypeVar("T")


def progress(rows: Iterable[T]) -> Iterable[T]:
    """Show a progress bar, but only once the work has taken three seconds."""
    return tqdm(rows, desc="Reading", unit=" rows", delay=3, leave=False)


def tidy_name(name: str) -> str:
    """Return a column's name as `read_table` spells it."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").strip().lstrip("\ufeff").lower()


def split_header(
    rows: Iterator[Row], header_lines: list[int], names: Sequence[str] | None, keep: Collection[int]
) -> tuple[list[str], Iterator[Row]]:
    """Return the name of each column, empty if it has none, and the rows below the header."""
    top = {line: [cell.strip() for cell in cells] for line, cells in islice(rows, TOP_ROWS)}
    if not top:
        raise ValueError("The file is empty: it needs a line of column names, with rows below.")
    if absent := [line for line in header_lines if line not in top]:
        raise ValueError(f"header_line={absent[0]} must be a line with names, near the top.")
    guessed = not header_lines and names is None
    header_lines = [_first_below_titles(top)] if guessed else header_lines
    end = max(header_lines, default=0)
    # Qualtrics puts two more rows under its header, and marks the last.
    for line in [line for line in top if line > end][:3]:
        end = line if top[line][0].startswith('{"ImportId"') else end
    body = {line: cells for line, cells in top.items() if line > end}
    header = _joined([top[line] for line in header_lines]) if names is None else list(names)
    if body and min(body) not in keep:
        records.refuse_second_header(header_lines, header, body)
    if guessed:
        _refuse_doubtful_header(header_lines[0], top, list(body.values()))
    return [tidy_name(name) for name in header], chain(body.items(), rows)


def columns_of(
    names: list[str], rows: Iterable[Row], short_rows: bool
) -> tuple[dict[str, list[str]], Sequence[int]]:
    """Return the trimmed cells under each name, and the line that each record came from."""
    named = max((place for place, name in enumerate(names, start=1) if name), default=0)
    lines, width = array("i"), len(names)
    flat: list[str] = []  # a list for each row would take twice the time
    for line, cells in rows:
        if len(cells) != width:
            if short_rows and len(cells) < width:
                cells += [""] * (width - len(cells))
            elif not lines and len(cells) >= named:  # a delimiter ends each row, or only the header
                width = len(cells)
            else:
                raise _ragged(line, len(cells), width)
        lines.append(line)
        flat += cells
    columns = [list(map(str.strip, flat[place::width])) for place in range(width)]
    if any(map(any, columns[len(names) :])):
        raise _ragged(lines[0], width, len(names))
    table = {}
    for place, (name, column) in enumerate(zip(names, columns, strict=False), start=1):
        if name or any(column):
            label = name or f"unnamed {place}"
            if label in table:
                numbered = (f"{label} {number}" for number in count(2))
                label = next(new for new in numbered if new not in table and new not in names)
            table[label] = column
    return table, lines


def _ragged(line: int, size: int, width: int) -> ValueError:
    short = "Pass short_rows=True if rows leave off their empty last cells. " * (size < width)
    return ValueError(
        f"Line {line} is ragged: it has {size} cells where {width} were expected. {short}Mend it, "
        f"quoting any cell that holds the delimiter, or leave it out with skip_lines=[{line}]. "
        "If the header was misread, pass header_line= or delimiter=."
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
    columns = zip(header, zip_longest(*others, fillvalue=""), strict=False)
    doubtful = all(map(is_number, names)) or any(_like_its_column(*pair) for pair in columns)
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


def _like_its_column(name: str, cells: Sequence[str]) -> bool:
    """Say whether a name is one more of the values below it."""
    values = [cell for cell in cells if cell]
    if name in values:
        return len(set(values)) > 1  # a tick box's column holds nothing but its own name
    if YEAR.fullmatch(name):
        alike = [value for value in values if YEAR.fullmatch(value)]
    elif is_number(name):
        return not name.isdigit() or 2 * sum(map(is_number, values)) > len(values)
    else:  # such as p1 above p2, or a date above dates
        shape = re.sub(r"\d+", "0", name)
        alike = [value for value in values if re.sub(r"\d+", "0", value) == shape]
    return 2 * len(alike) > len(values)
