"""Several runs at one length: how each differs from the first, and which of them no other beats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from edgectx.checks.loaded import FIGURES, with_scores
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Target
from edgectx.metrics import memory, ttft
from edgectx.metrics.metric import Metric
from edgectx.search.comparable import in_common
from edgectx.search.inputs import Inputs
from edgectx.util.statistics import mean_interval

Judgement = Literal["worse", "better", "same"]
# A run's row, and the samples behind it.
Measured = tuple[LengthResult, SampleIndex]


@dataclass(frozen=True)
class Difference:
    name: str
    first: float
    value: float
    # None where the first run's figure is zero.
    percent: float | None
    # At 95%, where both runs scored the same tokens or questions.
    percent_interval: tuple[float, float] | None
    # By that interval if there is one, and else by a gate's default tolerance.
    judgement: Judgement


def common_target(results: Sequence[Result]) -> Target | None:
    """The longest length that every run timed; of those, one that all ran cold, so that memory is known."""
    rows = [{row.target: row for row in result.lengths if row.ttft_s is not None} for result in results]
    shared = (target for target in rows[0] if all(target in each for each in rows))
    return max(shared, key=lambda target: (all(each[target].cold for each in rows), target), default=None)


def _paired_range(metric: Metric, first: Measured, other: Measured) -> tuple[float, float] | None:
    """Where the other run's figure lies, if the first run's is taken as exact."""
    one, two = (metric.paired(index, row) for row, index in (first, other))
    if len(one) < 2 or one.keys() != two.keys():
        return None
    low, high = mean_interval([two[key] - one[key] for key in one])
    return metric.of_mean(fmean(one.values()) + low), metric.of_mean(fmean(one.values()) + high)


def _judgement(metric: Metric, first: float, value: float, within: tuple[float, float] | None) -> Judgement:
    if within:
        moved = value != first and not within[0] <= first <= within[1]
    else:
        moved = metric.has_moved(first, value)
    return "same" if not moved else "worse" if metric.is_beyond(value, first) else "better"


def _percent(first: float, value: float) -> float:
    return 100 * (value / first - 1)


def differences(first: Measured, other: Measured, inputs: tuple[Inputs, Inputs]) -> Iterator[Difference]:
    partial = first[0].partial_scores + other[0].partial_scores
    for metric in with_scores([name for name in first[0].scores if name not in partial]):
        before, value = first[0].get(metric.field), other[0].get(metric.field)
        comparable = metric.basis(first[1]) == metric.basis(other[1])
        if metric.column and comparable and before is not None and value is not None:
            if (common := in_common(metric.name, *inputs, first[0].context, (before, value))) is None:
                continue
            # The interval is over all the questions, so it says nothing of a part of them.
            within = _paired_range(metric, first, other) if common == (before, value) else None
            before, value = common
            percent = _percent(before, value) if before else None
            interval = (
                (_percent(before, within[0]), _percent(before, within[1])) if before and within else None
            )
            yield Difference(
                metric.name, before, value, percent, interval, _judgement(metric, before, value, within)
            )


def axes_of_choice(runs: Sequence[Measured]) -> list[Metric]:
    """The best measure of quality that all the runs share, then memory and speed. Empty if one is lacking."""

    def shared(metric: Metric) -> bool:
        alike = all(metric.basis(index) == metric.basis(runs[0][1]) for _, index in runs)
        return alike and all(row.get(metric.field) is not None for row, _ in runs)

    quality = max(
        (m for m in FIGURES if m.tells_quality and shared(m)), key=lambda m: m.tells_quality, default=None
    )
    return [quality, memory.METRIC, ttft.METRIC] if quality and shared(memory.METRIC) else []


def unbeaten(rows: Sequence[LengthResult], axes: Sequence[Metric]) -> list[bool]:
    """True for a row that passes, and that no other passing row equals on every axis and betters on one."""
    costs = [[row.get(m.field) * (1 if m.more_is_worse else -1) for m in axes] for row in rows]
    passing = [cost for cost, row in zip(costs, rows, strict=True) if row.status == "pass"]
    return [
        row.status == "pass"
        and not any(
            rival != cost and all(a <= b for a, b in zip(rival, cost, strict=True)) for rival in passing
        )
        for cost, row in zip(costs, rows, strict=True)
    ]
