"""A bench in words and as a table."""

from collections import Counter

from edgectx.report.cells import cell, mib, printable, table
from edgectx.trends.bench import BenchResult, JobResult
from edgectx.units import format_time

_WORDS = {"pass": "pass", "fail": "FAIL", "error": "ERROR", "not_run": "not run", "excluded": "excluded"}


def outcome_word(status: str) -> str:
    return _WORDS[status]


def bench_sentence(bench: BenchResult) -> str:
    counts = Counter(str(job.status) for job in bench.jobs)
    tally = ", ".join(f"{counts[status]} {word.lower()}" for status, word in _WORDS.items() if counts[status])
    worst = bench.boards[0]
    reach = f", context {worst.max_context}" if worst.max_context else ""
    opening = {0: "PASS", 1: "FAIL", 3: "INCOMPLETE"}[bench.exit_code]
    state = f"{_WORDS[worst.status].lower()}{reach}"
    return f"Bench: {opening}: {tally}; the worst board is {worst.board} ({state})."


def job_row(job: JobResult, with_settings: bool) -> dict[str, str]:
    point = job.figures if job.status in ("pass", "fail") else None
    top = point.lengths.get(point.max_context or 0) if point else None
    return {
        "board": job.board,
        "model": job.model,
        **({"settings": job.settings} if with_settings else {}),
        "required": cell(job.required),
        "context": point.context if point else "-",
        "limited by": ", ".join(point.limited_by) if point else "",
        "TTFT": cell(top and top.ttft_s, format_time),
        "peak MiB": mib(top.peak_memory_bytes if top else None),
        "result": _WORDS[job.status],
    }


def job_rows(bench: BenchResult) -> list[dict[str, str]]:
    with_settings = any(job.settings for job in bench.jobs)
    return [job_row(job, with_settings) for job in bench.jobs]


def problems(bench: BenchResult) -> list[str]:
    return [f"{job.name}: {' '.join(job.reason.split())}" for job in bench.jobs if job.reason]


def since_last_time(bench: BenchResult) -> list[str]:
    lines = []
    for job in bench.jobs:
        moves = [f"{change.detail} ({'worse' if change.worse else 'better'})" for change in job.changes]
        if moves or job.causes:
            why = f", with {', '.join(job.causes)}" if job.causes else ""
            lines.append(f"{job.name}: {'; '.join(moves) or 'no figure moved'}{why}.")
    if lines:
        return lines
    compared = any(job.previous_bench for job in bench.jobs)
    return ["Nothing moved." if compared else "There is no earlier result to compare with."]


def render_bench_text(bench: BenchResult) -> str:
    parts = [
        f"Bench {bench.bench_id} of the suite {bench.suite}",
        table(job_rows(bench), ("board", "model", "settings", "limited by", "result")),
        "\n".join(problems(bench)),
        "\n  ".join(["Since the last bench:", *since_last_time(bench)]),
        bench_sentence(bench),
    ]
    return printable("\n\n".join(filter(None, parts)))
