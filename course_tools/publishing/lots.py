"""Which of a person's rows count, when they have more than the limit."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def new_seed(rng: np.random.Generator | None) -> int:
    """A seed for `kept_rows`, small enough for JSON."""
    return int(np.random.default_rng(rng).integers(2**53))


def kept_rows(
    person: NDArray[np.intp],
    names: list[str] | None,
    content: NDArray[np.integer],
    limit: int,
    seed: int,
) -> NDArray[np.bool_]:
    """Keep `limit` of each person's rows, chosen by lot.

    `person` is a place in `names`. `content` stands for what each row says, so that the order of
    the file does not matter. A person's lots come from the seed and their own id, never from other
    people's rows. So the guarantee holds for every seed, and the seed can be published.
    """
    kept = np.bincount(person)[person] <= limit
    crowded = np.flatnonzero(~kept)
    crowded = _by_person(crowded, person[crowded], content[crowded])
    owner = person[crowded]
    nth = np.arange(len(owner)) - np.searchsorted(owner, owner)
    ids = np.array(names or [], dtype=object)
    tickets = pd.util.hash_array(ids, hash_key=f"{seed:016x}", categorize=False)
    lots = pd.util.hash_array(tickets[owner] + nth.astype(np.uint64))
    kept[_by_person(crowded, owner, lots)[nth < limit]] = True
    return kept


def _by_person(
    rows: NDArray[np.intp], person: NDArray[np.intp], key: NDArray[np.integer]
) -> NDArray[np.intp]:
    """`rows` sorted by person and then by key. Two plain sorts are far quicker than `lexsort`."""
    order = np.argsort(key)
    return rows[order[np.argsort(person[order] * len(rows) + np.arange(len(rows)))]]
