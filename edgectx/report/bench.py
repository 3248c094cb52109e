"""A bench in words and as a table."""

from collections import Counter
from collections.abc import Mapping

from edgectx.checks.loaded import CHECKS
from edgectx.core.figures import Figures
from edgectx.core.results import Result, Status
from edgectx.metrics.metric import Metric
from edgectx.metrics.registry import METRICS
from edgectx.report.frames import with_frames
from edgectx.report.sentence import not_checked
from edgectx.report.words import named
from edgectx.search.points import TrendPoint
from edgectx.store.bench import BenchResult, JobResult
from edgectx.util.cells import ABSENT, cell, printable, table
from edgectx.util.units import counted, first_few

_WORDS = {"pass": "pass", "fail": "FAIL", "error": "ERROR", "not_run": "not run", "excluded": "excluded"}
_COLUMNS = {metric.column: metric for metric in METRICS if metric.column}
_MAX_JOBS_NAMED = 4
_NO_FIGURES = {"context": ABSENT, "limited by": ""} | dict.fromkeys(("at", *_COLUMNS), ABSENT)


def outcome_word(status: str) -> str:
    return _WORDS[status]


def job_outcome(job: JobResult) -> str:
    """A job that was stopped has a run, and perhaps figures."""
    return "unfinished" if job.status == "not_run" and job.run_id else _WORDS[job.status]


def got_worse(bench: BenchResult) -> str:
    """The words that follow a bench's outcome where a job got worse since the last bench."""
    return (
        f", {'but' if bench.exit_code == 0 else 'and'} {counted(bench.worse_jobs, 'job')} got worse"
        if bench.worse_jobs
        else ""
    )


def bench_sentence(bench: BenchResult) -> str:
    in_order = sorted(bench.jobs, key=lambda job: list(_WORDS).index(job.status))
    tally = ", ".join(f"{n} {word.lower()}" for word, n in Counter(map(job_outcome, in_order)).items())
    worst, *others = bench.boards
    reach = f", context {worst.max_context}" if worst.max_context else ""
    reach += f", {worst.worst_change.detail}" if worst.worst_change else ""
    opening = {0: "PASS", 1: "FAIL", 3: "INCOMPLETE"}[bench.exit_code]
    state = f"{_WORDS[worst.status].lower()}{reach}"
    boards = f"; the worst board is {worst.board} ({state})" if others else f" on {worst.board}{reach}"
    unheld = sum(job.status == "pass" and not job.baseline for job in bench.jobs)
    gap = f"; {unheld} passed with no baseline" if unheld and any(job.baseline for job in bench.jobs) else ""
    gap += "; an earlier pass could not be confirmed on resuming" if bench.status is Status.ERROR else ""
    return f"Bench: {opening}: {tally}{got_worse(bench)}{boards}{gap}."


def _shown_length(job: JobResult, point: TrendPoint) -> int | None:
    """The length that failed the job; or else the longest that works."""
    return (point.fails_at if job.status == "fail" else None) or point.max_context


def _figures(job: JobResult, point: TrendPoint) -> dict[str, str]:
    length = _shown_length(job, point)
    found = point.lengths.get(length or 0, Figures())

    def shown(metric: Metric) -> str:
        value = found.get(metric.field)
        # A prompt that is stopped at its limit leaves no figure.
        over = value is None and length == point.fails_at and metric.name in point.limited_by
        return "over limit" if over else cell(value, metric.unit.cell)

    cells = {"context": point.context, "limited by": named(point.limited_by), "at": cell(length)}
    return cells | {column: shown(metric) for column, metric in _COLUMNS.items()}


def _job_row(job: JobResult, with_settings: bool) -> dict[str, str]:
    point = job.figures if job.status in ("pass", "fail") else None
    return {
        "board": job.board,
        "model": job.model,
        **({"settings": job.settings} if with_settings else {}),
        "required": cell(job.required),
        **(_figures(job, point) if point else _NO_FIGURES),
        "result": job_outcome(job),
    }


def job_rows(bench: BenchResult) -> list[dict[str, str]]:
    with_settings = any(job.settings for job in bench.jobs)
    rows = [_job_row(job, with_settings) for job in bench.jobs_worst_first]
    unread = {
        c for c, metric in _COLUMNS.items() if metric.needs_a_sensor and {row[c] for row in rows} == {ABSENT}
    }
    return [{name: text for name, text in row.items() if name not in unread} for row in rows]


def problems(bench: BenchResult) -> list[str]:
    """Why jobs did not pass, and which of the table's timings were disturbed."""
    lines = []
    for job in bench.jobs_worst_first:
        if job.reason:
            lines.append(f"{job.name}: {' '.join(job.reason.split())}")
        lines += [f"{job.name}, since its baseline: {change}" for change in job.baseline_changes]
        if (point := job.figures) and (disturbance := point.disturbance_at(_shown_length(job, point))):
            lines.append(f"{job.name}: the timing was disturbed: {disturbance}.")
    return lines


def _scope(result: Result) -> list[str]:
    """What a job's verdict covers beyond one text prompt, and what it leaves out."""
    row = next((row for row in result.lengths if row.context == result.verdict.max_context), None)
    if row is None:
        return []
    remarks = ", ".join(remark for check in CHECKS for remark in check.remarks(row))
    workload = with_frames(row) + (f" ({remarks})" if remarks else "")
    lines = (workload and f"{row.context} tokens work{workload}", not_checked(result))
    return [f"{line}." for line in lines if line]


def job_notes(results: Mapping[str, Result]) -> list[str]:
    """The runs' notes, such as who answered. Each is said once."""
    jobs: dict[str, list[str]] = {}
    for name, result in results.items():
        for note in dict.fromkeys([*result.notes, *_scope(result)]):
            jobs.setdefault(" ".join(note.split()), []).append(name)
    return [f"{first_few(names, _MAX_JOBS_NAMED)}: {note}" for note, names in jobs.items()]


def since_last_time(bench: BenchResult) -> list[str]:
    lines = []
    for job in bench.jobs_worst_first:
        moves = [f"{change.detail} ({'worse' if change.worse else 'better'})" for change in job.changes]
        if moves or job.causes:
            why = f", with {', '.join(job.causes)}" if job.causes else ""
            lines.append(f"{job.name}: {'; '.join(moves) or 'no figure moved'}{why}.")
    if lines:
        return lines
    compared = any(job.previous_bench for job in bench.jobs)
    return ["Nothing moved." if compared else "There is no earlier result to compare with."]


def render_bench_text(bench: BenchResult, results: Mapping[str, Result] | None = None) -> str:
    parts = [
        f"Bench {bench.bench_id} of the suite {bench.suite}",
        table(job_rows(bench), ("board", "model", "settings", "limited by", "result")),
        "\n".join([*problems(bench), *job_notes(results or {})]),
        "\n  ".join(["Since the last bench:", *since_last_time(bench)]),
        bench_sentence(bench),
    ]
    return printable("\n\n".join(filter(None, parts)))
