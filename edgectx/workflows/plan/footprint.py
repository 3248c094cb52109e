"""One model's cache and memory at any length: from its header, or else from the engine's dry run."""

import platform
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import KvForecast, kv_forecast
from edgectx.model.memory import AGENT_BYTES, MemoryForecast, memory_with_cache
from edgectx.model.outline import Outline
from edgectx.model.tensors import second_copy_bytes

if TYPE_CHECKING:
    from edgectx.model.dry_run import Allocation


@dataclass(frozen=True)
class Footprint:
    outline: Outline
    projector_bytes: int | Unmeasured | None = None
    # For an architecture whose rules edgectx lacks.
    dry_run: Callable[[int, Runtime], "Allocation | Unmeasured"] | None = None
    # The share of the program around llama.cpp.
    own_bytes: int = AGENT_BYTES
    # The kind of processor decides which weights are repacked.
    machine: str = field(default_factory=platform.machine)

    def cache(self, length: int, runtime: Runtime) -> KvForecast | Unmeasured:
        model = self.outline.model
        if self.dry_run is None:
            return kv_forecast(model.metadata, length, runtime)
        if isinstance(dry := self.dry_run(length, runtime), Unmeasured):
            return Unmeasured(f"edgectx has no rules for {model.architecture}, and {dry.reason}")
        return KvForecast(dry.kv_bytes - dry.recurrent_bytes, dry.recurrent_bytes, length, None)

    def _weights_bytes(self, runtime: Runtime) -> int | Unmeasured:
        if isinstance(weights := self.outline.weights_bytes, Unmeasured):
            return weights
        if isinstance(projector := self.projector_bytes or 0, Unmeasured):
            return projector
        placed = {"mmap": runtime.mmap, "gpu": bool(runtime.gpu_layers)}
        return weights + projector + second_copy_bytes(self.outline.tensors, self.machine, **placed)

    def memory(self, length: int, runtime: Runtime) -> MemoryForecast | Unmeasured:
        if isinstance(kv := self.cache(length, runtime), Unmeasured):
            return kv
        if isinstance(weights := self._weights_bytes(runtime), Unmeasured):
            return weights
        memory = memory_with_cache(self.outline.model.metadata, weights, kv, length, runtime)
        dry = self.dry_run(length, runtime) if self.dry_run else None
        if dry is None or isinstance(dry, Unmeasured) or isinstance(memory, Unmeasured):
            return memory
        # The engine says what it reserves. The header's formula says how much of that is never touched.
        untouched = memory.compute_bytes - memory.touched_compute_bytes
        touched = max(dry.compute_bytes - untouched, min(dry.compute_bytes, memory.touched_compute_bytes))
        return replace(memory, compute_bytes=dry.compute_bytes, touched_compute_bytes=touched)

    def peak_bytes(self, length: int, runtime: Runtime) -> int | Unmeasured:
        if isinstance(memory := self.memory(length, runtime), Unmeasured):
            return memory
        return memory.peak_bytes(self.own_bytes, gpu=bool(runtime.gpu_layers))
