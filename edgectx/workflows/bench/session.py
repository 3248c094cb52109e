"""Starts or resumes a bench, and keeps its record up to date as the jobs end."""

import math
import os
import re
import shlex
import time
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from edgectx.core.results import Result, Status
from edgectx.model.source import load_model
from edgectx.options import BenchOptions, GateOptions, Options
from edgectx.run.request import check_id
from edgectx.store.bench import BenchResult, JobResult
from edgectx.store.records import new_id, timestamp
from edgectx.store.store import Store, open_store
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.textflags import refuse_empty_flags
from edgectx.util.units import counted, parse_time
from edgectx.workflows.bench.earlier import Previous, finished_jobs, has_jobs_left, is_complete, last_passes
from edgectx.workflows.bench.jobs import Order, blamed_on, conclude, make_order, run_id_of
from edgectx.workflows.bench.rack import Rack
from edgectx.workflows.bench.suite import Suite, load_suite

LAST_PASS = "last-pass"


class BenchCancelled(KeyboardInterrupt):
    """An interrupt, after the boards' jobs were stopped and the record was kept."""

    def __init__(self, bench: BenchResult) -> None:
        super().__init__()
        self.bench = bench


def deadline_at(text: str | float | None) -> float:
    """A duration, or the next time that the local clock shows HH:MM."""
    if text is None or str(text).lower() == "none":
        return math.inf
    if clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", str(text).strip()):
        now = datetime.now()
        then = now.replace(hour=int(clock[1]), minute=int(clock[2]), second=0, microsecond=0)
        return (then if then > now else then + timedelta(days=1)).timestamp()
    try:
        return time.time() + parse_time(text)
    except ValueError as error:
        raise InputError(f"{text!r} is not a deadline.", "Give a time such as 6h, or 07:00.") from error


def _bench_id(store: Store, suite: Suite, options: BenchOptions) -> str:
    check_id(options.bench_id, "--bench-id")
    if options.bench_id:
        return options.bench_id
    for last in map(store.find_bench, store.bench_ids(suite.name, 1) if options.resume else []):
        if last and has_jobs_left(last, finished_jobs(store, last)):
            return last.bench_id
    return f"bench-{new_id()}"


def _finished_so_far(store: Store, stored: BenchResult, suite: Suite) -> dict[str, JobResult]:
    """The finished jobs of a bench that is to go on. One that has nothing left to measure is refused."""
    bench_id, finished = stored.bench_id, finished_jobs(store, stored)
    if stored.suite != suite.name:
        raise InputError(f"{bench_id} is a bench of the suite {stored.suite}.", "Choose another --bench-id.")
    wanted = {job.name for job in suite.jobs if not job.excluded}
    left = has_jobs_left(stored, finished)
    # This call holds the bench's claim, so the one that left it running has died.
    if not left and stored.status is Status.RUNNING:
        jobs = [finished.get(job.name, job) for job in stored.jobs]
        store.save_bench(replace(stored, status=Status.COMPLETED, jobs=jobs))
    if not left or wanted <= finished.keys():
        raise InputError(
            f"bench {bench_id} is finished, and its result says nothing of the boards as they are now.",
            f"To see it: edgectx show {shlex.quote(bench_id)}\n"
            "To measure again, choose another --bench-id, or leave it out.",
        )
    if dropped := sorted(finished.keys() - wanted):
        raise InputError(
            f"bench {bench_id} has finished the job {dropped[0]}, which the suite now leaves out.",
            "Put the job back, or start a new bench: leave out --bench-id and --resume.",
        )
    return finished


def _orders(suite: Suite, bench_id: str, progress: Progress) -> dict[str, Order]:
    """All that can be wrong with the suite is found now, and each model is fetched and converted once."""
    orders, models = {}, set()
    for job in (job for job in suite.jobs if not job.excluded):
        with blamed_on(job):
            orders[job.name] = order = make_order(job, bench_id)
            if (model := (os.fspath(order.options.model), order.options.quant)) not in models:
                load_model(*model, progress, order.for_a_server)
                models.add(model)
    return orders


class _Bench:
    def __init__(self, store: Store, suite: Suite, bench_id: str, progress: Progress) -> None:
        self._store, self._progress = store, progress
        stored = store.find_bench(bench_id)
        # These stay in the stored record as they are, whatever this call finds.
        self._finished = _finished_so_far(store, stored, suite) if stored else {}
        self._previous = Previous(store, suite.name, bench_id)
        self._orders = _orders(suite, bench_id, progress)
        for name in self._orders.keys() - self._finished.keys():
            if is_complete(store, run_id := run_id_of(bench_id, name)):
                raise InputError(
                    f"run {run_id} exists, and this bench did not measure it.", "Choose another --bench-id."
                )
        self._entries = {
            job.name: JobResult(
                board=job.board,
                model=job.model,
                settings=job.settings,
                required=None if job.excluded else self._orders[job.name].required,
                status="excluded" if job.excluded else "not_run",
                reason=job.excluded or "the bench did not get this far",
            )
            for job in suite.jobs
        }
        # An earlier pass counts only once its board and settings are seen to be the same. A failure stands.
        self._entries |= {
            name: replace(job, replayed=True) for name, job in self._finished.items() if job.status != "pass"
        }
        started_at = stored.started_at if stored else timestamp()
        self._record = BenchResult(
            bench_id=bench_id, suite=suite.name, started_at=started_at, status=Status.RUNNING, jobs=[]
        )

    def hold_against(self, baseline: str) -> None:
        store, own = self._store, self._record
        if baseline == LAST_PASS:
            # However long ago: a regression must not come to pass by lasting.
            bench_ids = store.bench_ids(own.suite, None, before=own.bench_id)
        elif baseline != own.bench_id and store.find_bench(baseline):
            bench_ids = [baseline]
        else:
            raise InputError(
                f"there is no earlier bench {baseline!r}.", f"Give a bench's id, or {LAST_PASS}."
            )
        passes = last_passes(map(store.find_bench, bench_ids), self._orders)
        for name, order in self._orders.items():
            if not isinstance(order.options, GateOptions):
                raise InputError(
                    f"{name} is no gate, so it can't be held against a baseline.",
                    "Give it a `require`, and no `lengths` above that.",
                )
            if self._entries[name].replayed:
                continue
            if run_id := passes.get(name):
                self._orders[name] = replace(order, options=replace(order.options, baseline=run_id))
                self._entries[name] = replace(self._entries[name], baseline=run_id)
            else:
                self._progress.note(f"{name}: there is no earlier pass to hold it against.")
        if baseline != LAST_PASS and passes.keys().isdisjoint(self._orders):
            raise InputError(
                f"no job of this suite passed in the bench {baseline}, so it is no baseline.",
                "Give a bench in which jobs of the same names passed.",
            )

    def _enter(self, name: str, result: Result) -> None:
        entry = conclude(self._entries[name], result)
        if name not in self._finished:
            entry = self._previous.compared(entry)
        elif entry.status == "pass":
            entry = replace(self._finished[name], replayed=True)
        else:
            entry = replace(entry, reason=f"it passed earlier, but that does not count now: {entry.reason}")
        self._entries[name] = entry
        self._progress.note(f"{name}: {entry.status.replace('_', ' ')}")
        left = sum(each.status == "not_run" for each in self._entries.values())
        self._progress.advance(1 - left / len(self._orders), f"{counted(left, 'job')} left", None)

    def _save(self, status: Status) -> BenchResult:
        self._record = replace(self._record, status=status, jobs=list(self._entries.values()))
        unconfirmed = any(self._entries[name].status != job.status for name, job in self._finished.items())
        self._store.save_bench(
            replace(
                self._record,
                status=Status.ERROR if unconfirmed and status is Status.COMPLETED else status,
                jobs=list((self._entries | self._finished).values()),
            )
        )
        return self._record

    def _follow(self, rack: Rack, deadline: float) -> None:
        for name, news in rack.news(deadline):
            if isinstance(news, str):
                self._progress.note(f"{name}: {news}")
            else:
                self._enter(name, news)
                self._save(Status.RUNNING)

    def see_through(self, deadline: float) -> BenchResult:
        self._save(Status.RUNNING)
        queues: dict[str, list[tuple[str, Options]]] = {}
        for name, order in self._orders.items():
            if not (entry := self._entries[name]).replayed:
                queues.setdefault(entry.board, []).append((name, order.options))
        boards = counted(len(queues), "board")
        self._progress.stage(
            f"Bench {self._record.bench_id}: {counted(len(self._orders), 'job')} on {boards}"
        )
        rack = Rack(queues)
        try:
            self._follow(rack, deadline)
        except KeyboardInterrupt as interrupt:
            rack.stop()
            self._follow(rack, deadline)
            raise BenchCancelled(self._save(Status.CANCELLED)) from interrupt
        finally:
            ran_out = rack.stopped
            rack.stop()
        late = [name for name, entry in self._entries.items() if ran_out and entry.status == "not_run"]
        self._entries |= {
            name: replace(self._entries[name], reason="the deadline came first") for name in late
        }
        return self._save(Status.CANCELLED if late else Status.COMPLETED)


def execute_bench(path: Path, options: BenchOptions, progress: Progress) -> BenchResult:
    refuse_empty_flags(options)
    suite = load_suite(path)
    deadline = deadline_at(options.deadline or suite.deadline)
    with open_store() as store, store.claim(bench_id := _bench_id(store, suite, options), "bench"):
        bench = _Bench(store, suite, bench_id, progress)
        if (baseline := options.baseline or suite.baseline) and baseline.lower() != "none":
            bench.hold_against(baseline)
        return bench.see_through(deadline)
