"""What the store holds from earlier calls: this bench's finished jobs, and other benches' results."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from edgectx.core.results import Status
from edgectx.search.changes import causes, changes
from edgectx.search.points import TrendPoint
from edgectx.store.bench import BenchResult, JobResult
from edgectx.store.records import stored_result
from edgectx.store.store import DamagedRowError, Store
from edgectx.workflows.bench.jobs import conclude, run_id_of

# How far back a job's last result is looked for, to say what has changed since.
_MAX_NIGHTS = 100


def is_complete(store: Store, run_id: str) -> bool:
    run = store.find(run_id)
    return run is not None and run.status is Status.COMPLETED


def finished_jobs(store: Store, bench: BenchResult) -> dict[str, JobResult]:
    """The jobs that have nothing left to measure, by name."""
    finished = {}
    for job in bench.jobs:
        run_id = run_id_of(bench.bench_id, job.name)
        if job.status in ("pass", "fail"):
            finished[job.name] = job
        # The bench may have died between the run's end and its own record of it.
        elif is_complete(store, run_id) and (result := stored_result(store, run_id)):
            finished[job.name] = conclude(job, result)
    return finished


def has_jobs_left(bench: BenchResult, finished: Collection[str]) -> bool:
    return any(job.status != "excluded" and job.name not in finished for job in bench.jobs)


def last_passes(benches: Iterable[BenchResult | None], names: Collection[str]) -> dict[str, str | None]:
    """Each job's newest passing run. `benches` come newest first, and are read no further than needed."""
    found: dict[str, str | None] = {}
    for bench in filter(None, benches):
        found = {job.name: job.run_id for job in bench.jobs if job.status == "pass"} | found
        if found.keys() >= set(names):
            break
    return found


class Previous:
    """Each job's last result in the suite's earlier benches."""

    def __init__(self, store: Store, suite: str, bench_id: str) -> None:
        self._store, self._jobs = store, dict[str, tuple[str, JobResult]]()
        for bench in self._readable(store.bench_ids(suite, _MAX_NIGHTS, before=bench_id)):
            for job in bench.jobs:
                if job.status in ("pass", "fail"):
                    self._jobs.setdefault(job.name, (bench.bench_id, job))

    def _readable(self, bench_ids: Iterable[str]) -> Iterator[BenchResult]:
        for bench_id in bench_ids:
            with suppress(DamagedRowError):
                yield from filter(None, [self._store.find_bench(bench_id)])

    def _figures(self, job: JobResult) -> TrendPoint | None:
        """By today's rules, so that an upgrade of edgectx is not taken for a change of the board."""
        with suppress(DamagedRowError):
            if job.run_id and (result := stored_result(self._store, job.run_id)):
                return TrendPoint.of(result)
        return job.figures

    def compared(self, job: JobResult) -> JobResult:
        """The job, with what has changed since its last result."""
        if job.status not in ("pass", "fail") or job.name not in self._jobs:
            return job
        bench_id, last = self._jobs[job.name]
        if not ((then := self._figures(last)) and (now := job.figures)):
            return job
        return replace(job, previous_bench=bench_id, changes=changes(then, now), causes=causes(then, now))
