"""The path that every kind of release takes: check, read, charge, draw. At once, or once for all.

A kind supplies its `Settings` and what it has `Published`, and lists its loader in loading.py.
"""

import json
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, TypeVar

import numpy as np
import pandas as pd

from course_lib.columns import plain_name
from course_tools.publishing.budget import Budget, check_budget
from course_tools.publishing.folder import holds_release, naming_damage, private_path, read_manifest
from course_tools.publishing.ledger import SECOND_RELEASE, Ledger, Request
from course_tools.publishing.people import SimilarIds, check_similar_ids
from course_tools.publishing.saving import require_unused

Origin = Literal["drawn", "restored", "reopened", "found"]
Drawn = list[Any]
"""All that was random in a release, as plain lists and numbers, for the ledger to keep."""


class Published(Protocol):
    """A release of any kind. Nothing in it comes from the rows without noise."""

    @property
    def simulated(self) -> bool:
        """Whether its noise came from a repeatable generator."""

    @property
    def drawn(self) -> Drawn:
        """What `Settings.draw` gave, also after it has been saved and loaded."""

    def page(self, with_files: bool) -> str:
        """The page to publish, as HTML."""

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the publishable files to a new or empty folder: all of them, or none."""


Kind_co = TypeVar("Kind_co", bound=Published, covariant=True)
Kind = TypeVar("Kind", bound=Published)


class Settings(Protocol[Kind_co]):
    """The public settings of a release, checked without any data."""

    kind: ClassVar[str]

    @property
    def epsilon(self) -> float:
        """The total."""

    @property
    def rng(self) -> np.random.Generator | None:
        """None for real noise."""

    @property
    def purpose(self) -> str:
        """A few words for the budget's record."""

    def public(self) -> dict[str, Any]:
        """The settings as the manifest holds them."""

    def identity(self) -> str:
        """The settings as the ledger knows them. With the same rows, they get the same draw."""

    def read(self, table: pd.DataFrame, similar_ids: SimilarIds) -> Any:
        """The table's rows, with a `digest()`. Any refusal comes here, before the charge."""

    def draw(self, rows: Any) -> Drawn:
        """Bound each person's rows and add the noise. Nothing else may use the rows."""

    def release(self, drawn: Drawn) -> Kind_co:
        """What can be published, from the result of `draw` alone."""

    def load(self, folder: Path, manifest: dict[str, Any]) -> Kind_co:
        """A saved release of this kind."""


def make_release(
    table: pd.DataFrame,
    settings: Settings[Kind],
    *,
    similar_ids: SimilarIds = None,
    budget: Budget | None = None,
    folder: str | PathLike[str] | None = None,
    ledger: str | PathLike[str] | None = None,
) -> Kind:
    """Draw a release now or, given a `folder`, once and for all."""
    check_budget(budget)
    check_similar_ids(similar_ids)
    if folder is not None:
        rows = settings.read(table, similar_ids)
        return publish_once(Path(folder), rows, settings, budget, Ledger(ledger))[0]
    if ledger is not None:
        raise ValueError("The ledger records releases that are saved. Name a folder= as well.")
    if budget is not None:
        budget.require(epsilon=settings.epsilon)
    rows = settings.read(table, similar_ids)
    _charge(budget, settings)
    return settings.release(settings.draw(rows))


def publish_once(
    folder: Path, rows: Any, settings: Settings[Kind], budget: Budget | None, ledger: Ledger
) -> tuple[Kind, Origin]:
    """The release in `folder`, and how it came to be there."""
    folder = folder.expanduser().resolve()
    for private in filter(None, (ledger.path, budget.path if budget else None)):
        private_path(private, planned=folder)
    request = Request(str(folder), rows.digest(), settings.identity(), settings.epsilon)
    if holds_release(folder):
        saved = _reopen(folder, settings)
        known = ledger.vouch(request, _packed(saved.drawn), saved.simulated)
        return saved, "reopened" if known else "found"

    require_unused(folder)
    if settings.rng is None:
        outcome, is_new = ledger.draw_once(
            request, lambda: _charge(budget, settings), lambda: _packed(settings.draw(rows))
        )
    else:
        _charge(budget, settings)
        outcome, is_new = _packed(settings.draw(rows)), True
        ledger.note_simulation(request, outcome)
    release = settings.release(json.loads(outcome))
    release.save(folder)
    return release, "drawn" if is_new else "restored"


def _charge(budget: Budget | None, settings: Settings[Any]) -> None:
    if budget is not None:
        budget.charge(epsilon=settings.epsilon, purpose=settings.purpose)


def _packed(drawn: Drawn) -> bytes:
    return json.dumps(drawn).encode()


def _reopen(folder: Path, settings: Settings[Kind]) -> Kind:
    """The saved release, if it has these settings."""
    manifest = read_manifest(folder)
    asked = settings.public() | {"simulated": settings.rng is not None}
    for name, now in json.loads(json.dumps(asked, default=str)).items():
        with naming_damage(folder):
            was = manifest[name]
        is_column = name in ("x", "y", "person") and None not in (was, now)
        if plain_name(was) != plain_name(now) if is_column else was != now:
            raise ValueError(
                f"{folder} holds a release with {name}={was!r}, not {now!r}. "
                f"Change the setting back to open it. {SECOND_RELEASE}"
            )
    with naming_damage(folder):
        return settings.load(folder, manifest)
