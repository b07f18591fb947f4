"""A release's tables as one workbook, in which a label is text whatever it looks like."""

import io
from collections.abc import Iterable, Mapping
from datetime import datetime

import pandas as pd
from xlsxwriter import Workbook

MOST_CELLS = 500_000  # Past this it takes many seconds to write, and to open.


def workbook(notes: Iterable[str], sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet of `notes`, and then each of `sheets` that there is room for."""
    file, room = io.BytesIO(), MOST_CELLS
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So one release is one file.
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
        about, notes = book.add_worksheet("About"), list(filter(None, notes))
        for name, frame in sheets.items():
            if frame.size > room:
                notes.append(f"{name} is too large for this workbook. Its CSV file has it.")
                continue
            sheet, room = book.add_worksheet(name), room - frame.size
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, frame.shape[1] - 1, 18)
            for place, (heading, cells) in enumerate(frame.items()):
                sheet.write_string(0, place, heading, bold)
                write = sheet.write_number if cells.dtype.kind in "iuf" else sheet.write_string
                for row, cell in zip((known := cells.dropna()).index, known.tolist(), strict=True):
                    write(row + 1, place, cell)
        about.set_column(0, 0, 100)
        for row, note in enumerate(notes):
            about.write_string(row, 0, note, wrapped)
    return file.getvalue()
