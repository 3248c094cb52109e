"""SmolLM2-135M-Instruct at Q4_0, whose figures are known."""

import pytest

from tests.support.cli import edgectx, run

BROKEN_ROPE = ("--rope-freq-base", "10000")


@pytest.mark.slow
def test_kv_limit_gives_1280_with_both_checks_measured(smol):
    outcome = edgectx("run", "--model", smol, "--max-kv", "30MiB", "--lengths", "512,2k", "--json")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1280, ["kv"])
    assert list(outcome.verdict["unchecked"]) == ["fidelity"]
    assert all(row["kv_bytes"] == 23_040 * length for length, row in outcome.rows.items())
    row = outcome.rows[1280]
    assert 10 < row["perplexity"] < 50
    assert row["scores"]["needle"] > 0.8
    assert len(row["needles"]["each"]) >= 12
    memory = row["memory"]
    # Its weights are repacked on most CPUs, and then stand in memory twice.
    repacked = memory["buffers"]["model"].get("CPU_REPACK", 0)
    assert memory["repacked_twice_bytes"] <= repacked
    assert row["peak_memory_bytes"] == memory["resident_bytes"] - memory["repacked_twice_bytes"]
    assert row["peak_memory_bytes"] > smol.stat().st_size + row["kv_bytes"]


@pytest.mark.slow
def test_own_prompt_is_answered(smol, tmp_path):
    filler = " ".join(f"Lamp {number} in the hall was checked and works." for number in range(20))
    (tmp_path / "note.txt").write_text(f"{filler}\n\nThe ferry leaves from the town of Oban.")
    flags = ("--prompt", tmp_path / "note.txt", "--question", "Which town does the ferry leave from?")
    (row,) = edgectx("run", "--model", smol, *flags, "--json").json["lengths"]
    assert "Oban" in row["answer"]
    assert not row["answer_cut"]


@pytest.mark.slow
@pytest.mark.parametrize("check", ["perplexity", "needle"])
def test_wrong_rope_base_collapses_between_1k_and_3k(smol, check):
    outcome = run(smol, "1k,3k", "--checks", check, *BROKEN_ROPE)
    assert 1024 <= outcome.verdict["max_context"] < 3072
    assert outcome.verdict["limited_by"] == [check]


@pytest.mark.slow
def test_healthy_model_passes_4k_over_dropbear(smol, start_server):
    outcome = run(smol, "2k,4k", "--checks", "perplexity,needle", *start_server("dropbear").flags())
    assert outcome.verdict["max_context"] == 4096
    assert outcome.rows[4096]["perplexity_ratio"] < 1.2
