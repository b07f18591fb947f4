"""The rows of an xlsx workbook, as the text that was typed."""

import io
import re
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from course_tools.reading import formats
from course_tools.reading.layout import Row, progress


def rows(data: bytes, sheet: str | None, decimal: str) -> list[Row]:
    """Return the rows of one sheet that are not empty, padded to one length."""
    file = io.BytesIO(data)
    try:
        with zipfile.ZipFile(file) as archive:
            formats.check_unpacked(sum(part.file_size for part in archive.infolist()))
        # openpyxl shows either a cell's formula or its stored value, so it takes two views.
        with (
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(file, read_only=True)) as formulas,
        ):
            for page in (*values.worksheets, *formulas.worksheets):
                page.reset_dimensions()  # some programs state too small a size, which hides rows
            name = _chosen_sheet(formulas.worksheets, sheet)
            filled = _filled_rows(values[name], formulas[name], decimal)
            merged = _merged_ranges(values[name])
    except (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError) as error:
        raise ValueError(
            f"The file is damaged, has a password or is not an xlsx workbook ({error}). "
            "Open it in a spreadsheet and save it again as xlsx or CSV."
        ) from error
    width = max(map(len, filled.values()), default=0)
    for cells in filled.values():
        cells += [""] * (width - len(cells))
    for block in merged:
        if block.min_row in filled and block.min_col <= width:
            for line in filled.keys() & range(block.min_row, block.max_row + 1):
                filled[line][block.min_col - 1] = filled[block.min_row][block.min_col - 1]
    return list(filled.items())


def _chosen_sheet(pages: list[Any], sheet: str | None) -> str:
    filled = [p.title for p in pages if any(v is not None for row in p.values for v in row)]
    if sheet is None and len(filled) > 1:
        longest = max(pages, key=lambda page: sum(map(any, page.values))).title
        raise ValueError(f"Several sheets hold data: {filled}. Choose one, as sheet={longest!r}.")
    if sheet is not None and sheet not in filled:
        raise ValueError(f"No sheet {sheet!r} holds data. Pass sheet= one of {filled}.")
    return sheet or str(filled[0] if filled else pages[0].title)


def _filled_rows(values: Any, formulas: Any, decimal: str) -> dict[int, list[str]]:
    filled = {}
    for line, (stored, typed) in enumerate(
        progress(zip(values.rows, formulas.values, strict=True))
    ):
        if stored:
            cells = [_as_typed(*cell, decimal) for cell in zip(stored, typed, strict=True)]
            while cells and not cells[-1].strip():  # formatting alone must not widen the table
                cells.pop()
            if cells:
                filled[line + 1] = cells
    return filled


def _merged_ranges(page: Any) -> list[CellRange]:
    # openpyxl lists these only if it holds every cell in memory.
    with page._get_source() as xml:
        found = re.findall(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z\d:]+)""", xml.read())
    return [CellRange(cells.decode()) for cells in found]


def _as_typed(cell: Any, formula: object, decimal: str) -> str:
    value = cell.value
    if value is None and formula is not None and cell.data_type != "str":
        raise ValueError(
            f"Line {cell.row}: cell {cell.coordinate} has a formula with no stored value. "
            "Open the workbook in a spreadsheet and save it, so that its formulas are worked out."
        )
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    digits = repr(value).removesuffix(".0")
    # A format such as 00000 or 000-0000 shows the number as a code, with its leading zeros.
    mask = re.sub(r'[\\"]', "", cell.number_format.partition(";")[0])
    if digits.isdigit() and re.fullmatch(r"0[0 -]*0", mask):
        places = mask.count("0")
        digits = digits.zfill(places)
        return digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])
    return digits.replace(".", decimal)
