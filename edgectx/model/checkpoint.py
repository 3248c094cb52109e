"""A Hugging Face checkpoint's settings, and whether edgectx's small converter can take it."""

import json
from pathlib import Path
from typing import Any

from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

# The converter makes a list of each of these lengths.
_LARGEST = {"vocab_size": 2**22, "num_hidden_layers": 512, "head_dim": 2**16, "hidden_size": 2**20}


def cannot_convert(what: str) -> InputError:
    return InputError(
        f"edgectx converts only plain Llama checkpoints, and this one {what}.",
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


def read_config(path: Path) -> dict[str, Any]:
    config = read_json(path)
    if config.get("model_type") != "llama":
        raise cannot_convert(f"is {config.get('model_type') or 'of no stated type'}")
    for key, most in _LARGEST.items():
        if isinstance(config.get(key), int | float) and config[key] > most:
            raise cannot_convert(f"has a {key} above {most}")
    if "quantization_config" in config:
        raise cannot_convert("is already quantized")
    if config.get("hidden_act", "silu") != "silu" or config.get("rope_interleaved"):
        raise cannot_convert("has another activation or RoPE layout")
    if (scaling := rope_settings(config)["rope_type"]) not in ("default", "linear", "llama3"):
        raise cannot_convert(f"scales RoPE by {scaling}")
    return config
