"""A gate does not decide on a marginal result until it has measured again."""

import math

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Kind
from edgectx.metrics.timings import counted
from edgectx.search.actions import Action, MoreNeedles, Pass
from edgectx.search.judge import still_to_do
from edgectx.search.regressions import decode_line_tps, ttft_line_s
from edgectx.search.retakes import doubtful

TIMINGS = 3
MAX_NEEDLES = 60
# Twelve needles a round reach sixty in five, and a round that doesn't fit adds none.
_MAX_ROUNDS = 5
# An answer is timed for so short a while that one hiccup of this length could slow it past the line.
_HICCUP_S = 1.0
_MIN_TIMED_TOKENS = 31


def _decode_near_the_line(evidence: SampleIndex, row: LengthResult) -> bool:
    line, rate = decode_line_tps(evidence, row.context), row.decode_tps
    if not (line and rate) or row.failed:
        return False
    near = abs(rate - line) <= evidence.settings.thresholds.ttft_margin * line
    return near or 0 < _MIN_TIMED_TOKENS * (1 / rate - 1 / line) < _HICCUP_S


def _reach(timings: list[float], line: float | None, margin: float) -> bool:
    """True if a timing is near the line, or if two lie on either side of it."""
    return bool(
        line and timings and min(timings) <= line * (1 + margin) and max(timings) >= line * (1 - margin)
    )


def _unsettled(evidence: SampleIndex, row: LengthResult) -> set[str]:
    names: set[str] = set()
    if "error" in row.reasons:
        return names
    timings, answers = len(row.ttft_samples_s), len(counted(evidence, row.target, Kind.ANSWER))
    limits, margin = evidence.settings.limits, evidence.settings.thresholds.ttft_margin
    seen = {"ttft": [each or math.inf for each in row.ttft_samples_s], "decode": row.decode_samples_tps}
    # Shorter lengths are quicker, so only the longest one's timings can decide on a limit.
    if row.context == evidence.plan.targets[-1].length and row.cold and timings < TIMINGS:
        names = {name for name, each in seen.items() if _reach(each, getattr(limits, name), margin)}
    line_s = ttft_line_s(evidence, row.context)
    if timings < TIMINGS and (timings > 1 or not row.failed) and _reach(seen["ttft"], line_s, margin):
        names.add("ttft")
    if answers < TIMINGS and _decode_near_the_line(evidence, row):
        names.add("decode")
    rounds = len(evidence.results(row.target, Kind.NEEDLE))
    if (
        "needle" in row.marginal
        and row.needles
        and len(row.needles["each"]) < MAX_NEEDLES
        and rounds < _MAX_ROUNDS
    ):
        names.add("needle")
    return names


def settled_failure(evidence: SampleIndex, row: LengthResult) -> bool:
    return bool(set(row.failed) - _unsettled(evidence, row) - doubtful(evidence, row))


def second_look(evidence: SampleIndex, row: LengthResult) -> Action | None:
    target, unsettled = row.target, _unsettled(evidence, row)
    if unsettled and (still_to_do(evidence, target) or unsettled & {"ttft", "decode"}):
        return Pass(target, repeat=True)
    if unsettled and row.needles:
        rounds = len(evidence.results(target, Kind.NEEDLE))
        return MoreNeedles(target, rounds, MAX_NEEDLES - len(row.needles["each"]))
    return None
