"""The forecast of the peak that --max-memory is held against, beside runs of the real engine."""

import itertools
import string

import gguf
import pytest

import edgectx
from edgectx.model.header import TensorInfo
from edgectx.model.outline import read_outline
from edgectx.model.prepare import _quantize
from edgectx.model.tensors import quantized_bytes, second_copy_bytes
from edgectx.util.progress import Progress
from edgectx.util.units import MIB
from edgectx.workflows.plan.options import PlanOptions
from edgectx.workflows.plan.session import plan
from tests.support import tiny as generated
from tests.support.tiny import write_tiny

KINDS = gguf.GGMLQuantizationType


def beyond_the_agent(model, **settings):
    """As forecast and as measured. The agent's own share differs from one Python to the next."""
    (planned,) = plan(PlanOptions(model=model, lengths="768", **settings), Progress()).lengths
    options = edgectx.Options(model=model, lengths="768", checks="none", threads=1, **settings)
    (row,) = edgectx.measure(options).lengths
    assert row.memory["agent_bytes"] == pytest.approx(43 * MIB, rel=0.35)
    return planned.peak_memory_bytes - 43 * MIB, row.peak_memory_bytes - row.memory["agent_bytes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("architecture", "letters", "length"),
    [("llama", string.ascii_lowercase, 4), ("qwen3", [chr(0x4E00 + code) for code in range(400)], 2)],
    ids=["tokens", "tokens and merges"],
)
def test_a_large_tokenizer_is_in_the_forecast(architecture, letters, length, tmp_path, monkeypatch):
    pieces = map("".join, itertools.islice(itertools.product(letters, repeat=length), 100_000))
    monkeypatch.setattr(generated, "SYLLABLES", [*generated.SYLLABLES, *pieces])
    # The cache outweighs the header's copy, which the engine holds only while it loads.
    model = write_tiny(tmp_path / "m.gguf", architecture, layers=16, width=32, head_size=128)
    forecast, measured = beyond_the_agent(model)
    assert forecast == pytest.approx(measured, abs=8 * MIB)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"mmap": "off", "ubatch": 128}], ids=str)
def test_repacked_weights_and_the_touched_buffer_are_in_the_forecast(settings, tmp_path):
    source = write_tiny(tmp_path / "f32.gguf", width=256, padding_rows=5888)
    _quantize(source, model := tmp_path / "q4.gguf", "Q4_0")
    forecast, measured = beyond_the_agent(model, **settings)
    assert forecast == pytest.approx(measured, abs=4 * MIB)


@pytest.mark.parametrize("quant", ["Q8_0", "Q4_0"])
@pytest.mark.parametrize("width", [64, 256])
def test_the_size_in_another_quantization_is_what_llama_cpp_writes(quant, width, tmp_path):
    source = write_tiny(tmp_path / "f32.gguf", width=width)
    _quantize(source, model := tmp_path / "quantized.gguf", quant)
    written = sum(tensor.n_bytes for tensor in gguf.GGUFReader(model).tensors)
    assert quantized_bytes(read_outline(str(source)).tensors, quant) == written


@pytest.mark.parametrize(
    ("machine", "placed", "is_copied"),
    [
        ("aarch64", {"mmap": False, "gpu": False}, True),
        ("aarch64", {"mmap": True, "gpu": False}, False),
        ("x86_64", {"mmap": False, "gpu": False}, False),
        ("x86_64", {"mmap": True, "gpu": True}, True),
    ],
)
def test_a_tied_embedding_counts_twice_where_the_output_layer_is_a_copy(machine, placed, is_copied):
    embedding = TensorInfo("token_embd.weight", (64, 1000), KINDS.Q8_0, 0)
    assert second_copy_bytes([embedding], machine, **placed) == 68_000 * is_copied
    output = TensorInfo("output.weight", (64, 1000), KINDS.Q8_0, 0)
    assert second_copy_bytes([embedding, output], machine, **placed) == 0
