"""From a table to whole-number codes, by fixed rules under which no row affects another's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_lib.columns import column
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.codebook import Codebook, CodebookLike, numbers
from course_tools.publishing.lots import kept_rows
from course_tools.publishing.people import SimilarIds, rows_digest, who_is_who


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """The rows that name somebody. Not private.

    `codes` has a column for each of the codebook's, and `amounts` one for each column that is
    averaged. `person` is a place in `names`, which is None if every row is a different person.
    """

    codes: NDArray[np.int16]
    amounts: NDArray[np.float64]
    person: NDArray[np.intp]
    names: list[str] | None
    nameless: int

    @cached_property
    def _content(self) -> NDArray[np.uint64]:
        # Rounded, since a CSV file and a workbook can differ in a number's last bits.
        with np.errstate(over="ignore"):
            rows = pd.DataFrame(dict(enumerate([*self.codes.T, *self.amounts.T.round(9) + 0.0])))
        return np.asarray(pd.util.hash_pandas_object(rows, index=False))

    def kept(self, max_rows: int, seed: int) -> NDArray[np.bool_]:
        """Which rows count: at most `max_rows` of each person's, chosen by lot."""
        return kept_rows(self.person, self.names, self._content, max_rows, seed)

    def limited_codes(self, max_rows: int, seed: int) -> NDArray[np.intp]:
        """The codes of the rows that count. Only their tallies may be used, not their order."""
        return self.codes[self.kept(max_rows, seed)].astype(np.intp)

    def digest(self) -> str:
        """A fingerprint of the answers, whatever the ids, order and spelling. Never published."""
        return self._digest

    @cached_property
    def _digest(self) -> str:
        return rows_digest(pd.DataFrame({"said": self._content}), self.person)


def answers(
    table: pd.DataFrame,
    codebook: Codebook,
    *,
    person: str | None,
    similar_ids: SimilarIds = None,
    averaged: Sequence[str] = (),
) -> Answers:
    """Read each row's person and answers. Rows that name nobody are left out, silently."""
    cells = {name: column(table, name) for name in [*codebook, *averaged]}
    if person is not None and column(table, person).name in {c.name for c in cells.values()}:
        raise ValueError(f"{person!r} names the people, so it cannot be published as well.")
    who, names = who_is_who(table, person, similar_ids)
    named = who >= 0
    codes = [codebook.codes(name, cells[name])[named] for name in codebook]
    amounts = [numbers(cells[name])[named] for name in averaged]
    return Answers(
        np.array(codes, np.int16).reshape(len(codes), named.sum()).T,
        np.array(amounts, float).reshape(len(amounts), named.sum()).T,
        who[named],
        names,
        int((~named).sum()),
    )


def coded_rows(
    table: pd.DataFrame,
    codebook: CodebookLike,
    *,
    person: str | None,
    max_rows: int = 1,
    seed: int,
    similar_ids: SimilarIds = None,
) -> NDArray[np.intp]:
    """One row of codes for each row that counts, and a column for each of the codebook's.

    A code is a place among the column's labels, of which "other" is the last. For every seed,
    adding a person adds at most `max_rows` rows, and changes no others. Not private.
    """
    require_whole(max_rows=max_rows)
    rows = answers(table, Codebook(codebook), person=person, similar_ids=similar_ids)
    return rows.limited_codes(max_rows, seed)
