"""Private SQLite files, which two programs cannot change at once and a crash cannot tear."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from course_tools.publishing.errors import DamageError, ReleaseError, StorageError, storing

FORMAT_VERSION = 2
_CAUSES = {
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "you may not write to it, or in its folder",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program has been using it for over a minute",
}


def ensure_file(path: Path, table: str) -> None:
    """Make the file if there is none. It has `table` from the start, so an empty one is damage."""
    with storing(str(path)), closing(sqlite3.connect(":memory:")) as new:
        if not path.exists():
            new.execute(f"CREATE TABLE {table}")
            path.parent.mkdir(parents=True, exist_ok=True)
            private = partial(os.open, mode=0o600)
            with suppress(FileExistsError), open(path, "xb", opener=private) as file:
                file.write(new.serialize())
    if not path.stat().st_size:
        time.sleep(0.2)  # Another program may be making it at this moment.
    if not path.stat().st_size:
        raise DamageError(
            f"{path} is empty, so what was spent is not known. Restore it from a copy. "
            "Delete it only if it never recorded anything."
        )


def upgrade(database: sqlite3.Connection, schema: str, steps: Sequence[str]) -> None:
    """Take a file from format 1, in which new ones start too, to the present one."""
    version = database.execute(f"PRAGMA {schema}.user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise ReleaseError(
            "A later version wrote this ledger or budget. Upgrade measuring-privacy."
        )
    if version < FORMAT_VERSION:
        for step in [*steps, f"PRAGMA {schema}.user_version = {FORMAT_VERSION}"]:
            database.execute(step)


@contextmanager
def naming_faults(path: Path, what: str) -> Iterator[None]:
    """Turn SQLite's errors into their causes. `what` is what the file should be."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise StorageError(
                f"{path} cannot be written: {cause}. Nothing was drawn or charged."
            ) from error
        raise DamageError(
            f"{path} cannot be used as a {what} ({error}). If it was one, restore it from a "
            "copy: a new one would not know what has been spent."
        ) from error
