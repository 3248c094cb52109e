"""What has moved between runs by more than noise. The lines are a gate's default tolerances."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from edgectx.checks.loaded import with_scores
from edgectx.metrics.metric import CONTEXT_TOLERANCE, Metric
from edgectx.metrics.registry import METRICS
from edgectx.search.comparable import in_common
from edgectx.search.input_changes import input_changes, not_compared
from edgectx.search.points import TrendPoint


@dataclass(frozen=True)
class Change:
    name: str
    worse: bool
    detail: str
    # The difference over the larger of the two values: 0.5 for a figure that doubled, or halved.
    share: float = 0.0
    # What disturbed a timing on either side. The detail says it too.
    disturbance: str | None = None


def _change(
    name: str, worse: bool, detail: str, values: tuple[float, float], disturbance: str | None
) -> Change:
    share = 1 - min(values) / max(values) if max(values) else 0.0
    return Change(name, worse, f"{detail} ({disturbance})" if disturbance else detail, share, disturbance)


def _disturbances(then: str | None, now: str | None) -> str | None:
    sides = (("the earlier timing", then), ("the timing", now))
    return "; ".join(f"{side} was disturbed: {what}" for side, what in sides if what) or None


def _context(then: TrendPoint, now: TrendPoint) -> Change | None:
    """A run knows its bound only as far as it looked, so a change needs a length that both have decided."""
    for worse, works, fails in ((True, then, now), (False, now, then)):
        if fails.fails_at and fails.fails_at <= (works.max_context or 0):
            # Two searches that a limit bound differ by a step from noise alone.
            least = (works.max_context or 0) * (1 - (CONTEXT_TOLERANCE.default or 0))
            if works.at_least or (fails.max_context or 0) < least:
                detail = f"context went from {then.context} to {now.context}"
                values = (then.max_context or 0, now.max_context or 0)
                sides = (None, now.disturbance) if worse else (then.disturbance, None)
                return _change("context", worse, detail, values, _disturbances(*sides))
    return None


def _sides(metric: Metric, then: TrendPoint, now: TrendPoint, length: int) -> tuple[float, float] | None:
    """The figure in both runs, if both have it and it can be compared."""
    before = then.lengths[length].get(metric.field) if length in then.lengths else None
    if before is None or (value := now.lengths[length].get(metric.field)) is None:
        return None
    if metric in METRICS or not (then.inputs and now.inputs):
        return before, value
    return in_common(metric.name, then.inputs, now.inputs, length, (before, value))


def _figure(metric: Metric, earlier: Sequence[TrendPoint], now: TrendPoint) -> Change | None:
    """At the longest length that has the figure on both sides, which is the steadiest."""
    for length in sorted(now.lengths, reverse=True):
        if (whole := now.lengths[length].get(metric.field)) is None:
            continue
        found = ((_sides(metric, point, now, length), point) for point in earlier)
        known = [(sides, point.lengths[length].disturbance) for sides, point in found if sides]
        if not known:
            continue
        if metric.timed:
            known = [(sides, None) for sides, disturbance in known if not disturbance] or known
        # Each earlier run may have other cases in common with this one. The middle move says which count.
        moves = sorted((after - before, after) for (before, after), _ in known)
        value = moves[len(moves) // 2][1]
        usual = median(before for (before, after), _ in known if after == value)
        if not metric.has_moved(usual, value):
            return None
        disturbance = _disturbances(known[-1][1], now.lengths[length].disturbance) if metric.timed else None
        detail = metric.move_words(length, usual, value) + (
            "" if value == whole else " on the cases in common"
        )
        return _change(metric.label, metric.is_beyond(value, usual), detail, (usual, value), disturbance)
    return None


def figures_in(points: Sequence[TrendPoint]) -> list[Metric]:
    return with_scores(
        sorted({name for point in points for at in point.lengths.values() for name in at.exams})
    )


def change_in(metric: Metric | None, earlier: Sequence[TrendPoint], now: TrendPoint) -> Change | None:
    """Against the middle of the earlier runs. With no metric, of the verdict itself."""
    if metric:
        return _figure(metric, earlier, now)
    return _context(sorted(earlier, key=lambda point: point.max_context or 0)[len(earlier) // 2], now)


def changes(then: TrendPoint, now: TrendPoint) -> list[Change]:
    return [change for metric in (None, *figures_in([now])) if (change := change_in(metric, [then], now))]


def causes(then: TrendPoint, now: TrendPoint) -> list[str]:
    """What was different about the second run."""
    firmware = [f"firmware {now.firmware} (was {then.firmware})"] if now.firmware != then.firmware else []
    others = [name for name, value in now.versions.items() if then.versions.get(name, value) != value]
    changed = input_changes(then.inputs, now.inputs) if then.inputs and now.inputs else []
    if changed:
        others = [name for name in others if name not in ("prompts", "questions")]
    return [*firmware, *(f"other {name}" for name in others), *(each.cause for each in changed)]


def changed_inputs(then: TrendPoint, now: TrendPoint) -> list[str]:
    """What was added, removed or changed in the second run, and what was not compared: a sentence each."""
    if not (then.inputs and now.inputs):
        return []
    changed = [each.sentence for each in input_changes(then.inputs, now.inputs)]
    return changed + not_compared(then.inputs, now.inputs, sorted(then.lengths.keys() & now.lengths.keys()))
