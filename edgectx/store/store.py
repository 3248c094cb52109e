"""Reads and writes runs. Each sample is its own transaction, so a run may end at any moment."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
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
from edgectx.store.export import Record
from edgectx.store.schema import upgrade
from edgectx.trends.bench import BenchResult
from edgectx.trends.points import Point

_RUN, _SUMMARY = TypeAdapter(Run), TypeAdapter(RunSummary)
_POINT, _BENCH = TypeAdapter(Point), TypeAdapter(BenchResult)
_BUSY_TIMEOUT_S = 60
_CLAIM_PATIENCE_S = 1


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    @staticmethod
    def _lock(run_id: str, what: str) -> FileLock:
        return FileLock(data_dir("locks") / f"{what}-{hashlib.sha256(run_id.encode()).hexdigest()[:32]}")

    @contextmanager
    def claim(self, run_id: str, what: str = "run") -> Iterator[None]:
        """Held while a run is being measured. The system frees the claim of a process that dies."""
        try:
            held = self._lock(run_id, what).acquire(timeout=_CLAIM_PATIENCE_S)
        except Timeout as error:
            raise InputError(
                f"{what} {run_id} is being measured by another process.",
                f"Wait for it, or choose another --{what}-id.",
            ) from error
        with held:
            yield

    def _status(self, run_id: str, stored: Status, what: str = "run") -> Status:
        if stored is not Status.RUNNING:
            return stored
        try:
            with self._lock(run_id, what).acquire(timeout=0):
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
            # SQLite before 3.35, as in RHEL 9 and Debian 11, needs the conflict's column named.
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?) ON CONFLICT (run_id) DO UPDATE SET "
            "started_at = excluded.started_at, status = excluded.status, "
            "record = excluded.record, summary = excluded.summary",
            *(run.run_id, run.started_at, result.status.value),
            *(_RUN.dump_json(run).decode(), _SUMMARY.dump_json(summary).decode()),
        )
        self.save_point(Point.of(result))

    def save_point(self, point: Point) -> None:
        self._rows(
            "INSERT OR REPLACE INTO points VALUES (?, ?)", point.run_id, _POINT.dump_json(point).decode()
        )

    def points(self) -> list[Point]:
        """Oldest first."""
        rows = self._rows("SELECT point FROM points JOIN runs USING (run_id) ORDER BY started_at, runs.rowid")
        points = (_POINT.validate_json(point) for (point,) in rows)
        return [
            replace(each, status=self._status(each.run_id, each.status))
            if each.status is Status.RUNNING
            else each
            for each in points
        ]

    def ids_without_a_point(self) -> list[str]:
        """A point that does not name its checks counts as none, since it may stand in the wrong series."""
        rows = self._rows(
            "SELECT run_id FROM runs EXCEPT SELECT run_id FROM points WHERE instr(point, ?)", '"checks":['
        )
        return [run_id for (run_id,) in rows]

    def ids_from(self, start: str) -> list[str]:
        rows = self._rows("SELECT run_id FROM runs WHERE run_id BETWEEN ? AND ?", start, start + "\U0010ffff")
        return [run_id for (run_id,) in rows]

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

    def add_text(self, sha256: str, text: str) -> None:
        self._rows("INSERT OR IGNORE INTO texts VALUES (?, ?)", sha256, text)

    def texts(self, samples: Iterable[Sample]) -> dict[str, str]:
        hashes = dict.fromkeys(sample.data.get("prompt_sha256") for sample in samples)
        return dict(
            row for each in hashes for row in self._rows("SELECT * FROM texts WHERE sha256 = ?", each)
        )

    def add_whole(self, record: Record, result: Result) -> None:
        with self._connection:
            self._rows("BEGIN IMMEDIATE")
            self.save(record.run, result)
            for position, sample in enumerate(record.samples):
                self.add_sample(record.run.run_id, position, sample)
            for sha256, text in record.texts.items():
                self.add_text(sha256, text)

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

    def save_bench(self, bench: BenchResult) -> None:
        self._rows(
            "INSERT INTO benches VALUES (?, ?, ?, ?) "
            "ON CONFLICT (bench_id) DO UPDATE SET record = excluded.record",
            *(bench.bench_id, bench.suite, bench.started_at, _BENCH.dump_json(bench).decode()),
        )

    def find_bench(self, bench_id: str) -> BenchResult | None:
        for (record,) in self._rows("SELECT record FROM benches WHERE bench_id = ?", bench_id):
            bench = _BENCH.validate_json(record)
            return replace(bench, status=self._status(bench_id, bench.status, "bench"))
        return None

    def benches(self, suite: str, most: int | None, before: str | None = None) -> list[BenchResult]:
        """Newest first."""
        rows = self._rows(
            "SELECT record FROM benches WHERE suite = ? "
            "AND coalesce(rowid < (SELECT rowid FROM benches WHERE bench_id = ?), 1) "
            "ORDER BY rowid DESC LIMIT ?",
            *(suite, before, most or -1),
        )
        return [_BENCH.validate_json(record) for (record,) in rows]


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
