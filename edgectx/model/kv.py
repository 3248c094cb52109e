"""The size of the KV cache, forecast from a header. No I/O here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.layout import Layout, read_layout
from edgectx.model.parameters import NoForecastError, Parameters
from edgectx.util.units import round_up_length

_BLOCK_VALUES = 32
_FLOAT_BLOCK_BYTES = {"f32": 128, "f16": 64, "bf16": 64}
_QUANTIZED_BLOCK_BYTES = {"q8_0": 34, "q5_1": 24, "q5_0": 22, "q4_1": 20, "q4_0": 18, "iq4_nl": 18}
_BLOCK_BYTES = _FLOAT_BLOCK_BYTES | _QUANTIZED_BLOCK_BYTES
_STATE_VALUE_BYTES = 4


@dataclass(frozen=True)
class KvForecast:
    attention_bytes: int
    recurrent_bytes: int
    # As allocated, over all slots.
    cells: int
    window_cells: int | None

    @property
    def total_bytes(self) -> int:
        """What a run measures as `kv_bytes`."""
        return self.attention_bytes + self.recurrent_bytes


def cache_bits(cache_type: str) -> float:
    """For each value in a cache of this type. A type that edgectx doesn't know counts as f16."""
    return 8 * _BLOCK_BYTES.get(cache_type, _BLOCK_BYTES["f16"]) / _BLOCK_VALUES


def tokens_a_step(length: int, runtime: Runtime) -> int:
    return min(length, runtime.batch, runtime.ubatch)


def lacks_flash_attention(runtime: Runtime) -> bool:
    return runtime.cache_type_v in _QUANTIZED_BLOCK_BYTES and not runtime.flash_attn


def _refusal(layout: Layout, runtime: Runtime) -> str | None:
    type_k, type_v = runtime.cache_type_k, runtime.cache_type_v
    if lacks_flash_attention(runtime):
        return f"a {type_v} V cache needs flash attention"
    if layout.keys_only and type_k != type_v:
        return "a model with latent attention (MLA) needs the same cache type for K and V"
    for layer in layout.attention:
        for name, kind, length in (("K", type_k, layer.key_length), ("V", type_v, layer.value_length)):
            if kind in _QUANTIZED_BLOCK_BYTES and length % _BLOCK_VALUES:
                return f"a {kind} {name} cache needs a head length that divides by 32, not {length}"
    return None


def refusal(metadata: Mapping[str, Any], runtime: Runtime) -> str | None:
    """Why the engine would not start with these cache settings, where that can be foreseen."""
    try:
        return _refusal(read_layout(Parameters(metadata)), runtime)
    except NoForecastError:
        return _refusal(Layout(), runtime)


def _bytes_a_cell(layout: Layout, runtime: Runtime, windowed: bool) -> int:
    layers = [layer for layer in layout.attention if layer.windowed == windowed]
    keys = sum(layer.kv_heads * layer.key_length for layer in layers)
    if layout.keys_only:
        values = 0
    elif runtime.flash_attn:
        values = sum(layer.kv_heads * layer.value_length for layer in layers)
    else:
        # V is then stored transposed, which takes rows of one width.
        values = len(layers) * layout.widest_value_row
    blocks = keys * _BLOCK_BYTES[runtime.cache_type_k] + values * _BLOCK_BYTES[runtime.cache_type_v]
    return blocks // _BLOCK_VALUES


def kv_forecast(
    metadata: Mapping[str, Any],
    length: int,
    runtime: Runtime,
    slots: int = 1,
    *,
    unified: bool = False,
    rollback_copies: int = 0,
) -> KvForecast | Unmeasured:
    """The slots divide `length` among them, or share it if the cache is `unified`."""
    try:
        layout = read_layout(Parameters(metadata))
    except NoForecastError as error:
        return Unmeasured(str(error))
    if reason := _refusal(layout, runtime):
        return Unmeasured(reason)
    streams, slots_a_stream = (1, slots) if unified else (slots, 1)
    cells = round_up_length(round_up_length(length) // streams)
    reach = round_up_length(layout.window * slots_a_stream + tokens_a_step(length, runtime))
    window_cells = cells if runtime.swa_full else min(cells, reach)
    full_bytes = cells * _bytes_a_cell(layout, runtime, windowed=False)
    window_bytes = window_cells * _bytes_a_cell(layout, runtime, windowed=True)
    return KvForecast(
        attention_bytes=streams * (full_bytes + window_bytes),
        recurrent_bytes=layout.state_values * _STATE_VALUE_BYTES * slots * (1 + rollback_copies),
        cells=streams * cells,
        window_cells=streams * window_cells if layout.window else None,
    )
