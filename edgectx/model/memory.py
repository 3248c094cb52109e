"""The engine's memory, forecast from a header: weights, KV cache, buffers and process. No I/O here."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import KvForecast, cache_bits, kv_forecast, tokens_a_step
from edgectx.model.parameters import NoForecastError, Parameters
from edgectx.util.units import MIB

_F32_BYTES, _F16_BYTES = 4, 2
# Rows that a step keeps alive for each token, fitted to the buffers that the engine logs.
_EMBEDDING_ROWS = 6
_FEED_FORWARD_ROWS = 3
# The other two lead up to the logits, which a prompt wants of only one token.
_TOUCHED_EMBEDDING_ROWS = 4

# Each of these was measured alone, with generated models on x86-64. tests/model/test_process_memory.py
# holds them to the engine. Python, numpy and llama.cpp's bindings, before a model is loaded:
AGENT_BYTES = 43 * MIB
# The code that llama.cpp pages in to run any model, and its graph.
_ENGINE_BYTES = 4 * MIB
# llama.cpp keeps a token in two vectors and a hash table, and a merge as two strings in another.
_TOKEN_BYTES, _MERGE_BYTES = 160, 190
# What a context with a quantized cache takes beyond its buffers: 1.5 to 2.7 MiB.
_QUANTIZED_CACHE_BYTES = 2 * MIB


@dataclass(frozen=True)
class MemoryForecast:
    weights_bytes: int
    kv: KvForecast
    # As reserved, with room for the logits of a whole step.
    compute_bytes: int
    # A prompt asks for one token's logits, so the rest of that room is never touched.
    touched_compute_bytes: int
    # llama.cpp's code and its tokenizer. Neither `total_bytes` nor `resident_bytes` holds it.
    engine_bytes: int = 0

    @property
    def total_bytes(self) -> int:
        return self.weights_bytes + self.kv.total_bytes + self.compute_bytes

    @property
    def resident_bytes(self) -> int:
        """What a whole prompt brings into memory on a CPU."""
        return self.weights_bytes + self.kv.total_bytes + self.touched_compute_bytes

    def peak_bytes(self, own_bytes: int = AGENT_BYTES, *, gpu: bool = False) -> int:
        """What a run holds against --max-memory. `own_bytes` is the program's share, around llama.cpp.

        All the weights count once: llama.cpp reads a mapped file whole, and a run takes off what it has
        repacked. A GPU's buffer takes its whole size, touched or not.
        """
        return (self.total_bytes if gpu else self.resident_bytes) + self.engine_bytes + own_bytes


def _engine_bytes(metadata: Mapping[str, Any], parameters: Parameters, runtime: Runtime) -> int:
    merges = metadata.get("tokenizer.ggml.merges")
    merge_count = len(merges) if isinstance(merges, Sized) else 0
    tokenizer = parameters.vocabulary_size * _TOKEN_BYTES + merge_count * _MERGE_BYTES
    is_quantized = min(map(cache_bits, (runtime.cache_type_k, runtime.cache_type_v))) < cache_bits("f16")
    return _ENGINE_BYTES + tokenizer + _QUANTIZED_CACHE_BYTES * is_quantized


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
    rows = _EMBEDDING_ROWS if logits else _TOUCHED_EMBEDDING_ROWS
    return masks + _F32_BYTES * (rows * parameters.number("embedding_length") + largest)


def memory_forecast(
    metadata: Mapping[str, Any], weights_bytes: int, length: int, runtime: Runtime
) -> MemoryForecast | Unmeasured:
    if isinstance(kv := kv_forecast(metadata, length, runtime), Unmeasured):
        return kv
    return memory_with_cache(metadata, weights_bytes, kv, length, runtime)


def memory_with_cache(
    metadata: Mapping[str, Any], weights_bytes: int, kv: KvForecast, length: int, runtime: Runtime
) -> MemoryForecast | Unmeasured:
    """For a cache whose size is already known."""
    parameters, tokens = Parameters(metadata), tokens_a_step(length, runtime)
    try:
        reserved = _compute_bytes_a_token(parameters, kv, runtime, parameters.vocabulary_size)
        touched = _compute_bytes_a_token(parameters, kv, runtime, logits=0)
    except NoForecastError as error:
        return Unmeasured(str(error))
    return MemoryForecast(
        weights_bytes, kv, tokens * reserved, tokens * touched, _engine_bytes(metadata, parameters, runtime)
    )
