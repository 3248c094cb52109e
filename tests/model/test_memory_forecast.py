"""The forecast of total memory, against the buffers that the real engine logs."""

import pytest

from edgectx.core.settings import Runtime
from edgectx.model.memory import memory_forecast
from edgectx.model.outline import read_outline
from edgectx.util.units import MIB
from tests.support.headers import engine_allocations, small, write_header

SETUPS = [
    (length, Runtime(flash_attn=flash_attn, ubatch=ubatch))
    for flash_attn in (True, False)
    for length, ubatch in ((2048, 512), (8192, 512), (8192, 128))
]


def layers_of(architecture, width, feed_forward, heads, kv_heads, head_length, vocabulary, more=None):
    """A published model's shape, with few layers, since they all use the same buffer."""
    keys = {"embedding_length": width, "feed_forward_length": feed_forward, "vocab_size": vocabulary}
    keys |= {"attention.head_count": heads, "attention.head_count_kv": kv_heads, "block_count": 4}
    keys |= {"attention.key_length": head_length, "attention.value_length": head_length}
    return small(architecture, keys | (more or {}))


PHI3 = layers_of("phi3", 3072, 8192, 32, 32, 96, 32064)
STATE = {"ssm.inner_size": 2048, "ssm.state_size": 128, "ssm.group_count": 16, "ssm.time_step_rank": 16}
SHAPES = [
    PHI3,
    layers_of("llama", 2048, 8192, 32, 8, 64, 128256),
    layers_of("qwen3", 1024, 3072, 16, 8, 128, 151936),
    layers_of("gemma3", 640, 2048, 4, 1, 256, 262144, {"block_count": 6}),
    layers_of("lfm2", 2048, 8192, 32, [0, 0, 8, 0], 64, 65536, {"attention.sliding_window": None}),
    layers_of("qwen35", 1024, 3584, 8, 2, 256, 248320, STATE),
]


def allocations(path, setups=SETUPS):
    return zip(setups, engine_allocations([(path, *setup, 1, False) for setup in setups]), strict=True)


def test_compute_buffer_matches_a_published_log_without_flash_attention():
    forecast = memory_forecast(PHI3, 0, 131328, Runtime(flash_attn=False))
    assert forecast.compute_bytes / MIB == pytest.approx(8500.51, abs=0.1)


def test_room_for_logits_is_reserved_and_not_counted_as_resident():
    forecast = memory_forecast(SHAPES[3], 0, 2048, Runtime())
    assert forecast.compute_bytes > 512 * MIB
    assert forecast.resident_bytes - forecast.kv.total_bytes < 32 * MIB


@pytest.mark.slow
@pytest.mark.parametrize("metadata", SHAPES, ids=lambda metadata: metadata["general.architecture"])
def test_compute_buffer_is_within_7_percent_of_the_engine_s(metadata, tmp_path):
    for setup, engine in allocations(write_header(tmp_path / "shape.gguf", metadata)):
        assert memory_forecast(metadata, 0, *setup).compute_bytes == pytest.approx(
            engine["compute"], rel=0.07
        )


@pytest.mark.slow
def test_a_real_model_s_total_is_within_1_percent_of_the_engine_s_buffers(smol):
    outline = read_outline(str(smol))
    for setup, engine in allocations(smol):
        forecast = memory_forecast(outline.model.metadata, outline.weights_bytes, *setup)
        logged = engine["weights"] + engine["kv_bytes"] + engine["compute"] + engine["output"]
        assert forecast.total_bytes == pytest.approx(logged, rel=0.01)
        assert forecast.kv.total_bytes == engine["kv_bytes"]
