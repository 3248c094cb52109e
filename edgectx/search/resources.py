"""Judges one length's speed and memory against the limits."""

import math
from statistics import median_low

from edgectx.results import LengthResult
from edgectx.samples import Json, Kind, Target
from edgectx.scoring.paging import paging
from edgectx.search.evidence import PRODUCT_KINDS, Evidence
from edgectx.units import format_size, format_time

_SHARED = "read off a shared pass, whose memory is that of a longer length"
_CONDITIONS = (
    *("start_temperature_c", "highest_temperature_c", "lowest_clock_mhz"),
    *("throttled", "governor", "power_mode"),
)


def judge_speed(row: LengthResult, evidence: Evidence, target: Target) -> None:
    limits, margin = evidence.settings.limits, evidence.settings.thresholds.ttft_margin
    prefills = evidence.results(target, Kind.PREFILL)
    if not prefills:
        return
    last = prefills[-1]
    row.prompt_tokens, row.prompt_sha256 = last["prompt_tokens"], last["prompt_sha256"]
    row.conditions = {name: last["conditions"].get(name) for name in _CONDITIONS}
    row.ttft_samples_s = [prefill["ttft_s"] for prefill in prefills]
    # Of two timings the worse, and of three the median. One that was stopped is slower than any.
    middle = sorted(prefills, key=lambda prefill: prefill["ttft_s"] or math.inf)[len(prefills) // 2]
    if middle["stopped"]:
        tokens, seconds = middle["reached"]
        progress = f"{tokens} of its {row.prompt_tokens} tokens took {format_time(seconds)}"
        row.unmeasured["ttft_s"] = f"stopped at the {middle['stopped']} limit: {progress}"
        if limits.ttft and seconds > limits.ttft:
            row.fail("ttft", f"the first {progress}, over the limit of {format_time(limits.ttft)}")
        return
    row.ttft_s = ttft_s = middle["ttft_s"]
    if limits.ttft and ttft_s > limits.ttft:
        row.fail("ttft", f"{format_time(ttft_s)} is over the limit of {format_time(limits.ttft)}")
    if limits.ttft and abs(ttft_s - limits.ttft) <= margin * limits.ttft:
        row.marginal.append("ttft")
    if answers := evidence.results(target, Kind.ANSWER):
        row.decode_samples_tps = [answer["decode_tps"] for answer in answers]
        row.decode_tps = rate = median_low(row.decode_samples_tps)
        if limits.decode and rate < limits.decode:
            row.fail("decode", f"{rate:.1f} tokens/s is under the floor of {limits.decode:g}")
        if limits.decode and abs(rate - limits.decode) <= margin * limits.decode:
            row.marginal.append("decode")


def memory_figure(step: Json, gpu: bool) -> int:
    """What the memory limit is held against. A Jetson's GPU memory shows only in what the system loses."""
    conditions = step["conditions"]
    fall = conditions["available_before_bytes"] - conditions["lowest_available_bytes"]
    return int(max(step["memory"]["peak_bytes"], fall if gpu else 0))


def _breakdown(steps: list[Json], load: Json, gpu: bool) -> Json:
    peak = max(steps, key=lambda step: memory_figure(step, gpu))
    conditions = [step["conditions"] for step in steps]
    return {
        **peak["memory"],
        "peak_bytes": memory_figure(peak, gpu),
        "available_before_bytes": peak["conditions"]["available_before_bytes"],
        "lowest_available_bytes": min(each["lowest_available_bytes"] for each in conditions),
        "supervisor_bytes": max(each["supervisor_bytes"] for each in conditions),
        "buffers": load["buffers"],
    }


def _judge_kv(row: LengthResult, load: Json, limit: int | None) -> None:
    row.load_s, row.kv_bytes = load["load_s"], load["kv_bytes"]
    if row.kv_bytes is None:
        row.unmeasured["kv_bytes"] = "the engine's log gives no cache size"
        if limit:
            row.reasons["error"] = "a KV limit is set, and the engine's log gives no cache size"
    elif limit and row.kv_bytes > limit:
        row.fail("kv", f"{format_size(row.kv_bytes)} is over the limit of {format_size(limit)}")


def judge_memory(row: LengthResult, evidence: Evidence, target: Target) -> None:
    settings, limits = evidence.settings, evidence.settings.limits
    cold = [sample for sample in evidence.of(target, *PRODUCT_KINDS) if sample.cold and not sample.death]
    if row.prompt_tokens and not row.cold:
        row.unmeasured["peak_memory_bytes"] = _SHARED
    if not cold:
        return
    load = [sample.data for sample in cold if sample.kind is Kind.LOAD][-1]
    _judge_kv(row, load, limits.kv)
    memory = _breakdown([sample.data for sample in cold], load, bool(settings.runtime.gpu_layers))
    peak, lowest = memory["peak_bytes"], memory["lowest_available_bytes"]
    memory["whole_prompt"] = any(sample.kind is Kind.ANSWER for sample in cold)
    when = "" if memory["whole_prompt"] else ", before the prompt's end,"
    if limits.memory and peak > limits.memory:
        row.fail("memory", f"{format_size(peak)}{when} is over the limit of {format_size(limits.memory)}")
    if limits.free and lowest < limits.free:
        row.fail(
            "free", f"{format_size(lowest)} available{when} is under the floor of {format_size(limits.free)}"
        )
    for sample in () if settings.allow_swap else cold:
        if reason := paging(sample.data, loading=sample.kind is Kind.LOAD):
            row.fail("swap", reason)
    # A part of the way is a figure only where it is already too much.
    if memory["whole_prompt"] or {"memory", "free", "swap"} & set(row.failed):
        row.peak_memory_bytes, row.memory = peak, memory
        row.unmeasured.pop("peak_memory_bytes", None)
