"""The rows of a result's tables, which the terminal, Markdown and the page share."""

from collections.abc import Sequence
from typing import Any

from edgectx.core.results import LengthResult, Result
from edgectx.util.cells import cell, mib
from edgectx.util.units import format_time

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
_CONDITION_COLUMNS = {
    "start_temperature_c": "start, C",
    "highest_temperature_c": "hottest, C",
    "lowest_clock_mhz": "lowest MHz",
    "throttled": "throttled",
    "governor": "governor",
    "power_mode": "power mode",
}


def _is_shared(row: LengthResult) -> bool:
    return bool(row.prompt_tokens) and not row.cold


def _outcome(row: LengthResult) -> str:
    outcome = f"FAIL: {', '.join(row.failed)}" if row.failed else row.status.replace("_", " ")
    on_what = "" if row.marginal == row.failed else f" on {', '.join(row.marginal)}"
    remarks = [f"marginal{on_what}"] if row.marginal else []
    remarks += ["throttled"] if row.conditions and row.conditions["throttled"] else []
    remarks += ["disturbed"] if row.disturbance else []
    return outcome + (f" ({', '.join(remarks)})" if remarks else "")


def _against_control(value: float | None, ratio: float | None, digits: str) -> str:
    return cell(value, lambda v: f"{v:{digits}}" + ("" if ratio is None else f" ({ratio:.2f}x)"))


def _length_row(row: LengthResult, checks: Sequence[str]) -> dict[str, str]:
    partial = row.memory is not None and not row.memory["whole_prompt"]
    cells = {"prompt": row.prompt} if row.prompt else {}
    cells |= {
        # tabulate would strip a plain space, and the digits would no longer line up.
        "context": str(row.context) + ("*" if _is_shared(row) else "\xa0"),
        "tokens": cell(row.prompt_tokens),
        "TTFT": cell(row.ttft_s, format_time),
        "tok/s": cell(row.decode_tps, lambda rate: f"{rate:.1f}"),
        "KV MiB": mib(row.kv_bytes),
        "peak MiB": (">" if partial else "") + mib(row.peak_memory_bytes),
    }
    if "perplexity" in checks:
        cells["perplexity"] = _against_control(row.perplexity, row.perplexity_ratio, ".4g")
    if "needle" in checks and not row.prompt:
        cells["needle"] = _against_control(row.scores.get("needle"), (row.needles or {}).get("ratio"), ".2f")
    for name in (name for name in row.scores if name != "needle"):
        cells[name] = _against_control(row.scores[name], row.exams.get(name, {}).get("ratio"), ".2f")
    return cells | {"result": _outcome(row)}


def length_rows(result: Result) -> list[dict[str, str]]:
    return [_length_row(row, result.settings["checks"]) for row in result.lengths]


def any_shared(result: Result) -> bool:
    return any(map(_is_shared, result.lengths))


def memory_rows(result: Result) -> list[dict[str, str]]:
    return [
        {"memory, MiB": str(row.prompt or row.context)}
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
            "peak": mib(row.peak_memory_bytes),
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
        {"conditions": str(row.prompt or row.context)}
        | {title: _condition(row.conditions[name]) for name, title in _CONDITION_COLUMNS.items()}
        for row in result.lengths
        if row.cold
        and row.conditions
        and any(row.conditions[name] is not None for name in _CONDITION_COLUMNS)
    ]
