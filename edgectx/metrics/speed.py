"""Judges one length's TTFT and decode speed against the limits."""

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Json, Kind, Target
from edgectx.metrics.timings import Timing, counted, deciding
from edgectx.util.units import format_time

_SENSORS = (
    *("start_temperature_c", "highest_temperature_c", "lowest_clock_mhz"),
    *("throttled", "governor", "power_mode"),
)


def _conditions(sensors: Json, timings: list[Timing]) -> Json:
    """`timings` are those that the row's figures come from."""
    shares = [timing.contention.share for timing in timings if timing.contention]
    disturbances = [str(timing.contention) for timing in timings if timing.disturbed]
    return {name: sensors.get(name) for name in _SENSORS} | {
        "disturbed": bool(disturbances) if shares else None,
        "other_cpu_share": round(max(shares), 3) if shares else None,
        "disturbance": next(iter(disturbances), None),
    }


def _with_cause(reason: str, timing: Timing) -> str:
    return f"{reason}, while {timing.contention}" if timing.disturbed else reason


def _judge_stopped(row: LengthResult, timing: Timing, limit: float | None) -> None:
    prefill = timing.data
    tokens, seconds = prefill["reached"]
    progress = f"the first {tokens} of its {row.prompt_tokens} tokens took {format_time(seconds)}"
    progress = progress if tokens else f"no token had come after {format_time(seconds)}"
    stopped = f"stopped at the {prefill['stopped']} limit: {progress}"
    row.unmeasured["ttft_s"] = prefill.get("truncated") or stopped
    if limit and seconds > limit:
        row.fail("ttft", _with_cause(f"{progress}, over the limit of {format_time(limit)}", timing))


def _judge_ttft(row: LengthResult, timing: Timing, limit: float | None, margin: float) -> None:
    row.ttft_s = ttft_s = timing.data["ttft_s"]
    if limit and ttft_s > limit:
        over = f"{format_time(ttft_s)} is over the limit of {format_time(limit)}"
        row.fail("ttft", _with_cause(over, timing))
    if limit and abs(ttft_s - limit) <= margin * limit:
        row.marginal.append("ttft")


def _judge_decode(row: LengthResult, timing: Timing | None, limit: float | None, margin: float) -> None:
    if timing is None:
        reason = "the answer was too short to time, or was not streamed"
        row.leave_unmeasured("decode_tps", reason, needed_by="a decode limit" if limit else None)
        return
    row.decode_tps = rate = timing.data["decode_tps"]
    if limit and rate < limit:
        row.fail("decode", _with_cause(f"{rate:.1f} tokens/s is under the floor of {limit:g}", timing))
    if limit and abs(rate - limit) <= margin * limit:
        row.marginal.append("decode")


def judge_speed(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    limits, margin = evidence.settings.limits, evidence.settings.thresholds.ttft_margin
    prefill = deciding(evidence, target, Kind.PREFILL)
    if prefill is None:
        return
    prefills = [timing.data for timing in counted(evidence, target, Kind.PREFILL)]
    row.prompt_tokens, row.prompt_sha256 = prefills[-1]["prompt_tokens"], prefills[-1]["prompt_sha256"]
    row.ttft_samples_s = [each["ttft_s"] for each in prefills]
    answer = None if prefill.data["stopped"] else deciding(evidence, target, Kind.ANSWER)
    row.conditions = _conditions(prefills[-1]["conditions"], list(filter(None, (prefill, answer))))
    if prefill.data["stopped"]:
        _judge_stopped(row, prefill, limits.ttft)
        return
    _judge_ttft(row, prefill, limits.ttft, margin)
    if rates := [timing.data["decode_tps"] for timing in counted(evidence, target, Kind.ANSWER)]:
        row.decode_samples_tps = [rate for rate in rates if rate is not None]
        _judge_decode(row, answer, limits.decode, margin)
