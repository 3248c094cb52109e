"""A bench as a page, with each job's trend."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from edgectx.report import bench as words
from edgectx.report.cells import when
from edgectx.report.history import step_sentence, usual_length
from edgectx.report.html import render_page, result_early
from edgectx.report.rows import length_rows
from edgectx.report.sentence import sentence
from edgectx.results import Result
from edgectx.samples import Json, Status
from edgectx.trends.bench import BenchResult, JobResult
from edgectx.trends.history import Series
from edgectx.units import format_size, format_time

_TREND_RUNS = 30


@dataclass(frozen=True)
class _Trend:
    title: str
    # Each from 0 to 100, the height counted from zero.
    points: list[tuple[float, float]]
    first: str
    last: str


def _trends(series: Series, run_id: str | None) -> Iterator[_Trend]:
    ids = [point.run_id for point in series.points]
    points = series.points[: ids.index(run_id) + 1] if run_id in ids else series.points
    points = [point for point in points if point.status is Status.COMPLETED][-_TREND_RUNS:]
    length = usual_length(points)
    figures = [point.lengths[length] for point in points if length in point.lengths]
    lines: list[tuple[str, Sequence[float | None], Any]] = [
        ("context", [point.max_context or 0 for point in points], str),
        (f"TTFT at {length}", [each.ttft_s for each in figures], format_time),
        (f"peak memory at {length}", [each.peak_memory_bytes for each in figures], format_size),
    ]
    for title, values, show in lines:
        if len(known := [value for value in values if value is not None]) > 1:
            top, gaps = max(known) or 1, len(known) - 1
            scaled = [
                (round(100 * at / gaps, 1), round(100 * value / top, 1)) for at, value in enumerate(known)
            ]
            yield _Trend(title, scaled, show(known[0]), show(known[-1]))


def _job_details(job: JobResult, result: Result | None, history: Sequence[Series]) -> Json:
    key = job.figures.series if job.figures else None
    series = next(
        (each for each in history if (each.board, each.address, each.model, each.setup) == key), None
    )
    until = job.figures.started_at if job.figures else ""
    steps = [step for step in series.steps if step.started_at <= until] if series else []
    return {
        "job": job,
        "outcome": words.outcome_word(job.status),
        "sentence": sentence(result) if result else job.reason,
        "lengths": result_early(length_rows(result)) if result else [],
        "trends": list(_trends(series, job.run_id)) if series else [],
        "steps": [f"{when(step.started_at)}: {step_sentence(step)}." for step in steps[-5:]],
    }


def render_overview(bench: BenchResult, results: Mapping[str, Result], history: Sequence[Series]) -> str:
    headline, kind = {0: ("PASS", "pass"), 1: ("FAIL", "fail"), 3: ("Incomplete", "error")}[bench.exit_code]
    boards = [
        {
            "board": each.board,
            "least context": str(each.max_context or "-"),
            "result": words.outcome_word(each.status),
        }
        for each in bench.boards
    ]
    return render_page(
        "bench.html",
        bench=bench,
        headline=f"{headline}: {bench.suite}",
        kind=kind,
        sentence=words.bench_sentence(bench),
        started=when(bench.started_at),
        boards=boards,
        rows=result_early(words.job_rows(bench)),
        problems=words.problems(bench),
        changes=words.since_last_time(bench),
        jobs=[
            _job_details(job, results.get(job.name), history)
            for job in bench.jobs
            if job.status != "excluded"
        ],
    )
