"""The cells of one sheet of an xlsx, xls or ods workbook, as typed. calamine parses it."""

import io
import re
import zipfile
import zlib
from contextlib import closing

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from course_tools.reading import formats
from course_tools.reading.cells import Cells

# calamine tells of neither a number format such as 00000, nor a formula that was never run.
_SHOWS_ZEROS = re.compile(rb'formatCode="0(?:[0 \\-]|&quot;)*0[";]')
_NOT_RUN = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*"str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def parse(data: bytes, sheet: str | None, decimal: str) -> Cells:
    """Every row of the sheet, the empty ones too."""
    merges = b"META-INF/manifest.xml" not in data  # calamine reads none from ods.
    try:
        xml = _parts(data) if data.startswith(b"PK") else b""
        page = _chosen_sheet(data, sheet, merges)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"The file is damaged, has a password or is not a workbook ({error}). "
            "Open it in a spreadsheet and save it again as xlsx or CSV."
        ) from error
    rows = page.to_python(skip_empty_area=False, preserve_errors=True) or [[""]]
    texts = [v if type(v) is str else _as_typed(decimal, v) for row in rows for v in row]
    grid = np.array(texts, object).reshape(len(rows), -1)
    not_run = {cell.decode() for cell in _NOT_RUN.findall(xml)} if b"</f>" in xml else set()
    if not_run or _SHOWS_ZEROS.search(xml):
        _second_look(data, page.name, grid, not_run)
    filled = (grid != "").any(axis=1)
    for (top, left), (bottom, _) in page.merged_cell_ranges if merges else []:
        down = grid[top : bottom + 1, left : left + 1]
        down[filled[top : bottom + 1]] = down[:1]
    lines = np.arange(len(grid)) + 1
    return Cells.of(map(pd.factorize, grid.T), lines, np.full(len(grid), grid.shape[1]))


def _parts(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        formats.check_unpacked(sum(part.file_size for part in archive.infolist()))
        return b"".join(archive.read(name) for name in archive.namelist() if name.startswith("xl/"))


def _chosen_sheet(data: bytes, sheet: str | None, merges: bool) -> CalamineSheet:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    wanted = [sheet] if sheet in book.sheet_names else book.sheet_names
    pages = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in wanted]
    names = [page.name for page in pages if page.height]
    longest = max(pages, key=lambda page: page.height)
    if sheet is None and len(names) > 1:
        raise ValueError(
            f"Several sheets hold data: {names}. Choose one, as sheet={longest.name!r}."
        )
    if sheet is not None and sheet not in names:
        raise ValueError(f"No sheet {sheet!r} holds data. The sheets are {book.sheet_names}.")
    return longest


def _as_typed(decimal: str, value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text if decimal == "." else text.replace(".", decimal)
    if isinstance(value, CellError):
        return value.value
    return str(value).upper() if isinstance(value, bool) else str(value).removesuffix(" 00:00:00")


def _second_look(data: bytes, sheet: str, grid: np.ndarray, not_run: set[str]) -> None:
    """Give codes the zeros that their format shows, and refuse a formula that was never run."""
    from openpyxl import load_workbook  # Slow to import, and far slower to read with.

    with closing(load_workbook(io.BytesIO(data), read_only=True)) as book:
        book[sheet].reset_dimensions()  # Some programs state too small a size, which hides rows.
        for cell in (cell for row in book[sheet].rows for cell in row if cell.value is not None):
            spot = grid[cell.row - 1 : cell.row, cell.column - 1 : cell.column]
            text, mask = "".join(spot.flat), re.sub(r'[\\"]', "", cell.number_format.split(";")[0])
            if cell.data_type == "f" and not text and cell.coordinate in not_run:
                raise ValueError(
                    f"Line {cell.row}: cell {cell.coordinate} has a formula with no stored value. "
                    "Open the workbook in a spreadsheet and save it, so that it is worked out."
                )
            if cell.data_type in "nf" and text.isdigit() and re.fullmatch(r"0[0 -]*0", mask):
                digits, places = text.zfill(mask.count("0")), mask.count("0")
                spot[:] = digits[:-places] + mask.replace("0", "{}").format(*digits[-places:])
