"""The call that releases private synthetic rows."""

from os import PathLike

import numpy as np
import pandas as pd

from course_tools.publishing.ledger.budget import Budget
from course_tools.publishing.people import IdRules, SimilarIds, UnclearIds
from course_tools.publishing.publish import make_release
from course_tools.publishing.surveys.codebook import Codebook, CodebookLike
from course_tools.publishing.synthetic.release import SyntheticRelease
from course_tools.publishing.synthetic.settings import SyntheticSettings


def synthesise(
    table: pd.DataFrame,
    codebook: CodebookLike,
    *,
    person: str | None,
    epsilon: float,
    max_rows: int = 1,
    rows: int | None = None,
    similar_ids: SimilarIds = None,
    unclear_ids: UnclearIds = None,
    budget: Budget | None = None,
    folder: str | PathLike[str] | None = None,
    ledger: str | PathLike[str] | None = None,
    rng: np.random.Generator | None = None,
) -> SyntheticRelease:
    """Make up rows like the table's, so that any one person is hidden to `epsilon`.

    The rows come from a few noisy marginals, and keep only the relations that those hold. The
    method follows PrivBayes (Zhang and others, 2014); docs/synthetic.md has the proof.

    Parameters
    ----------
    codebook
        The columns to make up, at most 100.
    epsilon
        Above 0. It is the total, the choice of marginals included. Delta is 0.
    rows
        How many to make, up to 2,000,000. Leave it out for as many as a noisy count. It is
        published, so a real release takes only a round number, such as 50, 700 or 12,000.
    table, person, max_rows, similar_ids, unclear_ids, budget, folder, ledger, rng
        As for `release_tables`.
    """
    book, ids = Codebook(codebook), IdRules(similar_ids, unclear_ids)
    settings = SyntheticSettings(
        codebook=book, person=person, epsilon=epsilon, max_rows=max_rows, rows=rows
    )
    return make_release(SyntheticRelease, settings, table, ids, budget, rng, folder, ledger)
