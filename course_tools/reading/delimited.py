"""The cells of a CSV file, or of other text with a delimiter between them. pandas parses it."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd

from course_tools.reading import formats
from course_tools.reading.cells import Cells
from course_tools.reading.decimals import is_number
from course_tools.reading.header import TOP_ROWS


def decode(data: bytes, encoding: str) -> str:
    """Return the text of a file, or say where it is not in that encoding."""
    advice = (
        f"is not {encoding} text. Pass the file's encoding: encoding='cp1252' for Excel's CSV on "
        "Windows, or encoding='utf-16' for its Unicode Text. A workbook's name must end in .xlsx, "
        "and a packed file's in .gz or .zip."
    )
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} {advice}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if "\0" in text:  # UTF-16 read as anything else is full of these
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} has a zero byte, so it is damaged or {advice}")
    formats.check_size(text.count("\n") - 1, formats.MAX_ROWS, "rows")
    return text


def _top_rows(text: str, delimiter: str, quotes: bool | None = None) -> list[list[str]]:
    """The first rows, each as wide as it was written. pandas would pad them."""
    lines, top = (line[0] for line in re.finditer(".*\n?", text)), []
    mark = None if quotes is False else '"'
    rows = csv.reader(lines, delimiter=delimiter, quotechar=mark, skipinitialspace=True)
    with suppress(csv.Error):  # An unclosed quote makes too long a cell, and `parse` names it.
        for row in islice(rows, TOP_ROWS):
            top.append(row)
    return top


def find_delimiter(text: str) -> str:
    """Return whichever of comma, semicolon, tab and bar cuts the most rows to one width."""
    # The lines inside one quoted cell are not rows, and get no vote.
    quoted = r"""(?<![^,;\t|\n])"(?:[^"]|"")*+"(?![^,;\t|\n])"""
    sample = re.sub(quoted, lambda cell: "text" if "\n" in cell[0] else cell[0], text[:100_000])
    fit = {}
    for delimiter in ",;\t|":
        if split := [cells for cells in _top_rows(sample, delimiter) if len(cells) > 1]:
            width = mode(map(len, split))
            alike = [cells for cells in split if len(cells) == width]
            # Decimal commas cut the rows evenly too, but leave numbers where names should be.
            named = not any(is_number(cell.strip()) for cell in alike[0])
            fit[delimiter] = (len(alike), named)
    best = [delimiter for delimiter in fit if fit[delimiter] == max(fit.values())] or [","]
    if len(best) > 1:
        raise ValueError(
            f"From line 1, cells could be parted by {best[0]!r} or by {best[1]!r}. "
            f"Say which, as delimiter={best[1]!r}."
        )
    return best[0]


def parse(text: str, delimiter: str, quotes: bool | None) -> Cells:
    """Every row, the empty ones too."""
    text += "" if text.endswith("\n") else "\n"
    if quotes is None and delimiter == "\t" and '"' in text:
        # Many programs never quote between tabs. If no cell is quoted whole, this is one of them.
        quotes = None if re.search(r'(?<![^\t\n]) *+"(?:[^"]++|"")*+" *+[\t\n]', text) else False
    width = max([1, *map(len, _top_rows(text, delimiter, quotes))])
    try:
        cells = _parsed(text, delimiter, quotes, width)
    except pd.errors.ParserError:
        line = _parsed(text + '"\n', delimiter, quotes, width).lines[-1]
        raise ValueError(
            f'Line {line} has an unclosed quote. Close it and double any " inside a cell, or pass '
            "quotes=False if quote marks are plain text in this file."
        ) from None
    # Two stray quotes, such as ditto marks, make one cell of all the rows between them.
    spans = np.diff(cells.lines, append=text.count("\n") + 1) if '"' in text else np.zeros(0)
    written = text.split("\n") if quotes is None and (spans > 1).any() else []
    between_cells = re.compile(f"{re.escape(delimiter)}(?! )")  # In prose, a space follows.
    for place in np.flatnonzero(spans > 1) if written else []:
        lines = filter(
            None, written[cells.lines[place] - 1 : cells.lines[place] - 1 + spans[place]]
        )
        if {len(between_cells.split(line)) for line in lines} == {cells.widths[place]}:
            raise ValueError(
                f"Line {cells.lines[place]} opens a quote that runs over lines which look like "
                "rows. Pass quotes=False if quote marks are plain text, such as ditto marks, or "
                "quotes=True if it is one cell."
            )
    return cells


def _parsed(text: str, delimiter: str, quotes: bool | None, width: int) -> Cells:
    """pandas pads short rows and cuts long ones in silence, so we count each row's delimiters."""
    mark = delimiter if delimiter.isascii() else "\x1f"  # Its parser takes only one byte.
    data = f"{mark.join(map(str, range(width)))}\n{text.replace(delimiter, mark)}".encode()
    table = pd.read_csv(
        io.BytesIO(data),
        sep=mark,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        usecols=range(width),
        index_col=False,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=delimiter != " ",
    )
    distinct = [pd.factorize(cells.to_numpy()) for _, cells in table.items()]

    def inside_cells(what: str) -> np.ndarray:
        found = (pair for pair in distinct if what in "".join(pair[1])) if '"' in text else ()
        counts = (np.array([cell.count(what) for cell in texts])[rows] for rows, texts in found)
        return sum(counts, np.zeros(len(table), np.intp))

    raw, last_lines = np.frombuffer(data, np.uint8), np.append(0, 1 + inside_cells("\n")).cumsum()
    ends = np.flatnonzero(raw == ord("\n"))[last_lines]
    marks = np.diff(np.flatnonzero(raw == ord(mark)).searchsorted(ends)) - inside_cells(mark)
    if mark != delimiter:
        distinct = [(rows, pd.Index(t).str.replace(mark, delimiter)) for rows, t in distinct]
    return Cells.of(distinct, last_lines[:-1] + 1, marks + 1)
