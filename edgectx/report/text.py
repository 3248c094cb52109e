"""A result as tables for a terminal or a log."""

from collections.abc import Iterable, Sequence
from typing import Any

from edgectx.report import exams
from edgectx.report.cells import ABSENT, cell, mib, printable, table
from edgectx.report.grids import Grid, exam_grids
from edgectx.report.sentence import decisions, sentence
from edgectx.results import LengthResult, Result, RunSummary
from edgectx.units import format_time

_SHADES = 4
FORECAST_LEGEND = "A forecast comes from the model's header, and leaves out the process's own memory."
_MEMORY_COLUMNS = {
    "peak_bytes": "peak",
    "anonymous_bytes": "anonymous",
    "file_backed_bytes": "file-backed",
    "repacked_twice_bytes": "duplicate",
    "swap_bytes": "swap",
    "agent_bytes": "agent",
    "lowest_available_bytes": "free",
}
_CONDITION_COLUMNS = {
    "start_temperature_c": "start, C",
    "highest_temperature_c": "hottest, C",
    "lowest_clock_mhz": "lowest MHz",
    "throttled": "throttled",
    "governor": "governor",
    "power_mode": "power mode",
}


def _outcome(row: LengthResult) -> str:
    outcome = f"FAIL: {', '.join(row.failed)}" if row.failed else row.status.replace("_", " ")
    on_what = "" if row.marginal == row.failed else f" on {', '.join(row.marginal)}"
    remarks = [f"marginal{on_what}"] if row.marginal else []
    remarks += ["throttled"] if row.conditions and row.conditions["throttled"] else []
    return outcome + (f" ({', '.join(remarks)})" if remarks else "")


def _against_control(value: float | None, ratio: float | None, digits: str) -> str:
    return cell(value, lambda v: f"{v:{digits}}" + ("" if ratio is None else f" ({ratio:.2f}x)"))


def length_row(row: LengthResult, checks: Sequence[str]) -> dict[str, str]:
    partial = row.memory is not None and not row.memory["whole_prompt"]
    cells = {"prompt": row.prompt} if row.prompt else {}
    cells |= {
        "context": f"{row.context}{'*' if row.prompt_tokens and not row.cold else ' '}".replace(" ", "\xa0"),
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


def _lengths(result: Result) -> str:
    lines = [
        table([length_row(row, result.settings["checks"]) for row in result.lengths], ("prompt", "result"))
    ]
    if any(row.prompt_tokens and not row.cold for row in result.lengths):
        lines.append("* Read off a shared pass, which says nothing of this length's peak memory.")
    if any(
        row.perplexity_ratio or row.needles or any(e.get("ratio") for e in row.exams.values())
        for row in result.lengths
    ):
        lines.append("In brackets: the ratio to the control, which is the same test at a short length.")
    return "\n".join(lines).replace("\xa0", " ")


def _shaded(score: float) -> str:
    return f"{'#' * round(score * _SHADES):.<{_SHADES}} {score:.2f}"


def _heatmap(grid: Grid) -> str:
    rows = [
        {grid.corner: label}
        | {name: cell(each, _shaded) for name, each in zip(grid.columns, scores, strict=True)}
        for label, scores in grid.rows.items()
    ]
    return f"{grid.title}\n{table(rows, ['task'])}\n{grid.note}"


def _exams(result: Result) -> Iterable[str]:
    # Imported here, as it builds on this module's tables.
    from edgectx.report.cases import case_text

    if rows := exams.check_rows(result):
        yield table(rows, ["check"])
    yield case_text(result)
    yield from map(_heatmap, exam_grids(result))
    yield "\n".join(exams.benchmark_sentences(result))
    points = exams.curve_rows(result)
    yield "\n".join(filter(None, (table(points, ["result"]) if points else "", exams.curve_sentence(result))))


def memory_rows(result: Result) -> list[dict[str, str]]:
    return [
        {"memory, MiB": str(row.prompt or row.context)}
        | {title: mib(row.memory.get(name)) for name, title in _MEMORY_COLUMNS.items()}
        for row in result.lengths
        if row.memory and row.memory["whole_prompt"]
    ]


def _memory(result: Result) -> str:
    rows = memory_rows(result)
    share = "" if "server" in result.effective else ", and includes the agent's own share"
    legend = f"The peak leaves out the duplicate of repacked weights{share}."
    if image_bytes := max(
        ((row.memory or {}).get("image_buffer_bytes", 0) for row in result.lengths), default=0
    ):
        legend += f"\nIt includes the {mib(image_bytes)} MiB that the projector reserves for an image."
    return f"{table(rows)}\n{legend}" if rows else ""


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


def _forecasts(result: Result) -> str:
    return f"{table(rows)}\n{FORECAST_LEGEND}" if (rows := forecast_rows(result)) else ""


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
        if row.cold and row.conditions and any(value is not None for value in row.conditions.values())
    ]


def _conditions(result: Result) -> str:
    return table(rows) if (rows := condition_rows(result)) else ""


def footnotes(result: Result) -> str:
    lines = [*result.notes, *decisions(result), *exams.exam_notes(result)]
    for row in result.lengths:
        name = row.prompt or row.context
        lines += [
            f"{name}: {death['cause']} during {death['during']}: {death['detail']}" for death in row.deaths
        ]
        if row.server:
            lines += [f"{name}: a timing was voided: {reason}." for reason in row.server["voided"]]
            lines += [f"{name}: the answer ran past its room, and edgectx hung up."] * row.server["endless"]
        claimed = result.verdict.claimed_context
        if claimed and row.context > claimed and not result.settings["beyond_claimed"]:
            lines.append(
                f"{name}: above the model's claimed length, so it counts only with --beyond-claimed."
            )
    return "\n".join(lines)


def _answers(result: Result) -> Iterable[str]:
    for row in result.lengths:
        if row.prompt and row.answer is not None:
            cut = (
                "\n[The context is full. --answer-tokens gives the answer more room.]"
                if row.answer_cut
                else ""
            )
            yield f"Answer to {row.prompt}:\n{row.answer or '(nothing)'}{cut}"


def _server_line(result: Result) -> str:
    engine = result.effective
    kind = "an OpenAI-style server" if engine["server"] == "openai" else engine["server"]
    words = [" ".join(filter(None, (kind, str(engine.get("version", ""))))) + f", serving {engine['model']}"]
    if timings := [row.server for row in result.lengths if row.server]:
        trip_s = max(timing["round_trip_s"] or 0 for timing in timings)
        trip = f", over a link with a round trip of {trip_s * 1000:.1f} ms" if trip_s else ""
        words.append(f"TTFT timed on the {timings[-1]['timed_on']}{trip}")
    return f"Engine: {'; '.join(words)}"


def heading(result: Result) -> str:
    lines = [f"Run {result.run_id}: {result.model['name']} on {result.board['name']}"]
    if result.rescored_from:
        lines.append(
            f"The samples of run {result.rescored_from}, under other limits. No other length was tried."
        )
    if "firmware" in result.board:
        lines.append(f"Firmware: {result.board['firmware']}")
    if "console_log" in result.board:
        lines.append(f"Console log: {result.board['console_log']}")
    if (engine := result.effective) and "server" in engine:
        lines.append(_server_line(result))
    elif engine:
        gpu = f", {engine['gpu_layers']} GPU layers" if engine["gpu_layers"] else ""
        lines.append(
            f"Engine: llama-cpp-python {result.runtime['llama_cpp_python']} on {engine['backend']}{gpu}, "
            f"{engine['threads_batch']}/{engine['threads']} threads, "
            f"cache {engine['cache_type_k']}/{engine['cache_type_v']}, "
            f"flash attention {'on' if engine['flash_attn'] else 'off'}"
        )
    return "\n".join(lines)


def render(result: Result) -> str:
    measured = any(row.kv_bytes or row.status != "not_run" or row.deaths for row in result.lengths)
    body = (
        [
            *_answers(result),
            _lengths(result),
            *_exams(result),
            _memory(result),
            _forecasts(result),
            _conditions(result),
            footnotes(result),
        ]
        if measured
        else []
    )
    return printable("\n\n".join(filter(None, [heading(result), *body, sentence(result)])))


def _summary_verdict(run: RunSummary) -> str:
    if run.max_context is None:
        return "none" if run.status == "completed" else ABSENT
    return f"{'at least ' if run.at_least else ''}{run.max_context}"


def render_runs(runs: Sequence[RunSummary]) -> str:
    rows = [
        {
            "run": run.run_id,
            "started (UTC)": run.started_at[:16].replace("T", " "),
            "model": run.model,
            "board": run.board,
            "status": str(run.status),
            "context": _summary_verdict(run),
            "limited by": ", ".join(run.limited_by),
        }
        for run in runs
    ]
    return (
        printable(table(rows, rows[0].keys() - {"context"}))
        if rows
        else "No runs yet. `edgectx run` makes one."
    )
