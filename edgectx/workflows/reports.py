"""A run or a bench in each of the formats that go into a file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edgectx.core.results import Result, Status
from edgectx.report import junit, markdown, overview, page, spreadsheet
from edgectx.report.bench import render_bench_text
from edgectx.store.bench import BenchResult
from edgectx.store.export import Record
from edgectx.store.history import load_history
from edgectx.store.records import find_bench, find_record, result_of
from edgectx.util.errors import EdgectxError, InputError
from edgectx.util.textfile import write_file

_KINDS = {".html": "html", ".htm": "html", ".csv": "csv", ".md": "markdown", ".xml": "junit"}


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def render_result(kind: str, result: Result, record: Record | None = None) -> bytes:
    if kind == "junit":
        return junit.render_junit(result)
    if kind == "csv":
        return spreadsheet.render_csv(result)
    if kind == "markdown":
        return _encoded(markdown.render_markdown(result))
    if record is None and result.run_id:
        record = find_record(result.run_id, exactly=True)
    return _encoded(page.render_run(result, record))


def render_no_verdict(kind: str, reason: str) -> bytes:
    return render_result(kind, Result(run_id=None, status=Status.ERROR, error=reason))


def _results(bench: BenchResult) -> Iterator[tuple[str, Result]]:
    for job in bench.jobs:
        if job.run_id and job.status in ("pass", "fail"):
            yield job.name, replace(result_of(find_record(job.run_id, exactly=True)), replayed=job.replayed)


def _readable_results(bench: BenchResult) -> dict[str, Result]:
    """A summary takes only notes from them, so a damaged run must not hide the bench's outcome."""
    results: dict[str, Result] = {}
    for job in bench.jobs:
        with suppress(EdgectxError):
            results.update(_results(replace(bench, jobs=[job])))
    return results


def bench_text(bench: BenchResult) -> str:
    return render_bench_text(bench, _readable_results(bench))


def render_bench(kind: str, bench: BenchResult) -> bytes:
    if kind == "markdown":
        return _encoded(markdown.render_bench_markdown(bench, _readable_results(bench)))
    results = dict(_results(bench))
    if kind == "junit":
        return junit.render_bench_junit(bench, results)
    if kind == "csv":
        return spreadsheet.render_bench_csv(bench, results)
    return _encoded(overview.render_overview(bench, results, load_history(None, None, None)))


def write_report(name: str, out: Path) -> None:
    if (kind := _KINDS.get(out.suffix.lower())) is None:
        raise InputError(f"{out.name} names no format.", "End it in .html, .csv, .md or .xml.")
    if bench := find_bench(name):
        write_file(out, render_bench(kind, bench))
    else:
        write_file(out, render_result(kind, result_of(record := find_record(name)), record))
