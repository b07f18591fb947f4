"""Reading back a survey's saved tables, even after a spreadsheet has sorted them."""

import math
from collections.abc import Sequence

import numpy as np

from course_tools.publishing.csv_files import SavedCsv
from course_tools.publishing.surveys.answers import cells_of
from course_tools.publishing.surveys.codebook import Codebook


def read_counts(
    saved: SavedCsv, book: Codebook, names: Sequence[str], beside: str
) -> tuple[list[int], np.ndarray]:
    """`noisy` and the column `beside` it, in declared order."""
    shape = book.shape(names)
    place = cells_of(read_codes(saved, book, names), shape, range(len(names)))
    order = place.argsort()
    if not np.array_equal(place[order], np.arange(math.prod(shape))):
        raise ValueError(f"{saved.name} must list each combination of labels once")
    return list(map(int, saved.numbers("noisy", whole=True)[order])), saved.numbers(beside)[order]


def read_codes(saved: SavedCsv, book: Codebook, names: Sequence[str]) -> np.ndarray:
    """A row of codes for each line of a saved file, and a column for each of `names`."""
    codes = [saved.codes(name, book.labels(name)) for name in names]
    return np.array(codes, np.int16).reshape(len(names), len(saved)).T
