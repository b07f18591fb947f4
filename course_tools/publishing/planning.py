"""The safeguards of every plan: its file is read afresh, and drawn from only when decided."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from course_lib.columns import column
from course_lib.datasets import DATA
from course_lib.privacy.parameters import require_whole
from course_tools.publishing.budget import Budget, check_budget
from course_tools.publishing.drawing import Settings, publish_once
from course_tools.publishing.ledger import Ledger
from course_tools.publishing.outcome import Outcome, Text
from course_tools.publishing.people import SimilarIds, check_similar_ids
from course_tools.publishing.report import InternalReport
from course_tools.reading.tables import read_table

_MOST_STAND_INS = 20_000_000
_WEAK_EPSILON = 5  # An outsider at even odds may become over 99% sure.


class PlanError(ValueError):
    """A setting that has to be mended before anything is drawn."""

    def _render_traceback_(self) -> list[str]:
        return [f"Stopped, with nothing drawn. {self}"]  # What a notebook shows.


@dataclass(frozen=True, eq=False, repr=False)
class FilePlan(ABC):
    """What to publish from a file. Every step looks at the file as it is at that moment."""

    file: str | PathLike[str]
    _: KW_ONLY
    person: str | None
    epsilon: float
    people: int
    reading: Mapping[str, Any] = field(default_factory=dict)
    similar_ids: SimilarIds = None
    folder: str | PathLike[str] | None = None
    budget: Budget | None = None
    _read: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    @abstractmethod
    def _settings(self) -> Settings[Any]:
        """The settings of the real release."""

    @abstractmethod
    def _columns(self) -> list[tuple[str, str | None]]:
        """Each column that the plan needs, after the setting that names it."""

    @abstractmethod
    def _mismatch(self, rows: Any) -> str | None:
        """How the rows differ grossly from what was planned for."""

    @abstractmethod
    def _rehearsal(self) -> tuple[Any, InternalReport | None]:
        """A simulated release from made-up rows, and its report."""

    def _report(self, rows: Any, release: Any) -> InternalReport | None:
        return None

    @property
    def _can_publish(self) -> bool:
        return True

    @property
    def _reading(self) -> Mapping[str, Any]:
        return self.reading

    def _check(self, **limit: int) -> None:
        """Refuse the shared settings. `limit` is the plan's name for the rows that one may have."""
        require_whole(people=self.people, **limit)
        check_similar_ids(self.similar_ids)
        check_budget(self.budget)
        for name, rows in limit.items():
            if self.people * rows > _MOST_STAND_INS:
                raise PlanError(f"people= times {name}= must be at most {_MOST_STAND_INS:,}.")

    @property
    def _home(self) -> Path:
        """Where the data is kept. The course's own may be installed where nobody can write."""
        home = Path(self.file).expanduser().resolve().parent
        return Path.cwd().resolve() if home == DATA else home

    @property
    def _folder(self) -> Path:
        ending = "release" if self._settings.kind == "heatmap" else self._settings.kind
        usual = self._home / f"{Path(self.file).name.replace('.', '-')}-{ending}"
        return Path(self.folder or usual).expanduser().resolve()

    def table(self) -> pd.DataFrame:
        """The file's rows, once every column that the plan names has been found. Not private."""
        path = Path(self.file).expanduser()
        if not path.is_file():
            raise PlanError(
                f"file={str(self.file)!r} is not a file. Paths start from {Path.cwd()}."
            )
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").digest()
        if self._read.get("content") != content:
            table = read_table(path, **self._reading)
            self._require_columns(table)
            self._read.clear()
            self._read.update(content=content, table=table)
        return pd.DataFrame(self._read["table"], copy=True)

    def _require_columns(self, table: pd.DataFrame) -> None:
        for setting, name in [("person", self.person), *self._columns()]:
            try:
                if name is not None:
                    column(table, name)
            except ValueError as error:
                raise PlanError(f"Check {setting}=. {error}") from None

    def _rows(self) -> Any:
        table = self.table()
        if "rows" not in self._read:
            self._read["rows"] = self._settings.read(table, self.similar_ids)
        if problem := self._mismatch(self._read["rows"]):
            raise PlanError(problem)
        return self._read["rows"]

    @property
    def code(self) -> str:
        """Eight characters that stand for these rows under these settings. Not private."""
        return self._code(self._rows())

    def _code(self, rows: Any) -> str:
        both = rows.digest() + self._settings.identity()
        return hashlib.sha256(both.encode()).hexdigest()[:8]

    def earlier_releases(self) -> pd.DataFrame | Text:
        """The real releases in this computer's ledger, and which were made from these rows."""
        releases = Ledger().releases()
        if releases.empty:
            return Text("This computer's ledger holds no release yet.")
        rows = self._rows().digest() if self._can_publish else None
        return releases.assign(
            folder=[Path(folder).name for folder in releases["folder"]],
            same_rows=releases["rows"] == rows,
        )[["time", "folder", "epsilon", "same_rows"]]

    def _summary(self, limit: int, *lines: str) -> Text:
        unit = "one row: no two rows are the same person's"
        if self.person is not None:
            unit = f"all rows with one {self.person!r}, of which {limit} can count"
        words = [f"File: {Path(self.file).name}", f"Unit of privacy: {unit}", *lines]
        if self.epsilon > _WEAK_EPSILON:
            words.append(f"An epsilon above {_WEAK_EPSILON} promises these people very little.")
        words += [repr(self.budget)] if self.budget else []
        if self._can_publish:
            words.append(f"The code of this plan, with this file: {self.code}")
        return Text("\n".join(words))

    def publish(self, decided: str = "") -> Outcome:
        """Draw and save the release, once, if `decided` is this plan's `code`. Else rehearse."""
        if not isinstance(decided, str):
            raise PlanError(f"To decide, give the plan's code, in quotes, and not {decided!r}.")
        if not self._can_publish or decided.strip() != self._code(rows := self._rows()):
            stale = decided.strip() and self._can_publish
            news: Any = "another plan" if stale else "rehearsed"
            return Outcome(*self._rehearsal(), news, self._folder, self._home)
        release, origin = publish_once(self._folder, rows, self._settings, self.budget, Ledger())
        outcome = Outcome(release, self._report(rows, release), origin, self._folder, self._home)
        outcome.save_report()
        return outcome

    def __repr__(self) -> str:
        return f"A plan for {Path(self.file).name}. Nothing is drawn before publish(code)."
