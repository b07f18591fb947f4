"""The private record of every draw, so that nothing is drawn twice by accident.

It holds fingerprints of tables, which are not private. So it lives in the user's home, far from
any published folder, and follows a file that is renamed or moved.
"""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from datetime import datetime
from os import PathLike
from pathlib import Path

import pandas as pd

from course_tools.publishing.folder import private_path
from course_tools.publishing.journal import journal

SECOND_RELEASE = "For a second release, name a new folder, and count the epsilon of both."

# `how` is "drawn"; "copied" from an earlier draw; "found" already saved; or "simulated".
_TABLE = "draws (time, how, folder, rows, settings, epsilon, fingerprint, outcome)"
_REAL = "how IN ('drawn', 'found')"


@dataclass(frozen=True)
class Request:
    """A release that is asked for: where to, the digest of its rows, and its settings as text."""

    folder: str
    rows: str
    settings: str
    epsilon: float


class Ledger:
    """The draws made on this computer. An `outcome` is a draw's noisy result, as bytes."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        usual = os.environ.get("MEASURING_PRIVACY_LEDGER") or "~/.measuring-privacy/ledger.sqlite"
        self.path = private_path(Path(path or usual))

    def _records(self) -> AbstractContextManager[sqlite3.Connection]:
        return journal(self.path, _TABLE)

    def draw_once(
        self, request: Request, charge: Callable[[], None], draw: Callable[[], bytes]
    ) -> tuple[bytes, bool]:
        """The one outcome for these rows and settings, and whether it was drawn just now."""
        same = f"SELECT rowid, * FROM draws WHERE {_REAL} AND rows = ? AND settings = ?"
        key = request.rows, request.settings
        with self._records() as records:
            earlier = _meant_for(records, request.folder)
            if earlier and (earlier["rows"], earlier["settings"]) != key:
                raise ValueError(
                    f"A release with other rows or settings was drawn for {request.folder} at "
                    f"{earlier['time']}, and moving its folder does not undo that. {SECOND_RELEASE}"
                )
            if not (entry := records.execute(same, key).fetchone()):
                charge()
                _enter(records, request, "drawn")
                entry = records.execute(same, key).fetchone()
            elif entry["how"] == "found" and entry["folder"] != request.folder:
                raise ValueError(
                    f"{entry['folder']} held a release with these settings, which this ledger "
                    "did not see being drawn. If it is of this table, use that folder. If it is "
                    "not, draw without a folder, save the result, and count the epsilon of both."
                )
            elif not earlier:
                _enter(records, request, "copied")
        if entry["outcome"] is not None:
            return zlib.decompress(entry["outcome"]), False

        # The entry is on disk by now. If an earlier run stopped here, nobody saw its noise.
        outcome = draw()
        with self._records() as records:
            records.execute(
                "UPDATE draws SET fingerprint = ?, outcome = ? WHERE rowid = ? AND outcome IS NULL",
                (_fingerprint(outcome), zlib.compress(outcome), entry["rowid"]),
            )
            # Of two programs that draw at the same moment, both use the first one's noise.
            kept = records.execute(same, key).fetchone()["outcome"]
        return zlib.decompress(kept), True

    def note_simulation(self, request: Request, outcome: bytes) -> None:
        """Record which rows a saved simulation came from."""
        with self._records() as records:
            _enter(records, request, "simulated", outcome)

    def vouch(self, request: Request, outcome: bytes, simulated: bool) -> bool:
        """Refuse a saved outcome that came from other rows. False if it was drawn elsewhere."""
        with self._records() as records:
            entries = records.execute(
                "SELECT how, rows FROM draws WHERE fingerprint = ?", (_fingerprint(outcome),)
            ).fetchall()
            if not entries:
                if _meant_for(records, request.folder):
                    raise ValueError(
                        f"The noisy counts in {request.folder} are not those that were saved "
                        "there. Move that folder away, and run this again to restore them."
                    )
                _enter(records, request, "simulated" if simulated else "found", outcome)
                return False
        if not (ours := [entry["how"] for entry in entries if entry["rows"] == request.rows]):
            raise ValueError(
                f"The table has changed: the release in {request.folder} was made from other "
                f"rows. To open it, use the table as it was, or load_release. {SECOND_RELEASE}"
            )
        return ours != ["found"]

    def releases(self) -> pd.DataFrame:
        """Every real release: its `time`, `folder` and `epsilon`, and the digest of its `rows`."""
        columns = ["time", "folder", "epsilon", "rows"]
        with self._records() as records:
            found = records.execute(f"SELECT {', '.join(columns)} FROM draws WHERE {_REAL}")
            return pd.DataFrame([tuple(entry) for entry in found], columns=columns)


def _meant_for(records: sqlite3.Connection, folder: str) -> sqlite3.Row | None:
    """The real release that a folder's name belongs to, whether or not it is still there."""
    entries = records.execute(
        "SELECT * FROM draws WHERE how != 'simulated' AND folder = ?", [folder]
    )
    return next(entries, None)


def _enter(
    records: sqlite3.Connection, request: Request, how: str, outcome: bytes | None = None
) -> None:
    records.execute(
        "INSERT INTO draws VALUES "
        "(:time, :how, :folder, :rows, :settings, :epsilon, :fingerprint, :outcome)",
        asdict(request)
        | {
            "time": datetime.now().strftime("%Y-%m-%d %H:%M"),
            "how": how,
            "fingerprint": outcome and _fingerprint(outcome),
            "outcome": outcome and zlib.compress(outcome),
        },
    )


def _fingerprint(outcome: bytes) -> str:
    return hashlib.sha256(outcome).hexdigest()
