"""A Hugging Face checkpoint's settings, and whether edgectx's small converter can take it."""

import json
from pathlib import Path
from typing import Any

from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

# The converter makes a list of each of these lengths.
_LARGEST = {"vocab_size": 2**22, "num_hidden_layers": 512, "head_dim": 2**16, "hidden_size": 2**20}
_VISION_TYPES = ("idefics3", "smolvlm")
# transformers leaves a nested setting out of config.json where it has its default.
_TEXT_DEFAULTS = {
    "model_type": "llama",
    "vocab_size": 32000,
    "hidden_size": 4096,
    "intermediate_size": 11008,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "max_position_embeddings": 2048,
    "rms_norm_eps": 1e-6,
}
_VISION_DEFAULTS = {
    "hidden_size": 1152,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 16,
    "image_size": 224,
    "patch_size": 32,
    "layer_norm_eps": 1e-6,
    "hidden_act": "gelu_pytorch_tanh",
}


def cannot_convert(what: str) -> InputError:
    return InputError(
        f"edgectx converts only plain Llama checkpoints and SmolVLM (Idefics3) ones, and this one {what}.",
        "Convert it with llama.cpp's convert_hf_to_gguf.py, and give edgectx the GGUF file.",
    )


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}.", "Download the checkpoint again.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} is not a JSON object.", "Download the checkpoint again.")
    return content


def rope_settings(config: dict[str, Any]) -> dict[str, Any]:
    """transformers 5 keeps these under rope_parameters; earlier versions under two keys."""
    rope = {"rope_theta": config.get("rope_theta", 10000.0)}
    if not isinstance(given := config.get("rope_scaling") or config.get("rope_parameters") or {}, dict):
        raise cannot_convert("has RoPE settings that are no table")
    rope |= given
    rope.setdefault("rope_type", rope.get("type", "default"))
    return rope


def _refuse_huge(config: dict[str, Any]) -> None:
    for key, most in _LARGEST.items():
        if isinstance(config.get(key), int | float) and config[key] > most:
            raise cannot_convert(f"has a {key} above {most}")


def _nested(whole: dict[str, Any], key: str, defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(given := whole.get(key), dict):
        raise cannot_convert(f"has no {key}")
    return defaults | given


def read_vision_config(path: Path) -> dict[str, Any] | None:
    """The vision tower's settings, or None for a checkpoint that has no tower."""
    if (whole := read_json(path)).get("model_type") not in _VISION_TYPES:
        return None
    _refuse_huge(config := _nested(whole, "vision_config", _VISION_DEFAULTS))
    if config["hidden_act"] != "gelu_pytorch_tanh":
        raise cannot_convert("has another activation in its vision tower")
    return config | {"scale_factor": whole.get("scale_factor", 2)}


def read_config(path: Path) -> dict[str, Any]:
    """The language model's settings."""
    config = whole = read_json(path)
    if whole.get("model_type") in _VISION_TYPES:
        config = _nested(whole, "text_config", _TEXT_DEFAULTS)
    if config.get("model_type") != "llama":
        raise cannot_convert(f"is {config.get('model_type') or 'of no stated type'}")
    _refuse_huge(config)
    if "quantization_config" in whole:
        raise cannot_convert("is already quantized")
    if config.get("hidden_act", "silu") != "silu" or config.get("rope_interleaved"):
        raise cannot_convert("has another activation or RoPE layout")
    if (scaling := rope_settings(config)["rope_type"]) not in ("default", "linear", "llama3"):
        raise cannot_convert(f"scales RoPE by {scaling}")
    return config
