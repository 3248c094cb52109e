"""The main job on the real engine, with tiny models."""

import json
import subprocess
import sys

import pytest

from edgectx import Options, load_result, measure
from edgectx.report.text import render
from tests.support.cli import edgectx, run
from tests.support.faults import faulty_python
from tests.support.system import agent_processes
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny

MIB = 2**20
# Lets a random-weight model through the control, so that the rest of the check runs.
ANY_CONTROL = ("--checks", "perplexity", "--max-control-perplexity", "1000", "--max-perplexity-ratio", "100")


def test_shared_pass_measures_every_length_and_the_verdict_cold(tiny, home):
    outcome = run(tiny, "512,1k,2k")
    assert outcome.json["schema"] == 1
    assert outcome.json["status"] == "completed"
    assert outcome.verdict["max_context"] == 2048
    assert outcome.verdict["at_least"]
    assert outcome.verdict["claimed_context"] == 8192
    assert [row["cold"] for row in outcome.rows.values()] == [False, False, True]
    for length, row in outcome.rows.items():
        assert row["status"] == "pass"
        assert row["kv_bytes"] == length * KV_BYTES_A_TOKEN
        assert length - 64 - 16 <= row["prompt_tokens"] <= length - 64
        assert row["ttft_s"] > 0 < row["decode_tps"]
        assert (row["peak_memory_bytes"] is None) == (not row["cold"])
        assert all(
            row["unmeasured"][name] for name in ("peak_memory_bytes", "perplexity") if row[name] is None
        )
    assert 1984 < outcome.json["cost"]["prefill_tokens"] < 1984 + 400
    assert not agent_processes(home)
    assert not list(home.glob("edgectx/board/jobs/*"))
    assert [row["forecast"]["kv_bytes"] for row in outcome.rows.values()] == [
        row["kv_bytes"] for row in outcome.rows.values()
    ]
    assert "KV, forecast" in render(load_result("latest"), verbose=True)


@pytest.mark.slow
def test_cold_agrees_with_the_shared_pass(tiny):
    shared, cold = run(tiny, "512,1k,2k", *ANY_CONTROL), run(tiny, "512,1k,2k", "--cold", *ANY_CONTROL)
    assert cold.verdict == shared.verdict
    for length, row in cold.rows.items():
        assert row["cold"]
        assert row["peak_memory_bytes"]
        assert row["prompt_sha256"] == shared.rows[length]["prompt_sha256"]
        assert row["perplexity"] == pytest.approx(shared.rows[length]["perplexity"], rel=0.01)


def test_kv_limit_is_refined_with_one_prefill(tiny):
    outcome = run(tiny, "512,2k", "--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1280, ["kv"])
    assert not outcome.verdict["at_least"]
    assert outcome.rows[1280]["cold"]
    assert outcome.rows[1536]["failed"] == ["kv"]
    assert outcome.json["cost"]["prefill_tokens"] < 1280 + 300


@pytest.mark.slow
def test_ttft_limit_stops_the_pass_and_binds(tiny, tmp_path):
    slow = faulty_python(tmp_path, "time.sleep(size / 1000)")
    outcome = run(tiny, "512,8k", "--max-ttft", "1450ms", "--python", slow)
    assert outcome.verdict["limited_by"] == ["ttft"]
    verdict = outcome.rows[outcome.verdict["max_context"]]
    assert verdict["cold"]
    assert verdict["prompt_tokens"] / 1000 < verdict["ttft_s"] <= 1.45
    assert outcome.rows[verdict["context"] + 256]["failed"] == ["ttft"]
    assert outcome.rows[8192]["ttft_s"] is None
    assert "stopped" in outcome.rows[8192]["unmeasured"]["ttft_s"]
    assert outcome.json["cost"]["prefill_tokens"] < 8192
    assert outcome.stderr.index("The pass ahead should take about") < outcome.stderr.index("answering")


@pytest.mark.slow
def test_memory_limit_binds_and_is_broken_down(tmp_path):
    # 16 MiB of cache for every 256 tokens, which stands well clear of Python's own wobble.
    model = write_tiny(tmp_path / "wide.gguf", layers=4, heads=16, kv_heads=16, head_size=256)
    memory = run(model, "512").rows[512]["memory"]
    assert memory["anonymous_bytes"] > 32 * MIB
    assert 0 < memory["agent_bytes"] < memory["peak_bytes"] == memory["resident_bytes"]
    assert memory["file_backed_bytes"] > model.stat().st_size
    outcome = run(model, "256,2k", "--max-memory", f"{memory['peak_bytes'] + 8 * MIB}B")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (512, ["memory"])


@pytest.mark.parametrize(
    ("flag", "value", "name"), [("--min-decode", "9999999", "decode"), ("--min-free", "9TiB", "free")]
)
def test_a_floor_that_nothing_meets_is_searched_down_to_512(tiny, flag, value, name):
    outcome = run(tiny, "1k", flag, value, code=1)
    assert outcome.verdict["max_context"] is None
    assert outcome.verdict["limited_by"] == [name]
    assert min(outcome.rows) == 512


def test_random_weights_fail_every_length_without_the_long_prefill(tiny):
    outcome = edgectx("run", "--model", tiny, "--json", code=1)
    assert outcome.verdict["max_context"] is None
    assert [row["failed"] for row in outcome.rows.values()] == [["perplexity", "needle"]] * 3
    assert outcome.rows[2048]["ttft_s"]
    assert outcome.rows[8192]["ttft_s"] is None


def test_output_that_is_not_finite_fails_even_without_checks(tmp_path):
    outcome = run(write_tiny(tmp_path / "nan.gguf", fill=float("nan")), "512", code=1)
    assert outcome.verdict["limited_by"] == ["decoding"]


@pytest.mark.slow
def test_broken_single_token_decoding_does_not_pass(tiny, tmp_path):
    fault = "if size == 1 and at > 1000: llama_cpp.llama_get_logits_ith(context, -1)[7 + at % 200] = 99.0"
    outcome = run(tiny, "512,2k", "--python", faulty_python(tmp_path, fault))
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1024, ["decoding"])


def test_a_named_check_that_cannot_be_measured_is_exit_3(tiny):
    outcome = run(tiny, "2k", "--checks", "perplexity", "--language", "zh", code=3)
    assert outcome.json["status"] == "error"
    assert outcome.verdict["max_context"] is None
    assert outcome.rows[2048]["perplexity"] is None
    assert "generated" in outcome.rows[2048]["unmeasured"]["perplexity"]


def test_a_default_check_that_cannot_be_made_is_named_in_the_verdict(tiny):
    outcome = edgectx("run", "--model", tiny, "--lengths", "2k", "--language", "zh", "--json", code=1)
    assert outcome.verdict["unchecked"].keys() == {"perplexity", "fidelity"}
    assert "--corpus" in outcome.verdict["unchecked"]["perplexity"]
    assert "not checked: perplexity (the filler is generated" in edgectx("show", "latest").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arch", "text_only"),
    [
        pytest.param("qwen3", False, marks=pytest.mark.slow),
        pytest.param("qwen3vl", True, marks=pytest.mark.slow),
        ("gemma3", True),
        ("lfm2", False),
        ("qwen35", True),
    ],
)
def test_other_architectures_share_a_pass_that_gives_what_cold_runs_do(tmp_path, arch, text_only):
    options = {"model": write_tiny(tmp_path / "model.gguf", arch), "lengths": "1k,2k,3k", "threads": 1}
    options |= {"checks": "perplexity", "max_control_perplexity": 1e9, "max_perplexity_ratio": 1e9}
    shared, cold = (measure(Options(**options, cold=cold)) for cold in (False, True))
    assert (shared.verdict.max_context, shared.verdict.text_only) == (3072, text_only)
    assert [row.cold for row in shared.lengths] == [False, False, True]
    for one, other in zip(shared.lengths, cold.lengths, strict=True):
        assert (one.kv_bytes, one.perplexity) == (other.kv_bytes, pytest.approx(other.perplexity, rel=0.01))
    # No length pays a second prefill for its checks.
    assert shared.cost.prefill_tokens < 1.5 * 3072
    assert cold.cost.prefill_tokens < 1.3 * (1024 + 2048 + 3072)


@pytest.mark.slow
def test_saved_states_stay_out_of_the_peak(tmp_path):
    model = write_tiny(
        tmp_path / "model.gguf", "gemma3", layers=4, width=4, heads=32, kv_heads=32, head_size=128
    )
    row = run(model, "1k", "--ubatch", "64").rows[1024]
    whole = run(model, "1k", "--ubatch", "64", "--swa-full", "on").rows[1024]
    spared = whole["kv_bytes"] - row["kv_bytes"]
    assert whole["peak_memory_bytes"] - row["peak_memory_bytes"] == pytest.approx(spared, abs=2 * 2**20)


@pytest.mark.slow
def test_window_cache_is_small_unless_swa_full(tmp_path):
    model, layer_bytes = write_tiny(tmp_path / "model.gguf", "gemma3"), KV_BYTES_A_TOKEN // 2
    small, full = run(model, "2k"), run(model, "2k", "--swa-full", "on")
    assert small.json["effective"]["window_cells"] == 768
    assert small.rows[2048]["kv_bytes"] == (2048 + 768) * layer_bytes
    assert full.rows[2048]["kv_bytes"] == 2 * 2048 * layer_bytes
    assert (small.json["settings"]["runtime"]["swa_full"], full.json["settings"]["runtime"]["swa_full"]) == (
        False,
        True,
    )


def test_every_setting_is_read_back_from_the_engine(tiny):
    flags = (
        "--threads 1 --threads-batch 2 --cpus 0 --cache-type-k q8_0 --flash-attn off --ubatch 128 --batch 256"
    )
    outcome = run(tiny, "700", *flags.split(), "--rope-freq-base", "5000", "--mmap", "off")
    assert outcome.json["effective"] == {
        "context": 768,
        "slots": 1,
        "threads": 1,
        "threads_batch": 2,
        "cpus": [0],
        "batch": 256,
        "ubatch": 128,
        "cache_type_k": "q8_0",
        "cache_type_v": "f16",
        "flash_attn": False,
        "rope_freq_base": 5000.0,
        "backend": "CPU",
        "gpu_layers": 0,
        "mmap": False,
        "window_cells": None,
        "rope_scaling": "none",
        "rope_scale": 1.0,
        "yarn_orig_ctx": None,
    }
    assert outcome.rows[768]["kv_bytes"] == 768 * 4 * (34 + 64)


@pytest.mark.slow
def test_verdict_stays_within_the_claimed_length_unless_asked(tmp_path):
    model = write_tiny(tmp_path / "short.gguf", claimed=1024)
    capped = run(model, "512,2k")
    assert (capped.verdict["max_context"], capped.verdict["at_least"]) == (1024, True)
    assert capped.rows[2048]["status"] == "not_run"
    assert run(model, "512,2k", "--beyond-claimed").verdict["max_context"] == 2048


@pytest.mark.slow
def test_own_prompts_run_whole_each_in_its_smallest_context(tiny, tmp_path):
    texts = {
        "a.txt": "The visitor was late. " * 40,
        "b.txt": "We met in the hall. " * 45,
        "文.txt": "今天下雨。" * 60,
    }
    flags = []
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
        flags += ["--prompt", tmp_path / name]
    outcome = edgectx(
        "run", "--model", tiny, *flags, "--question", "Why?", "--system", "Be brief.", "--json", *ANY_CONTROL
    )
    rows = outcome.json["lengths"]
    assert {row["prompt"] for row in rows} == texts.keys()
    for row in rows:
        assert row["cold"]
        assert 256 <= row["context"] - row["prompt_tokens"] < 512
        assert all(row[name] for name in ("ttft_s", "peak_memory_bytes", "perplexity", "perplexity_ratio"))
        assert row["answer"] is not None
    assert outcome.verdict["max_context"] == max(row["context"] for row in rows)
    assert "Answer to 文.txt:" in edgectx("show", "latest").stdout


@pytest.mark.slow
def test_show_and_runs_read_a_run_back(tiny):
    first = run(tiny, "512", "--run-id", "nightly-1")
    assert edgectx("show", "nightly", "--json").json == first.json
    assert [sample["kind"] for sample in edgectx("show", "nightly-1", "--samples").json["samples"]] == [
        *("load", "load", "prefill", "answer", "decoding")
    ]
    text = edgectx("show", "nightly-1").stdout
    assert text.splitlines()[-1].startswith(
        "Verdict: the largest context that works on local is at least 512 tokens"
    )
    assert text.endswith(
        "the model claims 8192; not checked: perplexity, needle and fidelity; "
        "no limit was set on TTFT, decode speed, KV size, free memory or peak memory.\n"
    )
    assert "at least 512" in edgectx("runs").stdout
    assert [each["run_id"] for each in edgectx("runs", "--json").json["runs"]] == ["nightly-1"]
    assert "no run 'x'" in edgectx("show", "x", code=2).stderr


def test_python_api_gives_the_same_result(tiny):
    import edgectx as package

    result = package.measure(package.Options(model=tiny, lengths=[512], checks="none", max_ttft=600))
    assert (result.exit_code, result.verdict.max_context, result.verdict.limits) == (0, 512, {"ttft": 600})
    assert package.load_result(result.run_id) == result
    assert edgectx("show", result.run_id, "--json").json == json.loads(json.dumps(result.to_json()))
    assert all(getattr(package, name) for name in package.__all__)


def test_help_loads_nothing_heavy():
    script = "import sys; from edgectx.cli import make_app\n"
    script += "make_app(['run'])(['run', '--help'], standalone_mode=False)"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "edgectx.api", "paramiko", "llama_cpp", "huggingface_hub"} & set(loaded)
