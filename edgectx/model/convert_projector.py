"""Converts an Idefics3 checkpoint's vision tower and connector to an F16 projector (mmproj)."""

from pathlib import Path
from typing import Any

import gguf

from edgectx.model.checkpoint import cannot_convert, read_config, read_json
from edgectx.model.weights import ROWS_AT_ONCE, Content, gguf_writer, read_weights, write_tensors


def _read_preprocessing(folder: Path) -> dict[str, Any]:
    """transformers 5 keeps these settings inside the processor's file; earlier versions in their own."""
    own, processor = folder / "preprocessor_config.json", folder / "processor_config.json"
    settings = read_json(own) if own.exists() else {}
    settings |= read_json(processor).get("image_processor", {}) if processor.exists() else {}
    if not settings:
        raise cannot_convert(f"has no {own.name}")
    return settings


def _write_parameters(writer: gguf.GGUFWriter, config: dict[str, Any], preprocessing: dict[str, Any]) -> None:
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(config["image_size"])
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(config["intermediate_size"])
    writer.add_vision_block_count(config["num_hidden_layers"])
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(config["layer_norm_eps"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_mean([float(value) for value in preprocessing["image_mean"]])
    writer.add_vision_image_std([float(value) for value in preprocessing["image_std"]])
    writer.add_vision_preproc_image_size(
        preprocessing.get("size", {}).get("longest_edge", config["image_size"])
    )


def convert_projector(folder: Path, config: dict[str, Any], destination: Path, name: str) -> None:
    """`config` holds the vision tower's settings."""
    with gguf_writer(destination, "clip", name) as writer:
        _write_parameters(writer, config, _read_preprocessing(folder))
        writer.add_vision_projection_dim(read_config(folder / "config.json")["hidden_size"])
        tensors = read_weights(folder, config["num_hidden_layers"], vision=True)
        if not {"v.patch_embd.weight", "mm.model.fc.weight"} <= tensors.keys():
            raise cannot_convert("lacks the weights of its vision tower")
        # The embeddings stay F32, as in llama.cpp's converter.
        contents = [
            Content(key, each.shape, each.blocks(ROWS_AT_ONCE), as_f32="_embd." in key)
            for key, each in tensors.items()
        ]
        write_tensors(writer, contents)
