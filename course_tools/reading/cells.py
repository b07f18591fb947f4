"""A file's cells as text. A column keeps each text once, so that a rule is applied to it once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Column:
    """Each row's place in `texts`, and the line that the row starts on."""

    places: NDArray[np.intp]
    texts: list[str]
    lines: NDArray[np.intp]
    name: str = ""

    def each(self, of_texts: Iterable[bool]) -> NDArray[np.bool_]:
        """True or false for each row, from the same for each text."""
        return np.fromiter(of_texts, bool, len(self.texts))[self.places]

    def lines_with(self, texts: Iterable[str]) -> NDArray[np.intp]:
        """The lines that hold any of these."""
        wanted = set(texts)
        return self.lines[self.each(map(wanted.__contains__, self.texts)) if wanted else slice(0)]

    def only(self, rows: NDArray[np.bool_], lines: NDArray[np.intp], name: str) -> Self:
        """Some rows, which start on `lines`, under a name."""
        places, used = pd.factorize(self.places[rows])
        texts = np.array(self.texts, object)[used].tolist()
        return replace(self, places=places, texts=texts, lines=lines, name=name)

    def quote(self, text: str) -> str:
        """Start an error about a cell."""
        return f"Line {self.lines_with([text])[0]}: {text!r} in column {self.name!r}"


@dataclass(frozen=True)
class Cells:
    """The columns of a whole file, with the line and the number of cells of each row."""

    columns: list[Column]
    lines: NDArray[np.intp]
    widths: NDArray[np.intp]

    @classmethod
    def of(cls, distinct: Iterable[Any], lines: NDArray[np.intp], widths: NDArray[np.intp]) -> Self:
        """From what `pd.factorize` gives for each column. Cells are trimmed."""
        columns = [
            Column(places, [*map(str.strip, texts.tolist())], lines) for places, texts in distinct
        ]
        return cls(columns, lines, widths)

    def row(self, place: int) -> list[str]:
        """One row's cells."""
        return [c.texts[c.places[place]] for c in self.columns[: self.widths[place]]]
