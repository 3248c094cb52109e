"""The lines above and below a result's tables."""

from collections import Counter

from edgectx.checks.loaded import CHECKS
from edgectx.core.results import Result
from edgectx.engines.registry import ENGINES
from edgectx.report.frames import frames_that_fit
from edgectx.report.sentence import decisions
from edgectx.report.words import in_words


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
    if result.engine and result.effective:
        lines.append(f"Engine: {ENGINES[result.engine].headline(result)}")
    return "\n".join(lines)


def _energy(result: Result) -> str | None:
    if not (row := next((row for row in reversed(result.lengths) if row.get("energy")), None)):
        return None
    energy = row.get("energy")
    idle = "" if energy["idle_w"] is None else f" Idle, it draws {energy['idle_w']:.2f} W."
    each = energy["decode_j_per_token"]
    decoding = "" if each is None else f" At {row.context}, each decoded token takes {each:.3g} J."
    unknown = "" if energy["prefill_j"] is not None else f" At {row.context}, {row.unmeasured['energy_j']}."
    return f"Power is read from {energy['source']}.{idle}{decoding}{unknown}"


def _elsewhere(result: Result) -> list[str]:
    if not (tokens := result.cost.host_prefill_tokens):
        return []
    return [f"Prompt tokens read: {result.cost.prefill_tokens:,} on the board, and {tokens:,} in its place."]


def changes_title(result: Result) -> str:
    return f"Changed since the baseline {result.verdict.baseline}"


def footnotes(result: Result) -> str:
    lines = [*result.notes, *_elsewhere(result), *decisions(result)]
    lines += [note for check in CHECKS for note in check.notes(result)]
    for row in result.lengths:
        name = row.prompt or row.context
        deaths = Counter(f"{in_words(d['cause'])} during {d['during']}: {d['detail']}" for d in row.deaths)
        lines += [f"{name}: {death}" + f" ({n} times)" * (n > 1) for death, n in deaths.items()]
        lines += [f"{name}: timed while {row.disturbance}."] if row.disturbance else []
        claimed = result.verdict.claimed_context
        if claimed and row.context > claimed and not result.settings["beyond_claimed"]:
            lines.append(
                f"{name}: above the model's claimed length, so it counts only with --beyond-claimed."
            )
    return "\n".join(filter(None, [*lines, _energy(result), frames_that_fit(result)]))
