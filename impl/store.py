"""Finished runs in an SQLite file, so that an interrupted command can go on.

Format 1: one table. A row holds consecutive runs of one experiment as a little-endian int64 matrix,
with a checksum. Runs depend only on their experiment and index, so two writers may store the same
ones, and nothing is ever updated or deleted.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import StorageError

FORMAT = 1
_APPLICATION_ID = 0x4E445246
_MOST_AT_STAKE = 0.2  # seconds of finished work
_UNWRITABLE = tuple(
    f"SQLITE_{cause}" for cause in ("FULL", "IOERR", "BUSY", "READONLY", "CANTOPEN")
)
_SCHEMA = """CREATE TABLE runs (
    experiment TEXT, first INTEGER, count INTEGER, data BLOB, checksum BLOB,
    PRIMARY KEY (experiment, first, count))"""


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self._at_stake = path, 0.0
        self._waiting: list[tuple[str, int, int, bytes, bytes]] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None
        with self._transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            application, version, pages = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version", "schema_version")
            )
            if not (application or version or pages):
                if path.stat().st_size == 1:  # SQLite takes a file of one byte for an empty one
                    raise self._damaged("it is no database")
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT}")
                connection.execute(_SCHEMA)
            elif application != _APPLICATION_ID:
                raise self._damaged("another program wrote it")
            elif version > FORMAT:
                raise StorageError(
                    f"The run store {path} has format {version}, and this neurodrift reads up to "
                    f"{FORMAT}. It is left as it is. Upgrade neurodrift, or use another `out`."
                )
            elif connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self._damaged("it fails SQLite's integrity check")

    def load(self, experiment: str, runs: int) -> Iterator[tuple[int, Ints]]:
        """(first index, results) for the stored runs with an index below `runs`."""
        query = "SELECT first, count, data, checksum FROM runs WHERE experiment = ? AND first < ?"
        with self._transaction() as connection:
            for first, count, data, checksum in connection.execute(query, (experiment, runs)):
                if not isinstance(data, bytes) or checksum != _checksum(first, count, data):
                    raise self._damaged(f"the runs from {first} on fail their checksum")
                yield first, np.frombuffer(data, "<i8").reshape(count, -1)[: runs - first]

    def has(self, experiment: str) -> bool:
        with self._transaction() as connection:
            query = "SELECT 1 FROM runs WHERE experiment = ? LIMIT 1"
            return connection.execute(query, (experiment,)).fetchone() is not None

    def save(self, experiment: str, first: int, results: Ints, seconds: float) -> None:
        """`seconds` is what the runs took. Cheap ones wait for more, since a commit is slow."""
        data = results.astype("<i8").tobytes()
        self._waiting.append(
            (experiment, first, len(results), data, _checksum(first, len(results), data))
        )
        self._at_stake += seconds
        if self._at_stake >= _MOST_AT_STAKE:
            self.flush()

    def flush(self) -> None:
        rows, self._waiting, self._at_stake = self._waiting, [], 0.0
        with self._transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(_UNWRITABLE):
                raise self._unwritable(error) from error
            raise self._damaged(str(error)) from error

    def _unwritable(self, error: Exception) -> StorageError:
        return StorageError(
            f"The run store {self.path} cannot be written: {error}. The runs stored so far are "
            "safe. Free some space or access, and the same command goes on."
        )

    def _damaged(self, cause: str) -> StorageError:
        return StorageError(
            f"The run store {self.path} is damaged or is not a run store: {cause}. "
            "It is left as it is. Move it away, or use another `out`."
        )


def _checksum(first: int, count: int, data: bytes) -> bytes:
    return hashlib.blake2b(f"{first},{count},".encode() + data, digest_size=8).digest()
