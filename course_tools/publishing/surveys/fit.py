"""How a table fits its codebook, and the stops for one whose labels would say something false.

Only gross mismatches stop a release, because a stop that depends on the rows is outside epsilon.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_lib.columns import Floats, column, plain_name
from course_tools.publishing.distinct import distinct_texts
from course_tools.publishing.surveys.answers import Answers
from course_tools.publishing.surveys.means import Mean, title
from course_tools.publishing.surveys.questions import (
    BLANK,
    OTHER,
    UNLISTED,
    Choices,
    Question,
    TickBoxes,
)
from course_tools.publishing.surveys.ranges import Bands, blanks, numbers

_SEVERAL_TICKS, _OUT_OF_BOUNDS, _ONE_CODE = 0.02, 0.25, 0.005  # Shares of rows that stop a release.
_LIKE_A_CODE = re.compile(r"0|-\d+|9*[6-9]|9+\.9+|([6-8])\1+")
_PLAINLY_A_CODE = re.compile(r"-9|-9+[6-9]|99+[6-9]")


class Fit(NamedTuple):
    """Counts of a column's rows. `unforeseen` are those not listed, less any that say "Other"."""

    blank: int
    not_listed: int
    other: int
    never_given: str
    unforeseen: int


def fits(
    table: pd.DataFrame, book: Mapping[str, Question], means: Sequence[Mean]
) -> dict[str, Fit]:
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


def mismatch(
    table: pd.DataFrame, book: Mapping[str, Question], means: Sequence[Mean]
) -> str | None:
    """The first sign that the table is not what the codebook and the means take it for."""
    for name, question in book.items():
        if isinstance(question, Choices) and (
            problem := _hidden_ticks(column(table, name), question)
        ):
            return (
                f"{name!r} looks like tick boxes, whose ticks would be counted as other. {problem}"
            )
        if isinstance(question, Bands) and (
            problem := _code_in_bands(column(table, name), question)
        ):
            return f"{name!r} {problem}"
    for name, fit in fits(table, book, means).items():
        # A question that few were asked is judged by its own answers, if there are enough.
        answers = len(table) - fit.blank if fit.unforeseen >= 10 else len(table)
        if 2 * fit.unforeseen > answers:
            return (
                f"Most answers to {name!r} are not in the codebook, or are no numbers. Check it "
                "against the form. Is a choice misspelt? Does the export hold the choices' "
                "numbers, or TRUE and FALSE, in place of their words? Do numbers need Bands(...), "
                "or dates Dates(...) and perhaps its format=? If the answers really are write-ins, "
                "replace them in the file with the word Other."
            )
    values = (numbers(column(table, mean.column), mean.missing) for mean in means)
    return next(filter(None, map(_mismatch_in_mean, means, values)), None)


def split_over_forms(rows: Answers) -> str | None:
    """Whether a person's answers are in several rows, so that any one would show false blanks."""
    person, used = rows.people.of_row, ~np.asarray(rows.empty)
    for name, blank in rows.blank.items():
        answered = np.bincount(person, ~blank)[person] > 0
        if 3 * (blank & used & answered).sum() > used.sum():
            return (
                f"{name!r} is blank in many rows of people who answered it in another row, as when "
                "columns come from different forms. They would count as not having answered. "
                "Publish each form's columns in a release of its own."
            )
    return None


def _hidden_ticks(cells: pd.Series, question: Choices) -> str | None:
    rows, texts = distinct_texts(cells)
    counts = np.bincount(rows % len(texts), minlength=len(texts))
    places = question.places(pd.Series(texts))
    unread = places == UNLISTED
    if isinstance(question, TickBoxes):
        unread &= question.ticks(pd.Series(texts))[0][:, -1]
    for separators, option in {",;|": "", ",;| ": ", with separators=' '"}.items():
        boxes = TickBoxes(question.listed, separators=separators)
        ticks = sum(counts[n] for n in np.flatnonzero(unread) if min(boxes.ticked(texts[n])) >= 0)
        if ticks > max(1, _SEVERAL_TICKS * counts[places != BLANK].sum()):
            if isinstance(question, TickBoxes) and not option:
                return "Check its separators= and most= against the form."
            return f"In the codebook, give its list to TickBoxes{option}."
    return None


def _codes(values: Floats, known: int, declared: Sequence[float] | None, plain: bool) -> list[str]:
    """The common values that look like a code for no answer. With `plain`, only the plainest."""
    distinct, counts = np.unique(values, return_counts=True)
    look = _PLAINLY_A_CODE if plain or declared else _LIKE_A_CODE
    common = distinct[(counts > max(2, _ONE_CODE * known)) & (declared != ())]
    return [code for value in common if look.fullmatch(code := f"{value:.15g}")]


def _declare(codes: list[str], declared: Sequence[float] | None, where: str) -> str:
    every = ", ".join([*(f"{code:.15g}" for code in declared or []), *codes])
    real = "" if declared else " If it is a real value, say so with missing=[]."
    advice = f"If that stands for no answer, give its {where} missing=[{every}].{real}"
    return f"often holds {' and '.join(codes)}. {advice}"


def _code_in_bands(cells: pd.Series, bands: Bands) -> str | None:
    """A band with no end would take in a code such as 999."""
    values, edges = numbers(cells, bands.missing), bands.edges
    open_ended = (np.isinf(edges[0]) & (values < edges[1])) | (
        np.isinf(edges[-1]) & (values >= edges[-2])
    )
    codes = _codes(values[open_ended], int((~np.isnan(values)).sum()), bands.missing, plain=True)
    return _declare(codes, bands.missing, "Bands") if codes else None


def outside_bounds(mean: Mean, values: Floats) -> Floats:
    """The values that the mean would move to its bounds."""
    return values[(values < mean.bounds[0]) | (values > mean.bounds[1])]


def _mismatch_in_mean(mean: Mean, values: Floats) -> str | None:
    outside, known = outside_bounds(mean, values), int((~np.isnan(values)).sum())
    bounds = "bounds=({:g}, {:g})".format(*mean.bounds)
    codes = _codes(outside, known, mean.missing, plain=False)
    if (~np.isin(outside, [*map(float, codes)])).sum() > _OUT_OF_BOUNDS * known:
        return (
            f"Over a quarter of the numbers in {mean.column!r} are outside its {bounds}, and would "
            "count as the nearer bound. Are the bounds in the unit that the form asked for?"
        )
    return (
        f"Outside its {bounds}, {mean.column!r} {_declare(codes, mean.missing, 'Mean')}"
        if codes
        else None
    )
