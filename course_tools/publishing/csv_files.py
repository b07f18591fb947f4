"""CSV files that hold users' words, which a spreadsheet must not run."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import column, number_in
from course_tools.publishing.folder import SIMULATION

# A spreadsheet in another country starts a cell at a semicolon, whatever the quotes say.
_CELL, _FORMULA = r"(^|[;\t\r\n])", r"""(?=['"\s]*[-=+@\uff1d\uff0b\uff0d\uff20])"""
_HARMLESS = re.compile(r"[-+]?\d+(\.\d+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
# The decimal mark that goes with each delimiter. With tabs, either is common.
_USUAL_MARK = {",": ".", ";": ","}


def guarded(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, such as =1+1, and nothing else."""
    return text if _HARMLESS.fullmatch(text) else re.sub(_CELL + _FORMULA, r"\1'", text)


def csv_lines(
    frame: pd.DataFrame, simulated: bool, guard: Callable[[str], str] = guarded
) -> Iterator[str]:
    """The lines of a CSV file. It opens with the mark that tells Excel that it is UTF-8."""

    def quoted(text: str) -> str:
        return '"' + guard(text).replace('"', '""') + '"'

    heading, notice = (',"notice"', f',"{SIMULATION}"') if simulated else ("", "")
    yield "\ufeff" + ",".join(map(quoted, frame.columns)) + heading + "\n"
    columns = [
        ["" if pd.isna(number) else repr(number) for number in cells.tolist()]
        if cells.dtype.kind in "iuf"
        else cells.map({text: quoted(text) for text in cells.unique()}).tolist()
        for _, cells in frame.items()
    ]
    for row in zip(*columns, strict=True):
        yield ",".join(row) + notice + "\n"


class SavedCsv:
    """A saved CSV file, which a spreadsheet may have sorted, and saved with semicolons or tabs."""

    def __init__(self, path: Path, manifest: Mapping[str, Any]) -> None:
        self.name = path.name
        # Format 2 also put an apostrophe before dates, codes and other apostrophes.
        self._guard = re.compile(_CELL + "'" + _FORMULA * (manifest["format_version"] > 2))
        try:
            with path.open(encoding="utf-8-sig") as file:
                found = re.search("[,;\t]", re.sub('"[^"]*"', "", file.read(100_000)))
            self._delimiter = found[0] if found else ","
            cells = pd.read_csv(
                path,
                sep=self._delimiter,
                header=None,
                dtype=object,
                na_filter=False,
                skipinitialspace=True,
            )
        except ValueError as error:
            raise ValueError(f"{self.name} is not a CSV file in UTF-8: {error}".strip()) from error
        header, rows = list(map(self._unguarded, cells.iloc[0])), cells.iloc[1:]
        rows = rows[(rows.to_numpy() != "").any(axis=1)].set_axis(header, axis=1)
        is_notice = header[-1] == "notice" and (rows.iloc[:, -1] == SIMULATION).all()
        self._cells = rows.iloc[:, :-1] if is_notice else rows

    def __len__(self) -> int:
        return len(self._cells)

    def text(self, name: str) -> tuple[NDArray[np.intp], list[str]]:
        """Each row's place in a list of the column's texts, as `csv_lines` was given them."""
        try:
            rows, texts = pd.factorize(column(self._cells, name))
        except ValueError as error:
            raise ValueError(f"in {self.name}: {error}") from None
        return rows, list(map(self._unguarded, texts.tolist()))

    def codes(self, name: str, labels: Sequence[str]) -> NDArray[np.intp]:
        """Each row's place among `labels`."""
        rows, texts = self.text(name)
        places = pd.Index(labels).get_indexer(pd.Index([text.strip() for text in texts]))
        if (places < 0).any():
            raise self._holds(name, texts[places.argmin()], "is not one of its labels")
        return places[rows]

    def numbers(self, name: str, *, whole: bool = False) -> NDArray[np.float64]:
        """A column of finite numbers, with either decimal mark."""
        rows, texts = self.text(name)
        for mark in {".", ","} - {_USUAL_MARK.get(self._delimiter)}:
            marked = [text.strip() for text in texts if mark in text]
            if marked and all(map(_GROUPED.fullmatch, marked)):
                raise self._holds(name, marked[0], "may have a thousands separator")
        numbers = np.array([number_in(text.replace(",", ".")) for text in texts])
        fit = np.isfinite(numbers)
        if whole:
            fit &= (numbers == numbers.round()) & (np.abs(numbers) < 2.0**63)
        if not fit.all():
            kind = "whole number" if whole else "number"
            raise self._holds(name, texts[fit.argmin()], f"is not a plain {kind}")
        return numbers[rows]

    def _holds(self, name: str, text: str, fault: str) -> ValueError:
        return ValueError(f"in {self.name}, {name} holds {text!r}, which {fault}")

    def _unguarded(self, text: str) -> str:
        return self._guard.sub(r"\1", text) if "'" in text else text
