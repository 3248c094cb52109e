"""A model of a few KiB, for a real inference on a board that has no model yet."""

from pathlib import Path

import gguf
import numpy as np

VOCABULARY = 32
_WIDTH = 32
_MATRICES = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")


def write_probe_model(path: Path) -> Path:
    """Quantized, since those kernels are the ones that use a CPU's optional instructions."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(256)
    writer.add_block_count(1)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_WIDTH)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(VOCABULARY)
    writer.add_tokenizer_model("none")
    weights = np.sin(np.arange(_WIDTH * _WIDTH, dtype=np.float32) ** 2).reshape(_WIDTH, _WIDTH) / 4
    kinds = {"token_embd": gguf.GGMLQuantizationType.Q8_0}
    kinds |= {f"blk.0.{name}": gguf.GGMLQuantizationType.Q4_0 for name in _MATRICES}
    for name, kind in kinds.items():
        writer.add_tensor(f"{name}.weight", gguf.quantize(weights, kind), raw_dtype=kind)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
