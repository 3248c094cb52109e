"""GGUFs that are only a header, and what the real engine allocates for them.

The engine can make up a model's tensors from its header, so every architecture can be tried without weights.
As a program, this module reads cases from its input and prints the engine's figures, a line each.
"""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import gguf

SSM = {"ssm.conv_kernel": 4, "ssm.inner_size": 128, "ssm.state_size": 32, "ssm.time_step_rank": 4}
SSM |= {"ssm.group_count": 2}
EXPERTS = {"expert_count": 2, "expert_used_count": 1, "expert_feed_forward_length": 32}
EXPERTS |= {"expert_shared_feed_forward_length": 32}
WINDOW = {"attention.sliding_window": 300}
SECTIONS = {"rope.dimension_sections": [8, 4, 4, 0]}
SOME_HEADLESS = {"attention.head_count_kv": [0, 2, 0, 0, 1, 0]}
NO_ATTENTION = {"attention.head_count": 0, "attention.head_count_kv": 0}
RWKV = NO_ATTENTION | {"wkv.head_size": 32}
NEMOTRON_H = SSM | SOME_HEADLESS | {"feed_forward_length": [0, 0, 64, 0, 0, 64]}
LATENT = {
    "attention.head_count_kv": 1,
    "attention.key_length": 96,
    "attention.value_length": 64,
    "attention.key_length_mla": 64,
    "attention.value_length_mla": 32,
    "attention.q_lora_rank": 32,
    "attention.kv_lora_rank": 64,
    "rope.dimension_count": 32,
    "expert_shared_count": 1,
    "leading_dense_block_count": 1,
}
# Every header has a window key, which the architectures that don't use it must ignore.
COMMON = WINDOW | {
    "context_length": 8192,
    "block_count": 6,
    "embedding_length": 128,
    "feed_forward_length": 64,
    "vocab_size": 128,
    "attention.head_count": 4,
    "attention.head_count_kv": 2,
    "attention.layer_norm_rms_epsilon": 1e-5,
    "attention.layer_norm_epsilon": 1e-5,
    "logit_scale": 1.0,
}
OWN_KEYS = {
    **dict.fromkeys(("qwen2moe", "qwen3moe", "phimoe", "granitemoe", "gpt-oss"), EXPERTS),
    **dict.fromkeys(("qwen2vl", "qwen3vl"), SECTIONS),
    **dict.fromkeys(("mamba", "mamba2"), SSM | NO_ATTENTION | {"ssm.inner_size": 256}),
    **dict.fromkeys(("granitehybrid", "jamba"), SSM | SOME_HEADLESS | {"ssm.inner_size": 256}),
    "qwen3vlmoe": SECTIONS | EXPERTS,
    "olmoe": EXPERTS | {"attention.head_count_kv": 4},
    "gptneox": {"use_parallel_residual": True},
    "openelm": {"attention.head_count_kv": [1, 1, 2, 2, 4, 4]},
    "llama4": EXPERTS | {"interleave_moe_layer_step": 2},
    "exaone4": {"block_count": 64},
    "gemma3n": {"block_count": 22},
    "gemma4": {
        "attention.sliding_window_pattern": [True, True, True, False, True, False],
        "attention.shared_kv_layers": 2,
        "attention.key_length": 64,
        "attention.value_length": 64,
        "attention.key_length_swa": 32,
        "attention.value_length_swa": 32,
        "embedding_length_per_layer_input": 32,
    },
    "deepseek2": EXPERTS | LATENT,
    "lfm2": SOME_HEADLESS | {"shortconv.l_cache": 3},
    "lfm2moe": SOME_HEADLESS | EXPERTS | {"shortconv.l_cache": 3, "expert_gating_func": 2},
    "nemotron_h": NEMOTRON_H,
    "nemotron_h_moe": NEMOTRON_H | EXPERTS,
    "falcon-h1": SSM,
    "qwen35": SSM | SECTIONS,
    "qwen35moe": SSM | SECTIONS | EXPERTS | {"full_attention_interval": 3},
    "qwen3next": SSM | EXPERTS | {"attention.recurrent_layers": [True, False, False, True, True, False]},
    "rwkv6": RWKV | {"time_mix_extra_dim": 8, "time_decay_extra_dim": 8},
    "rwkv7": RWKV | {f"attention.{n}_lora_rank": 8 for n in ("decay", "iclr", "value_residual_mix", "gate")},
}


def metadata_of(architecture, keys):
    """A key whose value is None is left out."""
    own = {f"{architecture}.{key}": value for key, value in keys.items() if value is not None}
    return {"general.architecture": architecture, **own}


def small(architecture, changes=None):
    return metadata_of(architecture, COMMON | OWN_KEYS.get(architecture, {}) | (changes or {}))


def write_header(path, metadata):
    writer = gguf.GGUFWriter(path, metadata["general.architecture"])
    adders = {bool: writer.add_bool, int: writer.add_uint32, float: writer.add_float32}
    adders |= {str: writer.add_string, list: writer.add_array}
    for key, value in ({"tokenizer.ggml.model": "no_vocab"} | metadata).items():
        if key != "general.architecture":
            adders[type(value)](key, value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def engine_allocations(cases):
    """For each (path, length, runtime, slots, unified): the engine's figures, or None where it refuses."""
    lines = [json.dumps([str(path), n, runtime.model_dump(), *rest]) for path, n, runtime, *rest in cases]
    # In a process of its own, since the engine aborts on what it doesn't like.
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.headers"],
        input="\n".join(lines),
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"GGML_NO_BACKTRACE": "1"},
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return [json.loads(line) for line in done.stdout.splitlines()]


class _GgufOptions(ctypes.Structure):
    _fields_ = [("no_alloc", ctypes.c_bool), ("context", ctypes.c_void_p)]


def _load(llama_cpp, path):
    params = llama_cpp.llama_model_default_params()
    if gguf.GGUFReader(path).tensors:
        return llama_cpp.llama_model_load_from_file(path.encode(), params)
    # A made-up model can't skip the tensors of its draft layers.
    params.load_mtp = True
    read = llama_cpp.llama_cpp._lib.gguf_init_from_file
    read.restype, read.argtypes = ctypes.c_void_p, [ctypes.c_char_p, _GgufOptions]
    leave_unset = llama_cpp.llama_model_set_tensor_data_t(lambda *_: None)
    header = read(path.encode(), _GgufOptions(no_alloc=True))
    return llama_cpp.llama_model_init_from_user(header, leave_unset, None, params)


def _main():
    import llama_cpp

    from edgectx.agent import enginelog

    log, models = [], {}
    keep = llama_cpp.llama_log_callback(lambda _level, text, _: log.append(text.decode(errors="replace")))
    llama_cpp.llama_log_set(keep, None)
    for path, length, runtime, slots, unified in map(json.loads, sys.stdin):
        if path not in models:
            models[path] = _load(llama_cpp, path)
            assert models[path], "".join(log[-5:])
        params = llama_cpp.llama_context_default_params()
        params.n_ctx, params.n_seq_max, params.kv_unified = length, slots, unified
        params.n_batch, params.n_ubatch = runtime["batch"], runtime["ubatch"]
        params.flash_attn_type, params.swa_full = int(runtime["flash_attn"]), runtime["swa_full"]
        params.type_k = gguf.GGMLQuantizationType[runtime["cache_type_k"].upper()]
        params.type_v = gguf.GGMLQuantizationType[runtime["cache_type_v"].upper()]
        log.clear()
        figures = None
        if context := llama_cpp.llama_init_from_model(models[path], params):
            figures = {kind: sum(sizes.values()) for kind, sizes in enginelog.buffers("".join(log)).items()}
            figures["kv_bytes"] = enginelog.kv_bytes("".join(log))
            figures["weights"] = llama_cpp.llama_model_size(models[path])
            llama_cpp.llama_free(context)
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    _main()
