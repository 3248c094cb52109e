"""Converts a checkpoint's Llama language model to an F16 GGUF, without torch and in little memory."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from edgectx.model.checkpoint import read_config, read_vision_config, rope_settings
from edgectx.model.safetensors import Tensor
from edgectx.model.vocabulary import write_vocabulary
from edgectx.model.weights import ROWS_AT_ONCE, Content, gguf_writer, read_weights, write_tensors


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _write_parameters(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    rope = rope_settings(config)
    writer.add_rope_freq_base(float(rope["rope_theta"]))
    if rope["rope_type"] == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(float(rope["factor"]))


def _llama3_rope_divisors(rope: dict[str, Any], head_size: int) -> NDArray[np.float32]:
    """Llama 3 slows long waves by `factor`, leaves short ones, and blends those between."""
    frequencies = float(rope["rope_theta"]) ** (-np.arange(0, head_size, 2) / head_size)
    turns = rope["original_max_position_embeddings"] * frequencies / (2 * math.pi)
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0, 1)
    return np.asarray(1 / ((1 - kept) / rope["factor"] + kept), dtype=np.float32)


def _blocks(name: str, tensor: Tensor, head_size: int) -> Iterator[NDArray[np.float32]]:
    if ".attn_q." not in name and ".attn_k." not in name:
        yield from tensor.blocks(ROWS_AT_ONCE)
        return
    # transformers rotates a head's two halves against each other; llama.cpp rotates neighbours.
    for head in tensor.blocks(head_size):
        yield head.reshape(2, head_size // 2, -1).swapaxes(0, 1).reshape(head.shape)


def convert(folder: Path, destination: Path, name: str) -> None:
    config = read_config(folder / "config.json")
    with gguf_writer(destination, "llama", name) as writer:
        if read_vision_config(folder / "config.json"):
            # Nothing else in the header tells this model from a plain Llama.
            writer.add_tags(["image-text-to-text"])
        _write_parameters(writer, config)
        write_vocabulary(writer, folder, config["vocab_size"])
        head_size, rope = _head_size(config), rope_settings(config)
        tensors = read_weights(folder, config["num_hidden_layers"], vision=False)
        contents = [Content(key, each.shape, _blocks(key, each, head_size)) for key, each in tensors.items()]
        if rope["rope_type"] == "llama3":
            divisors = _llama3_rope_divisors(rope, head_size)
            contents.append(Content("rope_freqs.weight", divisors.shape, [divisors]))
        write_tensors(writer, contents)
