"""A private SQLite file that two programs cannot change at once, and a crash cannot tear."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def journal(path: Path, table: str) -> Iterator[sqlite3.Connection]:
    """Open the file for one transaction, and create `table` in it if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as records, records:
            records.row_factory = sqlite3.Row
            records.execute("BEGIN IMMEDIATE")
            records.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            yield records
    except sqlite3.DatabaseError as error:
        raise ValueError(
            f"{path} cannot be used as a ledger ({error}). If it was one, restore it from a "
            "copy: a new ledger would not know what has been spent."
        ) from error
