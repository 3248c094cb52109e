"""Copies of a real GGUF that are broken as a bad conversion or a bad flash would break them."""

import shutil

import gguf
import numpy as np

_Q4_0_BLOCK_BYTES = 18


def with_noisy_scales(model, path, noise):
    """Multiplies the scale of each Q4_0 block by a random factor around 1."""
    random = np.random.default_rng(0)
    for tensor in gguf.GGUFReader(shutil.copy(model, path), "r+").tensors:
        if tensor.tensor_type == gguf.GGMLQuantizationType.Q4_0:
            scales = tensor.data.reshape(-1, _Q4_0_BLOCK_BYTES).view(np.float16)[:, 0]
            scales *= 1 + noise * random.standard_normal(len(scales))
    return path


def with_unknown_end_of_turn(model, path):
    """Renames ChatML's closing token to one that llama.cpp does not know, and points `eos` at another."""
    path.write_bytes(model.read_bytes().replace(b"<|im_end|>", b"<|im_fin|>"))
    gguf.GGUFReader(path, "r+").fields["tokenizer.ggml.eos_token_id"].parts[-1][0] = 0
    return path
