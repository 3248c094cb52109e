"""The steps whose memory counts for a length: every request that the product could make at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import cast

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, LOAD, PREFILL
from edgectx.core.plan import Capability
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import LoadData, StepData
from edgectx.core.samples import Sample, Target
from edgectx.metrics.metric import BYTES, Fits, Metric
from edgectx.metrics.prefill_curve import peak_bytes_at

SHARED = "read off a shared pass, whose memory is that of a longer length"


@dataclass(frozen=True)
class MemorySteps:
    samples: list[Sample]
    # False if they stop before the timed prompt's answer. Such a figure is shown only if it fails already.
    whole: bool
    # For a message, such as ", during the questions,".
    when: str

    @property
    def data(self) -> list[StepData]:
        return [cast(StepData, sample.data) for sample in self.samples]

    @property
    def load(self) -> LoadData:
        return [cast(LoadData, sample.data) for sample in self.samples if sample.kind is LOAD][-1]


def _was_watched(sample: Sample) -> bool:
    """False for a death, and for a check that the host left out without asking the engine."""
    return not sample.death and "conditions" in sample.data


def _cold(index: SampleIndex, target: Target) -> list[Sample]:
    return [s for s in index.of(target) if s.cold and index.is_request(s.kind) and _was_watched(s)]


def timed_steps(index: SampleIndex, target: Target) -> MemorySteps | None:
    if not (cold := _cold(index, target)):
        return None
    whole = any(sample.kind is ANSWER for sample in cold)
    return MemorySteps(cold, whole, "" if whole else ", before the prompt's end,")


def follow_ups_with_their_loads(index: SampleIndex, length: int) -> Iterator[tuple[Sample, Sample]]:
    load = None
    for sample in (s for s in index.follow_ups.samples if s.allocated == length and _was_watched(s)):
        if sample.kind is LOAD:
            load = sample
        elif not index.is_request(sample.kind):
            # From here on the process holds logits, which are edgectx's own burden.
            load = None if index.plan.can(Capability.LOGITS) else load
        elif load and not sample.kind.control:
            yield load, sample


class MemoryMetric(Metric):
    unit = BYTES

    def judge_steps(self, index: SampleIndex, row: LengthResult, steps: MemorySteps) -> None:
        raise NotImplementedError

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if row.prompt_tokens and not row.cold:
            row.unmeasured[self.field] = SHARED
        if steps := timed_steps(index, row.target):
            self.judge_steps(index, row, steps)

    def judge_follow_ups(self, index: SampleIndex, row: LengthResult) -> None:
        """Follow-ups run in a process of exactly the row's length, so their memory is that length's."""
        samples, whole = _cold(index, row.target), row.get(self.field) is not None
        later = follow_ups_with_their_loads(index, row.context)
        for during, pairs in groupby(later, key=lambda pair: pair[1].kind.during):
            samples += chain.from_iterable(pairs)
            self.judge_steps(index, row, MemorySteps(samples, whole, f", {during},"))

    def likely_to_fit(self, index: SampleIndex, failing: LengthResult) -> Fits | None:
        prefill, value = index.latest(failing.target, PREFILL), failing.get(self.field)
        if not (prefill and "curve" in prefill and failing.kv_bytes) or value is None:
            return None
        excess = abs(value - self.limit_in(index.settings))
        curve, bytes_a_token = prefill["curve"], failing.kv_bytes / failing.context

        def fits(length: int) -> bool:
            growth = peak_bytes_at(curve, length - index.settings.answer_tokens) - curve[-1][2]
            return bool(excess + growth <= bytes_a_token * (failing.context - length))

        return fits
