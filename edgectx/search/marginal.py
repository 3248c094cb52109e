"""A gate does not decide on a marginal result until it has measured again."""

from edgectx.results import LengthResult
from edgectx.samples import Kind
from edgectx.search.actions import Action, MoreNeedles, Pass
from edgectx.search.evidence import Evidence
from edgectx.search.judge import still_to_do
from edgectx.search.regressions import decode_line_tps, ttft_line_s
from edgectx.search.retakes import doubtful
from edgectx.search.timings import counted

TIMINGS = 3
MOST_NEEDLES = 60
# Twelve needles a round reach sixty in five, and a round that doesn't fit adds none.
_MOST_ROUNDS = 5
# An answer is timed for so short a while that one hiccup of this length could slow it past the line.
_HICCUP_S = 1.0
_FEWEST_TIMED_TOKENS = 31


def _decode_near_the_line(evidence: Evidence, row: LengthResult) -> bool:
    line, rate = decode_line_tps(evidence, row.context), row.decode_tps
    if not (line and rate) or row.failed:
        return False
    near = abs(rate - line) <= evidence.settings.thresholds.ttft_margin * line
    return near or 0 < _FEWEST_TIMED_TOKENS * (1 / rate - 1 / line) < _HICCUP_S


def _unsettled(evidence: Evidence, row: LengthResult) -> set[str]:
    names: set[str] = set()
    if "error" in row.reasons:
        return names
    timings, answers = len(row.ttft_samples_s), len(counted(evidence, row.target, Kind.ANSWER))
    # Shorter lengths are quicker, so only the longest one's timings can decide on a limit.
    if row.context == evidence.plan.targets[-1].length and row.cold and timings < TIMINGS:
        # Once begun, the three are finished: a second timing may move the figure off the margin either way.
        names = {name for name in ("ttft", "decode") if name in row.marginal or timings > 1}
    line_s, margin = ttft_line_s(evidence, row.context), evidence.settings.thresholds.ttft_margin
    near_the_line = line_s and row.ttft_s and not row.failed and abs(row.ttft_s - line_s) <= margin * line_s
    if line_s and timings < TIMINGS and (near_the_line or timings > 1):
        names.add("ttft")
    if answers < TIMINGS and _decode_near_the_line(evidence, row):
        names.add("decode")
    rounds = len(evidence.results(row.target, Kind.NEEDLE))
    if (
        "needle" in row.marginal
        and row.needles
        and len(row.needles["each"]) < MOST_NEEDLES
        and rounds < _MOST_ROUNDS
    ):
        names.add("needle")
    return names


def settled_failure(evidence: Evidence, row: LengthResult) -> bool:
    return bool(set(row.failed) - _unsettled(evidence, row) - doubtful(evidence, row))


def second_look(evidence: Evidence, row: LengthResult) -> Action | None:
    target, unsettled = row.target, _unsettled(evidence, row)
    if unsettled and (still_to_do(evidence, target) or unsettled & {"ttft", "decode"}):
        return Pass(target, repeat=True)
    if unsettled and row.needles:
        rounds = len(evidence.results(target, Kind.NEEDLE))
        return MoreNeedles(target, rounds, MOST_NEEDLES - len(row.needles["each"]))
    return None
