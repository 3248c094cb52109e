"""The engine's memory, forecast from a header: weights, KV cache and compute buffer. No I/O here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import KvForecast, kv_forecast, tokens_a_step
from edgectx.model.parameters import NoForecastError, Parameters

_F32_BYTES, _F16_BYTES = 4, 2
# Rows that a step keeps alive for each token, fitted to the buffers that the engine logs.
_EMBEDDING_ROWS = 6
_FEED_FORWARD_ROWS = 3


@dataclass(frozen=True)
class MemoryForecast:
    """The process's own memory, of libraries and tokenizer, is left out."""

    weights_bytes: int
    kv: KvForecast
    # As reserved, with room for the logits of a whole step.
    compute_bytes: int
    # A prompt asks for one token's logits, so the rest of that room is never touched.
    touched_compute_bytes: int

    @property
    def total_bytes(self) -> int:
        return self.weights_bytes + self.kv.total_bytes + self.compute_bytes

    @property
    def resident_bytes(self) -> int:
        """What a whole prompt brings into memory on a CPU."""
        return self.weights_bytes + self.kv.total_bytes + self.touched_compute_bytes


def _feed_forward_width(parameters: Parameters) -> int:
    dense = parameters.widest("feed_forward_length")
    expert = parameters.widest("expert_feed_forward_length") or dense
    return max(dense, expert * parameters.widest("expert_used_count"))


def _compute_bytes_a_token(parameters: Parameters, kv: KvForecast, runtime: Runtime, logits: int) -> int:
    """Feed-forward rows, attention scores and logits follow one another in the same room."""
    cells = kv.cells if kv.attention_bytes else 0
    masks = (cells + (kv.window_cells or 0)) * (_F16_BYTES if runtime.flash_attn else _F32_BYTES)
    scores = 0 if runtime.flash_attn else cells * parameters.widest("attention.head_count")
    largest = max(_FEED_FORWARD_ROWS * _feed_forward_width(parameters), scores, logits)
    return masks + _F32_BYTES * (_EMBEDDING_ROWS * parameters.number("embedding_length") + largest)


def memory_forecast(
    metadata: Mapping[str, Any], weights_bytes: int, length: int, runtime: Runtime
) -> MemoryForecast | Unmeasured:
    if isinstance(kv := kv_forecast(metadata, length, runtime), Unmeasured):
        return kv
    parameters, tokens = Parameters(metadata), tokens_a_step(length, runtime)
    try:
        reserved = _compute_bytes_a_token(parameters, kv, runtime, parameters.vocabulary_size)
        touched = _compute_bytes_a_token(parameters, kv, runtime, logits=0)
    except NoForecastError as error:
        return Unmeasured(str(error))
    return MemoryForecast(weights_bytes, kv, tokens * reserved, tokens * touched)
