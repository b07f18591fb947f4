"""How many people a table's fields single out, and what their groups give away."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from course_lib.columns import Floats, column, number_in, numbers_in
from course_lib.privacy.parameters import require_positive

Codes = NDArray[np.intp]


def joinability(
    table: pd.DataFrame, fields: Sequence[str], *, sensitive: str | None = None
) -> pd.DataFrame:
    """Add the fields one at a time, and measure the groups of rows that agree on all so far.

    Parameters
    ----------
    table
        One row per person. In the `fields`, missing is a value of its own.
    fields
        The columns that an outsider might know.
    sensitive
        The column that an outsider wants to learn.

    Returns
    -------
    One row per `field`: the `combinations` that occur, the `lone_records` that share theirs with
    nobody, their `lone_share`, and `k`, the smallest group. With `sensitive` also `l`, the fewest
    distinct sensitive values in a group, and `t`, the furthest that a group's mix of them lies
    from the table's: by ordered distance for numbers, else by total variation. A missing secret
    is no value: it adds nothing to `l`, and `t` is taken over the rest.
    """
    fields = [fields] if isinstance(fields, str) else list(fields)
    columns = [column(table, field) for field in fields]
    secrets = None if sensitive is None else column(table, sensitive)
    if not fields:
        raise ValueError(f"Name at least one field of: {', '.join(map(str, table.columns))}.")
    if not len(table):
        raise ValueError("The table has no rows. Check the file, or the filter that made it.")
    if secrets is not None:
        secret, ordered = _secret_codes(secrets)

    group = np.zeros(len(table), dtype=np.intp)
    rows = []
    for field, values in zip(fields, columns, strict=True):
        codes = _codes(values)
        group = pd.factorize(group * (codes.max() + 1) + codes)[0]
        sizes = np.bincount(group)
        lone = int((sizes == 1).sum())
        row = {"field": field, "combinations": len(sizes), "lone_records": lone}
        row |= {"lone_share": lone / len(table), "k": int(sizes.min())}
        if secrets is not None:
            row["l"], row["t"] = _diversity_and_closeness(group, secret, ordered)
        rows.append(row)
    return pd.DataFrame(rows)


def _codes(values: pd.Series) -> Codes:
    """Number the distinct values from 0. Every kind of missing value shares the last number."""
    codes, distinct = pd.factorize(values)
    return np.where(codes < 0, len(distinct), codes)


def _holds_numbers(values: pd.Series) -> bool:
    """Whether every filled cell is a number, whatever the column's dtype."""
    kind = pd.api.types.infer_dtype(np.asarray(values.dropna()))
    return kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def _secret_codes(secrets: pd.Series) -> tuple[Codes, bool]:
    """Number the secrets from 0, or -1 for a blank. If all are numbers, they keep their order."""
    if secrets.dtype.kind not in "iuf":
        secrets = secrets.astype(object).mask(secrets.astype(str).str.strip() == "")
    ordered = _holds_numbers(secrets)
    return pd.factorize(secrets, sort=ordered)[0], ordered


def _diversity_and_closeness(group: Codes, secret: Codes, ordered: bool) -> tuple[int, float]:
    """l and t. `mix` has a row for each secret that occurs in a group, with its share there."""
    known = pd.DataFrame({"group": group, "secret": secret})[secret >= 0]
    if known.empty:
        return 0, np.nan
    overall = np.bincount(known["secret"]) / len(known)
    mix = known.groupby(["group", "secret"]).size().reset_index(name="rows")
    mix["share"] = mix["rows"] / mix.groupby("group")["rows"].transform("sum")
    diversity = np.bincount(mix["group"], minlength=group.max() + 1).min()
    if ordered and len(overall) > 1:
        return int(diversity), _ordered_distance(mix, overall)
    # Total variation: add up the shares that a group has beyond the table's.
    excess = (mix["share"] - overall[mix["secret"]]).clip(lower=0)
    return int(diversity), float(excess.groupby(mix["group"]).sum().max())


def _ordered_distance(mix: pd.DataFrame, overall: Floats) -> float:
    """The largest, over groups, of the mean gap between its cumulative shares and the table's.

    A group's cumulative share is 0 before its first secret, and stays level from each of its
    secrets to the next. So we add the gaps a stretch at a time, and not a value at a time.
    """
    groups, curve = mix.groupby("group"), overall.cumsum()
    next_secret = groups["secret"].shift(-1, fill_value=len(curve))
    before = _sum_of_gaps(curve, 0, 0, groups["secret"].first())
    after = _sum_of_gaps(curve, groups["share"].cumsum(), mix["secret"], next_secret)
    totals = before + pd.Series(after).groupby(mix["group"]).sum()
    return max(0.0, float(totals.max()) / (len(curve) - 1))


def _sum_of_gaps(curve: Floats, level: Any, start: Any, end: Any) -> Floats:
    """``abs(curve[start:end] - level).sum()`` for a rising curve, for many stretches at once."""
    running = np.append(0, curve.cumsum())
    crossing = np.clip(np.searchsorted(curve, level), start, end)  # The curve passes the level.
    below = level * (crossing - start) - (running[crossing] - running[start])
    above = running[end] - running[crossing] - level * (end - crossing)
    return np.asarray(below + above)


def coarsen(values: ArrayLike, width: float) -> pd.Series:
    """Replace each number by the bottom of its band: with `width` 10, 17.28 becomes 10."""
    require_positive(width=width)
    cells = values if isinstance(values, pd.Series) else pd.Series(np.asarray(values))
    if not _holds_numbers(cells):
        raise ValueError(
            f"Only numbers can be put in bands, and {cells.name or 'this'} holds other values. "
            "For codes, keep their first characters, as in table['postcode'].str[:3]."
        )
    step = number_in(width)
    ratio = numbers_in(cells) / step
    # 0.3 / 0.1 is 2.9999999999999996, and 3 * 0.1 is 0.30000000000000004. We allow for both.
    bands, places = np.unique(np.floor(ratio * (1 + 1e-15 * np.sign(ratio))), return_inverse=True)
    bottoms = np.array([float(Decimal(band) * Decimal(str(step))) for band in bands])
    return pd.Series(bottoms[places], cells.index, name=cells.name)
