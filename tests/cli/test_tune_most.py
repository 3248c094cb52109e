"""tune without --require, on the real engine."""

import tomllib

import pytest

from tests.support.cli import edgectx
from tests.support.faults import faulty_python
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny


@pytest.fixture
def tune(tiny):
    flags = ("--board", "local", "--max-ttft", "none", "--threads", "1", "--ubatch", "512")
    return lambda *more, model=tiny, code=0: edgectx("tune", "--model", model, *flags, *more, code=code)


def kv_limit(f16_tokens):
    return "--max-kv", f"{f16_tokens * KV_BYTES_A_TOKEN}B"


def test_the_most_context_is_a_stored_run_s_verdict_and_every_row_has_its_headroom(tune):
    found = tune(*kv_limit(600), "--cache-types", "f16,q8_0", "--checks", "none", "--json").json
    winner, (full, _) = found["winner"], found["attempts"]
    assert (found["max_context"], winner["limited_by"], winner["stage"]) == (1024, ["kv"], "run")
    assert tomllib.loads(winner["profile"])["runtime"]["cache_type_k"] == "q8_0"
    assert "-c 1024 " in winner["flags"]
    stored = edgectx("show", winner["run_id"], "--json")
    assert (stored.verdict["max_context"], stored.rows[1024]["cold"]) == (1024, True)
    assert winner["figures"]["ttft_s"] == {"value": stored.rows[1024]["ttft_s"], "basis": "measured"}
    assert winner["headroom"] == {"kv": pytest.approx(1 - 1024 * 34 / 64 / 600)}
    assert (full["context"], full["passed"], full["headroom"]) == (
        512,
        False,
        {"kv": pytest.approx(88 / 600)},
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--beyond-claimed"], "can't tell how far to search"),
        (["--no-refine"], "Leave out --no-refine"),
        (["--prompt", __file__], "--prompt needs --require"),
    ],
)
def test_what_has_no_meaning_without_a_required_length_is_refused(tune, flags, said):
    assert said in tune(*flags, code=2).stderr


@pytest.mark.slow
@pytest.mark.planted("tune seeks the most context for a model that writes garbage")
def test_garbage_has_no_context_and_costs_one_run(tune):
    found = tune("--lengths", "1k", "--json", code=1).json
    assert (found["max_context"], found["winner"]) == (None, None)
    assert [each["stage"] for each in found["attempts"]].count("run") == 1


@pytest.mark.slow
@pytest.mark.planted("the settings that tune likes best crash once, and work on the second try")
def test_settings_that_crashed_do_not_win(tune, tmp_path):
    # The probe is shorter, so the crash comes in the run.
    fault = f"""
        import os
        if length == 2048 and at > 1000 and not os.path.exists({str(tmp_path / "crashed")!r}):
            open({str(tmp_path / "crashed")!r}, "w").close()
            os.abort()
    """
    flags = ("--python", faulty_python(tmp_path, fault), "--cache-types", "f16", "--flash-attn", "on")
    said = tune(*flags, "--lengths", "2k", "--checks", "none", code=1).stdout
    assert "no length: crash at 2048" in said


@pytest.mark.slow
def test_the_search_ends_at_the_stretched_claim(tune, tmp_path):
    model = write_tiny(tmp_path / "short.gguf", claimed=512)
    said = tune("--rope-scaling", "yarn", "--rope-scale", "2", "--checks", "none", model=model).stdout
    assert "Tuned: 1024 tokens" in said
    assert "--rope-scaling yarn --rope-scale 2" in said
    assert "raises the claim from 512 to 1024" in " ".join(said.split())
