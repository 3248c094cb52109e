"""What has got worse since a gate's baseline, beyond the tolerances."""

from collections.abc import Iterator, Sequence

from edgectx.results import LengthResult
from edgectx.samples import Baseline, Figures, Json
from edgectx.search.evidence import Evidence
from edgectx.settings import LEAST_TTFT_CHANGE_S, Tolerances
from edgectx.units import format_size, format_time


def _regression(name: str, length: int, then: float | None, now: float | None, detail: str) -> Json:
    return {"name": name, "context": length, "baseline": then, "now": now, "detail": detail}


def ttft_line_s(evidence: Evidence, length: int) -> float | None:
    """The TTFT above which this length has regressed. Only the longest in common has one: it is steadiest."""
    figures = evidence.plan.baseline.figures if evidence.plan.baseline else {}
    common = [target.length for target in evidence.plan.targets if target.length in figures]
    if common[-1:] != [length] or not (then_s := figures[length].ttft_s):
        return None
    return then_s + max(LEAST_TTFT_CHANGE_S, then_s * evidence.settings.tolerances.ttft_tolerance)


def _worse(check: str, before: float, now: float, tolerances: Tolerances) -> bool:
    if check == "perplexity":
        return now > before * (1 + tolerances.perplexity_tolerance)
    return now < before - (tolerances.needle_tolerance if check == "needle" else tolerances.score_tolerance)


def _quality(row: LengthResult, then: Figures, tolerances: Tolerances) -> Iterator[Json]:
    length, needle = row.context, row.scores.get("needle")
    for name, before, now in (
        ("perplexity", then.perplexity, row.perplexity),
        ("needle", then.needle, needle),
        *((name, score, row.scores[name]) for name, score in then.exams.items() if name in row.exams),
    ):
        # An exam is named, so one that can't be measured leaves its length in error.
        lost = row.status == "pass" or bool(row.exams.get(name, {}).get("unmeasured") and not row.failed)
        if before is None or (now is None and not lost):
            continue
        if now is None:
            detail = f"{name} was measured at {length}, and now can't be: {row.unmeasured[name]}"
            yield _regression(name, length, before, None, detail)
        elif _worse(name, before, now, tolerances):
            yield _regression(
                name, length, before, now, f"{name} at {length} went from {before:.3g} to {now:.3g}"
            )
    # Without it a suite's mean is over other tasks, and may even rise.
    for name in (name for name in then.tasks if name not in then.exams):
        if reason := row.exams.get(name, {}).get("unmeasured"):
            detail = f"{name} was measured at {length}, and now can't be: {reason}"
            yield _regression(name, length, None, None, detail)


def _memory(top: LengthResult, baseline: Baseline, tolerances: Tolerances) -> Iterator[Json]:
    """Against the baseline's verdict, which is its one length that is sure to have been run cold."""
    then, now = baseline.figures[baseline.max_context], top.peak_memory_bytes
    if then.peak_memory_bytes is None:
        return
    if now is None:
        if top.status == "pass":
            detail = f"memory was measured, and now can't be: {top.unmeasured['peak_memory_bytes']}"
            yield _regression("memory", top.context, then.peak_memory_bytes, None, detail)
        return
    # The baseline's cache, scaled to this length. The cache of today could itself be what has grown.
    growth = (then.kv_bytes or 0) * (top.context - baseline.max_context) // baseline.max_context
    expected = then.peak_memory_bytes + growth
    if now > expected + tolerances.memory_tolerance:
        detail = (
            f"memory at {top.context} is {format_size(now)}, where the baseline gives {format_size(expected)}"
        )
        yield _regression("memory", top.context, expected, now, detail)


def find_regressions(evidence: Evidence, rows: Sequence[LengthResult]) -> list[Json]:
    baseline, tolerances = evidence.plan.baseline, evidence.settings.tolerances
    if baseline is None:
        return []
    found = []
    # Its shortest failure, if the baseline got that far.
    if failing := next((row for row in rows if row.failed and row.context <= baseline.max_context), None):
        detail = f"the baseline reached {baseline.max_context}, and {failing.context} now fails"
        found.append(_regression("context", failing.context, baseline.max_context, None, detail))
    common = [row for row in rows if row.context in baseline.figures]
    for row in common:
        line_s, then_s = ttft_line_s(evidence, row.context), baseline.figures[row.context].ttft_s
        if row.ttft_s and line_s and then_s and row.ttft_s > line_s:
            detail = f"TTFT at {row.context} went from {format_time(then_s)} to {format_time(row.ttft_s)}"
            found.append(_regression("ttft", row.context, then_s, row.ttft_s, detail))
    found += _memory(rows[-1], baseline, tolerances)
    return found + [
        each for row in common for each in _quality(row, baseline.figures[row.context], tolerances)
    ]
