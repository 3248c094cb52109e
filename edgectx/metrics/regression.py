"""A figure that is worse than the gate's baseline, as it stands in the verdict."""

from collections.abc import Iterator

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.metrics.metric import Metric, regression_line


def regression(name: str, length: int, then: float | None, now: float | None, detail: str) -> Json:
    return {"name": name, "context": length, "baseline": then, "now": now, "detail": detail}


def lost(metric: Metric, row: LengthResult, before: float | None, reason: str) -> Json:
    detail = f"{metric.label} was measured at {row.context}, and now can't be: {reason}"
    return regression(metric.name, row.context, before, None, detail)


def worse(metric: Metric, index: SampleIndex, row: LengthResult, now: float) -> Iterator[Json]:
    """The regression, if `now` is beyond the tolerance."""
    if index.plan.baseline and not index.plan.baseline.compares(metric.name, row.context):
        return
    before, line = metric.in_baseline(index, row), regression_line(metric, index, row)
    if before is not None and line is not None and metric.is_beyond(now, line):
        cause = f", while {row.disturbance}" if metric.timed and row.disturbance else ""
        yield regression(
            metric.name, row.context, before, now, metric.regression_words(row.context, before, now) + cause
        )


def regressed(metric: Metric, index: SampleIndex, row: LengthResult, passes: bool) -> Iterator[Json]:
    """A figure that a passing length no longer has is a regression too, whatever it was measured on."""
    if regression_line(metric, index, row) is None:
        return
    if (now := row.get(metric.field)) is not None:
        yield from worse(metric, index, row, now)
    elif passes and not metric.may_be_absent(index, row):
        yield lost(metric, row, metric.in_baseline(index, row), row.unmeasured[metric.field])
