"""Reading headers without their weights."""

import io
import os

import gguf
import pytest

from edgectx.model.header import TENSOR_BLOCKS, DamagedError, read_header
from edgectx.model.outline import read_outline, read_projector_bytes
from edgectx.util.errors import InputError
from tests.support.headers import small, write_header
from tests.support.tiny import write_tiny


def tensor_bytes(path):
    return sum(tensor.n_bytes for tensor in gguf.GGUFReader(path).tensors)


def test_tensor_sizes_are_the_gguf_package_s():
    assert {int(kind): sizes for kind, sizes in gguf.GGML_QUANT_SIZES.items()} == TENSOR_BLOCKS


def test_a_long_vocabulary_is_skipped_exactly_and_its_truncation_is_seen(tmp_path):
    tokens = ["x" * (70_000 if index == 5000 else 1 + index % 13) for index in range(20_000)]
    raw = write_header(tmp_path / "m.gguf", small("llama") | {"tokens": tokens, "after": 7}).read_bytes()
    metadata = read_header(io.BytesIO(raw)).metadata
    assert (len(metadata["tokens"]), metadata["after"]) == (20_000, 7)
    with pytest.raises(DamagedError, match="truncated"):
        read_header(io.BytesIO(raw[:-1000]))
    with pytest.raises(DamagedError, match="damaged"):
        read_header(io.BytesIO(raw.replace(b"\x0d" + bytes(7) + b"x", b"\xff" * 9, 1)))


def test_a_file_that_ends_early_gives_what_it_still_can(tmp_path):
    path = write_tiny(tmp_path / "m.gguf")
    weights, raw = tensor_bytes(path), path.read_bytes()
    os.truncate(path, len(raw) - weights)
    assert read_outline(str(path)).weights_bytes == weights
    os.truncate(path, raw.index(b"token_embd.weight"))
    outline = read_outline(str(path))
    assert outline.model.claimed_context == 8192
    assert "no whole table of tensors" in outline.weights_bytes.reason
    os.truncate(path, 200)
    with pytest.raises(InputError, match="truncated inside its header"):
        read_outline(str(path))


def test_a_split_model_is_weighed_only_with_every_shard(tmp_path):
    write_tiny(tmp_path / "m.gguf", shard_tensors=8)
    first, second, third = sorted(tmp_path.glob("*.gguf"))
    assert read_outline(str(third)).weights_bytes == sum(map(tensor_bytes, (first, second, third)))
    second.unlink()
    assert "3 shards, and 2 could be found" in read_outline(str(first)).weights_bytes.reason
    renamed = first.rename(tmp_path / "renamed.gguf")
    assert "3 shards, and 1 could be found" in read_outline(str(renamed)).weights_bytes.reason
    with pytest.raises(InputError, match=f"lacks {first.name}"):
        read_outline(str(third))


def test_what_is_no_language_model_s_gguf_is_refused(tmp_path, tiny):
    (tmp_path / "page.gguf").write_text("<html>")
    for spec, message in {
        tmp_path: "edgectx model prepare",
        "hf:org/repo": "edgectx model prepare",
        "hf:org/repo/../m.gguf": "not a model's name",
        "hf:repo": "there is no model",
        "": "there is no model",
        "~nobody-at-all/m.gguf": "there is no model",
        "m" * 300: "name too long",
        tmp_path / "page.gguf": "is a web page",
        write_header(tmp_path / "mmproj.gguf", small("clip")): "vision projector",
    }.items():
        with pytest.raises(InputError, match=message):
            read_outline(str(spec))
    with pytest.raises(InputError, match="not a vision projector"):
        read_projector_bytes(str(tiny))
