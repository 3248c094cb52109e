import pytest

from edgectx.agent import enginelog

MIB = 2**20


def cache_line(mib, cells, layers, half):
    return (
        f"llama_kv_cache: size = {mib:>7} MiB ({cells:6} cells, {layers:3} layers,  1/1 seqs), "
        f"K (f16): {half:>7} MiB, V (f16): {half:>7} MiB\n"
    )


@pytest.mark.parametrize("point", [".", ","])
def test_the_log_s_rounding_is_undone_with_either_decimal_sign(point):
    assert enginelog.kv_bytes(cache_line(f"28{point}12", 1280, 30, f"14{point}06")) == 1280 * 23_040


def test_window_cache_and_recurrent_state_are_added_up():
    recurrent = (
        "llama_memory_recurrent: size =   50.25 MiB (     1 cells,  32 layers,  1 seqs  0 rs_seq), "
        "R (f32):    2.25 MiB, S (f32):   48.00 MiB\n"
    )
    assert enginelog.kv_bytes(cache_line("128.00", 4096, 8, "64.00") + recurrent) == 178.25 * MIB
    windows = cache_line("64.00", 4096, 4, "32.00") + cache_line("60.00", 1536, 20, "30.00")
    assert enginelog.kv_bytes(windows) == 124 * MIB


def test_a_cache_without_v_counts_only_k():
    line = cache_line("1098.00", 16384, 61, "1098.00").replace("V (f16): 1098.00", "V (f16):    0.00")
    assert enginelog.kv_bytes(line) == 1098 * MIB


def test_a_silent_log_gives_no_size_and_not_zero():
    assert enginelog.kv_bytes("llama_context: n_ctx = 512\n") is None


def test_gpu_layers_count_only_where_weights_lie_on_a_device():
    claim = "load_tensors: offloaded 31/31 layers to GPU\n"
    host = "load_tensors:   CPU_Mapped model buffer size =    28.69 MiB\n"
    device = "load_tensors:        CUDA0 model buffer size =    85.00 MiB\n"
    assert enginelog.settings(claim + host)["gpu_layers"] == 0
    on_gpu = enginelog.settings(claim + host + device)
    assert (on_gpu["gpu_layers"], on_gpu["backend"]) == (31, "CUDA0")


@pytest.mark.parametrize(
    ("later", "is_on"),
    [
        ("", None),
        ("sched_reserve: Flash Attention was auto, set to enabled", True),
        ("sched_reserve: Flash Attention was auto, set to disabled", False),
        ("resolve_fused_ops: Flash Attention enabled", True),
        ("resolve_fused_ops: Flash Attention not supported, set to disabled", False),
        ("resolve_fused_ops: Flash Attention over K/V rows enabled", None),
    ],
)
def test_flash_attention_that_is_auto_is_what_it_came_to(later, is_on):
    assert enginelog.settings(f"llama_context: flash_attn    = auto\n{later}")["flash_attn"] is is_on
