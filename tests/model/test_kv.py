"""The KV forecast, against published logs and against the real engine."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.kv import kv_forecast
from edgectx.model.layout import ARCHITECTURES
from edgectx.model.memory import memory_forecast
from edgectx.model.outline import read_outline
from edgectx.util.units import MIB
from tests.support.headers import engine_allocations, metadata_of, small, write_header
from tests.support.tiny import write_tiny


def shaped(architecture, layers, kv_heads, key_length, more=None):
    keys = {"block_count": layers, "attention.head_count_kv": kv_heads}
    keys |= {"attention.key_length": key_length, "attention.value_length": key_length}
    return metadata_of(architecture, keys | (more or {}))


def delta_net(architecture, layers, kv_heads, inner, draft_layers=0):
    state = {"ssm.conv_kernel": 4, "ssm.inner_size": inner, "ssm.state_size": 128, "ssm.group_count": 16}
    return shaped(architecture, layers, kv_heads, 256, state | {"nextn_predict_layers": draft_layers})


def window(tokens):
    return {"attention.sliding_window": tokens}


def cache(kind):
    return {"cache_type_k": kind, "cache_type_v": kind}


FULL = {"swa_full": True}
GEMMA4 = window(512) | {"attention.key_length_swa": 256, "attention.value_length_swa": 256}
GEMMA4 |= {"attention.sliding_window_pattern": ([True] * 5 + [False]) * 7, "attention.shared_kv_layers": 18}
VALUE_512 = {"attention.value_length": 512}
LATENT = VALUE_512 | {"attention.key_length_mla": 192, "attention.value_length_mla": 128}
QWEN3_4B = {"embedding_length": 2560, "attention.head_count": 32}
# The header, the length, the settings, the slots; then the MiB of attention and of recurrent state.
PUBLISHED = {
    "Qwen3-VL-4B": (shaped("qwen3vl", 36, 8, 128), 16384, cache("q8_0"), {}, 1224, 0),
    "Qwen3-4B": (shaped("qwen3", 36, 8, 128, QWEN3_4B), 4096, {}, {}, 576, 0),
    "Llama-3.2-3B": (shaped("llama", 28, 8, 128), 2048, {}, {}, 224, 0),
    "Llama-3.2-1B": (shaped("llama", 16, 8, 64), 8192, cache("q8_0"), {}, 136, 0),
    "Phi-3-mini": (shaped("phi3", 32, 32, 96, window(2047)), 131328, {"flash_attn": False}, {}, 49248, 0),
    "Gemma-3-12B": (shaped("gemma3", 48, 8, 256, window(1024)), 512, FULL, {}, 192, 0),
    "Gemma-3-270M": (shaped("gemma3", 18, 1, 256, window(512)), 1024, {}, {"slots": 3}, 27, 0),
    "Gemma-2-2B": (shaped("gemma2", 26, 4, 256, window(4096)), 2048, FULL, {}, 208, 0),
    "Gemma-4-E4B full": (shaped("gemma4", 42, 2, 512, GEMMA4), 4096, FULL | {"ubatch": 1024}, {}, 224, 0),
    "Gemma-4-E4B": (shaped("gemma4", 42, 2, 512, GEMMA4), 4096, {"ubatch": 1024}, {}, 124, 0),
    "Qwen3.5-4B": (delta_net("qwen35", 32, 4, 4096), 4096, {}, {}, 128, 50.25),
    "Qwen3.5-4B with MTP": (delta_net("qwen35", 33, 4, 4096, draft_layers=1), 4096, {}, {}, 128, 50.25),
    "Qwen3.6-27B": (
        delta_net("qwen35", 64, 4, 6144),
        262144,
        {},
        {"slots": 4, "unified": True},
        16384,
        598.5,
    ),
    "Qwen3.6-35B-A3B": (
        delta_net("qwen35moe", 40, 2, 4096),
        65536,
        {"ubatch": 1088},
        {"unified": True, "rollback_copies": 2},
        1280,
        188.44,
    ),
    "Qwen3-32B": (shaped("qwen3", 64, 8, 128), 8192, {}, {}, 2048, 0),
    "Qwen3-32B q8_0": (shaped("qwen3", 64, 8, 128), 16896, cache("q8_0"), {}, 2244, 0),
    "Qwen3-30B-A3B": (shaped("qwen3moe", 48, 4, 128), 4096, {}, {}, 384, 0),
    "Llama-3.1-8B iq4_nl": (shaped("llama", 32, 8, 128), 1024, {"cache_type_k": "iq4_nl"}, {}, 82, 0),
    "Llama-3.1-8B": (shaped("llama", 32, 8, 128), 16384, {}, {}, 2048, 0),
    "DeepSeek-V3 with V": (shaped("deepseek2", 61, 1, 576, VALUE_512), 16384, {}, {}, 2074, 0),
    "DeepSeek-V3": (shaped("deepseek2", 61, 1, 576, LATENT), 16384, {}, {}, 1098, 0),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_forecast_matches_a_published_log(name):
    metadata, length, settings, slots, attention_mib, recurrent_mib = PUBLISHED[name]
    forecast = kv_forecast(metadata, length, Runtime(**settings), **slots)
    assert forecast.attention_bytes == attention_mib * MIB
    assert round(forecast.recurrent_bytes / MIB, 2) == recurrent_mib


def test_lfm2_is_read_layer_by_layer():
    heads = [8 if layer in (2, 5, 8, 10, 12, 14) else 0 for layer in range(16)]
    own = {"embedding_length": 2048, "attention.head_count": 32, "shortconv.l_cache": 3}
    forecast = kv_forecast(shaped("lfm2", 16, heads, None, own), 32768, Runtime())
    assert (forecast.attention_bytes, forecast.recurrent_bytes) == (384 * MIB, 10 * 2048 * 2 * 4)


def test_each_runtime_s_defaults_give_gemma_another_cache():
    gemma = shaped("gemma3", 34, 4, 256, window(1024))
    assert kv_forecast(gemma, 8192, Runtime()).total_bytes == 334 * MIB
    assert kv_forecast(gemma, 8192, Runtime(), 4, unified=True).total_bytes == 682 * MIB
    assert kv_forecast(gemma, 8192, Runtime(swa_full=True)).total_bytes == 1088 * MIB


def test_each_slot_is_padded():
    assert kv_forecast(small("llama"), 1024, Runtime(), 3).cells == 1536


# The length, the settings, the slots, and whether they share a cache.
SETUPS = [
    (2048, Runtime(), 1, False),
    (2048, Runtime(flash_attn=False, cache_type_k="q5_0", ubatch=64), 1, False),
    (1024, Runtime(swa_full=True, **cache("q8_0")), 1, False),
    (4096, Runtime(cache_type_k="q4_0", cache_type_v="q5_1", batch=128), 5, False),
    # With many slots a small recurrent state stands well clear of the log's rounding.
    (8192, Runtime(ubatch=64, **cache("bf16")), 16, True),
]
NO_WINDOW = window(None)
VARIANTS = [
    *((architecture, NO_WINDOW) for architecture in ("gemma2", "gemma3", "olmo2", "lfm2")),
    ("llama4", window(0)),
    ("exaone4", {"block_count": 4}),
    ("gemma3", {"attention.sliding_window_pattern": 3}),
    ("gemma3", {"attention.sliding_window_pattern": [True, False] * 3}),
    ("llama", {"attention.head_count_kv": None}),
    ("llama", {"embedding_length": 192}),
    ("qwen35", {"block_count": 9, "nextn_predict_layers": 1}),
]


def assert_engine_agrees(models, setups):
    cases = [(metadata, path, setup) for path, metadata in models.items() for setup in setups]
    allocations = engine_allocations([(path, *setup) for _, path, setup in cases])
    for (metadata, path, setup), engine in zip(cases, allocations, strict=True):
        length, runtime, slots, unified = setup
        forecast, case = kv_forecast(metadata, length, runtime, slots, unified=unified), (path.name, setup)
        assert isinstance(forecast, Unmeasured) == (engine is None), case
        if engine:
            # The log rounds each buffer to 0.01 MiB, and a window has a buffer of its own.
            assert forecast.attention_bytes == pytest.approx(engine.get("KV", 0), abs=0.0101 * MIB), case
            assert forecast.recurrent_bytes == pytest.approx(engine.get("RS", 0), abs=0.0051 * MIB), case


def written(folder, headers):
    return {
        write_header(folder / f"{n}-{m['general.architecture']}.gguf", m): m for n, m in enumerate(headers)
    }


def test_forecast_is_what_the_engine_allocates_for_each_kind_of_cache(tmp_path):
    kinds = ("llama", "phi3", "gemma3", "gemma4", "lfm2", "qwen35", "mamba2", "deepseek2")
    assert_engine_agrees(written(tmp_path, map(small, kinds)), SETUPS)


@pytest.mark.slow
def test_forecast_is_what_the_engine_allocates_for_every_known_architecture(tmp_path):
    headers = [*map(small, sorted(ARCHITECTURES)), *(small(*variant) for variant in VARIANTS)]
    assert_engine_agrees(written(tmp_path, headers), SETUPS[:1] + SETUPS[2:])
    # The engine aborts on quantized heads of 48 without flash attention.
    whole_blocks = [header for header in headers if header.get("llama.embedding_length") != 192]
    assert_engine_agrees(written(tmp_path, whole_blocks), SETUPS[1:2])


@pytest.mark.slow
def test_forecast_is_what_the_engine_allocates_for_models_with_weights(tmp_path):
    paths = [write_tiny(tmp_path / f"{name}.gguf", name) for name in ("llama", "qwen3", "gemma3", "lfm2")]
    setups = [(1024, Runtime(**cache(kind)), 1, False) for kind in ("f32", "f16", "q4_1", "iq4_nl")]
    assert_engine_agrees({path: read_outline(str(path)).model.metadata for path in paths}, setups)


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        (small("deepseek32"), "the architecture deepseek32 is unknown"),
        (small("llama", {"block_count": None}), "lacks llama.block_count"),
        (small("llama", {"block_count": 2**31}), "llama.block_count makes no sense"),
        (small("llama", {"attention.head_count_kv": 0}), "head_count_kv makes no sense"),
        (small("llama", {"attention.head_count": 0}), "head_count makes no sense"),
        (small("llama", {"attention.key_length": "64"}), "key_length makes no sense"),
        (small("llama", {"attention.causal": False}), "not causal"),
        (small("lfm2", {"attention.head_count_kv": [0, 2]}), "head_count_kv makes no sense"),
        (small("gemma4", {"attention.sliding_window_pattern": 6}), "pattern makes no sense"),
        (small("qwen35", {"ssm.state_size": None}), "lacks qwen35.ssm.state_size"),
        (small("deepseek2", {"attention.value_length_mla": None}), "lacks deepseek2.attention.value_length"),
    ],
)
def test_a_header_that_allows_no_forecast_gives_the_reason(metadata, reason):
    assert reason in kv_forecast(metadata, 2048, Runtime()).reason


@given(st.sampled_from(sorted(ARCHITECTURES)), st.data())
def test_any_value_of_any_key_gives_a_figure_or_a_reason(architecture, data):
    metadata = small(architecture)
    values = st.none() | st.integers(-1, 600) | st.floats() | st.sampled_from(["", "64"]) | st.booleans()
    metadata[data.draw(st.sampled_from(sorted(metadata)))] = data.draw(values | st.lists(values, max_size=6))
    forecast = memory_forecast(metadata, 1, 2048, Runtime())
    assert forecast.reason if isinstance(forecast, Unmeasured) else forecast.kv.total_bytes > 0
