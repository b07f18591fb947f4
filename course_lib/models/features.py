"""From the bundled tables to the numbers that a linear model reads."""

from collections.abc import Mapping, Sequence

import pandas as pd

from course_lib.columns import as_floats, column
from course_lib.subscribers import AXES

# Fixed here, so that they are public and no training row can move them.
SUBSCRIBER_BOUNDS = {
    "mean_consumption": (0, 40),
    "volatility": (0, 30),
    "household": (1, 6),
    "satisfaction": (1, 5),
    "readings": (1, 3),
    "zero_reading": (0, 1),
    "per_person": (0, 20),
}
ADULT_BOUNDS = {
    "age": (17, 90),
    "education_num": (1, 16),
    "hours_per_week": (1, 99),
    "capital_gain": (0, 20_000),
    "capital_loss": (0, 3_000),
}
# The values that the data set's own documentation lists.
_ADULT_VALUES = {
    "workclass": "Private Self-emp-not-inc Self-emp-inc Federal-gov Local-gov State-gov "
    "Without-pay Never-worked",
    "marital_status": "Married-civ-spouse Divorced Never-married Separated Widowed "
    "Married-spouse-absent Married-AF-spouse",
    "occupation": "Tech-support Craft-repair Other-service Sales Exec-managerial Prof-specialty "
    "Handlers-cleaners Machine-op-inspct Adm-clerical Farming-fishing Transport-moving "
    "Priv-house-serv Protective-serv Armed-Forces",
    "relationship": "Wife Own-child Husband Not-in-family Other-relative Unmarried",
}
_WIDTH = 4


def _numbers(table: pd.DataFrame, name: str) -> pd.Series:
    return pd.Series(as_floats(column(table, name)), table.index)


def _indicators(table: pd.DataFrame, values: Mapping[str, Sequence[str]]) -> dict[str, pd.Series]:
    return {
        f"{name}={value}": column(table, name).isin([value]).astype(float)
        for name in values
        for value in values[name]
    }


def standardised_columns(table: pd.DataFrame, training: pd.DataFrame) -> pd.DataFrame:
    """The twelve subscriber columns, less the mean and over the spread of the `training` rows."""

    def twelve(rows: pd.DataFrame) -> pd.DataFrame:
        numbers = {name: _numbers(rows, name) for name in SUBSCRIBER_BOUNDS}
        return pd.DataFrame(numbers | _indicators(rows, {"region": AXES["region"]}))

    reference = twelve(training)
    # A constant column's spread is rounding error, so it is only centred.
    spread = reference.std(ddof=0).where(reference.nunique() > 1, 1)
    return (twelve(table) - reference.mean()) / spread


def _bounded_columns(
    table: pd.DataFrame,
    bounds: Mapping[str, tuple[int, int]],
    values: Mapping[str, Sequence[str]],
) -> pd.DataFrame:
    numbers = {
        name: (_numbers(table, name).clip(low, high) - (low + high) / 2) * (_WIDTH / (high - low))
        for name, (low, high) in bounds.items()
    }
    return pd.DataFrame(numbers | _indicators(table, values)).fillna(0.0)


def subscriber_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The twelve subscriber columns, scaled by public constants: no row affects another.

    Numbers are clipped to `SUBSCRIBER_BOUNDS` and stretched to run from -2 to 2. Missing is 0.
    """
    return _bounded_columns(table, SUBSCRIBER_BOUNDS, {"region": AXES["region"]})


def adult_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Like `subscriber_columns`, for Adult: five numbers in `ADULT_BOUNDS` and 35 indicators."""
    return _bounded_columns(table, ADULT_BOUNDS, {n: v.split() for n, v in _ADULT_VALUES.items()})
