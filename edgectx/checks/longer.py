"""A check that costs much is made at the longest length, whose pass may answer for the shorter ones."""

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.metrics.registry import METRICS


def holds_up(index: SampleIndex, length: int) -> bool:
    """False if the follow-ups there broke a memory limit or the engine, as they might at a shorter length."""
    row = LengthResult(context=length)
    for metric in METRICS:
        metric.judge_follow_ups(index, row)
    return not (row.reasons or index.follow_ups.fatal(length))


def at_the_baseline_s_verdict(index: SampleIndex, field: str) -> float | None:
    """Such a figure is measured at one length, which in a gate is seldom quite the baseline's."""
    baseline = index.plan.baseline
    return baseline.figures[baseline.max_context].get(field) if baseline else None
