"""A bench as a page, with each job's trend."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from edgectx.core.results import Result, Status
from edgectx.core.sample_data import Json
from edgectx.report import bench as words
from edgectx.report.history import step_sentence, usual_length
from edgectx.report.html import render_page
from edgectx.report.next_steps import next_steps
from edgectx.report.rows import length_rows, result_early
from edgectx.report.sentence import sentences
from edgectx.search.changes import figures_in
from edgectx.search.points import TrendPoint
from edgectx.search.trends import Series, TrendStep
from edgectx.store.bench import BenchResult, JobResult
from edgectx.util.cells import when

_TREND_RUNS = 30


@dataclass(frozen=True)
class _Trend:
    title: str
    # Each from 0 to 100, the height counted from zero.
    points: list[tuple[float, float]]
    first: str
    last: str


def _up_to(series: Series, run_id: str | None) -> tuple[list[TrendPoint], list[TrendStep]]:
    """The series as it was when this run had been measured."""
    points = series.points[: [point.run_id for point in series.points].index(str(run_id)) + 1]
    run_ids = {point.run_id for point in points}
    return points, [step for step in series.steps if step.run_id in run_ids]


def _trends(points: Sequence[TrendPoint]) -> Iterator[_Trend]:
    points = [point for point in points if point.status is Status.COMPLETED][-_TREND_RUNS:]
    length = usual_length(points)
    figures = [point.lengths[length] for point in points if length in point.lengths]
    # Each value with its words. A gate that failed is drawn on the floor, and says "under".
    lines: dict[str, Sequence[tuple[float, str]]] = {
        "context": [(point.max_context or 0, point.context) for point in points],
    }
    for metric in figures_in(points):
        values = (each.get(metric.field) for each in figures)
        lines[f"{metric.label} at {length}"] = [(v, metric.unit.words(v)) for v in values if v is not None]
    for title, line in lines.items():
        if len(line) > 1:
            heights, labels = zip(*line, strict=True)
            top, gaps = max(heights) or 1, len(heights) - 1
            scaled = [
                (round(100 * at / gaps, 1), round(100 * value / top, 1)) for at, value in enumerate(heights)
            ]
            yield _Trend(title, scaled, labels[0], labels[-1])


def _job_details(job: JobResult, result: Result | None, history: Sequence[Series]) -> Json:
    series = next((each for each in history if any(p.run_id == job.run_id for p in each.points)), None)
    points, steps = _up_to(series, job.run_id) if series else ([], [])
    return {
        "job": job,
        "outcome": words.job_outcome(job),
        "sentences": sentences(result) if result else [job.reason or ""],
        "notes": result.notes if result else [],
        "next_steps": list(next_steps(result)) if result and job.status == "fail" else [],
        "lengths": result_early(length_rows(result)) if result else [],
        "trends": list(_trends(points)),
        "steps": [f"{when(step.started_at)}: {step_sentence(step)}." for step in steps[-5:]],
    }


def render_overview(bench: BenchResult, results: Mapping[str, Result], history: Sequence[Series]) -> str:
    headline, kind = {0: ("PASS", "pass"), 1: ("FAIL", "fail"), 3: ("Incomplete", "error")}[bench.exit_code]
    boards = [
        {
            "board": each.board,
            "least context": str(each.max_context or "-"),
            "result": words.outcome_word(each.status),
            "got worse": each.worst_change.detail if each.worst_change else "",
        }
        for each in bench.boards
    ]
    return render_page(
        "bench.html",
        bench=bench,
        headline=f"{headline}{words.got_worse(bench)}: {bench.suite}",
        kind=kind,
        sentence=words.bench_sentence(bench),
        started=when(bench.started_at),
        boards=boards,
        rows=result_early(words.job_rows(bench)),
        problems=words.problems(bench),
        changes=words.since_last_time(bench),
        jobs=[
            _job_details(job, results.get(job.name), history)
            for job in bench.jobs_worst_first
            if job.status != "excluded"
        ],
    )
