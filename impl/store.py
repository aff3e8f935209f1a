"""Finished runs in an SQLite file, so that an interrupted command can go on.

The runs of a simulation are numbered, and each result is a row of integers. They are filed under
their experiment, which is a digest of all that a run depends on but its number. So two writers may
store the same runs, and nothing is ever updated or deleted.

Format 1 has one SQL table. Each of its rows is a chunk: consecutive runs of one experiment, as a
little-endian int64 matrix with a checksum.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import StorageError

FORMAT = 1
_APPLICATION_ID = 0x4E445246  # "NDRF", which marks an SQLite file as a run store
_MOST_UNSAVED_SECONDS = 0.2  # of finished work, which a crash would lose
# SQLite's errors that are the fault of the disk or of another writer, and not of the file.
_WRITE_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_SCHEMA = """CREATE TABLE runs (
    experiment TEXT, first INTEGER, count INTEGER, data BLOB, checksum BLOB,
    PRIMARY KEY (experiment, first, count))"""


class _Chunk(NamedTuple):
    """A row of the SQL table: `run_count` runs of an experiment, from number `first` on."""

    experiment: str
    first: int
    run_count: int
    matrix: bytes
    checksum: bytes


class Store:
    """The run store at a path, which is created if it is missing.

    A file that is damaged or foreign is never changed. Every failure is a `StorageError`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsaved: list[_Chunk] = []
        self._unsaved_seconds = 0.0
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._write_error(error) from None
        with self._transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")  # so that two commands do not both create it
            self._create_or_check(connection)

    def load(self, experiment: str, runs: int) -> Iterator[tuple[int, Ints]]:
        """Yield each stored chunk's first run number and matrix, cut to the runs 0..runs − 1."""
        query = "SELECT first, count, data, checksum FROM runs WHERE experiment = ? AND first < ?"
        with self._transaction() as connection:
            for first, count, matrix, checksum in connection.execute(query, (experiment, runs)):
                if not isinstance(matrix, bytes) or checksum != _checksum(first, count, matrix):
                    raise self._damage_error(f"the runs from {first} on fail their checksum")
                table = np.frombuffer(matrix, "<i8").reshape(count, -1)
                yield first, table[: runs - first]

    def has(self, experiment: str) -> bool:
        """Return whether any run of the experiment is stored."""
        query = "SELECT 1 FROM runs WHERE experiment = ? LIMIT 1"
        with self._transaction() as connection:
            return connection.execute(query, (experiment,)).fetchone() is not None

    def save(self, experiment: str, first: int, table: Ints, seconds: float) -> None:
        """Store the runs from number `first` on, which took `seconds` to compute.

        A commit is slow, so cheap runs wait in memory until more have come, or until `flush`.
        """
        matrix = table.astype("<i8").tobytes()
        checksum = _checksum(first, len(table), matrix)
        self._unsaved.append(_Chunk(experiment, first, len(table), matrix, checksum))
        self._unsaved_seconds += seconds
        if self._unsaved_seconds >= _MOST_UNSAVED_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write the runs that wait in memory to the file."""
        chunks = self._unsaved
        self._unsaved = []
        self._unsaved_seconds = 0.0
        with self._transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?, ?)", chunks)

    def _create_or_check(self, connection: sqlite3.Connection) -> None:
        """Set up an empty file. Refuse any other, unless it is a sound store that we can read."""
        application = _pragma(connection, "application_id")
        file_format = _pragma(connection, "user_version")
        schema_changes = _pragma(connection, "schema_version")
        if not (application or file_format or schema_changes):
            if self.path.stat().st_size == 1:  # SQLite takes a file of one byte for an empty one
                raise self._damage_error("it is no database")
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            connection.execute(_SCHEMA)
        elif application != _APPLICATION_ID:
            raise self._damage_error("another program wrote it")
        elif file_format > FORMAT:
            raise StorageError(
                f"The run store {self.path} has format {file_format}, and this neurodrift reads up "
                f"to {FORMAT}. It is left as it is. Upgrade neurodrift, or use another `out`."
            )
        elif connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise self._damage_error("it fails SQLite's integrity check")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Open the file, commit at the end of the block, and explain SQLite's errors."""
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_WRITE_ERRORS):
                raise self._write_error(error) from error
            raise self._damage_error(str(error)) from error

    def _write_error(self, error: Exception) -> StorageError:
        return StorageError(
            f"The run store {self.path} cannot be written: {error}. The runs stored so far are "
            "safe. Free some space or access, and the same command goes on."
        )

    def _damage_error(self, cause: str) -> StorageError:
        return StorageError(
            f"The run store {self.path} is damaged or is not a run store: {cause}. "
            "It is left as it is. Move it away, or use another `out`."
        )


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    """Return one of the numbers in the header of an SQLite file."""
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _checksum(first: int, count: int, matrix: bytes) -> bytes:
    return hashlib.blake2b(f"{first},{count},".encode() + matrix, digest_size=8).digest()
