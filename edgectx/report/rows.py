"""The rows of a result's tables, which the terminal, Markdown and the page share."""

from typing import Any

from edgectx.checks.loaded import CHECKS, with_scores, words_of
from edgectx.core.results import LengthResult, Result
from edgectx.metrics.memory import METRIC as MEMORY
from edgectx.metrics.memory_steps import MemoryMetric
from edgectx.metrics.metric import Metric
from edgectx.metrics.registry import METRICS
from edgectx.metrics.sensors import SENSORS
from edgectx.report.frames import frame_cells
from edgectx.report.words import named, status_words
from edgectx.util.cells import cell, mib

FORECAST_LEGEND = "A forecast comes from the model's header, and leaves out the process's own memory."
_MEMORY_COLUMNS = {
    "peak_bytes": "peak",
    "anonymous_bytes": "anonymous",
    "file_backed_bytes": "file-backed",
    "repacked_twice_bytes": "duplicate",
    "swap_bytes": "swap",
    "agent_bytes": "agent",
    "free_bytes": "free",
}


def _is_shared(row: LengthResult) -> bool:
    return bool(row.prompt_tokens) and not row.cold


def is_bound(metric: Metric, row: LengthResult) -> bool:
    """True if the true figure may be worse, as the memory of a prompt that was stopped is."""
    if isinstance(metric, MemoryMetric):
        return row.memory is not None and not row.memory["whole_prompt"]
    return isinstance(found := row.get(metric.name), dict) and bool(found.get("lower_bound"))


def regressions_at(result: Result, row: LengthResult) -> dict[str, str]:
    """By the name of each figure that is worse than the baseline's at this length, the details."""
    found: dict[str, list[str]] = {}
    for each in result.verdict.regressions:
        # The context has regressed where the length fails, and the row says that already.
        if each["context"] == row.context and each["name"] != "context":
            found.setdefault(each["name"], []).append(each["detail"])
    return {name: "; ".join(details) for name, details in found.items()}


def _outcome(result: Result, row: LengthResult) -> str:
    worse = named(name for name in regressions_at(result, row) if name not in row.failed)
    if row.failed:
        outcome = f"FAIL: {named(row.failed)}" + (f"; regressed: {worse}" if worse else "")
    else:
        outcome = f"REGRESSED: {worse}" if worse else status_words(row)
    on_what = "" if row.marginal == row.failed else f" on {named(row.marginal)}"
    remarks = [f"marginal{on_what}"] if row.marginal else []
    remarks += ["throttled"] if row.conditions and row.conditions["throttled"] else []
    remarks += ["disturbed"] if row.disturbance else []
    return outcome + (f" ({', '.join(remarks)})" if remarks else "")


def figures_of(result: Result) -> list[Metric]:
    """The figures that this run has, in the order of their columns."""
    scores = dict.fromkeys(name for row in result.lengths for name in row.scores)
    words = words_of(result)
    left_out = [m for check in CHECKS if check.name not in words for m in check.metrics]
    left_out += [
        m for m in METRICS if m.needs_a_sensor and all(row.get(m.field) is None for row in result.lengths)
    ]
    return [metric for metric in with_scores(scores) if metric not in left_out]


def length_rows(result: Result) -> list[dict[str, str]]:
    # A check that could be made nowhere would be a column of dashes.
    nowhere = {m.name for m in figures_of(result) if all(row.get(m.field) is None for row in result.lengths)}
    shown = [
        m
        for m in figures_of(result)
        if m in METRICS or m.name not in nowhere & result.verdict.unchecked.keys()
    ]
    return [
        ({"prompt": row.prompt} if row.prompt else {})
        # tabulate would strip a plain space, and the digits would no longer line up.
        | {
            "context": str(row.context) + ("*" if _is_shared(row) else "\xa0"),
            "tokens": cell(row.prompt_tokens),
        }
        | frame_cells(row)
        | {metric.column: metric.cell(row) for metric in shown if metric.column}
        | {"result": _outcome(result, row)}
        for row in result.lengths
    ]


def result_early(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """In a narrow window the last columns are out of sight."""
    return [dict.fromkeys([next(iter(row)), "result"], "") | row for row in rows]


def legend(result: Result) -> list[str]:
    """Explains the marks that the table of lengths has."""
    rows, figures = result.lengths, figures_of(result)
    marks = {
        "* Timed on the way to a longer length, so it has no peak memory of its own.": map(_is_shared, rows),
        "> At least this much: the length failed before the whole prompt was read.": (
            is_bound(MEMORY, r) for r in rows
        ),
        "In brackets: the ratio to the control, which is the same test at a short length.": (
            metric.ratio(row) is not None for metric in figures for row in rows
        ),
    }
    return [line for line, used in marks.items() if any(used)]


def memory_rows(result: Result) -> list[dict[str, str]]:
    return [
        {"memory in MiB at": str(row.prompt or row.context)}
        | {title: mib(row.memory.get(name)) for name, title in _MEMORY_COLUMNS.items()}
        for row in result.lengths
        if row.memory and row.memory["whole_prompt"]
    ]


def forecast_rows(result: Result) -> list[dict[str, str]]:
    return [
        {
            "MiB at": str(row.prompt or row.context),
            "KV, forecast": mib(row.forecast["kv_bytes"]),
            "KV": mib(row.kv_bytes),
            "memory, forecast": mib(row.forecast["memory_bytes"]),
            "peak": MEMORY.cell(row),
        }
        for row in result.lengths
        if row.forecast
    ]


def _condition(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "unknown" if value is None else str(value)


def condition_rows(result: Result) -> list[dict[str, str]]:
    """Of the cold timings, on a board that has any sensor."""
    return [
        {"conditions at": str(row.prompt or row.context)}
        | {title: _condition(row.conditions[name]) for name, title in SENSORS.items()}
        for row in result.lengths
        if row.cold and row.conditions and any(row.conditions[name] is not None for name in SENSORS)
    ]
