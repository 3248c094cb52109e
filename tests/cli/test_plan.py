"""`edgectx plan`, and the search for a budget's largest context behind it."""

import subprocess
import sys

import pytest

from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.metrics.limits import Limits
from edgectx.model.facts import Model
from edgectx.model.outline import Outline, read_outline
from edgectx.util.errors import InputError
from edgectx.workflows.plan.footprint import Footprint
from edgectx.workflows.plan.forecast import Fit, largest_context, make_plan, plan_length
from edgectx.workflows.plan.text import render_plan
from tests.model.test_hub import hub, sent  # noqa: F401 (fixtures)
from tests.support.cli import edgectx, run
from tests.support.headers import small, write_header
from tests.support.tiny import KV_BYTES_A_TOKEN, write_projector, write_tiny


def plan(model, *flags, code=0):
    return edgectx("plan", "--model", model, *flags, code=code)


def footprint_of(metadata, weights_bytes=2**20):
    return Footprint(Outline(Model("m.gguf", (), metadata), weights_bytes))


def test_json_has_each_length_the_usual_cache_types_and_the_budget(tiny, tmp_path):
    projector = write_projector(tmp_path / "mmproj.gguf", width=64)
    outcome = plan(tiny, "--max-kv", f"{3000 * KV_BYTES_A_TOKEN}B", "--mmproj", projector, "--json")
    assert {n: row["kv_bytes"] for n, row in outcome.rows.items()} == {
        length: length * KV_BYTES_A_TOKEN for length in (2048, 4096, 8192)
    }
    row = outcome.rows[2048]
    assert row["total_bytes"] == row["weights_bytes"] + row["kv_bytes"] + row["compute_bytes"]
    assert row["weights_bytes"] == pytest.approx(tiny.stat().st_size + projector.stat().st_size, rel=0.03)
    assert outcome.json["forecast"] is True
    assert outcome.json["budget"] == {
        "max_context": 2816,
        "limited_by": ["kv"],
        "unmeasured": None,
        "unchecked": {},
    }
    largest = {cache["cache_type_v"]: cache["budget"]["max_context"] for cache in outcome.json["cache_types"]}
    assert largest == {"f16": 2816, "q8_0": 5632, "q4_0": 8192}


def test_flags_reach_the_forecast_of_a_file_that_is_only_a_header(tmp_path):
    path = write_header(tmp_path / "m.gguf", small("gemma3"))
    flags = ("--lengths", "16k", "--swa-full", "--cache-type-k", "Q8_0", "--flash-attn", "off")
    text = plan(path, *flags, "--max-memory", "1GiB").stdout
    assert f" {16384 * 6 * 2 * (34 + 64) / 2**20:.1f} " in text
    assert "q8_0/f16: unknown: the header has no whole table of tensors" in text
    assert "beyond the model's claim" in text


def test_rope_scaling_stretches_the_claim_that_caps_a_plan():
    runtime = Runtime(rope_scaling="yarn", rope_scale=2)
    assert largest_context(footprint_of(small("llama")), runtime, {"kv": 2**30}) == Fit(16384, ("claimed",))


def test_an_unknown_architecture_is_said_to_be_unknown():
    planned = make_plan(footprint_of(small("novel")), [2048], Runtime(), {"kv": 2**30})
    row, reason = planned.lengths[0], "the architecture novel is unknown"
    assert {name for name, value in vars(row).items() if value is None} == set(row.unmeasured)
    assert (row.kv_bytes, row.total_bytes, row.unmeasured["kv_bytes"]) == (None, None, reason)
    assert planned.budget == Fit(None, unmeasured=reason)
    assert f"No forecast: {reason}." in render_plan(planned)


@pytest.mark.parametrize("architecture", ["llama", "gemma3", "qwen35"])
def test_the_largest_context_is_exact_to_the_byte(architecture):
    outline, runtime = footprint_of(small(architecture)), Runtime(flash_attn=False)
    total = plan_length(outline, 5120, runtime).peak_memory_bytes
    assert largest_context(outline, runtime, {"memory": total, "kv": 2**30}) == Fit(5120, ("memory",))
    assert largest_context(outline, runtime, {"memory": total - 1}) == Fit(4864, ("memory",))


@pytest.mark.parametrize(
    ("outline", "limits", "words"),
    [
        (footprint_of(small("llama")), {"memory": "1TiB"}, "8192, capped at the model's claim"),
        (
            footprint_of(small("llama")),
            {"memory": "1MiB", "kv": "1KiB"},
            "256 tokens are limited by KV and memory",
        ),
        (footprint_of(small("mamba", {"context_length": None})), {"kv": "1GiB"}, "at least 16777216"),
        (footprint_of(small("llama"), Unmeasured("lost")), {"kv": "3MiB"}, "f16: 2048, limited by KV"),
        (footprint_of(small("llama"), Unmeasured("lost")), {"kv": "3MiB", "memory": "1GiB"}, "unknown: lost"),
        (footprint_of(small("llama", {"embedding_length": 192})), {}, "No q8_0: a q8_0 K cache needs"),
    ],
)
def test_the_text_says_what_stops_the_context(outline, limits, words):
    assert words in render_plan(
        make_plan(outline, [2048], Runtime(), Limits(**limits).model_dump(exclude_none=True))
    )


@pytest.mark.parametrize(
    ("metadata", "settings", "cause"),
    [
        (small("novel"), {"cache_type_v": "q8_0", "flash_attn": False}, "needs flash attention"),
        (small("deepseek2"), {"cache_type_k": "q8_0"}, "the same cache type"),
        (small("llama", {"embedding_length": 192}), {"cache_type_k": "q4_0"}, "divides by 32, not 48"),
    ],
)
def test_settings_that_the_engine_refuses_are_bad_input(metadata, settings, cause):
    with pytest.raises(InputError, match=cause):
        make_plan(footprint_of(metadata), [2048], Runtime(**settings), {})


@pytest.mark.parametrize(
    "flags",
    [
        ("--max-memory", "512"),
        ("--max-ttft", "30s"),
        *(
            pytest.param(flags, marks=pytest.mark.slow)
            for flags in (
                ("--lengths", "0"),
                ("--cache-type-k", "q3"),
                ("--ubatch", "0"),
                ("--flash-attn", "x"),
            )
        ),
    ],
)
def test_a_wrong_flag_is_named(tiny, flags):
    assert f"error: {flags[0]}" in plan(tiny, *flags, code=2).stderr


def test_planning_loads_none_of_the_slow_libraries(tiny):
    command = [sys.executable, "-X", "importtime", "-m", "edgectx", "plan", "--model", str(tiny)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "edgectx.model.kv" in imported
    assert not imported & {"numpy", "gguf", "llama_cpp", "huggingface_hub", "sqlite3", "paramiko"}


def test_of_a_model_on_the_hub_only_the_headers_are_fetched(hub, sent):  # noqa: F811
    first = write_tiny(hub / "m.gguf", padding_rows=8000, shard_tensors=8)
    weights_bytes = read_outline(str(first)).weights_bytes
    assert plan(f"hf:org/repo/{first.name}", "--json").rows[2048]["weights_bytes"] == weights_bytes
    assert sum(sent) < weights_bytes / 50


@pytest.mark.slow
def test_a_wrong_name_on_the_hub_is_bad_input(hub):  # noqa: F811
    assert "does not give out org/repo/absent.gguf" in plan("hf:org/repo/absent.gguf", code=2).stderr


@pytest.mark.slow
def test_a_run_measures_the_kv_that_was_planned(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", "gemma3")
    flags = ("--cache-type-k", "q8_0", "--ubatch", "64")
    planned = plan(model, "--lengths", "1k", "--json", *flags).rows[1024]
    assert planned["kv_bytes"] == run(model, "1k", *flags).rows[1024]["kv_bytes"]
