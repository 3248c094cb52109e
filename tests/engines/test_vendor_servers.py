"""Servers of NPU vendors, which refuse in their own words or in none, and may not stream."""

import pytest

import edgectx
from edgectx.engines.server import calibration
from edgectx.report.text import render
from edgectx.util.paths import shipped_dir

TRUSTED = 'counts = "trust"'


@pytest.fixture
def paced(monkeypatch):
    """A stand-in's pace that tells a whole reading from none, and costs the test little time."""
    monkeypatch.setattr(calibration, "_MIN_TELLING_S", 0.1)
    return {"seconds_a_character": 2e-4}


@pytest.mark.planted("a server refuses a long prompt in words that do not name its length")
@pytest.mark.parametrize(
    ("then", "words"), [("other words", "HTTP 400: Request prompt has"), ("error in stream", "输入过长")]
)
def test_a_refusal_in_any_words_fails_the_length_above_one_that_works(gate, then, words):
    result = gate(then=then)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])
    assert words in result.lengths[-1].reasons["truncated"]


@pytest.mark.planted("a server answers a long prompt at once with nothing, and counts it as read")
def test_an_instant_empty_answer_is_a_refusal_and_no_quick_pass(gate, paced):
    result = gate(TRUSTED, then="nothing", **paced)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])
    assert "an empty answer after" in result.lengths[-1].reasons["truncated"]


@pytest.mark.slow
def test_a_run_searches_below_a_first_length_that_is_refused(tiny, stand_in):
    board = stand_in(then="other words").url
    result = edgectx.measure(edgectx.Options(model=tiny, board=board, lengths="1k", checks="none"))
    assert (result.exit_code, result.verdict.limited_by) == (0, ["truncated"])
    assert 512 <= result.verdict.max_context < 1024


@pytest.mark.slow
def test_such_a_refusal_of_every_length_is_no_verdict(gate):
    result = gate(then="other words", window=600)
    assert result.exit_code == 3
    assert "larger than the limit 4096), and no shorter length has worked" in result.error


@pytest.mark.slow
def test_the_rkllm_profile_finds_the_context_that_its_server_does_not_tell(
    tiny, stand_in, write_profile, paced
):
    server = stand_in(rkllm=True, usage="none", then="nothing", window=2400, **paced)
    text = (shipped_dir("boards") / "rkllm.toml").read_text().replace("http://127.0.0.1:8080/v1", server.url)
    result = edgectx.measure(edgectx.Options(model=tiny, board=write_profile(text), address=server.url))
    assert (result.error, result.verdict.limited_by) == (None, ["truncated"])
    assert 1024 <= result.verdict.max_context < 2048


@pytest.mark.parametrize(
    "faults",
    [
        {"refuses_streams": 200},
        pytest.param({"refuses_streams": 400}, marks=pytest.mark.slow),
        pytest.param({"streams": False}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_a_server_that_does_not_stream_is_timed_with_a_one_token_answer(gate, faults):
    row = (result := gate(options={"lengths": "2k"}, seconds_a_whole_word=0.05, **faults)).lengths[0]
    assert (result.exit_code, set(row.server["read"].values()), row.decode_tps) == (0, {"recalled"}, None)
    # The whole answer has eight words.
    assert 0.05 <= row.ttft_s < 0.4
    assert "TTFT is the time of a one-token answer" in render(result)


@pytest.mark.slow
@pytest.mark.planted("a server that does not stream drops a part of the prompt")
def test_a_server_that_does_not_stream_must_still_show_that_it_read_the_prompt(gate):
    result = gate(refuses_streams=200, drops="middle", usage="sent")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])


@pytest.mark.parametrize(("version", "is_named"), [("0.24.0", False), ("0.30.0-rc1", True), ("1.2.0", True)])
def test_the_prompt_cache_of_a_current_ollama_is_named(gate, version, is_named):
    unchecked = gate(options={"require": 512}, ollama="lists nothing", version=version).verdict.unchecked
    assert ("may grow to 8 GiB" in unchecked.get("prompt cache", "")) == is_named


@pytest.mark.slow
@pytest.mark.planted("a running server maps its model, and holds the rest of its memory on an NPU")
def test_a_running_server_with_a_device_open_has_unknown_memory(gate):
    # The stand-in listens in this process. Any device but the usual few is taken for an accelerator.
    with open("/dev/full", "rb"):
        result = gate(address="local", options={"require": 512, "max_memory": "1TiB"})
    assert result.exit_code == 3
    assert "has /dev/full open, and memory on a GPU or an NPU shows only if" in result.error
