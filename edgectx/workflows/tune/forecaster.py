"""Forecasts a candidate's figures at any length, from the header and the probes so far. No I/O here."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median_high

from edgectx.core.results import LengthResult
from edgectx.core.samples import Unmeasured
from edgectx.metrics.prefill_curve import Curve, seconds_at
from edgectx.model.facts import Model
from edgectx.model.kv import kv_forecast
from edgectx.model.memory import MemoryForecast, memory_forecast
from edgectx.run.eta import EtaEstimator
from edgectx.workflows.tune.forecast import Figure, Forecast
from edgectx.workflows.tune.space import Candidate, ModelChoice

# How many times too slow a forecast may be: from a probe alone, and once a run has shown the probes' error.
_TTFT_DOUBT, _CORRECTED_TTFT_DOUBT, _DECODE_DOUBT = 1.3, 1.2, 1.15
_LEAST_CORRECTION, _MOST_CORRECTION = 0.4, 2.5
# The shares by which a peak varies, a board's free memory varies, and a compute buffer's forecast errs.
_PEAK_NOISE, _FREE_NOISE, _COMPUTE_DOUBT = 0.01, 0.1, 0.5
_TTFT = frozenset({"ttft"})


@dataclass(frozen=True)
class _Probe:
    candidate: Candidate
    row: LengthResult
    curve: Curve

    @property
    def cpu_share(self) -> float:
        """The share of its processors that other processes left to the engine."""
        others = (self.row.conditions or {}).get("other_cpu_share") if self.row.disturbance else None
        return max(0.1, 1.0 - (others or 0))


@dataclass(frozen=True)
class Knowledge:
    """How much of the engine edgectx can foresee."""

    # False if the engine's own command line may set another cache than the candidate's.
    sets_cache: bool = True
    # False if that line may set other compute buffers, by flash attention or the batch size.
    sets_buffers: bool = True
    # False if the engine allocates the same context whatever the length.
    sets_context: bool = True
    with_images: bool = False


class Forecaster:
    def __init__(
        self, models: Mapping[ModelChoice, Model], limits: Mapping[str, float], knows: Knowledge
    ) -> None:
        self._models, self._limits, self._knows = models, limits, knows
        self._probes: defaultdict[Candidate, list[_Probe]] = defaultdict(list)
        self._correction: float | None = None
        # A search asks for the same forecasts many times between two measurements.
        self.forecast = cache(self._forecast)
        self._memory = cache(self._memory_forecast)

    def observe(self, candidate: Candidate, row: LengthResult, curve: Curve) -> None:
        self._probes[candidate].append(_Probe(candidate, row, curve))
        self.forecast.cache_clear()

    def correct(self, candidate: Candidate, row: LengthResult) -> None:
        """Learns from a run how far short probes misjudge a long prompt on this board."""
        if row.ttft_s and (parts := self._seconds(candidate, row.context)) and parts[1] > parts[0]:
            error = (row.ttft_s - parts[0]) / parts[1]
            self._correction = min(_MOST_CORRECTION, max(_LEAST_CORRECTION, error))
            self.forecast.cache_clear()

    def _memory_forecast(self, candidate: Candidate, length: int) -> MemoryForecast | Unmeasured:
        return memory_forecast(self._models[candidate.model].metadata, 0, length, candidate.runtime)

    def _kv_bytes(self, candidate: Candidate, length: int) -> int | None:
        kv = kv_forecast(self._models[candidate.model].metadata, length, candidate.runtime)
        return None if isinstance(kv, Unmeasured) else kv.total_bytes

    def from_the_header(self, candidate: Candidate, length: int) -> Forecast:
        """Only what is sure: the cache's size, and that the weights and the cache must both be in memory."""
        forecast, is_known = Forecast(), self._knows.sets_cache and self._knows.sets_context
        if is_known and (kv_bytes := self._kv_bytes(candidate, length)) is not None:
            forecast.enter("kv", Figure(kv_bytes, "header"), self._limits)
            # A mapped embedding table is read only in part, and may be half of a small model.
            least = kv_bytes + sum(file.size for file in self._models[candidate.model].files) // 2
            forecast.enter("memory", Figure(least, "above"), self._limits)
        return forecast

    def _seconds(self, candidate: Candidate, length: int) -> tuple[float, float] | None:
        """TTFT in two parts: as far as a probe has timed it, and the rest."""
        timed = [
            probe for probe in self._probes[candidate] if len(probe.curve) > 1 and probe.row.prompt_tokens
        ]
        if not (probe := max(timed, key=lambda each: each.curve[-1][0], default=None)):
            return None
        whole = probe.row.prompt_tokens or 0
        tokens, curve = length - (probe.row.context - whole), probe.curve
        # An engine that shows no progress has spent this long on the prompt at the least.
        curve = [curve[0], [whole, *curve[-1][1:]]] if curve[-1][0] <= 1 else curve
        if tokens <= (reached := int(curve[-1][0])):
            return seconds_at(curve, tokens), 0.0
        spans = [((int(one[0]), int(other[0])), other[1] - one[1]) for one, other in pairwise(curve)]
        if self._knows.with_images:
            # The encoder's time does not grow with the length, so only the quickest batch gives the pace.
            spans = [min(spans, key=lambda each: each[1] / max(1, each[0][1] - each[0][0]))]
        pace = EtaEstimator()
        for span, seconds in spans:
            pace.observe(span, seconds)
        return curve[-1][1], pace.seconds_for([(reached, tokens)]) or 0.0

    def _share_of_usual_cpu(self, candidate: Candidate) -> float:
        """Under 1 if other processes slowed its probes more than most. That must not rule it out."""
        usual = [probe.cpu_share for probes in self._probes.values() for probe in probes]
        own = [probe.cpu_share for probe in self._probes[candidate]]
        return min(1.0, min(own) / median_high(usual)) if own else 1.0

    def _enter_speed(self, forecast: Forecast, candidate: Candidate, length: int) -> None:
        own_share = self._share_of_usual_cpu(candidate)
        if parts := self._seconds(candidate, length):
            seconds = parts[0] + parts[1] * (self._correction or 1)
            doubt = _CORRECTED_TTFT_DOUBT if self._correction else _TTFT_DOUBT
            forecast.enter("ttft", Figure(seconds, "about"), self._limits, seconds * own_share / doubt)
        # Decoding only slows with depth, so a probe says nothing of a shorter length.
        rows = [probe.row for probe in self._probes[candidate] if probe.row.context <= length]
        if rate := min((row.decode_tps for row in rows if row.decode_tps), default=None):
            forecast.enter("decode", Figure(rate, "under"), self._limits, rate * _DECODE_DOUBT / own_share)

    def _probe_of_memory(self, candidate: Candidate) -> _Probe | None:
        """Its own, or else one that differs only in what the header can account for."""
        differs = {"threads": None, "threads_batch": None}
        if self._knows.sets_cache:
            differs |= dict.fromkeys(("cache_type_k", "cache_type_v"))
        if self._knows.sets_cache and self._knows.sets_buffers:
            differs |= dict.fromkeys(("flash_attn", "ubatch"))
        like = candidate.having(**differs)

        def nearness(probe: _Probe) -> tuple[bool, ...]:
            one, other = probe.candidate.runtime, candidate.runtime
            return one == other, one.flash_attn == other.flash_attn, one.ubatch == other.ubatch

        probes = (
            probe
            for other, probes in self._probes.items()
            if other.having(**differs) == like
            for probe in probes
            if probe.row.memory and probe.row.memory["whole_prompt"]
        )
        return max(probes, key=lambda probe: (nearness(probe), probe.row.context), default=None)

    def _growth(self, probe: _Probe, candidate: Candidate, length: int) -> tuple[float, float, float] | None:
        """From the probe to this: the bytes that the cache gains, and all memory; and all memory at best."""
        length = length if self._knows.sets_context else probe.row.context
        then, now = self._memory(probe.candidate, probe.row.context), self._memory(candidate, length)
        if isinstance(then, Unmeasured) or isinstance(now, Unmeasured):
            kv = (probe.row.kv_bytes or 0) * (length / probe.row.context - 1)
            return (kv, kv, min(0, kv)) if probe.candidate == candidate else None
        scale = probe.row.kv_bytes / then.kv.total_bytes if probe.row.kv_bytes and then.kv.total_bytes else 1
        kv = now.kv.total_bytes - then.kv.total_bytes
        touched, reserved = (
            now.resident_bytes - then.resident_bytes - kv,
            now.total_bytes - then.total_bytes - kv,
        )
        # A GPU holds all of the compute buffer, and a CPU only what a prompt touches.
        least = min(touched - _COMPUTE_DOUBT * abs(touched), reserved)
        is_kv_known = self._knows.sets_cache or probe.row.kv_bytes or kv < 0
        return kv * scale, kv * scale + touched, (kv * scale if is_kv_known else 0) + least

    def _enter_memory(self, forecast: Forecast, candidate: Candidate, length: int) -> None:
        probe = self._probe_of_memory(candidate)
        if not (probe and probe.row.memory and (growths := self._growth(probe, candidate, length))):
            return
        row, (of_kv, growth, least) = probe.row, growths
        if "kv" not in forecast.figures and row.kv_bytes:
            kv_bytes = row.kv_bytes + of_kv
            forecast.enter("kv", Figure(kv_bytes, "about"), self._limits, row.kv_bytes + min(of_kv, least))
        if peak := row.peak_memory_bytes:
            at_best = peak * (1 - _PEAK_NOISE) + least
            forecast.enter("memory", Figure(peak + growth, "about"), self._limits, at_best)
        if free := probe.row.memory["free_bytes"]:
            at_best = free * (1 + _FREE_NOISE) - least
            forecast.enter("free", Figure(max(0, free - growth), "about"), self._limits, at_best)
            # Swap may yet hold it, so this rules nothing out.
            if growth > free:
                forecast.note("oom", growth / free, "more memory than the board has free", at_best=0)

    def _forecast(self, candidate: Candidate, length: int) -> Forecast:
        forecast = self.from_the_header(candidate, length)
        self._enter_speed(forecast, candidate, length)
        self._enter_memory(forecast, candidate, length)
        for row in (probe.row for probe in self._probes[candidate] if probe.row.context <= length):
            # A gate times a marginal prompt again, so a slow probe counts only by how slow it was.
            forecast.enter_failures(row, but=_TTFT)
            forecast.enter_crashes(row)
        return forecast
