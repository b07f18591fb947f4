"""What bounded noise on a model's answers costs in accuracy. This noise guarantees nothing."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import Floats
from course_lib.models.cell import CellModel
from course_lib.models.scores import accuracy
from course_lib.privacy.parameters import require_non_negative, require_whole
from course_lib.stream import SEED, Stream

LEVELS = (0.0, 0.02, 0.04, 0.08, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8)


def masked_answers(model: Any, queries: Any, *, level: float, repeat: int = 0) -> Floats:
    """A fitted model's chances of a 1, with uniform noise from -`level` to `level`.

    Each published number gets one draw. A `CellModel` publishes one number per occupied cell,
    kept between 0 and 1, and its fallback without noise. Any other model publishes one per query.
    """
    require_non_negative(level=level)
    answers = np.asarray(model.predict_proba(queries))[:, 1]
    if not isinstance(model, CellModel):
        return np.asarray(answers + level * _uniform(74_000 + 13 * repeat, len(answers)))
    published = model.shares_ + level * _uniform(75_000 + 13 * repeat, len(model.shares_))
    places = model.locate(queries)
    return np.where(places < 0, answers, published.clip(0, 1)[places])


@lru_cache(maxsize=64)  # Every level of a sweep scales the same draws.
def _uniform(offset: int, size: int) -> Floats:
    stream = Stream(SEED + offset)
    return np.array([2 * stream.draw() - 1 for _ in range(size)])


def noise_sweep(
    model: Any, queries: Any, y: Any, *, levels: Sequence[float] = LEVELS, repeats: int = 20
) -> pd.DataFrame:
    """The accuracy of `masked_answers`: one row for each level, one column for each repeat."""
    require_whole(repeats=repeats)
    scores = [
        [accuracy(masked_answers(model, queries, level=level, repeat=r), y) for r in range(repeats)]
        for level in levels
    ]
    return pd.DataFrame(scores, index=pd.Index(levels, name="level")).rename_axis(columns="repeat")
