import subprocess
import tomllib

import pytest

from tests.support.cli import edgectx
from tests.support.system import conda_program, free_port
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny

ANY_QUALITY = ("--checks", "perplexity", "--max-control-perplexity", "1e9", "--max-perplexity-ratio", "1e9")


@pytest.fixture
def tune(tiny):
    flags = (
        "tune",
        "--model",
        tiny,
        "--board",
        "local",
        "--require",
        "1k",
        "--max-ttft",
        "none",
        "--threads",
        "1",
    )
    return lambda *more, code=0: edgectx(*flags, *more, code=code)


def kv_limit(share):
    return "--max-kv", f"{int(share * 1024 * KV_BYTES_A_TOKEN)}B"


def test_a_kv_limit_that_f16_misses_is_met_at_q8_0_with_one_gate(tune):
    found = tune(*kv_limit(0.6), *ANY_QUALITY, "--json").json
    assert [(each["stage"], each["passed"]) for each in found["attempts"]] == [
        ("forecast", False),
        ("gate", True),
    ]
    assert tomllib.loads(found["winner"]["profile"])["runtime"]["cache_type_v"] == "q8_0"
    assert edgectx("show", found["winner"]["run_id"], "--json").rows[1024]["perplexity_ratio"]
    assert 0 <= found["winner"]["kl"] < 0.01


@pytest.mark.slow
@pytest.mark.planted("tune recommends a setting that loses more than --max-kl")
def test_a_candidate_that_loses_too_much_does_not_win(tune):
    found = tune(*kv_limit(0.4), *ANY_QUALITY, "--max-kl", "1e-7", "--json", code=1).json
    assert min(each["kl"] for each in found["attempts"] if each["stage"] == "gate") > 1e-7


def test_a_model_with_another_vocabulary_has_no_loss_and_that_is_known_before_the_board(tune, tmp_path):
    other = ("--other-model", write_tiny(tmp_path / "other.gguf", "qwen3"), *kv_limit(0.01))
    assert "has another vocabulary" in tune(*other, code=1).stderr
    assert "leave out --max-kl" in tune(*other, "--max-kl", "0.1", code=2).stderr


def test_where_nothing_fits_the_closest_is_named_and_no_board_time_is_spent(tune):
    said = tune(*kv_limit(0.25), "--board", f"ssh://127.0.0.1:{free_port()}", code=1).stdout
    assert "-ctk q4_0 -ctv q4_0" in said
    assert "come closest, by their forecast: KV 144 KiB (112% of the limit)" in said


@pytest.mark.slow
def test_the_printed_settings_work_as_a_profile_and_as_flags(tune, tiny, write_profile):
    winner = tune(*kv_limit(0.6), "--max-memory", "1GiB", "--checks", "none", "--json").json["winner"]
    gate = (
        "gate",
        "--model",
        tiny,
        "--require",
        "1k",
        "--max-ttft",
        "none",
        "--checks",
        "none",
        *kv_limit(0.6),
    )
    edgectx(*gate, "--board", write_profile(f'address = "local"\n{winner["profile"]}'))
    server = [conda_program("llama-server", "llama.cpp"), *winner["flags"].split(), "--version"]
    assert subprocess.run(server, capture_output=True).returncode == 0


@pytest.mark.slow
def test_garbage_and_a_board_that_is_too_slow_find_no_winner(tune):
    garbage = tune("--cache-types", "f16", "--json", code=1).json
    assert (garbage["closest"], garbage["attempts"][0]["outcome"][:10]) == (None, "perplexity")
    slow = tune("--max-ttft", "1ms", "--cache-types", "f16", "--ubatch", "512", "--json", code=1).json
    assert {each["stage"] for each in slow["attempts"]} == {"probe"}
    assert slow["closest"]["outcome"].startswith("TTFT about")


def test_a_board_that_is_off_ends_the_search_at_once(tune):
    assert tune("--board", f"ssh://127.0.0.1:{free_port()}", code=3).stderr.count("Connecting") == 1
