"""Reads and writes runs. Each sample is its own transaction, so a run may end at any moment."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from edgectx.errors import BoardError, InputError
from edgectx.paths import data_dir
from edgectx.results import Result, RunSummary
from edgectx.samples import Kind, Run, Sample, Status, Target
from edgectx.store.schema import upgrade

_RUN, _SUMMARY = TypeAdapter(Run), TypeAdapter(RunSummary)
_BUSY_TIMEOUT_S = 60
_CLAIM_PATIENCE_S = 1


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    @staticmethod
    def _lock(run_id: str) -> FileLock:
        return FileLock(data_dir("locks") / hashlib.sha256(run_id.encode()).hexdigest()[:32])

    @contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        """Held while a run is being measured. The system frees the claim of a process that dies."""
        try:
            held = self._lock(run_id).acquire(timeout=_CLAIM_PATIENCE_S)
        except Timeout as error:
            raise InputError(
                f"run {run_id} is being measured by another process.",
                "Wait for it, or choose another --run-id.",
            ) from error
        with held:
            yield

    def _status(self, run_id: str, stored: Status) -> Status:
        if stored is not Status.RUNNING:
            return stored
        try:
            with self._lock(run_id).acquire(timeout=0):
                return Status.INTERRUPTED
        except Timeout:
            return stored

    def save(self, run: Run, result: Result) -> None:
        summary = RunSummary(
            run_id=run.run_id,
            started_at=run.started_at,
            status=result.status,
            model=run.model["name"],
            board=run.board["name"],
            max_context=result.verdict.max_context,
            at_least=result.verdict.at_least,
            limited_by=result.verdict.limited_by,
        )
        self._rows(
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET status = excluded.status, record = excluded.record, summary = excluded.summary",
            *(run.run_id, run.started_at, result.status.value),
            *(_RUN.dump_json(run).decode(), _SUMMARY.dump_json(summary).decode()),
        )

    def find(self, run_id: str) -> Run | None:
        for (record,) in self._rows("SELECT record FROM runs WHERE run_id = ?", run_id):
            run = _RUN.validate_json(record)
            return replace(run, status=self._status(run_id, run.status))
        return None

    def summaries(self, most: int | None = None) -> list[RunSummary]:
        """Newest first."""
        rows = self._rows("SELECT summary FROM runs ORDER BY started_at DESC, rowid DESC LIMIT ?", most or -1)
        summaries = (_SUMMARY.validate_json(summary) for (summary,) in rows)
        return [replace(each, status=self._status(each.run_id, each.status)) for each in summaries]

    def add_sample(self, run_id: str, position: int, sample: Sample) -> None:
        self._rows(
            "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(run_id, position, sample.target.length, sample.kind.value, sample.target.case),
            *(sample.attempt, sample.allocated, json.dumps(sample.data, allow_nan=False)),
        )

    def add_whole(self, run: Run, samples: list[Sample], result: Result) -> None:
        with self._connection:
            self._rows("BEGIN IMMEDIATE")
            self.save(run, result)
            for position, sample in enumerate(samples):
                self.add_sample(run.run_id, position, sample)

    def samples(self, run_id: str) -> list[Sample]:
        rows = self._rows(
            "SELECT length, case_name, kind, attempt, allocated, data FROM samples WHERE run_id = ? "
            "ORDER BY position",
            run_id,
        )
        return [
            Sample(Target(length, case), Kind(kind), attempt, allocated, json.loads(data))
            for length, case, kind, attempt, allocated, data in rows
        ]


@contextmanager
def open_store(path: Path | None = None) -> Iterator[Store]:
    path = path or data_dir() / "runs.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S, isolation_level=None)) as connection:
            upgrade(connection, path)
            yield Store(connection)
    except sqlite3.OperationalError as error:
        raise BoardError(
            f"cannot use the store {path}: {error}.",
            "Free some space or check its permissions; the finished samples are kept.",
        ) from error
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"the store {path} is damaged: {error}.", "Move it away, or set EDGECTX_HOME."
        ) from error
