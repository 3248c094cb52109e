"""The engine's peak memory, and whether it swapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgectx.agent.enginelog import device_bytes
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import LoadData, StepData
from edgectx.core.samples import Sample
from edgectx.core.setting import Setting
from edgectx.metrics.free import least_free, mapped_weights_bytes
from edgectx.metrics.memory_steps import MemoryMetric, MemorySteps, follow_ups_with_their_loads, timed_steps
from edgectx.metrics.paging import paging
from edgectx.util.flag import Scope, flag
from edgectx.util.units import MIB, format_size

MAX_MEMORY = Setting("limits", "max_memory", "SIZE", "Most memory for the engine, such as 2GiB.")
MEMORY_TOLERANCE = Setting("tolerances", "memory_tolerance", "SIZE", "More memory.", default=32 * MIB)
_FAILURES = frozenset({"memory", "free", "swap"})


@dataclass(frozen=True, kw_only=True)
class MemoryFlags:
    max_memory: str | int | None = MAX_MEMORY.flag()
    memory_tolerance: str | int | None = MEMORY_TOLERANCE.flag()
    allow_swap: bool = flag(
        "Limits", None, "Do not fail a length because the engine swaps.", False, scope=Scope.LIMIT
    )


def _peak_bytes(step: StepData, load: LoadData, gpu: bool) -> int:
    """What the memory limit is held against. A Jetson's GPU memory shows only in what the system loses."""
    conditions, memory = step["conditions"], step["memory"]
    if not gpu:
        return int(memory["peak_bytes"])
    fall = (conditions["available_before_bytes"] or 0) - (conditions["lowest_available_bytes"] or 0)
    # Neither mapped weights nor pages from the GPU driver's pool lower the available memory.
    fall += max(memory.get("mapped_since_start_bytes", 0), mapped_weights_bytes(step, load) or 0)
    fall += memory.get("gpu_pool", {}).get("bytes", 0)
    # A GPU with memory of its own shows only in the engine's log.
    return int(max(memory["peak_bytes"], fall, device_bytes(load["buffers"])))


def _uses_a_gpu(index: SampleIndex, load: LoadData) -> bool:
    runtime = index.settings.runtime
    return bool(runtime.gpu_layers or runtime.mmproj_offload or load.get("device_memory"))


def _why_unknown(data: Sequence[StepData], gpu: bool) -> str | None:
    unknown = next(filter(None, (step.get("memory_unknown") for step in data)), None)
    if gpu and any(step["conditions"].get("lowest_available_bytes") is None for step in data):
        return unknown or "a GPU's memory shows in the board's available memory, which can't be read"
    return unknown


def counted_peaks(index: SampleIndex) -> Iterator[tuple[Sample, int]]:
    """Each step that the memory limit holds for, with the figure that it is held against."""
    timed = filter(None, (timed_steps(index, target) for target in index.targets))
    processes = [MemorySteps(list(pair), True, "") for pair in _later_requests(index)]
    for steps in (*timed, *processes):
        gpu = _uses_a_gpu(index, steps.load)
        if not _why_unknown(steps.data, gpu):
            peaks = (_peak_bytes(step, steps.load, gpu) for step in steps.data)
            yield from zip(steps.samples, peaks, strict=True)


def _later_requests(index: SampleIndex) -> Iterator[tuple[Sample, Sample]]:
    for length in sorted({sample.allocated for sample in index.follow_ups.samples}):
        yield from follow_ups_with_their_loads(index, length)


def unseen_gpu_memory(index: SampleIndex) -> dict[str, str]:
    """For the verdict, where the peak holds a figure that was assumed."""
    pools = (
        load.get("memory", {}).get("gpu_pool") for load in index.everywhere(LOAD) if _uses_a_gpu(index, load)
    )
    if not (assumed := next((pool for pool in pools if pool and pool["assumed"]), None)):
        return {}
    return {
        "GPU memory": "only root can read how many freed pages the GPU's driver has kept, so the peak "
        f"includes the most that it can keep, {format_size(assumed['bytes'])}"
    }


def _cache_growth_bytes(index: SampleIndex, row: LengthResult, length: int, kv_bytes: int) -> int:
    """How much larger a cache of this length and size would have been at the row's length."""
    if any("allocation" in load.get("unchecked", ()) for load in index.results(row.target, LOAD)):
        return 0
    # Scaled from the baseline, since today's cache could itself be what has grown.
    scaled = kv_bytes * (row.context - length) // length
    # A sliding window or a recurrent state grows less than the length does.
    return scaled if row.kv_bytes is None else min(scaled, max(0, row.kv_bytes - kv_bytes))


class Memory(MemoryMetric):
    name, field, label = "memory", "peak_memory_bytes", "memory"
    column, chart = "peak MiB", "Memory, MiB"
    limit, tolerance = MAX_MEMORY, MEMORY_TOLERANCE
    fails_at_load = ("memory", "swap")

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        row.forecast = next((sample.data.get("forecast") for sample in index.of(row.target, LOAD)), None)
        if steps := timed_steps(index, row.target):
            row.load_s = steps.load["load_s"]
        super().judge(index, row)

    def judge_steps(self, index: SampleIndex, row: LengthResult, steps: MemorySteps) -> None:
        settings, limit, data = index.settings, MAX_MEMORY.of(index.settings), steps.data
        for sample in () if settings.allow_swap else steps.samples:
            if reason := paging(sample.data, loading=sample.kind is LOAD):
                row.fail("swap", reason)
        load = steps.load
        gpu = _uses_a_gpu(index, load)
        if unknown := _why_unknown(data, gpu):
            row.leave_unmeasured(self.field, unknown, "a memory limit" if limit else None)
            return
        highest = max(data, key=lambda step: _peak_bytes(step, load, gpu))
        peak = _peak_bytes(highest, load, gpu)
        if limit and peak > limit:
            row.fail(self.name, self.beyond_words(peak, limit, steps.when))
        if steps.whole or _FAILURES & set(row.failed):
            row.enter(self.field, peak)
            row.memory = {
                **highest["memory"],
                "peak_bytes": peak,
                "available_before_bytes": highest["conditions"]["available_before_bytes"],
                **least_free(steps),
                "supervisor_bytes": max(step["conditions"].get("supervisor_bytes", 0) for step in data)
                or None,
                "buffers": steps.load["buffers"],
                "whole_prompt": steps.whole or steps.samples[-1].follow_up,
            }

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        """The gate's longest length is held against the baseline's verdict: both were run cold."""
        if (baseline := index.plan.baseline) is None or row.target != index.targets[-1]:
            return None
        then = baseline.figures[baseline.max_context]
        if then.peak_memory_bytes is None:
            return None
        return then.peak_memory_bytes + _cache_growth_bytes(
            index, row, baseline.max_context, then.kv_bytes or 0
        )

    def regression_words(self, length: int, before: float, now: float) -> str:
        return f"memory at {length} is {format_size(now)}, where the baseline gives {format_size(before)}"

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        return False

    def cell(self, row: LengthResult) -> str:
        partial = row.memory is not None and not row.memory["whole_prompt"]
        return (">" if partial else "") + super().cell(row)


METRIC = Memory()
