"""A limit on the epsilon spent on one set of people."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from fractions import Fraction
from os import PathLike
from pathlib import Path

import pandas as pd

from course_lib.privacy.parameters import require_positive
from course_tools.publishing.errors import OverBudgetError, ReleaseError
from course_tools.publishing.folder import private_path
from course_tools.publishing.ledger.charges import TOTAL, Charge, Charges, catch_up, stored_charges
from course_tools.publishing.ledger.records import Ledger, ledger_path, open_ledger
from course_tools.publishing.ledger.request import Request


def exact_sum(epsilons: Iterable[float]) -> Fraction:
    """Takes 0.05 for one twentieth, so that twenty of them make exactly 1."""
    simple = ((Fraction(each).limit_denominator(10**9), each) for each in map(float, epsilons))
    return sum((s if float(s) == each else Fraction(str(each)) for s, each in simple), Fraction(0))


class Budget:
    """A total of pure epsilon for one set of people, which refuses to be overspent.

    A release or a plan that is given the budget charges it for every real release about the same
    people. With a `path` it is kept in the ledger and in that file, and the same call opens it
    again. Without one it lasts as long as the kernel.
    """

    def __init__(self, *, epsilon: float, path: str | PathLike[str] | None = None) -> None:
        require_positive(epsilon=epsilon)
        self.path = None if path is None else private_path(Path(path))
        if self.path and self.path == ledger_path():
            raise ReleaseError(f"{path} is the ledger. Give the budget a file of its own.")
        self._total = float(epsilon)
        self._in_memory: Charges = {}
        self._last_ledger: str | PathLike[str] | None = None
        self._needs_ledger = path is not None
        with self._charges():  # Makes the file, or finds that it holds another total.
            pass

    @contextmanager
    def transaction(
        self, path: str | PathLike[str] | None, request: Request | None
    ) -> Iterator[tuple[Ledger, Charges]]:
        """Open the ledger at `path`. What it gains for `request` is charged as it closes."""
        self._last_ledger, self._needs_ledger = path, True
        with open_ledger(path, request) as ledger:
            in_memory = nullcontext(dict(self._in_memory))
            with stored_charges(ledger, self.path) if self.path else in_memory as charges:
                total = charges.setdefault(TOTAL, Charge(TOTAL, self._total)).epsilon
                if total != self._total:
                    raise ReleaseError(
                        f"{self.path} is a budget of {total:g}, not {self._total:g}. "
                        f"Open it with epsilon={total!r}."
                    )
                catch_up(charges, ledger, request)
                releases = len(ledger.releases())
                yield ledger, charges
                if len(ledger.releases()) > releases:
                    catch_up(charges, ledger, request)
        self._in_memory |= charges

    @contextmanager
    def _charges(self) -> Iterator[Charges]:
        if self._needs_ledger:
            with self.transaction(self._last_ledger, None) as (_, charges):
                yield charges
        else:
            yield self._in_memory

    @property
    def ledger(self) -> pd.DataFrame:
        """One row for each charge, with its `purpose` and `epsilon`."""
        with self._charges() as charges:
            lines = [each[:2] for key, each in charges.items() if key != TOTAL and each.epsilon]
        return pd.DataFrame(lines, columns=["purpose", "epsilon"])

    @property
    def spent(self) -> float:
        """The sum of all charges. Releases made without the budget can take it past the total."""
        return float(exact_sum(self.ledger["epsilon"]))

    @property
    def remaining(self) -> float:
        """What can still be charged."""
        return float(self._left(self.ledger["epsilon"]))

    def _left(self, epsilons: Iterable[float]) -> Fraction:
        return max(exact_sum([self._total]) - exact_sum(epsilons), Fraction(0))

    def require(self, *, epsilon: float) -> None:
        """Raise `ValueError` unless `epsilon` is left. This spends nothing."""
        with self._charges() as charges:
            self.refuse_overspending(epsilon, charges)

    def charge(self, *, epsilon: float, purpose: str = "") -> None:
        """Spend `epsilon`, or raise `ValueError` and spend nothing. Call it before drawing."""
        with self._charges() as charges:
            self.refuse_overspending(epsilon, charges)
            charges[secrets.token_hex(8)] = Charge(str(purpose), float(epsilon))

    def leave_out(self, release: str) -> None:
        """Stop counting a `release` of `earlier_releases()` that is really about other people."""
        with self.transaction(self._last_ledger, None) as (ledger, charges):
            key = str(release)
            if key not in [entry.key for entry in ledger.releases()]:
                raise ReleaseError(f"{key!r:.80} is not a release in earlier_releases().")
            if key in charges and charges[key].certain:
                raise ReleaseError(
                    f"{key} is of the very rows that this budget is for. "
                    "For other people, make a budget with another path."
                )
            charges[key] = Charge("left out", 0.0, certain=False)

    def refuse_overspending(self, epsilon: float, charges: Charges) -> None:
        """`require`, inside a `transaction`."""
        require_positive(epsilon=epsilon)
        left = self._left(each.epsilon for key, each in charges.items() if key != TOTAL)
        if exact_sum([epsilon]) > left and float(epsilon) != float(left):
            likely = [key for key, each in charges.items() if each.epsilon and not each.certain]
            raise OverBudgetError(
                f"This needs epsilon {epsilon}, but the budget has {float(left)} left of "
                f"{self._total}. Ask for less, or reuse what you have already released."
                + "".join(
                    f" It counts {charges[key].epsilon:g} for {charges[key].purpose!r}; if that "
                    f"was about other people, call the budget's leave_out({key!r})."
                    for key in likely[:3]
                )
            )

    def __repr__(self) -> str:
        kept = f"is kept in {self.path.name}" if self.path else "lasts only as long as the kernel"
        return (
            f"Budget: {self.spent:g} of {self._total:g} spent, {self.remaining:g} left. It {kept}."
        )


def check_budget(budget: Budget | None) -> None:
    """Refuse a bare number, which would limit nothing."""
    if not isinstance(budget, Budget | None):
        raise ValueError(f"budget must be a Budget(epsilon=...); got {budget!r}.")
