"""How far a run's limits would let the context go after a change.

Each forecast starts from what the run measured, and adds the difference that the model's header gives.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult, Result
from edgectx.core.run import Run
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.metrics.pace import Pace, pace_of
from edgectx.model.memory import MemoryForecast, memory_forecast
from edgectx.util.units import LENGTH_STEP, MAX_LENGTH

OUT_OF_MEMORY = frozenset({"oom", "alloc", "swap"})
MEMORY = frozenset({"memory", "free"}) | OUT_OF_MEMORY
_READ_BACK = ("cache_type_k", "cache_type_v", "flash_attn", "gpu_layers", "threads", "threads_batch", "mmap")
_Fits = Callable[[int], bool]


@dataclass(frozen=True)
class Change:
    # It completes "Forecast: ... would".
    words: str
    # The names in `failed` that it works against.
    lifts: frozenset[str]
    settings: Json = field(default_factory=dict)
    quant: str | None = None
    # 0 leaves the answers as they are, 1 changes them slightly, and 2 may lose quality.
    loss: int = 0
    # Each completes "that ...".
    costs: tuple[str, ...] = ()
    # At best, how many times as fast a prefill gets, and the seconds that it saves. None if unknown.
    speedup: float | None = 1.0
    saved_s: float = 0.0
    # False if `tune` has no flag that makes it.
    tunable: bool = True
    # True if it may gain nothing, so that only a forecast context is a ground for it.
    needs_a_figure: bool = False


def as_it_ran(result: Result) -> Runtime:
    """A server has defaults of its own, so what the engine read back comes before what was asked for."""
    effective = result.effective
    known = {name: effective[name] for name in _READ_BACK if effective.get(name) is not None}
    # An engine cuts a batch down to its context.
    if effective.get("ubatch") and effective["ubatch"] < (effective.get("context") or 0):
        known["ubatch"] = effective["ubatch"]
    return Runtime.model_validate(result.settings["runtime"]).model_copy(update=known)


@dataclass(frozen=True)
class Outlook:
    run: Run
    index: SampleIndex
    result: Result

    @cached_property
    def runtime(self) -> Runtime:
        return as_it_ran(self.result)

    @cached_property
    def pace(self) -> Pace | None:
        return pace_of(self.index)

    @property
    def failing(self) -> LengthResult | None:
        rows = (row for row in self.result.lengths if row.context == self.result.verdict.fails_at)
        return next((row for row in rows if row.failed), None)

    @cached_property
    def _caches(self) -> float:
        """The cache as measured over the cache as forecast. A server keeps one for each slot."""
        for row in reversed(self.result.lengths):
            if row.kv_bytes and (memory := self._from_the_header(row.context, None)):
                return row.kv_bytes / memory.kv.total_bytes
        return 1.0

    def _from_the_header(self, length: int, change: Change | None) -> MemoryForecast | None:
        header = self.run.header
        # A server that edgectx did not start has one cache for every length.
        if "weights_bytes" not in header or "allocation" in self.result.verdict.unchecked:
            return None
        runtime = self.runtime.model_copy(update=change.settings if change else {})
        quant = change and change.quant
        weights = header["quantized_bytes"][quant] if quant else header["weights_bytes"]
        memory = memory_forecast(header["metadata"], weights, length, runtime)
        return None if isinstance(memory, Unmeasured) or not memory.kv.total_bytes else memory

    def memory(self, length: int, change: Change | None = None) -> MemoryForecast | None:
        if (memory := self._from_the_header(length, change)) is None:
            return None
        kv = replace(
            memory.kv, attention_bytes=round(memory.kv.total_bytes * self._caches), recurrent_bytes=0
        )
        return replace(memory, kv=kv)

    def _size(self, name: str, length: int, change: Change | None = None) -> int:
        """The part of a limit's figure that the header accounts for."""
        memory = self.memory(length, change)
        assert memory
        if name == "kv":
            return memory.kv.total_bytes
        # An allocation fails by what is reserved, touched or not.
        return memory.peak_bytes(0, gpu=name == "alloc" or bool(self.runtime.gpu_layers))

    def _budget(self, name: str) -> float | None:
        """How large `_size` may get within this limit."""
        verdict = self.result.verdict
        if name in OUT_OF_MEMORY:
            # The board's limit is unknown, but the longest length that worked is within it.
            return self._size(name, verdict.max_context) if verdict.max_context else None
        if name == "kv":
            return verdict.limits[name]
        budgets = []
        for row in self.result.lengths:
            figure = (row.memory or {}).get("peak_bytes" if name == "memory" else "free_bytes")
            if figure is not None:
                spare = verdict.limits[name] - figure if name == "memory" else figure - verdict.limits[name]
                memory = self.memory(row.context)
                assert memory
                # A length that failed as it was loaded has not yet filled its compute buffer.
                unfilled = 0 if row.prompt_tokens or self.runtime.gpu_layers else memory.touched_compute_bytes
                budgets.append(self._size(name, row.context) + spare - unfilled)
        return min(budgets, default=None)

    def _fits(self, name: str, change: Change) -> _Fits | None:
        """None where there is no forecast for this limit."""
        if name == "ttft" and (pace := self.pace) and (speedup := change.speedup):
            limit_s = self.result.verdict.limits[name]
            return lambda length: (pace.ttft_s(length) - change.saved_s) / speedup <= limit_s
        is_sized = name in MEMORY | {"kv"} and self.memory(LENGTH_STEP) and self.memory(LENGTH_STEP, change)
        if is_sized and (budget := self._budget(name)) is not None:
            return lambda length: self._size(name, length, change) <= budget
        return None

    def saves_little(self, change: Change) -> bool:
        """True if it would free less than a tenth of the memory at the length that failed."""
        length = self.result.verdict.fails_at or self.run.plan.floor
        before, after = self.memory(length), self.memory(length, change)
        return bool(before and after and after.resident_bytes > 0.9 * before.resident_bytes)

    def ceiling(self, change: Change) -> int:
        """The longest length that a run would go to after the change."""
        claimed = self.run.plan.claimed_context
        if claimed is None or self.run.settings.beyond_claimed:
            return MAX_LENGTH
        return min(MAX_LENGTH, int(claimed * change.settings.get("rope_scale", 1)))

    def reach(self, change: Change) -> tuple[int, bool]:
        """The longest length within the limits that can be forecast, and whether those that bind all can."""
        verdict = self.result.verdict
        tests = {name: self._fits(name, change) for name in (*verdict.limits, *verdict.limited_by)}
        lengths = range(self.run.plan.floor, self.ceiling(change) + 1, LENGTH_STEP)
        known = list(filter(None, tests.values()))
        fitting = bisect_left(lengths, True, key=lambda length: not all(fits(length) for fits in known))
        return lengths[fitting - 1] if fitting else 0, all(tests[name] for name in verdict.limited_by)
