"""A limit on the epsilon spent on one set of people."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from os import PathLike
from pathlib import Path

import pandas as pd

from course_lib.privacy.parameters import require_positive
from course_tools.publishing.folder import private_path
from course_tools.publishing.journal import journal

Charges = list[tuple[str, float]]


def _as_meant(epsilon: float) -> Fraction:
    """One twentieth for 0.05, so that twenty of them make exactly 1."""
    simple = Fraction(epsilon).limit_denominator(10**9)
    return simple if float(simple) == epsilon else Fraction(str(epsilon))


class Budget:
    """A ledger of pure epsilon that refuses to overspend.

    With a `path` it is kept in that file, and the same call opens it again after a restart.
    Without one it lasts as long as the kernel.
    """

    def __init__(self, *, epsilon: float, path: str | PathLike[str] | None = None) -> None:
        require_positive(epsilon=epsilon)
        self.path = None if path is None else private_path(Path(path))
        self._total = float(epsilon)
        self._in_memory: Charges = []
        with self._charges():  # Makes the file, or finds that it holds another total.
            pass

    @contextmanager
    def _charges(self) -> Iterator[Charges]:
        """The charges so far. Any that are appended are kept."""
        if self.path is None:
            yield self._in_memory
            return
        with journal(self.path, "budget (purpose TEXT, epsilon REAL)") as records:
            add = "INSERT INTO budget VALUES (?, ?)"
            stored = [tuple(row) for row in records.execute("SELECT * FROM budget ORDER BY rowid")]
            (_, total), *charges = stored or [("the total", self._total)]
            if total != self._total:
                raise ValueError(
                    f"{self.path} holds a budget of {total:g}, not {self._total:g}. "
                    f"Open it with epsilon={total!r}."
                )
            yield charges
            records.executemany(add, [("the total", total), *charges][len(stored) :])

    def _left(self, charges: Charges) -> Fraction:
        spent = sum(_as_meant(epsilon) for _, epsilon in charges)
        return max(_as_meant(self._total) - spent, Fraction(0))

    @property
    def spent(self) -> float:
        """The sum of all charges."""
        with self._charges() as charges:
            return float(_as_meant(self._total) - self._left(charges))

    @property
    def remaining(self) -> float:
        """What can still be charged."""
        with self._charges() as charges:
            return float(self._left(charges))

    @property
    def ledger(self) -> pd.DataFrame:
        """One row for each charge, with its `purpose` and `epsilon`."""
        with self._charges() as charges:
            return pd.DataFrame(charges, columns=["purpose", "epsilon"])

    def require(self, *, epsilon: float) -> None:
        """Raise `ValueError` unless `epsilon` is left. This spends nothing."""
        with self._charges() as charges:
            self._require(epsilon, charges)

    def charge(self, *, epsilon: float, purpose: str = "") -> None:
        """Spend `epsilon`, or raise `ValueError` and spend nothing. Call it before drawing."""
        with self._charges() as charges:
            self._require(epsilon, charges)
            charges.append((purpose, float(epsilon)))

    def _require(self, epsilon: float, charges: Charges) -> None:
        require_positive(epsilon=epsilon)
        left = self._left(charges)
        if _as_meant(float(epsilon)) > left and float(epsilon) != float(left):
            raise ValueError(
                f"This needs epsilon {epsilon}, but the budget has {float(left)} left of "
                f"{self._total}. Ask for less, or reuse what you have already released."
            )

    def __repr__(self) -> str:
        kept = f"is kept in {self.path.name}" if self.path else "lasts only as long as the kernel"
        return (
            f"Budget: {self.spent:g} of {self._total:g} spent, {self.remaining:g} left. "
            f"This ledger {kept}."
        )


def check_budget(budget: Budget | None) -> None:
    """Refuse a bare number, which would limit nothing."""
    if not isinstance(budget, Budget | None):
        raise ValueError(f"budget must be a Budget(epsilon=...); got {budget!r}.")
