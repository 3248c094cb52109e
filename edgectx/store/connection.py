"""Opens the SQLite file, and turns its faults into errors with a remedy."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from edgectx.store.schema import upgrade
from edgectx.util.errors import BoardError, InputError
from edgectx.util.paths import unwritable_home

_BUSY_TIMEOUT_S = 60


def _is_read_only(error: sqlite3.OperationalError) -> bool:
    # The low byte is the primary code.
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def _open(path: Path | str, stack: ExitStack) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S, isolation_level=None)
    # A byte that is no UTF-8 damages its own row, and must not fail a query over all of them.
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    return stack.enter_context(closing(connection))


def _upgraded(path: Path, stack: ExitStack) -> sqlite3.Connection:
    connection = _open(path, stack)
    try:
        upgrade(connection, path)
    except sqlite3.OperationalError as error:
        if not _is_read_only(error):
            raise
        # An older store that can't be written is read through a temporary copy.
        connection.backup(connection := _open("", stack))
        upgrade(connection, path)
        connection.execute("PRAGMA query_only = ON")
    return connection


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to the store, in today's format."""
    try:
        with ExitStack() as stack:
            yield _upgraded(path, stack)
    except sqlite3.OperationalError as error:
        if _is_read_only(error):
            raise unwritable_home(path, str(error)) from error
        raise BoardError(
            f"cannot use the store {path}: {error}.",
            "Free some space on its disk, or set EDGECTX_HOME to another. The finished samples are kept.",
        ) from error
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"the store {path} is damaged: {error}.", "Move it away, or set EDGECTX_HOME."
        ) from error
