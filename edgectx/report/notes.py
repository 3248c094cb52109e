"""The lines above and below a result's tables."""

from edgectx.checks.questions.report import exam_notes
from edgectx.core.results import Result
from edgectx.report.sentence import decisions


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
    if result.replayed:
        lines.append(f"Not measured again: it was completed before, and began at {result.started_at}.")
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


def footnotes(result: Result) -> str:
    lines = [*result.notes, *decisions(result), *exam_notes(result)]
    for row in result.lengths:
        name = row.prompt or row.context
        lines += [
            f"{name}: {death['cause']} during {death['during']}: {death['detail']}" for death in row.deaths
        ]
        lines += [f"{name}: timed while {row.disturbance}."] if row.disturbance else []
        if row.server:
            lines += [f"{name}: a timing was voided: {reason}." for reason in row.server["voided"]]
            lines += [f"{name}: the answer ran past its room, and edgectx hung up."] * row.server["endless"]
        claimed = result.verdict.claimed_context
        if claimed and row.context > claimed and not result.settings["beyond_claimed"]:
            lines.append(
                f"{name}: above the model's claimed length, so it counts only with --beyond-claimed."
            )
    return "\n".join(lines)
