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
        progress = f"the first {tokens} of its {row.prompt_tokens} tokens took {format_time(seconds)}"
        progress = progress if tokens else f"no token had come after {format_time(seconds)}"
        row.unmeasured["ttft_s"] = (
            middle.get("truncated") or f"stopped at the {middle['stopped']} limit: {progress}"
        )
        if limits.ttft and seconds > limits.ttft:
            row.fail("ttft", f"{progress}, over the limit of {format_time(limits.ttft)}")
        return
    row.ttft_s = ttft_s = middle["ttft_s"]
    if limits.ttft and ttft_s > limits.ttft:
        row.fail("ttft", f"{format_time(ttft_s)} is over the limit of {format_time(limits.ttft)}")
    if limits.ttft and abs(ttft_s - limits.ttft) <= margin * limits.ttft:
        row.marginal.append("ttft")
    if answers := evidence.results(target, Kind.ANSWER):
        _judge_decode(row, [answer["decode_tps"] for answer in answers], limits.decode, margin)


def _unmeasured(row: LengthResult, figure: str, reason: str, limit: float | None, name: str) -> None:
    row.unmeasured[figure] = reason
    if limit:
        row.reasons["error"] = f"a {name} limit is set, and {reason}"


def _judge_decode(row: LengthResult, rates: list[float | None], limit: float | None, margin: float) -> None:
    row.decode_samples_tps = [rate for rate in rates if rate is not None]
    if not row.decode_samples_tps:
        _unmeasured(
            row, "decode_tps", "the answer was too short to time, or was not streamed", limit, "decode"
        )
        return
    row.decode_tps = rate = median_low(row.decode_samples_tps)
    if limit and rate < limit:
        row.fail("decode", f"{rate:.1f} tokens/s is under the floor of {limit:g}")
    if limit and abs(rate - limit) <= margin * limit:
        row.marginal.append("decode")


def memory_figure(step: Json, gpu: bool) -> int:
    """What the memory limit is held against. A Jetson's GPU memory shows only in what the system loses."""
    conditions = step["conditions"]
    fall = (conditions["available_before_bytes"] or 0) - (conditions["lowest_available_bytes"] or 0)
    return int(max(step["memory"]["peak_bytes"], fall if gpu else 0))


def _lowest_available(steps: list[Json]) -> int | None:
    readings = (step["conditions"].get("lowest_available_bytes") for step in steps)
    return min((each for each in readings if each is not None), default=None)


def _breakdown(steps: list[Json], load: Json, gpu: bool) -> Json:
    peak = max(steps, key=lambda step: memory_figure(step, gpu))
    conditions = [step["conditions"] for step in steps]
    return {
        **peak["memory"],
        "peak_bytes": memory_figure(peak, gpu),
        "available_before_bytes": peak["conditions"]["available_before_bytes"],
        "lowest_available_bytes": _lowest_available(steps),
        "supervisor_bytes": max(each.get("supervisor_bytes", 0) for each in conditions) or None,
        "buffers": load["buffers"],
    }


def _judge_kv(row: LengthResult, load: Json, limit: int | None) -> None:
    row.load_s, row.kv_bytes = load["load_s"], load["kv_bytes"]
    if row.kv_bytes is None:
        _unmeasured(row, "kv_bytes", "no log of the engine gives the cache's size", limit, "KV")
    elif limit and row.kv_bytes > limit:
        row.fail("kv", f"{format_size(row.kv_bytes)} is over the limit of {format_size(limit)}")


def _judge_free(row: LengthResult, lowest: int | None, limit: int | None, when: str) -> None:
    if limit and lowest is None:
        row.reasons["error"] = "a limit on free memory is set, and the board's memory can't be seen"
    elif limit and lowest is not None and lowest < limit:
        row.fail("free", f"{format_size(lowest)} available{when} is under the floor of {format_size(limit)}")


def judge_memory(row: LengthResult, evidence: Evidence, target: Target) -> None:
    settings, limits = evidence.settings, evidence.settings.limits
    cold = [sample for sample in evidence.of(target, *PRODUCT_KINDS) if sample.cold and not sample.death]
    row.forecast = next((sample.data.get("forecast") for sample in evidence.of(target, Kind.LOAD)), None)
    if row.prompt_tokens and not row.cold:
        row.unmeasured["peak_memory_bytes"] = _SHARED
    if not cold:
        return
    load = [sample.data for sample in cold if sample.kind is Kind.LOAD][-1]
    _judge_kv(row, load, limits.kv)
    steps, whole = [sample.data for sample in cold], any(sample.kind is Kind.ANSWER for sample in cold)
    when = "" if whole else ", before the prompt's end,"
    _judge_free(row, _lowest_available(steps), limits.free, when)
    for sample in () if settings.allow_swap else cold:
        if reason := paging(sample.data, loading=sample.kind is Kind.LOAD):
            row.fail("swap", reason)
    if unknown := next(filter(None, (step.get("memory_unknown") for step in steps)), None):
        _unmeasured(row, "peak_memory_bytes", unknown, limits.memory, "memory")
        return
    gpu = bool(settings.runtime.gpu_layers or load.get("device_memory"))
    memory = _breakdown(steps, load, gpu) | {"whole_prompt": whole}
    if limits.memory and (peak := memory["peak_bytes"]) > limits.memory:
        row.fail("memory", f"{format_size(peak)}{when} is over the limit of {format_size(limits.memory)}")
    # A part of the way is a figure only where it is already too much.
    if whole or {"memory", "free", "swap"} & set(row.failed):
        row.peak_memory_bytes, row.memory = memory["peak_bytes"], memory
        row.unmeasured.pop("peak_memory_bytes", None)
