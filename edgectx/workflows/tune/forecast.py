"""How a candidate is likely to stand against the limits at the required length.

A forecast passes nothing.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from edgectx.core.results import LengthResult
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.metrics.registry import METRICS
from edgectx.model.facts import Model
from edgectx.model.kv import kv_forecast
from edgectx.model.memory import memory_forecast
from edgectx.run.eta import EtaEstimator
from edgectx.search.deaths import OWN_FAULTS
from edgectx.util.units import format_size, format_time

# How far over its limit a forecast may be, and the candidate still deserve a gate.
_DOUBT = {"kv": 1.0, "ttft": 1.3, "decode": 1.15, "memory": 1.05, "free": 1.1}


@dataclass(frozen=True)
class Forecast:
    # By limit: the figure over what is allowed, and that in words.
    ratios_to_limit: dict[str, float] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)

    def note(self, name: str, ratio_to_limit: float, words: str) -> None:
        self.ratios_to_limit[name], self.words[name] = ratio_to_limit, words

    @property
    def ratio_to_limit(self) -> float:
        return max(self.ratios_to_limit.values(), default=0.0)

    @property
    def hopeless(self) -> bool:
        return any(
            ratio_to_limit > _DOUBT.get(name, 1) for name, ratio_to_limit in self.ratios_to_limit.items()
        )

    @property
    def reason(self) -> str:
        over = [
            self.words[name] for name, ratio_to_limit in self.ratios_to_limit.items() if ratio_to_limit > 1
        ]
        return "; ".join(over or self.words.values())


def from_the_header(model: Model, runtime: Runtime, length: int, limits: Mapping[str, float]) -> Forecast:
    """Only what is sure: the cache's size, and that the weights and the cache must both be in memory."""
    forecast = Forecast()
    if isinstance(kv := kv_forecast(model.metadata, length, runtime), Unmeasured):
        return forecast
    if "kv" in limits:
        forecast.note("kv", kv.total_bytes / limits["kv"], f"KV {format_size(kv.total_bytes)}")
    # A mapped embedding table is read only in part, and may be half of a small model.
    least = kv.total_bytes + sum(file.size for file in model.files) // 2
    if "memory" in limits:
        forecast.note("memory", least / limits["memory"], f"memory above {format_size(least)}")
    return forecast


def _growth_bytes(model: Model, runtime: Runtime, probe: LengthResult, length: int) -> int:
    short, long = (memory_forecast(model.metadata, 0, each, runtime) for each in (probe.context, length))
    if isinstance(short, Unmeasured) or isinstance(long, Unmeasured):
        return 0
    return long.resident_bytes - short.resident_bytes


def from_a_probe(
    model: Model,
    runtime: Runtime,
    length: int,
    limits: Mapping[str, float],
    probe: LengthResult,
    curve: Sequence[Sequence[float]],
) -> Forecast:
    forecast, pace = from_the_header(model, runtime, length, limits), EtaEstimator()
    for (start, start_s, _), (end, end_s, _) in pairwise(curve):
        pace.observe((int(start), int(end)), end_s - start_s)
    whole_s = probe.ttft_s if probe.context == length else None
    if "ttft" in limits and (seconds := whole_s or pace.seconds_for([(0, length)])):
        forecast.note("ttft", seconds / limits["ttft"], f"TTFT about {format_time(seconds)}")
    # Decoding only slows with depth.
    if "decode" in limits and probe.decode_tps:
        forecast.note("decode", limits["decode"] / probe.decode_tps, f"under {probe.decode_tps:.1f} tokens/s")
    growth = _growth_bytes(model, runtime, probe, length)
    if "memory" in limits and probe.peak_memory_bytes:
        peak = probe.peak_memory_bytes + growth
        forecast.note("memory", peak / limits["memory"], f"memory about {format_size(peak)}")
    if "free" in limits and probe.memory:
        left = max(1, probe.memory["free_bytes"] - growth)
        forecast.note("free", limits["free"] / left, f"about {format_size(left)} free")
    for name in set(probe.failed) - {"ttft"}:
        forecast.note(name, math.inf, f"{name} at {probe.context}: {probe.reasons[name]}")
    # The probe's second try may have worked, but the gate that these settings go on to allows no crash.
    for death in (death for death in probe.deaths if death["cause"] in OWN_FAULTS):
        forecast.note("crash", math.inf, f"crash at {probe.context}: {death['detail']}")
    return forecast


def from_a_gate(rows: Sequence[LengthResult], limits: Mapping[str, float], expected: Forecast) -> Forecast:
    """What it failed by is no longer a forecast. Where a figure was not reached, it is at least too much."""
    forecast = Forecast(dict(expected.ratios_to_limit), dict(expected.words))
    for row in rows:
        figures = {metric.name: row.get(metric.field) for metric in METRICS if metric.more_is_worse}
        for name in row.failed:
            limit = limits.get(name)
            seen = (figures.get(name) or 0) / limit if limit else math.inf
            forecast.note(
                name,
                max(1.001, seen, expected.ratios_to_limit.get(name, 0)),
                f"{name} at {row.context}: {row.reasons[name]}",
            )
    return forecast
