"""Judges one length's memory against the limits. Every request that the product could make counts."""

from collections.abc import Iterator

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Json, Kind, Sample, Target
from edgectx.core.settings import Settings
from edgectx.metrics.paging import paging
from edgectx.util.units import format_size

_SHARED = "read off a shared pass, whose memory is that of a longer length"
_FAILURES = frozenset({"memory", "free", "swap"})


def _peak_bytes(step: Json, gpu: bool) -> int:
    """What the memory limit is held against. A Jetson's GPU memory shows only in what the system loses."""
    conditions = step["conditions"]
    fall = (conditions["available_before_bytes"] or 0) - (conditions["lowest_available_bytes"] or 0)
    fall += step["memory"].get("mapped_since_start_bytes", 0)
    return int(max(step["memory"]["peak_bytes"], fall if gpu else 0))


def _mapped_weights_bytes(step: Json, load: Json) -> int | None:
    """The part of the board's available memory that holds weights which the engine reads from their file.

    The kernel counts those pages as available, since it could drop them. The engine would then crawl.
    """
    memory = step.get("memory", {})
    weights = load["buffers"].get("model")
    mapped = weights and sum(size for name, size in weights.items() if name.endswith("_Mapped"))
    if (resident := memory.get("file_backed_bytes")) is not None:
        # Locked pages, and a file in RAM, are not counted as available in the first place.
        resident = max(resident, memory.get("mapped_since_start_bytes", 0))
        resident -= memory.get("unreclaimable_bytes") or 0
    else:
        # The server's process can't be seen, but its weights are among all that the system has mapped.
        resident = step["conditions"].get("system_mapped_bytes")
    bounds = [size for size in (mapped, resident) if isinstance(size, int)]
    return max(0, min(bounds) - memory.get("repacked_twice_bytes", 0)) if bounds else None


def _least_free(steps: list[Json], load: Json) -> Json:
    """The board's free memory at its lowest, with the two figures that it is the difference of."""
    found = [
        {"free_bytes": max(0, low - mapped), "lowest_available_bytes": low, "mapped_weights_bytes": mapped}
        for step in steps
        if (low := step["conditions"].get("lowest_available_bytes")) is not None
        and (mapped := _mapped_weights_bytes(step, load)) is not None
    ]
    unknown = dict.fromkeys(("free_bytes", "lowest_available_bytes", "mapped_weights_bytes"))
    return min(found, key=lambda each: each["free_bytes"], default=unknown)


def _judge_kv(row: LengthResult, load: Json, limit: int | None) -> None:
    row.load_s, row.kv_bytes = load["load_s"], load["kv_bytes"]
    if row.kv_bytes is None:
        reason = "no log of the engine gives the cache's size"
        row.leave_unmeasured("kv_bytes", reason, needed_by="a KV limit" if limit else None)
    elif limit and row.kv_bytes > limit:
        row.fail("kv", f"{format_size(row.kv_bytes)} is over the limit of {format_size(limit)}")


def _judge_free(row: LengthResult, free: Json, limit: int, when: str) -> None:
    if (free_bytes := free["free_bytes"]) is None:
        row.reasons["error"] = "a limit on free memory is set, and the board's memory can't be seen"
    elif free_bytes < limit:
        mapped = free["mapped_weights_bytes"]
        note = f"; {format_size(mapped)} of mapped weights do not count as free" if mapped else ""
        row.fail(
            "free", f"{format_size(free_bytes)} free{when} is under the floor of {format_size(limit)}{note}"
        )


def _judge_steps(row: LengthResult, settings: Settings, samples: list[Sample], when: str) -> Json | None:
    """Holds these steps against the limits, and gives their breakdown. None if their memory is not known."""
    limits, steps = settings.limits, [sample.data for sample in samples]
    load = [sample.data for sample in samples if sample.kind is Kind.LOAD][-1]
    free = _least_free(steps, load)
    if limits.free:
        _judge_free(row, free, limits.free, when)
    for sample in () if settings.allow_swap else samples:
        if reason := paging(sample.data, loading=sample.kind is Kind.LOAD):
            row.fail("swap", reason)
    if unknown := next(filter(None, (step.get("memory_unknown") for step in steps)), None):
        row.leave_unmeasured(
            "peak_memory_bytes", unknown, needed_by="a memory limit" if limits.memory else None
        )
        return None
    gpu = bool(settings.runtime.gpu_layers or load.get("device_memory"))
    highest = max(steps, key=lambda step: _peak_bytes(step, gpu))
    peak = _peak_bytes(highest, gpu)
    if limits.memory and peak > limits.memory:
        row.fail("memory", f"{format_size(peak)}{when} is over the limit of {format_size(limits.memory)}")
    return {
        **highest["memory"],
        "peak_bytes": peak,
        "available_before_bytes": highest["conditions"]["available_before_bytes"],
        **free,
        "supervisor_bytes": max(step["conditions"].get("supervisor_bytes", 0) for step in steps) or None,
        "buffers": load["buffers"],
    }


def _enter(row: LengthResult, memory: Json) -> None:
    row.peak_memory_bytes, row.memory = memory["peak_bytes"], memory
    row.unmeasured.pop("peak_memory_bytes", None)


def _was_watched(sample: Sample) -> bool:
    """False for a death, and for a check that the host left out without asking the engine."""
    return not sample.death and "conditions" in sample.data


def _cold_steps(evidence: SampleIndex, target: Target) -> list[Sample]:
    return [s for s in evidence.of(target, *evidence.product_kinds) if s.cold and _was_watched(s)]


def judge_memory(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    """Of the length's own pass. `judge_memory_of_questions` adds the tasks and the user's cases."""
    row.forecast = next((sample.data.get("forecast") for sample in evidence.of(target, Kind.LOAD)), None)
    if row.prompt_tokens and not row.cold:
        row.unmeasured["peak_memory_bytes"] = _SHARED
    if not (cold := _cold_steps(evidence, target)):
        return
    _judge_kv(row, [s.data for s in cold if s.kind is Kind.LOAD][-1], evidence.settings.limits.kv)
    whole = any(sample.kind is Kind.ANSWER for sample in cold)
    memory = _judge_steps(row, evidence.settings, cold, "" if whole else ", before the prompt's end,")
    # A part of the way is a figure only where it is already too much.
    if memory and (whole or _FAILURES & set(row.failed)):
        _enter(row, memory | {"whole_prompt": whole})


def _questions_with_their_loads(evidence: SampleIndex, length: int) -> Iterator[Sample]:
    load = None
    for sample in (s for s in evidence.samples if s.of_an_exam and s.allocated == length and _was_watched(s)):
        if sample.kind is Kind.LOAD:
            load = sample
        elif sample.kind in (Kind.WINDOW, Kind.WINDOW_CONTROL) and not evidence.plan.server:
            # From here on the agent's process holds logits, which are edgectx's own burden.
            load = None
        elif sample.kind is Kind.QUESTION and load:
            yield from (load, sample)


def judge_memory_of_questions(row: LengthResult, evidence: SampleIndex) -> None:
    """Questions are asked in a process of exactly the row's length, so their memory is that length's."""
    if not (questions := list(_questions_with_their_loads(evidence, row.context))):
        return
    steps = _cold_steps(evidence, row.target) + questions
    memory = _judge_steps(row, evidence.settings, steps, ", during the questions,")
    if memory and (row.memory or _FAILURES & set(row.failed)):
        _enter(row, memory | {"whole_prompt": True})
