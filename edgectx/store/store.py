"""Reads and writes runs. Each sample is its own transaction, so a run may end at any moment."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from edgectx.checks.loaded import KINDS
from edgectx.core.results import Result, RunSummary, Status
from edgectx.core.run import Run
from edgectx.core.samples import Sample, Target
from edgectx.search.points import TrendPoint
from edgectx.store.bench import BenchResult
from edgectx.store.connection import connect
from edgectx.store.export import Record
from edgectx.store.format import RUN
from edgectx.store.order import put_by_date, put_last
from edgectx.util.errors import InputError
from edgectx.util.paths import data_dir, unwritable_home

_SUMMARY = TypeAdapter(RunSummary)
_POINT, _BENCH = TypeAdapter(TrendPoint), TypeAdapter(BenchResult)
_CLAIM_PATIENCE_S = 1
Value = TypeVar("Value")
Derived = TypeVar("Derived", TrendPoint, RunSummary)


class DamagedRowError(InputError):
    """One run or bench in the store can't be read. The others can."""


def damaged(name: str, part: str, what: str = "run") -> DamagedRowError:
    return DamagedRowError(
        f"{what} {name} is damaged in the store, in its {part}.",
        f"Name another {what}, or measure again under a new id. The rest of the store can still be used.",
    )


def _parsed(form: TypeAdapter[Value], text: Any) -> Value | None:
    try:
        return form.validate_json(text)
    except ValidationError:
        return None


def summarize(result: Result) -> RunSummary:
    assert result.run_id is not None
    assert result.started_at is not None
    return RunSummary(
        run_id=result.run_id,
        started_at=result.started_at,
        status=result.status,
        model=result.model["name"],
        board=result.board["name"],
        max_context=result.verdict.max_context,
        at_least=result.verdict.at_least,
        limited_by=result.verdict.limited_by,
    )


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._connection:
            self._rows("BEGIN IMMEDIATE")
            yield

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
        except OSError as error:
            raise unwritable_home(data_dir("locks"), error.strerror) from error
        with held:
            yield

    def _status(self, run_id: str, stored: Status, what: str = "run") -> Status:
        if stored is not Status.RUNNING:
            return stored
        try:
            with self._lock(run_id, what).acquire(timeout=0):
                return Status.INTERRUPTED
        # A reader who can't write here can't tell.
        except (Timeout, OSError, InputError):
            return stored

    def _write_run(self, run: Run, result: Result) -> None:
        self._rows(
            # SQLite before 3.35, as in RHEL 9 and Debian 11, needs the conflict's column named.
            "INSERT INTO runs VALUES (?, ?, ?, ?, '') ON CONFLICT (run_id) DO UPDATE SET "
            "started_at = excluded.started_at, status = excluded.status, record = excluded.record",
            *(run.run_id, run.started_at, result.status.value, RUN.dump_json(run).decode()),
        )
        self._write_derived(summarize(result), TrendPoint.of(result))

    def _write_derived(self, summary: RunSummary, point: TrendPoint) -> None:
        self._rows(
            "UPDATE runs SET summary = ? WHERE run_id = ?", _SUMMARY.dump_json(summary).decode(), point.run_id
        )
        self._rows(
            "INSERT OR REPLACE INTO points VALUES (?, ?)", point.run_id, _POINT.dump_json(point).decode()
        )

    def save(self, run: Run, result: Result) -> None:
        """Stores a run that this host is measuring, as the newest."""
        with self._transaction():
            self._write_run(run, result)
            put_last(self._connection, run)

    def save_derived(self, derived: Iterable[tuple[RunSummary, TrendPoint]]) -> None:
        """Keeps what was derived again, to save the time. A full or read-only store goes without."""
        with suppress(sqlite3.OperationalError), self._transaction():
            for summary, point in derived:
                # Its own process may have stored a later one meanwhile.
                if point.status not in (Status.RUNNING, Status.INTERRUPTED):
                    self._write_derived(summary, point)

    def _derived(self, form: TypeAdapter[Derived], text: Any) -> Derived | None:
        found = _parsed(form, text)
        if found and found.status is Status.RUNNING:
            return replace(found, status=self._status(found.run_id, found.status))
        return found

    def points(self) -> dict[str, TrendPoint | None]:
        """By run id, oldest first. None stands for one that must be derived again."""
        rows = self._rows("SELECT run_id, point FROM places LEFT JOIN points USING (run_id) ORDER BY place")
        return {run_id: self._derived(_POINT, point) for run_id, point in rows}

    def summaries(self, most: int | None = None) -> dict[str, RunSummary | None]:
        """By run id, newest first. None stands for one that must be derived again."""
        rows = self._rows(
            "SELECT run_id, CASE WHEN point IS NOT NULL THEN summary END FROM places "
            "LEFT JOIN runs USING (run_id) LEFT JOIN points USING (run_id) ORDER BY place DESC LIMIT ?",
            most or -1,
        )
        return {run_id: self._derived(_SUMMARY, summary) for run_id, summary in rows}

    def ids_from(self, start: str) -> list[str]:
        rows = self._rows("SELECT run_id FROM runs WHERE run_id BETWEEN ? AND ?", start, start + "\U0010ffff")
        return [run_id for (run_id,) in rows]

    def find(self, run_id: str) -> Run | None:
        for (record,) in self._rows("SELECT record FROM runs WHERE run_id = ?", run_id):
            if (run := _parsed(RUN, record)) is None:
                raise damaged(run_id, "record")
            return replace(run, status=self._status(run_id, run.status))
        return None

    def add_sample(self, run_id: str, position: int, sample: Sample) -> None:
        self._rows(
            "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(run_id, position, sample.target.length, str(sample.kind), sample.target.case),
            *(sample.attempt, sample.allocated, json.dumps(sample.data, allow_nan=False)),
        )

    def add_text(self, sha256: str, text: str) -> None:
        self._rows("INSERT OR IGNORE INTO texts VALUES (?, ?)", sha256, text)

    def texts(self, samples: Iterable[Sample]) -> dict[str, str]:
        hashes = dict.fromkeys(sample.data.get("prompt_sha256") for sample in samples)
        return dict(
            row for each in hashes for row in self._rows("SELECT * FROM texts WHERE sha256 = ?", each)
        )

    def add_whole(self, record: Record, result: Result, *, imported: bool = False) -> None:
        with self._transaction():
            self._write_run(record.run, result)
            (put_by_date if imported else put_last)(self._connection, record.run)
            for position, sample in enumerate(record.samples):
                self.add_sample(record.run.run_id, position, sample)
            for sha256, text in record.texts.items():
                self.add_text(sha256, text)

    def samples(self, run_id: str) -> list[Sample]:
        rows = self._rows(
            "SELECT position, length, case_name, kind, attempt, allocated, data FROM samples "
            "WHERE run_id = ? ORDER BY position",
            run_id,
        )
        samples: list[Sample] = []
        for position, length, case, kind, attempt, allocated, text in rows:
            with suppress(TypeError, ValueError, KeyError):
                # After a gap in the positions, the sample that is lost may be the one that failed.
                if position == len(samples) and isinstance(data := json.loads(text), dict):
                    samples.append(Sample(Target(length, case), KINDS[kind], attempt, allocated, data))
                    continue
            raise damaged(run_id, f"sample {len(samples)}")
        return samples

    def save_bench(self, bench: BenchResult) -> None:
        self._rows(
            "INSERT INTO benches VALUES (?, ?, ?, ?) "
            "ON CONFLICT (bench_id) DO UPDATE SET record = excluded.record",
            *(bench.bench_id, bench.suite, bench.started_at, _BENCH.dump_json(bench).decode()),
        )

    def find_bench(self, bench_id: str) -> BenchResult | None:
        for (record,) in self._rows("SELECT record FROM benches WHERE bench_id = ?", bench_id):
            if (bench := _parsed(_BENCH, record)) is None:
                raise damaged(bench_id, "record", "bench")
            return replace(bench, status=self._status(bench_id, bench.status, "bench"))
        return None

    def bench_ids(self, suite: str, most: int | None, before: str | None = None) -> list[str]:
        """Newest first, in the order in which they were begun."""
        rows = self._rows(
            "SELECT bench_id FROM benches WHERE suite = ? "
            "AND coalesce(rowid < (SELECT rowid FROM benches WHERE bench_id = ?), 1) "
            "ORDER BY rowid DESC LIMIT ?",
            *(suite, before, most or -1),
        )
        return [bench_id for (bench_id,) in rows]


@contextmanager
def open_store(path: Path | None = None) -> Iterator[Store]:
    with connect(path or data_dir() / "runs.sqlite") as connection:
        yield Store(connection)
