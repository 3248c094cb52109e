"""Converts a Llama checkpoint to an F16 GGUF, without torch and in little memory."""

import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from edgectx.model.checkpoint import cannot_convert, read_config, read_json, rope_settings
from edgectx.model.safetensors import Tensor, read_tensors
from edgectx.model.vocabulary import write_vocabulary
from edgectx.util.errors import InputError

_ROWS_AT_ONCE = 512


def weight_files(folder: Path) -> list[Path]:
    index = folder / "model.safetensors.index.json"
    if index.exists():
        places = read_json(index).get("weight_map")
        if not isinstance(places, dict) or not all(isinstance(name, str) for name in places.values()):
            raise InputError(f"{index} does not list the weights' files.", "Download the checkpoint again.")
        files = [folder / Path(name).name for name in sorted(set(places.values()))]
    else:
        files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise cannot_convert("has no model.safetensors")
    if missing := [file.name for file in files if not file.exists()]:
        raise InputError(f"{folder} lacks {', '.join(missing)}.", "Download the whole checkpoint.")
    return files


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
        yield from tensor.blocks(_ROWS_AT_ONCE)
        return
    # transformers rotates a head's two halves against each other; llama.cpp rotates neighbours.
    for head in tensor.blocks(head_size):
        yield head.reshape(2, head_size // 2, -1).swapaxes(0, 1).reshape(head.shape)


def _named_tensors(folder: Path, layers: int) -> dict[str, Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    tensors = {}
    for file in weight_files(folder):
        for source, tensor in read_tensors(file).items():
            if source.endswith("rotary_emb.inv_freq"):
                continue
            if (name := names.get_name(source, try_suffixes=(".weight", ".bias"))) is None:
                raise cannot_convert(f"has a tensor named {source}")
            tensors[name] = tensor
    return tensors


def _write(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    _write_parameters(writer, config)
    write_vocabulary(writer, folder, config["vocab_size"])
    head_size, rope = _head_size(config), rope_settings(config)
    contents = [
        (name, tensor.shape, _blocks(name, tensor, head_size))
        for name, tensor in _named_tensors(folder, config["num_hidden_layers"]).items()
    ]
    if rope["rope_type"] == "llama3":
        divisors = _llama3_rope_divisors(rope, head_size)
        contents.append(("rope_freqs.weight", divisors.shape, iter([divisors])))
    dtypes = {name: np.dtype(np.float16 if len(shape) > 1 else np.float32) for name, shape, _ in contents}
    for name, shape, _ in contents:
        writer.add_tensor_info(name, shape, dtypes[name], math.prod(shape) * dtypes[name].itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    assert writer.fout is not None
    output = writer.fout[0]
    for name, _, blocks in contents:
        writer.write_padding(output, output.tell())
        for block in blocks:
            output.write(block.astype(dtypes[name]).tobytes())
    writer.write_padding(output, output.tell())


def convert(folder: Path, destination: Path, name: str) -> None:
    config = read_config(folder / "config.json")
    writer = gguf.GGUFWriter(destination, "llama")
    writer.add_name(name)
    try:
        _write(writer, folder, config)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error) as error:
        raise cannot_convert(f"has settings that are missing or don't fit together ({error!r})") from error
    finally:
        writer.close()
