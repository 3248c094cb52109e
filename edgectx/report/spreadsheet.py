"""Results as CSV, a row for each length. An empty cell is a figure that was not measured."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from edgectx.checks.loaded import FIGURES
from edgectx.core.results import Result
from edgectx.core.sample_data import Json
from edgectx.metrics.score import Score
from edgectx.store.bench import BenchResult
from edgectx.util.cells import printable

_OF_A_LENGTH = (
    *("context", "prompt", "status", "failed", "marginal", "cold", "prompt_tokens"),
    *(
        name
        for each in FIGURES
        if not isinstance(each, Score)
        for name in (each.field, each.ratio_field)
        if name
    ),
    "answer",
)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet runs a cell that begins like a formula, even in quotes.
    text = printable(value)
    return f"'{text}" if text.lstrip()[:1] in set("=+-@＝＋－＠") or text[:1] in ("\t", "\n") else text


def _rows(result: Result) -> Iterator[Json]:
    run = {"run_id": result.run_id, "run_status": str(result.status), "started_at": result.started_at}
    run |= {
        "board": result.board["name"],
        "firmware": result.board.get("firmware"),
        "model": result.model["name"],
    }
    for row in result.lengths:
        yield {
            **run,
            "max_context": result.verdict.max_context,
            **{name: row.get(name) for name in _OF_A_LENGTH},
            **row.scores,
            **{name: row.more[name] for name in ("answered_by",) if name in row.more},
            "reasons": "; ".join(f"{name}: {why}" for name, why in row.reasons.items()),
            "unmeasured": "; ".join(f"{name}: {why}" for name, why in row.unmeasured.items()),
            "disturbance": row.disturbance,
        }


def _written(rows: Sequence[Json]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    # Without the byte-order mark, Excel reads Chinese as nonsense.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def render_csv(result: Result) -> bytes:
    return _written(list(_rows(result)))


def render_bench_csv(bench: BenchResult, results: Mapping[str, Result]) -> bytes:
    """A job with no figures has a row all the same."""
    return _written(
        [
            {"job": job.name, "job_status": job.status, "job_reason": job.reason, "required": job.required}
            | row
            | {"got_worse": "; ".join(change.detail for change in job.changes if change.worse)}
            for job in bench.jobs
            for row in (_rows(results[job.name]) if job.name in results else [{}])
        ]
    )
