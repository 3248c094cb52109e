"""Which of a length's timings count, where other processes have disturbed some of them."""

import math
from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.samples import Json, Kind, Sample, Target
from edgectx.metrics.contention import Contention, contention

# By the name of the limit, the kind of step that is timed for it.
TIMED_KINDS = {"ttft": Kind.PREFILL, "decode": Kind.ANSWER}


@dataclass(frozen=True)
class Timing:
    data: Json
    contention: Contention | None
    disturbed: bool


def _threads(evidence: SampleIndex, kind: Kind) -> int | None:
    loads = (s.data for s in evidence.samples if s.kind is Kind.LOAD and not s.death)
    effective: Json = next(loads, {}).get("effective", {})
    return (kind is Kind.PREFILL and effective.get("threads_batch")) or effective.get("threads")


def _timing(evidence: SampleIndex, kind: Kind, data: Json) -> Timing:
    seen = contention(data.get("conditions", {}).get("cpu"), _threads(evidence, kind))
    return Timing(data, seen, bool(seen and seen.disturbs(evidence.settings.thresholds.max_other_cpu)))


def counted(evidence: SampleIndex, target: Target, kind: Kind) -> list[Timing]:
    """In order. A disturbed timing no longer counts once a later one was left in peace."""
    timings = [_timing(evidence, kind, data) for data in evidence.results(target, kind)]
    last_quiet = max((at for at, timing in enumerate(timings) if not timing.disturbed), default=0)
    return [timing for at, timing in enumerate(timings) if at >= last_quiet or not timing.disturbed]


def deciding(evidence: SampleIndex, target: Target, kind: Kind) -> Timing | None:
    """Of two timings the worse, and of three the median. A prefill that was stopped is slower than any."""
    timings = counted(evidence, target, kind)
    if kind is Kind.PREFILL:
        timings.sort(key=lambda timing: timing.data["ttft_s"] or math.inf)
    else:
        timings = [timing for timing in timings if timing.data["decode_tps"] is not None]
        timings.sort(key=lambda timing: -timing.data["decode_tps"])
    return timings[len(timings) // 2] if timings else None


def load_stays(evidence: SampleIndex, kind: Kind) -> bool:
    """True if the run's last two cold timings were both disturbed, so that a third would be too."""
    cold: list[Sample] = [s for s in evidence.samples if s.kind is kind and s.cold and not s.death]
    return len(cold) >= 2 and all(_timing(evidence, kind, sample.data).disturbed for sample in cold[-2:])
