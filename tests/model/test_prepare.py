"""The converter, held against a Llama forward pass written from the checkpoint's own conventions."""

import json
import math
import re
import string

import gguf
import numpy as np
import pytest

from edgectx import InputError, prepare_model
from edgectx.agent.llama import Llama
from edgectx.core.settings import Runtime
from edgectx.model.facts import open_model
from edgectx.model.tokenizer import GgufTokenizer
from tests.support.cli import edgectx

WIDTH, HEADS, KV_HEADS, HEAD = 64, 4, 2, 16
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 64,
}
VOCAB = [
    "<unk>",
    "<s>",
    "</s>",
    *(f"<0x{byte:02X}>" for byte in range(256)),
    "▁",
    *string.ascii_lowercase,
    "ab",
    "bc",
]


def write_safetensors(path, shapes):
    """Random BF16 weights, which are returned as F32."""
    random, weights, header, data = np.random.default_rng(0), {}, {}, b""
    for name, shape in shapes.items():
        exact = (random.standard_normal(shape) * 0.2 + (len(shape) == 1)).astype(np.float32)
        halves = (exact.view(np.uint32) >> 16).astype("<u2")
        weights[name] = (halves.astype(np.uint32) << 16).view(np.float32)
        header[name] = {
            "dtype": "BF16",
            "shape": shape,
            "data_offsets": [len(data), len(data) + halves.nbytes],
        }
        data += halves.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)
    return weights


def write_checkpoint(folder, **overrides):
    folder.mkdir()
    config = {
        "model_type": "llama",
        "vocab_size": len(VOCAB),
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "max_position_embeddings": 2048,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500,
        "bos_token_id": 1,
        "eos_token_id": 2,
    }
    (folder / "config.json").write_text(json.dumps(config | overrides))
    model = {
        "type": "BPE",
        "byte_fallback": True,
        "vocab": {t: i for i, t in enumerate(VOCAB)},
        "merges": [["b", "c"], ["a", "b"]],
    }
    added = [{"id": index, "content": VOCAB[index], "special": True} for index in range(3)]
    (folder / "tokenizer.json").write_text(json.dumps({"model": model, "added_tokens": added}))

    layer = dict.fromkeys(
        ["self_attn.q_proj", "self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"],
        (WIDTH, WIDTH),
    )
    layer |= dict.fromkeys(["self_attn.k_proj", "self_attn.v_proj"], (KV_HEADS * HEAD, WIDTH))
    layer |= dict.fromkeys(["input_layernorm", "post_attention_layernorm"], (WIDTH,))
    shapes = {
        "model.embed_tokens": (len(VOCAB), WIDTH),
        "lm_head": (len(VOCAB), WIDTH),
        "model.norm": (WIDTH,),
    }
    shapes |= {f"model.layers.0.{name}": shape for name, shape in layer.items()}
    shapes = {f"{name}.weight": shape for name, shape in shapes.items()}
    weights = write_safetensors(folder / "model.safetensors", shapes)
    return {re.sub(r"^model\.(layers\.0\.)?|\.weight$", "", name): each for name, each in weights.items()}


def frequency(pair, scaling):
    plain = 500 ** (-2 * pair / HEAD)
    if not scaling or 2 * math.pi / plain < 64 / 4:
        return plain
    if 2 * math.pi / plain > 64:
        return plain / 8
    blend = (64 * plain / (2 * math.pi) - 1) / 3
    return (1 - blend) * plain / 8 + blend * plain


def last_logits(w, tokens, scaling):
    def norm(x, name):
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5) * w[name]

    def heads(x, name, rotate=True):
        x = (x @ w[f"self_attn.{name}_proj"].T).reshape(len(tokens), -1, HEAD)
        angles = np.outer(range(len(tokens)), [frequency(pair, scaling) for pair in range(HEAD // 2)] * 2)[
            :, None
        ]
        turned = np.concatenate([-x[..., HEAD // 2 :], x[..., : HEAD // 2]], -1)
        x = x * np.cos(angles) + turned * np.sin(angles) if rotate else x
        return x.repeat(HEADS // x.shape[1], 1)

    x = w["embed_tokens"][tokens]
    h = norm(x, "input_layernorm")
    attention = np.exp(np.einsum("hd,thd->ht", heads(h, "q")[-1], heads(h, "k")) / math.sqrt(HEAD))
    mixed = np.einsum("ht,thd->hd", attention / attention.sum(-1, keepdims=True), heads(h, "v", False))
    x = x[-1] + mixed.ravel() @ w["self_attn.o_proj"].T
    h = norm(x, "post_attention_layernorm")
    gate = h @ w["mlp.gate_proj"].T
    x = x + (gate / (1 + np.exp(-gate)) * (h @ w["mlp.up_proj"].T)) @ w["mlp.down_proj"].T
    return norm(x, "norm") @ w["lm_head"].T


@pytest.mark.parametrize("scaling", [None, LLAMA3_ROPE])
def test_converted_model_computes_what_the_checkpoint_does(tmp_path, scaling):
    weights = write_checkpoint(tmp_path / "llama", rope_scaling=scaling)
    llama = Llama(
        str(prepare_model(tmp_path / "llama", "F16")), Runtime(threads=1, threads_batch=1).model_dump()
    )
    llama.allocate(256)
    tokens = list(range(100, 200))
    llama.decode(tokens, [99])
    assert llama.logits() == pytest.approx(last_logits(weights, tokens, scaling), abs=0.03)


def test_sentencepiece_merges_keep_their_order(tmp_path):
    write_checkpoint(tmp_path / "llama")
    assert [VOCAB[token] for token in GgufTokenizer(prepare_model(tmp_path / "llama")).encode("abc")] == [
        "▁",
        "a",
        "bc",
    ]


def test_the_command_quantizes_once_and_again_when_the_checkpoint_changes(tmp_path):
    write_checkpoint(folder := tmp_path / "llama")
    first = edgectx("model", "prepare", folder, "--quant", "q8_0")
    again = edgectx("model", "prepare", "--model", folder, "--quant", "Q8_0", "--out", tmp_path / "out.gguf")
    assert ("Converting" in first.stderr, "Converting" in again.stderr) == (True, False)
    assert open_model(tmp_path / "out.gguf").metadata["general.file_type"] == gguf.LlamaFileType.MOSTLY_Q8_0
    (folder / "config.json").write_text((folder / "config.json").read_text().replace("2048", "4096"))
    assert open_model(prepare_model(folder, "Q8_0")).claimed_context == 4096


@pytest.mark.parametrize(
    "overrides",
    [
        {"model_type": "qwen3"},
        {"rope_scaling": {"type": "yarn"}},
        {"quantization_config": {}},
        {"vocab_size": 10},
    ],
)
def test_other_checkpoints_are_sent_to_llama_cpp_s_converter(tmp_path, overrides):
    write_checkpoint(tmp_path / "other", **overrides)
    with pytest.raises(InputError, match="convert_hf_to_gguf"):
        prepare_model(tmp_path / "other")


def test_a_truncated_checkpoint_is_refused(tmp_path):
    write_checkpoint(tmp_path / "llama")
    (file := tmp_path / "llama/model.safetensors").write_bytes(file.read_bytes()[:-10])
    with pytest.raises(InputError, match="truncated"):
        prepare_model(tmp_path / "llama")


@pytest.mark.parametrize("places", [None, ["model.safetensors"], {"lm_head.weight": 1}])
def test_a_damaged_index_of_shards_is_refused(tmp_path, places):
    write_checkpoint(tmp_path / "llama")
    (tmp_path / "llama/model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    with pytest.raises(InputError, match="does not list"):
        prepare_model(tmp_path / "llama")


@pytest.mark.parametrize(("space", "pieces"), [(None, ["▁", "a"]), (False, ["a"])])
def test_a_space_goes_before_the_text_unless_the_checkpoint_says_not(tmp_path, space, pieces):
    write_checkpoint(folder := tmp_path / "checkpoint")
    (folder / "tokenizer_config.json").write_text(json.dumps({"add_prefix_space": space}))
    assert [VOCAB[token] for token in GgufTokenizer(prepare_model(folder, "F16")).encode("a")] == pieces


@pytest.mark.planted("a converted model is damaged in the cache")
@pytest.mark.parametrize("damage", [lambda sound: sound[:-64] + b"x" * 64, lambda sound: sound[:100]])
def test_a_damaged_model_in_the_cache_is_made_again(tmp_path, damage):
    write_checkpoint(folder := tmp_path / "llama")
    sound = (cached := prepare_model(folder, "Q8_0")).read_bytes()
    cached.write_bytes(damage(sound))
    assert prepare_model(folder, "Q8_0").read_bytes() == sound
