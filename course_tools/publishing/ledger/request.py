"""How the ledger recognises a table and its people. These hashes are as private as the table."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array, hash_pandas_object

from course_lib.columns import plain_name
from course_lib.datasets import DATA
from course_tools.publishing.distinct import distinct_texts
from course_tools.publishing.release import Rows, Settings

Marks = NDArray[np.uint64]
"""Hashes of what says who a release is about. Two releases that share one may share people."""


@dataclass(frozen=True, eq=False, repr=False)
class Request:
    """A release that is asked for: its `settings`, and the `rows` that they read from `table`."""

    settings: Settings
    table: pd.DataFrame
    rows: Rows
    file: Path | None = None

    @property
    def is_course_data(self) -> bool:
        """Whether the file came with the course. Those are public, and everybody publishes them."""
        return self.file is not None and self.file.parent == DATA

    @cached_property
    def mismatch(self) -> str | None:
        """How the table grossly fails to fit the settings."""
        return self.settings.mismatch(self.table, self.rows)

    @cached_property
    def digest(self) -> str:
        """Stands for what each person adds to the release, in any order and spelling."""
        people = self.rows.people
        owners, totals = _totals(hash_array(self.rows.content), people.of_row)
        return _sha256(hash_array(totals + people.id_hashes[owners]) if people.ids else totals)

    @cached_property
    def digest_1(self) -> str:
        """The digest that a ledger of format 1 has for these rows."""
        values, person = self.rows.as_ledger_1_knew_them()
        return _sha256(_totals(hash_pandas_object(values, index=False).to_numpy(), person)[1])

    @cached_property
    def _hashes(self) -> tuple[Marks, list[str]]:
        """A hash of each row of the whole table, and one of each column that is not constant."""
        rows, columns = np.zeros(len(self.table), np.uint64), []
        for name, cells in self.table.items():
            hashes = _cell_hashes(cells)
            rows += hash_array(hashes + marks_of(plain_name(name)))
            if (hashes != hashes[:1]).any():
                columns.append(hashlib.sha256(hashes.tobytes()).hexdigest())
        return rows, columns

    @cached_property
    def marks_of_rows(self) -> Marks:
        """Shared only with a release of the same table, or of the same counted rows."""
        return marks_of(self.digest, _sha256(self._hashes[0]))

    @cached_property
    def marks(self) -> Marks:
        """Those, the file's name, and each column, row and id."""
        marks = [self.marks_of_rows, marks_of(*self._hashes[1])]
        if self.file:
            marks.append(marks_of(str(folder_stem(self.file))))
        if not self.is_course_data:  # Its made-up ids would match real ones by chance.
            marks += [self._hashes[0], self.rows.people.id_hashes]
        return np.sort(pd.unique(np.concatenate(marks)))


def folder_stem(file: Path) -> Path:
    """The start of the usual folder for a file's releases. The course's own may be read-only."""
    home = Path.cwd().resolve() if file.parent == DATA else file.parent
    return home / file.name.replace(".", "-")


def marks_of(*texts: str) -> Marks:
    """A mark for each text."""
    return hash_array(np.array(texts, dtype=object), categorize=False)


def _cell_hashes(cells: pd.Series) -> Marks:
    """The same for 30, 30.0 and "30", since one more row can change a column's dtype."""
    if cells.dtype.kind in "iuf":
        return hash_array(cells.to_numpy(float, na_value=np.nan))
    rows, texts = distinct_texts(cells)
    numbers = pd.to_numeric(pd.Series(texts), errors="coerce").to_numpy(float)
    is_word = np.isnan(numbers) & np.array(list(map(bool, texts)))
    return np.where(is_word, marks_of(*texts), hash_array(numbers))[rows]


def _totals(hashes: np.ndarray, person: NDArray[np.intp]) -> tuple[NDArray[np.intp], Marks]:
    """The people who have rows, and the sum of each one's hashes, which no reordering changes."""
    rows = np.bincount(person)
    totals = np.zeros(len(rows), np.uint64)
    np.add.at(totals, person, hashes)
    return np.flatnonzero(rows), totals[rows > 0]


def _sha256(hashes: Marks) -> str:
    return hashlib.sha256(np.sort(hashes).astype("<u8").tobytes()).hexdigest()
