"""An architecture whose rules edgectx lacks is forecast by the engine itself."""

import os

import gguf
import pytest

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.dry_run import DryRun
from edgectx.model.outline import read_outline
from edgectx.util.progress import Progress
from edgectx.workflows.plan import session
from edgectx.workflows.plan.options import PlanOptions
from edgectx.workflows.plan.text import render_plan
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny


def plan(model, **flags):
    return session.plan(PlanOptions(model=model, **flags), Progress())


def test_a_header_alone_of_an_architecture_with_no_rules_gives_the_engine_s_figures(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", "llama", layers=3)
    # The engine takes this one's tensors under the same names.
    model.write_bytes(model.read_bytes().replace(b"llama.", b"codex.").replace(b"llama", b"codex", 1))
    assert "this host's llama.cpp cannot load it either" in render_plan(plan(model, lengths="1k"))

    model = write_tiny(tmp_path / "m.gguf", "maincoder")
    os.truncate(model, gguf.GGUFReader(model).data_offset)
    planned = plan(model, lengths="1k", max_kv=f"{3000 * KV_BYTES_A_TOKEN}B")
    assert (planned.source, planned.lengths[0].kv_bytes) == ("dry run", 1024 * KV_BYTES_A_TOKEN)
    assert [cache.budget.max_context for cache in planned.cache_types] == [2816, 5632, 8192]
    assert "Forecast from llama.cpp's dry run of m.gguf" in render_plan(planned)


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["gemma3", "qwen35"])
def test_a_dry_run_agrees_with_the_rules_where_there_are_both(architecture, tmp_path, monkeypatch):
    model, flags = write_tiny(tmp_path / "m.gguf", architecture, shard_tensors=9), {"lengths": "1k,8k"}
    by_rules = plan(model, **flags)
    monkeypatch.setattr(session, "ARCHITECTURES", ())
    by_the_engine = plan(model, **flags)
    assert (by_rules.source, by_the_engine.source) == ("header", "dry run")
    for one, other in zip(by_rules.lengths, by_the_engine.lengths, strict=True):
        # The log gives a recurrent state to 0.01 MiB.
        assert one.kv_bytes == pytest.approx(other.kv_bytes, abs=2**14)
        assert one.recurrent_bytes == pytest.approx(other.recurrent_bytes, abs=2**14)
        assert one.peak_memory_bytes == pytest.approx(other.peak_memory_bytes, rel=0.05)


@pytest.mark.slow
def test_an_engine_that_refuses_or_dies_gives_a_reason_and_can_be_asked_again(tmp_path):
    model = str(write_tiny(tmp_path / "m.gguf", head_size=48))
    assert read_outline(model).tensors
    with DryRun(model) as dry_run:
        assert "refuses these settings" in dry_run.allocation(512, Runtime(cache_type_k="q8_0")).reason
        dry_run._process.kill()
        assert dry_run.allocation(512, Runtime()) == Unmeasured("llama.cpp crashed in a dry run")
        assert dry_run.allocation(1024, Runtime()).kv_bytes == 1024 * KV_BYTES_A_TOKEN * 48 // 32
