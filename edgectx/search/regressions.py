"""What has got worse since a gate's baseline, beyond the tolerances."""

from collections.abc import Iterator, Sequence

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Baseline, Figures, Json, Kind
from edgectx.core.settings import MIN_TOKEN_CHANGE_S, MIN_TTFT_CHANGE_S, Tolerances
from edgectx.util.units import format_size, format_time


def _regression(name: str, length: int, then: float | None, now: float | None, detail: str) -> Json:
    return {"name": name, "context": length, "baseline": then, "now": now, "detail": detail}


def _timed_figures(evidence: SampleIndex, length: int) -> Figures | None:
    """The baseline's, if speed is compared at this length: the longest in common, which is steadiest."""
    figures = evidence.plan.baseline.figures if evidence.plan.baseline else {}
    common = [target.length for target in evidence.plan.targets if target.length in figures]
    return figures[length] if common[-1:] == [length] else None


def ttft_line_s(evidence: SampleIndex, length: int) -> float | None:
    """The TTFT above which this length has regressed."""
    if not ((then := _timed_figures(evidence, length)) and then.ttft_s):
        return None
    return then.ttft_s + max(MIN_TTFT_CHANGE_S, then.ttft_s * evidence.settings.tolerances.ttft_tolerance)


def decode_line_tps(evidence: SampleIndex, length: int) -> float | None:
    """The decode speed under which this length has regressed."""
    if not ((then := _timed_figures(evidence, length)) and then.decode_tps):
        return None
    tolerated = then.decode_tps * (1 - evidence.settings.tolerances.decode_tolerance)
    return min(tolerated, 1 / (1 / then.decode_tps + MIN_TOKEN_CHANGE_S))


def slower(evidence: SampleIndex, row: LengthResult) -> Iterator[Json]:
    """The row's regressions in TTFT and decode speed."""
    if not (then := _timed_figures(evidence, row.context)):
        return
    length, cause = row.context, f", while {row.disturbance}" if row.disturbance else ""
    line_s, line_tps = ttft_line_s(evidence, length), decode_line_tps(evidence, length)
    if row.ttft_s and line_s and then.ttft_s and row.ttft_s > line_s:
        detail = f"TTFT at {length} went from {format_time(then.ttft_s)} to {format_time(row.ttft_s)}"
        yield _regression("ttft", length, then.ttft_s, row.ttft_s, detail + cause)
    if line_tps and row.decode_tps and row.decode_tps < line_tps:
        detail = f"decoding at {length} went from {then.decode_tps:.1f} to {row.decode_tps:.1f} tokens/s"
        yield _regression("decode", length, then.decode_tps, row.decode_tps, detail + cause)
    too_quick = any(answer.get("too_quick") for answer in evidence.results(row.target, Kind.ANSWER))
    if line_tps and row.decode_tps is None and row.status == "pass" and not too_quick:
        yield _lost("decode", length, then.decode_tps, row.unmeasured["decode_tps"])


def disturbed_baseline(evidence: SampleIndex) -> Iterator[str]:
    """A baseline that was slowed by other processes would hide a regression."""
    for target in evidence.plan.targets:
        if (then := _timed_figures(evidence, target.length)) and then.disturbance:
            yield f"the baseline was timed at {target.length} while {then.disturbance}, so it may be too slow"


def _fell(name: str, length: int, before: float, now: float) -> Json:
    return _regression(name, length, before, now, f"{name} at {length} went from {before:.3g} to {now:.3g}")


def _lost(name: str, length: int, before: float | None, reason: str) -> Json:
    return _regression(
        name, length, before, None, f"{name} was measured at {length}, and now can't be: {reason}"
    )


def _worse(check: str, before: float, now: float, tolerances: Tolerances) -> bool:
    if check == "perplexity":
        return now > before * (1 + tolerances.perplexity_tolerance)
    return now < before - tolerances.needle_tolerance


def _quality(row: LengthResult, then: Figures, tolerances: Tolerances) -> Iterator[Json]:
    for name, before, now in (
        ("perplexity", then.perplexity, row.perplexity),
        ("needle", then.needle, row.scores.get("needle")),
    ):
        if before is not None and now is None and row.status == "pass":
            yield _lost(name, row.context, before, row.unmeasured[name])
        elif before is not None and now is not None and _worse(name, before, now, tolerances):
            yield _fell(name, row.context, before, now)


def lower_scores(evidence: SampleIndex, row: LengthResult) -> list[Json]:
    """Of the exams. A spent budget or a dead judge is no fault of the board's, and is an error instead."""
    then = evidence.plan.baseline.figures.get(row.context) if evidence.plan.baseline else None
    if then is None:
        return []
    found, tolerance = [], evidence.settings.tolerances.score_tolerance
    for name, exam in row.exams.items():
        before = then.exams.get(name)
        now = row.scores.get(name, exam["score"] if row.status == "pass" else None)
        # Without one of its tasks a suite's mean is over others, and may even rise.
        if name in then.tasks and exam["unmeasured"] and exam.get("left_out", True):
            found.append(_lost(name, row.context, before, exam["unmeasured"]))
        elif before is not None and now is not None and now < before - tolerance:
            found.append(_fell(name, row.context, before, now))
    return found


def _cache_growth(evidence: SampleIndex, top: LengthResult, baseline: Baseline) -> int:
    """How much larger the baseline's cache would have been at this length."""
    then = baseline.figures[baseline.max_context].kv_bytes or 0
    if any("allocation" in sample.data.get("unchecked", ()) for sample in evidence.of(top.target, Kind.LOAD)):
        return 0
    # Scaled from the baseline, since today's cache could itself be what has grown.
    scaled = then * (top.context - baseline.max_context) // baseline.max_context
    # A sliding window or a recurrent state grows less than the length does.
    return scaled if top.kv_bytes is None else min(scaled, max(0, top.kv_bytes - then))


def _memory(evidence: SampleIndex, top: LengthResult, baseline: Baseline) -> Iterator[Json]:
    """Against the baseline's verdict, which is its one length that is sure to have been run cold."""
    then, now = baseline.figures[baseline.max_context], top.peak_memory_bytes
    if then.peak_memory_bytes is None:
        return
    if now is None:
        if top.status == "pass":
            detail = f"memory was measured, and now can't be: {top.unmeasured['peak_memory_bytes']}"
            yield _regression("memory", top.context, then.peak_memory_bytes, None, detail)
        return
    expected = then.peak_memory_bytes + _cache_growth(evidence, top, baseline)
    if now > expected + evidence.settings.tolerances.memory_tolerance:
        detail = (
            f"memory at {top.context} is {format_size(now)}, where the baseline gives {format_size(expected)}"
        )
        yield _regression("memory", top.context, expected, now, detail)


def find_regressions(
    evidence: SampleIndex, rows: Sequence[LengthResult], passes: Sequence[LengthResult]
) -> list[Json]:
    """`passes` are the rows without the exams."""
    baseline, tolerances = evidence.plan.baseline, evidence.settings.tolerances
    if baseline is None:
        return []
    found = []
    # Its shortest failure, if the baseline got that far.
    if failing := next((row for row in rows if row.failed and row.context <= baseline.max_context), None):
        detail = f"the baseline reached {baseline.max_context}, and {failing.context} now fails"
        found.append(_regression("context", failing.context, baseline.max_context, None, detail))
    common = [row for row in passes if row.context in baseline.figures]
    found += [each for row in common for each in slower(evidence, row)]
    top = next(row for row in rows if row.target == passes[-1].target)
    # The baseline's peak may include its questions, so it is held against the peak with today's.
    found += _memory(evidence, top, baseline)
    found += [each for row in common for each in _quality(row, baseline.figures[row.context], tolerances)]
    return found + [each for row in rows for each in lower_scores(evidence, row)]
