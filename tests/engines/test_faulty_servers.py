"""No server passes a length whose prompt it did not read whole and cold."""

import os
import shutil

import psutil
import pytest

import edgectx
from edgectx.engines.server import client
from edgectx.util.paths import shipped_dir


def statuses(result):
    return [row.failed or row.status for row in result.lengths]


@pytest.mark.parametrize(
    "faults",
    [{}, {"usage": "none"}, {"usage": "words"}, {"streams": False}, {"strict": True, "usage": "none"}],
    ids=str,
)
def test_an_honest_server_passes_whatever_it_says_of_its_counts(gate, faults):
    result = gate(options={"checks": "needle", "lengths": "2k"}, **faults)
    top = result.lengths[-1]
    assert (result.exit_code, top.scores["needle"], set(top.server["read"].values())) == (
        0,
        1.0,
        {"recalled"},
    )
    assert 2048 - 64 - 16 <= top.prompt_tokens <= 2048 - 48
    assert (top.server["timed_on"], top.peak_memory_bytes, top.kv_bytes) == ("host", None, None)
    assert {"memory", "allocation", "model"} <= result.verdict.unchecked.keys()


@pytest.mark.parametrize("usage", ["true", "none", "words", "sent"])
@pytest.mark.parametrize(("drops", "window"), [("head", 1200), ("middle", 1200), ("early", 1200)])
def test_a_server_that_drops_a_part_of_the_prompt_fails_as_truncated(gate, drops, window, usage):
    result = gate(drops=drops, window=window, usage=usage)
    assert (statuses(result), result.exit_code) == (["pass", ["truncated"]], 1)


@pytest.mark.slow
@pytest.mark.parametrize("drops", ["head", "middle", "tail"])
def test_a_twentieth_of_the_prompt_is_missed(gate, drops):
    gate()
    whole = max(len(request["messages"][0]["content"]) for request in gate.requests)
    assert gate(drops=drops, window=whole * 19 // 20, usage="sent", logprobs=True).verdict.limited_by == [
        "truncated"
    ]


@pytest.mark.parametrize(
    ("faults", "code"),
    [
        ({"logprobs": True}, 0),
        ({"logprobs": True, "drops": "head"}, 1),
        ({"logprobs": True, "drops": "middle"}, 1),
        ({}, 3),
    ],
    ids=str,
)
def test_a_model_that_recalls_nothing_is_vouched_for_by_its_logits_or_not_at_all(gate, faults, code):
    assert gate(reads=False, usage="sent", **faults).exit_code == code


def test_counts_are_taken_on_trust_only_when_asked_and_only_if_they_count_tokens(gate):
    assert gate('counts = "trust"', reads=False).exit_code == 0
    assert gate('counts = "trust"', usage="words", drops="head").exit_code == 1


def test_a_server_whose_tokens_are_not_the_tokenizer_s_is_an_error(gate):
    assert "so no prompt would fill its length" in gate(usage="estimate").error
    assert gate('counts = "ignore"', usage="estimate").exit_code == 0


@pytest.mark.parametrize(
    ("then", "outcome", "words"),
    [
        ("stall", ["timeout"], "no progress for"),
        pytest.param("chatter", ["timeout"], "no progress for", marks=pytest.mark.slow),
        ("cut", ["crash"], "the stream broke off"),
        ("close", ["crash"], "the stream broke off"),
        ("fail", ["crash"], "HTTP 500: context deadline"),
        ("refuse", ["truncated"], "the server refused the prompt (HTTP 400: the prompt exceeds"),
        ("endless", ["truncated"], "no sign of having read"),
        ("busy", "not_run", "stays busy"),
        ("cache", "not_run", "tokens came from its cache"),
    ],
)
def test_each_way_to_fail_a_request_has_a_named_outcome_that_is_no_pass(gate, then, outcome, words):
    result = gate(options={"stall_timeout": 1.5}, then=then)
    assert statuses(result) == ["pass", outcome]
    assert words in str(result.error or result.lengths[-1].reasons)
    assert result.exit_code == (3 if result.error else 1)


@pytest.mark.slow
def test_a_cache_that_the_server_keeps_quiet_about_shows_in_its_pace(gate):
    result = gate(options={"lengths": "2k"}, then="hidden cache", seconds_a_character=1e-3)
    assert "far less than its pace on new text allows" in result.error


def test_nothing_before_the_timed_prompt_puts_its_system_message_in_a_cache(gate):
    gate(options={"system": "the " * 200, "lengths": "2k"}, usage="none")
    openings = [request["messages"][0]["content"][:20] for request in gate.requests]
    timed = next(at for at, request in enumerate(gate.requests) if request["max_tokens"] == 48)
    assert len(set(openings[: timed + 1])) == timed + 1 > 3
    assert all(opening[0].isdigit() for opening in openings[:timed])


def test_a_silent_prefill_may_outlast_the_stall_timeout_at_the_server_s_own_pace(gate):
    assert gate(options={"lengths": "2k", "stall_timeout": 0.3}, seconds_a_character=2.5e-4).exit_code == 0


@pytest.mark.slow
def test_memory_that_the_baseline_measured_and_this_gate_can_t_is_a_regression(gate):
    options = {"require": 512, "ttft_tolerance": 1000}
    gate(address="local", options=options | {"run_id": "before"})
    result = gate('process = "gone"', "local", options | {"baseline": "before"})
    assert [regression["name"] for regression in result.verdict.regressions] == ["memory"]


def test_a_server_that_is_busy_for_a_while_is_waited_for(gate):
    assert gate(then="busy", busy_times=3).exit_code == 0


def test_ttft_runs_to_the_first_token_and_not_to_the_role(gate):
    result = gate(options={"lengths": "2k", "max_ttft": 0.2}, seconds_a_character=2e-4)
    assert result.lengths[0].reasons["ttft"].startswith("no token had come after")


@pytest.mark.parametrize("limit", ["max_memory", "max_kv", "min_free"])
def test_a_limit_that_a_bare_url_can_t_show_is_exit_3(gate, limit):
    assert "is set, and" in gate(options={limit: "1GiB"}).error


@pytest.mark.slow
def test_memory_is_that_of_what_listens_on_the_port_only_if_that_holds_the_model(gate, tiny, tmp_path):
    options = {"max_memory": "1TiB", "require": 512}
    assert gate(address="local", options=options).lengths[-1].peak_memory_bytes > 2**20
    # The stand-in listens in this process, whose size depends on the tests before.
    os.truncate(large := shutil.copy(tiny, tmp_path / "large.rkllm"), 3 * psutil.Process().memory_info().rss)
    os.write(os.open(large, os.O_WRONLY), b"RKLL")
    assert (
        "it may be a proxy"
        in gate(address="local", options=options | {"model": large, "tokenizer": tiny}).error
    )


def test_without_a_prompt_cache_the_needles_are_asked_for_in_one_question(gate):
    result = gate("prompt_cache = false", options={"lengths": "2k", "checks": "needle"})
    assert (result.exit_code, result.lengths[0].scores) == (0, {"needle": 1.0})
    assert sum(len(request["messages"][0]["content"]) > 2500 for request in gate.requests) == 2


def test_a_gate_that_is_lost_asks_no_needles(gate, monkeypatch):
    monkeypatch.setattr("edgectx.engines.server.timing.decode_tps", lambda *_: 2.0)
    result = gate(options={"lengths": "2k", "checks": "needle", "min_decode": 10})
    assert (result.exit_code, result.verdict.limited_by) == (1, ["decode"])
    assert result.lengths[0].unmeasured["needle"] == "the length had failed by decode"


def test_the_user_s_own_prompt_is_sent_whole_and_checked_by_its_logits(gate, tmp_path):
    (tmp_path / "a.txt").write_text(text := " ".join(f"the visitor {n} was in the web" for n in range(70)))
    options = {"prompt": [tmp_path / "a.txt"], "lengths": None, "require": 512, "question": "Well?"}
    assert gate(options=options, logprobs=True).exit_code == 0
    assert any(request["messages"][0]["content"].endswith(f"{text}\n\nWell?") for request in gate.requests)
    assert all(request["max_tokens"] < 440 for request in gate.requests)
    assert gate(options=options, logprobs=True, drops="middle", usage="sent").exit_code == 1


@pytest.mark.slow
@pytest.mark.parametrize("requests", ["host", "board"])
def test_the_key_is_sent_and_is_in_no_file(gate, monkeypatch, tmp_path, requests):
    server = f'api_key_env = "LAB_KEY"\nrequests = "{requests}"'
    monkeypatch.setenv("LAB_KEY", "wrong-k3y")
    assert "refuses the key" in gate(server, "local", key="s3cret-k3y").error
    monkeypatch.setenv("LAB_KEY", "s3cret-k3y")
    assert gate(server, "local", {"require": 512}, key="s3cret-k3y").exit_code == 0
    assert not any(b"-k3y" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "outcome"),
    [("stall", "timeout"), ("cut", "crash"), ("refuse", "truncated")],
)
def test_requests_made_on_the_board_have_the_same_outcomes(gate, then, outcome):
    assert statuses(gate('requests = "board"', "local", {"stall_timeout": 1.5}, then=then)) == [
        "pass",
        [outcome],
    ]


@pytest.mark.parametrize("logprobs", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_server_must_show_that_it_read_the_system_message(gate, logprobs):
    options, faults = {"system": "the " * 300, "lengths": "2k"}, {"usage": "none", "logprobs": logprobs}
    assert gate(options=options, reads=not logprobs, **faults).exit_code == 0
    whole = max(sum(len(each["content"]) for each in request["messages"]) for request in gate.requests)
    for fault in ({"rkllm": True}, {"drops": "head", "window": whole - 600}):
        assert "system message" in gate(options=options, **faults, **fault).lengths[0].reasons["truncated"]


@pytest.mark.parametrize("fault", [{"drops": "head"}, {"then": "refuse"}], ids=str)
def test_the_room_for_a_long_answer_must_be_there_too(gate, fault):
    options = {"answer_tokens": 700, "lengths": "2k"}
    assert gate(options=options).exit_code == 0
    timed = next(len(each["messages"][0]["content"]) for each in gate.requests if each["max_tokens"] == 48)
    assert statuses(gate(options=options, window=timed + 100, **fault)) == [["truncated"]]


def test_a_cued_name_does_not_vouch_for_the_end_of_the_message(gate):
    assert gate(takes_cue=True, reads=False, logprobs=True).exit_code == 0
    whole = max(len(request["messages"][0]["content"]) for request in gate.requests)
    result = gate(takes_cue=True, drops="tail", window=whole * 9 // 10, usage="sent", logprobs=True)
    assert "the prompt's end" in result.lengths[-1].reasons["truncated"]


def test_a_server_that_echoes_the_prompt_has_recalled_nothing(gate):
    assert statuses(gate(options={"lengths": "2k"}, then="echo", streams=False)) == [["truncated"]]


@pytest.mark.slow
def test_a_server_that_streams_by_characters_has_not_gone_past_its_room(gate):
    row = gate(
        options={"lengths": "2k", "checks": "needle"}, server="prompt_cache = false", rkllm=True
    ).lengths[0]
    assert (row.status, row.scores, row.server["endless"]) == ("pass", {"needle": 1.0}, False)


@pytest.mark.slow
def test_the_rkllm_profile_waits_for_a_server_still_reading_a_prompt_that_was_given_up(
    tiny, stand_in, write_profile, monkeypatch
):
    monkeypatch.setattr(client, "_QUICK_S", 0.2)
    server = stand_in(rkllm=True, usage="none", seconds_a_character=5e-4)
    text = (shipped_dir("boards") / "rkllm.toml").read_text().replace("http://127.0.0.1:8080/v1", server.url)
    options = {"model": tiny, "address": server.url, "checks": "none", "no_refine": True}
    for length, limit, limited_by in (("4k", 0.8, ["ttft"]), ("512", None, [])):
        result = edgectx.measure(
            edgectx.Options(board=write_profile(text), lengths=length, max_ttft=limit, **options)
        )
        assert (result.error, result.verdict.limited_by) == (None, limited_by)


def test_every_prompt_and_its_answer_fit_the_length(gate, stand_in):
    gate(options={"lengths": "2k", "checks": "needle"})
    count = stand_in().count
    assert (
        2000
        < max(count(each["messages"][0]["content"]) + each["max_tokens"] for each in gate.requests)
        <= 2048
    )


def test_a_server_that_samples_proves_nothing_by_changing_its_output(gate):
    assert "nothing shows" in gate(options={"lengths": "2k"}, samples=True, drops="head", usage="sent").error


def test_an_answer_that_comes_sooner_than_the_server_says_it_could_is_a_replay(gate):
    assert "longer than the answer's wait" in gate(options={"lengths": "2k"}, prompt_ms=60_000).error
