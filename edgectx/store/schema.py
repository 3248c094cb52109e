"""The store's format. A change is a new entry in MIGRATIONS; old entries are never edited."""

import sqlite3
from pathlib import Path

from edgectx.util.errors import InputError

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # `summary` repeats the verdict, so that listing runs needs no samples.
        """CREATE TABLE runs (
            run_id TEXT PRIMARY KEY,
            started_at TEXT NOT NULL,
            status TEXT NOT NULL,
            record TEXT NOT NULL,
            summary TEXT NOT NULL
        )""",
        "CREATE INDEX runs_by_start ON runs (started_at)",
        """CREATE TABLE samples (
            run_id TEXT NOT NULL REFERENCES runs,
            position INTEGER NOT NULL,
            length INTEGER NOT NULL,
            kind TEXT NOT NULL,
            case_name TEXT NOT NULL,
            attempt INTEGER NOT NULL,
            allocated INTEGER NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (run_id, position),
            UNIQUE (run_id, length, kind, case_name, attempt)
        )""",
    ),
    (
        # What `history` needs of a run. It is filled in for older runs when first asked for.
        "CREATE TABLE points (run_id TEXT PRIMARY KEY REFERENCES runs, point TEXT NOT NULL)",
        # By hash, since a bench sends the same prompts every night.
        "CREATE TABLE texts (sha256 TEXT PRIMARY KEY, text TEXT NOT NULL)",
        """CREATE TABLE benches (
            bench_id TEXT PRIMARY KEY,
            suite TEXT NOT NULL,
            started_at TEXT NOT NULL,
            record TEXT NOT NULL
        )""",
    ),
    (
        # The order of the runs, oldest first; see order.py.
        """CREATE TABLE places (
            run_id TEXT PRIMARY KEY REFERENCES runs,
            place INTEGER NOT NULL,
            imported INTEGER NOT NULL
        )""",
        "CREATE INDEX places_in_order ON places (place)",
        "INSERT INTO places SELECT run_id, row_number() OVER (ORDER BY started_at, rowid), 0 FROM runs",
        # Points have gained the decode speed, and the verdict's rules have changed. A run without a point
        # has its point and its summary derived again when they are first asked for.
        "DELETE FROM points",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this edgectx reads up to {FORMAT_VERSION}.", "Upgrade edgectx."
        )
    return version


def upgrade(connection: sqlite3.Connection, path: Path) -> None:
    if _version(connection, path) == FORMAT_VERSION:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another process may have got there first.
        for statements in MIGRATIONS[_version(connection, path) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
