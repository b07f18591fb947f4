"""The rows of a CSV file, or of other text with a delimiter between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from course_tools.reading import formats
from course_tools.reading.layout import TOP_ROWS, Row
from course_tools.reading.numerals import is_number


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
    if "\0" in text:  # UTF-16 read as anything else is full of these
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} has a zero byte, so it is damaged or {advice}")
    formats.check_size(max(text.count("\n"), text.count("\r")) - 1, formats.MAX_ROWS, "rows")
    return text


def find_delimiter(text: str) -> str:
    """Return whichever of comma, semicolon, tab and bar cuts the most rows to one width."""
    # The lines inside one quoted cell are not rows, and get no vote.
    quoted = r"""(?<![^,;\t|\r\n])"(?:[^"]|"")*+"(?![^,;\t|\r\n])"""
    sample = re.sub(quoted, lambda cell: "text" if "\n" in cell[0] else cell[0], text[:100_000])
    fit = {}
    for delimiter in ",;\t|":
        top = csv.reader(_lines(sample), delimiter=delimiter, skipinitialspace=True)
        if split := [cells for cells in islice(top, TOP_ROWS) if len(cells) > 1]:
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


def rows(text: str, delimiter: str, quotes: bool | None) -> Iterator[Row]:
    """Yield each row that is not empty, after the line on which it starts."""
    inside = rf"[^{re.escape(delimiter)}\r\n]"
    quoted_cell = re.compile(rf'(?<!{inside}) *+("(?:[^"]++|"")*+") *+(?!{inside})')
    if quotes is None and delimiter == "\t" and '"' in text:
        # Many programs never quote between tabs. If no cell is quoted whole, this is one of them.
        quotes = None if quoted_cell.search(text) else False
    if (
        quotes is not False and delimiter != " " and '" ' in text
    ):  # csv allows no space after a closing quote
        text = quoted_cell.sub(r"\1", text)
    reader = csv.reader(
        _lines(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            end = reader.line_num
            if end > line and quotes is None:
                _refuse_swallowed_rows(line, cells, delimiter)
            if "".join(cells).strip():
                yield line, cells
            line = end + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} has an unclosed or misplaced quote, or too long a cell ({error}). Close "
            'the quote and double any " inside a cell, or pass quotes=False if quote marks are '
            f"plain text in this file. If {delimiter!r} is the wrong mark, pass delimiter=."
        ) from None


def _lines(text: str) -> io.TextIOWrapper:
    # StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")


def _refuse_swallowed_rows(line: int, cells: list[str], delimiter: str) -> None:
    """Two stray quotes, such as ditto marks, make one cell of all the rows between them."""
    lines = [part for part in delimiter.join(cells).split("\n") if part]
    if len(lines) > 1 and all(part.count(delimiter) >= len(cells) - 1 for part in lines):
        raise ValueError(
            f"Line {line} opens a quote that runs over lines which look like rows. Pass "
            "quotes=False if quote marks are plain text, such as ditto marks, or quotes=True if "
            "it is one cell."
        )
