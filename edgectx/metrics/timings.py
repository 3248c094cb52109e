"""Which of a length's timings count, where other processes have disturbed some of them."""

import math
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, LOAD, PREFILL, Kind
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import Target
from edgectx.core.setting import Setting
from edgectx.metrics.contention import Contention, contention
from edgectx.metrics.metric import Metric
from edgectx.metrics.sensors import SENSORS

MARGIN = Setting(
    *("thresholds", "ttft_margin", "SHARE", "How near its limit is marginal."),
    default=0.15,
    group="Limits",
    ge=0,
    lt=1,
)
_MAX_OTHER_CPU = Setting(
    *("thresholds", "max_other_cpu", "SHARE", "Taken by others, it disturbs a timing."),
    default=0.1,
    group="Limits",
    ge=0,
    le=1,
)
Timed = TypeVar("Timed", bound=StepData)


@dataclass(frozen=True, kw_only=True)
class TimingFlags:
    ttft_margin: float | None = MARGIN.flag()
    max_other_cpu: float | None = _MAX_OTHER_CPU.flag()


@dataclass(frozen=True)
class Timing(Generic[Timed]):
    data: Timed
    contention: Contention | None
    disturbed: bool

    def with_cause(self, reason: str) -> str:
        return f"{reason}, while {self.contention}" if self.disturbed else reason


def _threads(index: SampleIndex, kind: Kind[Any]) -> int | None:
    effective: Json = next((load["effective"] for load in index.everywhere(LOAD)), {})
    return (kind is PREFILL and effective.get("threads_batch")) or effective.get("threads")


def timing_of(index: SampleIndex, kind: Kind[Timed], data: Timed) -> Timing[Timed]:
    step: StepData = data
    seen = contention(step["conditions"].get("cpu"), _threads(index, kind))
    return Timing(data, seen, bool(seen and seen.disturbs(_MAX_OTHER_CPU.of(index.settings))))


def standing(index: SampleIndex, target: Target, kind: Kind[Timed]) -> list[Timing[Timed]]:
    """In order. A disturbed timing no longer counts once a later one was left in peace."""
    timings = [timing_of(index, kind, data) for data in index.results(target, kind)]
    last_quiet = max((at for at, timing in enumerate(timings) if not timing.disturbed), default=0)
    return [timing for at, timing in enumerate(timings) if at >= last_quiet or not timing.disturbed]


def deciding(index: SampleIndex, target: Target, kind: Kind[Timed]) -> Timing[Timed] | None:
    """Of two timings the worse, and of three the median. A prefill that was stopped is slower than any."""
    timings: list[Timing[Any]] = standing(index, target, kind)
    if kind == PREFILL:
        timings.sort(key=lambda timing: timing.data["ttft_s"] or math.inf)
    else:
        timings = [timing for timing in timings if timing.data["decode_tps"] is not None]
        timings.sort(key=lambda timing: -timing.data["decode_tps"])
    return timings[len(timings) // 2] if timings else None


def load_stays(index: SampleIndex, kind: Kind[Any]) -> bool:
    """True if the run's last two cold timings were both disturbed, so that a third would be too."""
    cold = [sample for sample in index.samples if sample.kind is kind and sample.cold and not sample.death]
    return len(cold) >= 2 and all(timing_of(index, kind, sample.data).disturbed for sample in cold[-2:])


def conditions(index: SampleIndex, target: Target) -> Json:
    """The sensors during the last prefill, and what others took during the timings that decide."""
    prefill = deciding(index, target, PREFILL)
    assert prefill
    answer = None if prefill.data["stopped"] else deciding(index, target, ANSWER)
    seen = [(each.contention, each.disturbed) for each in (prefill, answer) if each and each.contention]
    disturbances = [str(taken) for taken, disturbed in seen if disturbed]
    sensors = standing(index, target, PREFILL)[-1].data["conditions"]
    return {name: sensors.get(name) for name in SENSORS} | {
        "disturbed": bool(disturbances) if seen else None,
        "other_cpu_share": round(max(taken.share for taken, _ in seen), 3) if seen else None,
        "disturbance": next(iter(disturbances), None),
    }


def is_near(timings: list[float], line: float | None, margin: float) -> bool:
    """True if a timing is near the line, or if two lie on either side of it."""
    return bool(
        line and timings and min(timings) <= line * (1 + margin) and max(timings) >= line * (1 - margin)
    )


def judge_timing(
    metric: Metric, index: SampleIndex, row: LengthResult, value: float, timing: Timing[Any]
) -> None:
    row.enter(metric.field, value)
    limit = metric.limit_in(index.settings)
    if limit and metric.is_beyond(value, limit):
        row.fail(metric.name, timing.with_cause(metric.beyond_words(value, limit)))
    if limit and abs(value - limit) <= MARGIN.of(index.settings) * limit:
        row.marginal.append(metric.name)
