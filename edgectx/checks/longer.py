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
