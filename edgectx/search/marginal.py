"""A gate does not decide on a marginal result until it has measured again."""

from edgectx.results import LengthResult
from edgectx.samples import Kind
from edgectx.search.actions import Action, MoreNeedles, Pass
from edgectx.search.evidence import Evidence
from edgectx.search.judge import still_to_do
from edgectx.search.regressions import ttft_line_s

TIMINGS = 3
MOST_NEEDLES = 60
# Twelve needles a round reach sixty in five, and a round that doesn't fit adds none.
_MOST_ROUNDS = 5


def _unsettled(evidence: Evidence, row: LengthResult) -> set[str]:
    names: set[str] = set()
    if "error" in row.reasons:
        return names
    timings = len(row.ttft_samples_s)
    # Shorter lengths are quicker, so only the longest one's timings can decide on a limit.
    if row.context == evidence.plan.targets[-1].length and row.cold and timings < TIMINGS:
        # Once begun, the three are finished: a second timing may move the figure off the margin either way.
        names = {name for name in ("ttft", "decode") if name in row.marginal or timings > 1}
    line_s, margin = ttft_line_s(evidence, row.context), evidence.settings.thresholds.ttft_margin
    near_the_line = line_s and row.ttft_s and not row.failed and abs(row.ttft_s - line_s) <= margin * line_s
    if line_s and timings < TIMINGS and (near_the_line or timings > 1):
        names.add("ttft")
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
    return bool(set(row.failed) - _unsettled(evidence, row))


def second_look(evidence: Evidence, row: LengthResult) -> Action | None:
    target, unsettled = row.target, _unsettled(evidence, row)
    if unsettled and (still_to_do(evidence, target) or ("ttft" in unsettled and not row.cold)):
        return Pass(target)
    if unsettled & {"ttft", "decode"}:
        return Pass(target, repeat=True)
    if unsettled and row.needles:
        rounds = len(evidence.results(target, Kind.NEEDLE))
        return MoreNeedles(target, rounds, MOST_NEEDLES - len(row.needles["each"]))
    return None
