import io

import gguf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgectx.model.facts import Model, open_model
from edgectx.model.header import DamagedError, read_header
from edgectx.util.errors import InputError
from tests.support.headers import small, write_header
from tests.support.tiny import write_tiny


def test_header_agrees_with_the_gguf_package(tmp_path):
    path = write_tiny(tmp_path / "model.gguf", "lfm2")
    theirs, ours = gguf.GGUFReader(path), read_header(io.BytesIO(path.read_bytes()))
    assert ours.metadata == {
        k: field.contents() for k, field in theirs.fields.items() if not k.startswith("GGUF.")
    }
    assert ours.metadata["lfm2.attention.head_count_kv"] == [0, 2]
    assert ours.end_of_data == max(tensor.data_offset + tensor.n_bytes for tensor in theirs.tensors)


@given(st.integers(0, 12_000), st.binary(min_size=1, max_size=8))
def test_a_damaged_header_is_read_or_refused_and_nothing_else(tiny, at, junk):
    raw = tiny.read_bytes()[:16_000]
    try:
        header = read_header(io.BytesIO(raw[:at] + junk + raw[at + len(junk) :]))
    except DamagedError:
        return
    assert header.end_of_data > 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (b"GGUF\0\0\0\x03" + bytes(16), "GGUF version"),
        (b'{"error":"Invalid credentials"}', "server's error message"),
        (b"Entry not found", "server's error message"),
        (b'\x0a\1\0\0\0\0\0\0{"__metadata__"', "safetensors"),
        (b"PK\x03\x04", "PyTorch"),
        (b"tjgg\3\0\0\0", "format before GGUF"),
    ],
)
def test_what_is_no_model_is_named(tmp_path, content, message):
    (tmp_path / "model.gguf").write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_model(tmp_path / "model.gguf")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (small("clip"), "vision projector"),
        (small("bert", {"attention.causal": False}), "embedding model"),
        (small("qwen3", {"pooling_type": 3}), "embedding model"),
        (small("llama") | {"general.type": "adapter"}, "LoRA adapter"),
        (small("llama") | {"general.type": "imatrix"}, "importance matrix"),
    ],
)
def test_a_gguf_that_generates_no_text_is_named(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        open_model(write_header(tmp_path / "model.gguf", header))


def test_any_shard_opens_the_whole_model_and_a_missing_one_is_named(tmp_path):
    write_tiny(tmp_path / "m.gguf", shard_tensors=8)
    shards = sorted(tmp_path.glob("m-*"))
    assert [file.path for file in open_model(shards[1]).files] == shards
    (tmp_path / "joined.gguf").write_bytes(b"".join(shard.read_bytes() for shard in shards))
    with pytest.raises(InputError, match="Do not join"):
        open_model(tmp_path / "joined.gguf")
    shards[2].unlink()
    with pytest.raises(InputError, match="lacks m-00003-of-00003"):
        open_model(shards[0])


@pytest.mark.parametrize(
    ("arch", "extra", "shares"),
    [
        ("llama", {}, True),
        ("llama", {"llama.rope.scaling.attn_factor": 1.19}, False),
        ("phi3", {}, False),
        ("gemma3", {}, True),
        ("jamba", {}, False),
        ("next-year", {}, False),
    ],
)
def test_only_listed_architectures_share_a_pass(arch, extra, shares):
    assert Model("m", (), {"general.architecture": arch, **extra}).can_share_a_pass == shares
