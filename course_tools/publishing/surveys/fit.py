"""How a table fits its codebook, and the stops for one whose labels would say something false.

Only gross mismatches stop a release, because a stop that depends on the rows is outside epsilon.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_lib.columns import Floats, column, plain_name
from course_tools.publishing.distinct import distinct_texts
from course_tools.publishing.surveys.codebook import Codebook
from course_tools.publishing.surveys.means import Mean, title
from course_tools.publishing.surveys.questions import (
    BLANK,
    OTHER,
    UNLISTED,
    Choices,
    Question,
    TickBoxes,
)
from course_tools.publishing.surveys.ranges import blanks, numbers

_SEVERAL_TICKS, _OUT_OF_BOUNDS, _ONE_CODE = 0.02, 0.25, 0.005  # Shares of rows that stop a release.
_LIKE_A_CODE = re.compile(r"0|-\d+|9*[6-9]|9+\.9+|([6-8])\1+")


class Fit(NamedTuple):
    """Counts of a column's rows. `unforeseen` are those not listed, less any that say "Other"."""

    blank: int
    not_listed: int
    other: int
    never_given: str
    unforeseen: int


def fits(table: pd.DataFrame, book: Codebook, means: Sequence[Mean]) -> dict[str, Fit]:
    """For each column of the codebook, and each mean."""
    found = {name: _fit(column(table, name), question) for name, question in book.items()}
    for mean in means:
        values = numbers(cells := column(table, mean.column), mean.missing)
        blank, other = int(blanks(cells, values, mean.missing).sum()), int(np.isnan(values).sum())
        found[title(mean)] = Fit(blank, other - blank, other, "", other - blank)
    return found


def _fit(cells: pd.Series, question: Question) -> Fit:
    if isinstance(question, TickBoxes):
        ticks, blank = question.ticks(cells)
        counts, unlisted = ticks.sum(axis=0), ticks[:, -1] & ~blank
    else:
        places = question.places(cells)
        counts = np.bincount(question.codes(places), minlength=len(question.labels))
        blank, unlisted = places == BLANK, places == UNLISTED
    rows, texts = distinct_texts(cells[unlisted])
    says_other = np.array([OTHER in re.split(" ?[,;|] ?", plain_name(text)) for text in texts])[
        rows
    ]
    unused = ", ".join(label for label, n in zip(question.listed, counts, strict=False) if not n)
    return Fit(int(blank.sum()), len(rows), int(counts[-1]), unused, int((~says_other).sum()))


def mismatch(table: pd.DataFrame, book: Codebook, means: Sequence[Mean]) -> str | None:
    """The first sign that the table is not what the codebook and the means take it for."""
    for name, question in book.items():
        if type(question) is Choices and _holds_ticks(column(table, name), question):
            return (
                f"{name!r} looks like tick boxes: some cells hold listed answers with a separator, "
                "and would be counted as other. Put TickBoxes(...) around its list in the codebook."
            )
    for name, fit in fits(table, book, means).items():
        if 2 * fit.unforeseen > len(table):
            return (
                f"Most answers to {name!r} are not in the codebook, or are no numbers. Check it "
                "against the form. Is a choice misspelt? Does the export hold the choices' "
                "numbers, or TRUE and FALSE, in place of their words? Do numbers need Bands(...), "
                "or dates Dates(...) and perhaps its format=? If the answers really are write-ins, "
                "replace them in the file with the word Other."
            )
    values = (numbers(column(table, mean.column), mean.missing) for mean in means)
    return next(filter(None, map(_mismatch_in_mean, means, values)), None)


def _holds_ticks(cells: pd.Series, question: Choices) -> bool:
    rows, texts = distinct_texts(cells[question.places(cells) == UNLISTED])
    boxes = TickBoxes(question.listed, separators=",;| ")
    several = np.array([min(boxes.ticked(text)) >= 0 for text in texts])[rows]
    return bool(several.sum() > max(1, _SEVERAL_TICKS * len(cells)))


def outside_bounds(mean: Mean, values: Floats) -> Floats:
    """The values that the mean would move to its bounds."""
    return values[(values < mean.bounds[0]) | (values > mean.bounds[1])]


def _mismatch_in_mean(mean: Mean, values: Floats) -> str | None:
    outside, known = outside_bounds(mean, values), int((~np.isnan(values)).sum())
    bounds = "bounds=({:g}, {:g})".format(*mean.bounds)
    distinct, counts = np.unique(outside, return_counts=True)
    common = distinct[counts > max(2, _ONE_CODE * known)]
    codes = [code for value in common if _LIKE_A_CODE.fullmatch(code := f"{value:.15g}")]
    if (~np.isin(outside, [*map(float, codes)])).sum() > _OUT_OF_BOUNDS * known:
        return (
            f"Over a quarter of the numbers in {mean.column!r} are outside its {bounds}, and would "
            "count as the nearer bound. Are the bounds in the unit that the form asked for?"
        )
    if codes:
        return (
            f"{mean.column!r} often holds {' and '.join(codes)}, which is outside its {bounds}. If "
            f"that stands for no answer, give the Mean missing=[{', '.join(codes)}]. If it is a "
            "real value, widen the bounds."
        )
    return None
