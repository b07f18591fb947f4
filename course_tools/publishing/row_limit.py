"""Which of a person's rows count, when they have more than the limit."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course_tools.publishing.people import People


def new_seed(rng: np.random.Generator | None) -> int:
    """A seed for `kept_rows`, small enough for JSON."""
    return int(np.random.default_rng(rng).integers(2**53))


def kept_rows(
    people: People,
    content: NDArray[np.integer],
    limit: int,
    seed: int,
    empty: NDArray[np.bool_] | None = None,
) -> NDArray[np.bool_]:
    """Keep `limit` of each person's rows, chosen at random. Any that are `empty` come last.

    `content` is a number for what each row adds to the release: two rows may have one number only
    if they add the same. A person's rows are put in that order, and the nth gets a ticket from n,
    the seed and their id. The lowest tickets win. Nothing here depends on other people or on the
    order of the file. So the guarantee holds for every seed, and the seed can be published.
    """
    person = people.of_row
    kept = np.bincount(person)[person] <= limit
    crowded = np.flatnonzero(~kept)
    last = np.zeros(len(person), np.uint64) if empty is None else empty.astype(np.uint64) << 63
    crowded = _by_person(crowded, person[crowded], (content.astype(np.uint64) ^ last)[crowded])
    owner = person[crowded]
    nth = np.arange(len(owner)) - np.searchsorted(owner, owner)
    ids = np.array(people.ids, dtype=object)
    of_id = pd.util.hash_array(ids, hash_key=f"{seed:016x}", categorize=False)
    tickets = pd.util.hash_array(of_id[owner] + nth.astype(np.uint64)) >> 1 | last[crowded]
    kept[_by_person(crowded, owner, tickets)[nth < limit]] = True
    return kept


def _by_person(
    rows: NDArray[np.intp], person: NDArray[np.intp], key: NDArray[np.integer]
) -> NDArray[np.intp]:
    """`rows` sorted by person and then by key. Two plain sorts are far quicker than `lexsort`."""
    order = np.argsort(key, kind="stable")
    return rows[order[np.argsort(person[order] * len(rows) + np.arange(len(rows)))]]
