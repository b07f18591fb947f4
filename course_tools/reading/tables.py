"""Reading a table from a file as people save it."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from numbers import Integral
from pathlib import Path

import pandas as pd

from course_tools.reading import delimited, formats, layout, numerals, records, values, workbook
from course_tools.reading.numerals import Column


def read_table(
    path: str | Path,
    *,
    encoding: str = "utf-8",
    decimal: str | None = None,
    delimiter: str | None = None,
    header_line: int | Sequence[int] | None = None,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
    text: Collection[str] = (),
    skip_lines: Collection[int] = (),
    keep_lines: Collection[int] = (),
    short_rows: bool = False,
    quotes: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, keeping codes as they were typed.

    Start with no options. If the file is in doubt, the error names the one that settles it.

    Parameters
    ----------
    path : str or Path
        A file of at most 1 GB and 20 million rows. It may be gzipped, or the one table in a zip.
    encoding : str
        The encoding of a text file, such as ``"cp1252"`` or ``"utf-16"``.
    decimal : {".", ","}, optional
        The decimal mark. Stating it also allows thousands separators, which are removed.
    delimiter : str, optional
        The character between cells. By default comma, semicolon, tab or bar, whichever fits.
    header_line : int or list of int, optional
        The line that holds the column names, from 1, or several whose names are joined.
        By default the first below any titles.
    names : list of str, optional
        Names for the columns of a file with no header. With `header_line`, they replace it.
    sheet : str, optional
        The name of the sheet to read, if several hold data.
    text : list of str
        Columns to keep as typed, even if they look like numbers.
    skip_lines : list of int
        Lines to leave out, such as units or totals.
    keep_lines : list of int
        Lines that are records, although they look like units or totals.
    short_rows : bool
        Whether a row may leave off its empty last cells.
    quotes : bool, optional
        True if quote marks enclose cells, False if they are plain text.

    Returns
    -------
    DataFrame
        Names are trimmed and in lower case, and cells are trimmed. A column is numeric only if
        floats can hold its values, and merge no two codes. Words such as ``NA`` are missing
        among numbers, and text among text.

    Raises
    ------
    ValueError
        If the file is ambiguous, damaged or too large. The message says what settles it.

    Warns
    -----
    UserWarning
        If a few cells keep a column of numbers as text, or values differ only in case.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if delimiter is not None and len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, such as ';', not {delimiter!r}.")
    if names is not None and (isinstance(names, str) or not all(isinstance(n, str) for n in names)):
        raise ValueError(f"names must be a list of column names, not {names!r}.")
    header_lines = _line_numbers("header_line", header_line)
    skip = set(_line_numbers("skip_lines", skip_lines))
    keep = set(_line_numbers("keep_lines", keep_lines))

    ending, data = formats.contents(Path(path).expanduser())
    rows: Iterable[layout.Row]
    if ending in formats.WORKBOOKS:
        rows = workbook.rows(data, sheet, decimal or ".")
    else:
        content = delimited.decode(data, encoding)
        delimiter = delimiter or delimited.find_delimiter(content)
        rows = layout.progress(delimited.rows(content, delimiter, quotes))
    if skip:
        rows = (row for row in rows if row[0] not in skip)
    header, rows = layout.split_header(iter(rows), header_lines, names, keep)
    cells, lines = layout.columns_of(header, rows, short_rows)
    records.refuse_repeated_header(cells, lines, keep)

    codes = {layout.tidy_name(name) for name in ([text] if isinstance(text, str) else text)}
    if unknown := sorted(codes - set(cells)):
        raise ValueError(f"text= names {unknown}, but the columns are {list(cells)}.")
    columns = [Column(name, column, lines) for name, column in cells.items()]
    # Semicolons hint at a country where 1.234 is 1234.
    table, notes = _typed(columns, codes, decimal, usual="" if delimiter == ";" else ".")
    records.refuse_summaries(table, lines, keep)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return table


def _typed(
    columns: list[Column], codes: set[str], decimal: str | None, usual: str
) -> tuple[pd.DataFrame, list[Warning]]:
    """Return the table, and the warnings that go with it."""
    numeric = {c.name: c for c in columns if c.name not in codes and c.holds_numbers()}
    proofs = {mark: sum(len(c.proofs(mark)) for c in numeric.values()) for mark in ".,"}
    table = {}
    notes: list[Warning] = []
    for column in columns:
        pointed, numbers = column, None
        if column.name in numeric:
            mark = decimal or numerals.decimal_mark(column, proofs, usual)
            pointed = numerals.with_points(column, mark, stated=bool(decimal))
            numbers = values.numeric_column(pointed, notes)
        table[column.name] = values.text_column(pointed, notes) if numbers is None else numbers
    return pd.DataFrame(table), notes


def _line_numbers(option: str, given: int | Collection[int] | None) -> list[int]:
    lines = [] if given is None else list(given) if isinstance(given, Collection) else [given]
    if not all(isinstance(line, Integral) for line in lines):
        raise ValueError(f"{option} must be a line number or a list of them, not {given!r}.")
    return sorted(lines)
