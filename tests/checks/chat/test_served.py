"""Conversations with a server that has faults planted in it."""

import json

import pytest

from edgectx import InputError
from edgectx.report.sentence import sentence


def reason(result, name):
    assert (result.exit_code, result.verdict.limited_by) == (1, [name]), result.error or sentence(result)
    return next(row for row in result.lengths if row.context == result.verdict.fails_at).reasons[name]


def test_a_sound_server_fills_the_length_turn_by_turn_and_reuses_its_history(served):
    result = served({}, window=2048)
    row = result.lengths[-1]
    chat = row.get("chat")
    assert (result.exit_code, row.get("chat_recall"), chat["reread_tokens"]) == (0, 1.0, 0)
    assert 2048 - 128 <= chat["tokens"] <= 2048
    assert {fact["where"] for fact in chat["facts"]} == {"system prompt", "first turn"}
    assert (chat["overflow"]["outcome"], chat["cold"]["drift"]) == ("refuses", 0)
    each = chat["each"][2]["prompt_tokens"] - chat["each"][1]["prompt_tokens"]
    assert 2048 / each - 3 < chat["turns_that_fit"] <= 2048 / each
    assert f"about {chat['turns_that_fit']} turns" in sentence(result)


@pytest.mark.planted("a server loses the system prompt, and counts it all the same")
def test_a_lost_system_prompt_fails(served):
    result = served({}, window=1750, then="loses system", counts="sent")
    assert "the system prompt is lost" in reason(result, "chat")


@pytest.mark.planted("a server never reads the system prompt of a conversation")
def test_a_system_prompt_that_is_lost_from_the_start_fails_before_any_long_turn(served):
    result = served({}, window=0, then="loses system", counts="none")
    assert "even in a short conversation" in reason(result, "chat")
    assert result.lengths[-1].get("chat") is None


@pytest.mark.slow
@pytest.mark.planted("a server drops old turns within the length")
@pytest.mark.parametrize("turn_tokens", [32, 128])
def test_dropped_turns_fail_by_the_server_s_count_though_no_fact_is_asked_for(served, turn_tokens):
    options = {"checks": "none", "max_turn_ttft": "10s", "turn_tokens": turn_tokens, "require": "1k"}
    result = served(options, window=600, then="drops turns")
    assert "drops a part of the conversation" in reason(result, "chat")


@pytest.mark.slow
@pytest.mark.planted("a server refuses a conversation at half of the context that it gives one message")
def test_a_refusal_within_the_length_binds_the_context_just_below_it(served):
    result = served({"require": None, "lengths": "2k", "min_chat_recall": 0}, window=1024)
    assert "is refused (HTTP 400: no room)" in reason_of_run(result, "chat")
    assert result.verdict.max_context == 1024


def reason_of_run(result, name):
    assert result.verdict.limited_by == [name], sentence(result)
    return next(row for row in result.lengths if row.context == result.verdict.fails_at).reasons[name]


@pytest.mark.planted("a server's cache is corrupt from turn three")
def test_a_corrupt_cache_fails_against_the_cold_reading(served):
    result = served({"min_chat_recall": 0, "require": "1k"}, corrupt_from=3)
    assert "the cache goes bad" in reason(result, "chat")


@pytest.mark.slow
@pytest.mark.planted("a server rereads the whole history in every turn")
def test_without_a_cache_the_turn_limit_binds_and_one_conversation_shows_where(served):
    options = {"require": None, "lengths": "1k,4k", "checks": "none", "max_turn_ttft": "450ms"}
    result = served(options, caches=False, seconds_a_token=0.0004)
    assert "the server keeps no cache between requests" in reason_of_run(result, "turn_ttft")
    assert 768 <= result.verdict.max_context <= 1024
    assert result.verdict.fails_at == result.verdict.max_context + 256
    assert len([row for row in result.lengths if "each" in (row.get("chat") or {})]) <= 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "outcome"),
    [("drops turns", "drops_turns"), ("loses system", "loses_system_prompt"), ("fails", "refuses")],
)
def test_what_happens_past_the_window_is_named_and_fails_nothing(served, then, outcome):
    result = served({}, window=2048, then=then)
    assert (result.exit_code, result.lengths[-1].get("chat")["overflow"]["outcome"]) == (0, outcome)


@pytest.mark.slow
@pytest.mark.planted("a server dies one turn past its window")
@pytest.mark.parametrize("how", [{"then": "dies"}, {"then": "fails", "words": "the runner has terminated"}])
def test_dying_past_the_window_fails_the_length(served, how):
    options = {"min_chat_recall": 0, "require": None, "lengths": "1k", "no_refine": True}
    result = served(options, window=1024, **how)
    assert "one turn past the window" in reason(result, "crash")
    assert result.lengths[-1].get("chat")["overflow"]["outcome"] == "dies"


@pytest.mark.slow
def test_a_second_run_finds_nothing_of_the_first_in_a_running_server_s_cache(served):
    firsts = []
    for _ in range(2):
        served({"checks": "none", "max_turn_ttft": "10s", "require": "1k"})
        firsts.append(served.server.faults.requests[-1]["messages"][0]["content"][:8])
    assert firsts[0] != firsts[1]


@pytest.mark.slow
def test_a_baseline_holds_the_turns_and_a_gate_without_them_is_unlike_it(served, tmp_path):
    timed = {"checks": "none", "max_turn_ttft": "10s", "require": "1k"}
    assert served(timed | {"export": tmp_path / "base.json"}).exit_code == 0
    slower = served(
        timed | {"baseline": tmp_path / "base.json", "ttft_tolerance": 10**6}, seconds_a_token=0.002
    )
    assert "turn_ttft" in [each["name"] for each in slower.verdict.regressions]
    with pytest.raises(InputError, match="the baseline checked chat"):
        served({"checks": "none", "require": "1k", "baseline": tmp_path / "base.json"})


@pytest.mark.slow
def test_a_profile_s_turn_limit_asks_for_a_conversation_and_none_takes_it_away(served):
    options, limit = {"checks": "none", "require": "1k"}, '[limits]\nturn_ttft = "10s"'
    assert served(options, server_table=limit).lengths[-1].get("turn_ttft_s") < 10
    row = served(options | {"max_turn_ttft": "none"}, server_table=limit).lengths[-1]
    assert (row.get("chat"), row.unmeasured["chat"]) == (None, "left out by --checks")


@pytest.mark.slow
@pytest.mark.planted("a server has room for one user, and is to serve three")
def test_slots_fail_where_a_user_is_turned_away(served):
    result = served({"checks": "none", "slots": 3, "require": "1k"}, users=1, seconds_a_word=0.05)
    assert "with 3 users at once the server refuses one" in reason(result, "slots")


def test_slots_time_every_user_at_once_each_with_a_new_prompt_that_fills_the_length(served):
    result = served({"checks": "none", "slots": 3, "require": "1k"})
    slots, asked = result.lengths[-1].get("slots"), served.server.faults.requests[-3:]
    assert (result.exit_code, slots["served"], slots["ttft_s"] > 0) == (0, 3, True)
    assert len({each["messages"][0]["content"][:8] for each in asked}) == 3
    assert all(1024 - 96 < len(served.server.tokens(each["messages"])) <= 1024 - 64 for each in asked)


SOAK = {"checks": "none", "require": "768", "soak": "2s"}


@pytest.mark.slow
@pytest.mark.planted("a server's speed halves in a soak")
def test_a_soak_fails_a_server_that_slows_down(served):
    result = served(SOAK, seconds_a_word=0.004, tires_after=16, slower=8)
    assert "of the speed is lost" in reason(result, "slowdown")


@pytest.mark.slow
@pytest.mark.planted("a server's answers decay after many requests")
@pytest.mark.parametrize("logprobs", [True, False])
def test_a_soak_fails_a_server_whose_answers_decay(served, logprobs):
    result = served(
        SOAK | {"soak": "0.3s"},
        server_table='counts = "trust"',
        tires_after=16,
        decays=True,
        logprobs=logprobs,
    )
    assert "the same prompt gets another answer" in reason(result, "drift")


@pytest.mark.slow
@pytest.mark.planted("a limit holds at first, and breaks in a soak")
def test_a_limit_that_breaks_in_the_soak_sends_the_verdict_down_to_a_length_that_is_soaked_too(served):
    options = {"require": None, "lengths": "768,2k", "max_ttft": "1.5s", "max_slowdown": 1, "soak": "0.3s"}
    result = served(SOAK | options, seconds_a_token=0.0001, tires_after=25, slower=12)
    assert "at the soak's end" in reason_of_run(result, "ttft")
    assert result.verdict.max_context == 768
    assert [row.context for row in result.lengths if row.get("soak")] == [768, 2048]
    assert "leak" in result.verdict.unchecked


@pytest.mark.slow
@pytest.mark.planted("a server drops old turns in a soak")
def test_a_soak_fails_a_server_that_drops_turns(served):
    assert "drops old turns" in reason(served(SOAK, window=400, then="drops turns"), "soak")


@pytest.mark.slow
@pytest.mark.planted("a board is hot before a soak's first conversation has ended")
def test_a_slowdown_within_the_first_conversation_is_seen(served):
    options = SOAK | {"require": "2k", "soak": "0.1s", "turn_tokens": 64}
    result = served(options, server_table='counts = "trust"', seconds_a_word=0.002, tires_after=10, slower=8)
    assert "of the speed is lost" in reason(result, "slowdown")


@pytest.mark.slow
@pytest.mark.planted("a conversation's cache can't be checked, and nothing else of its quality is")
def test_a_chat_check_that_could_measure_no_quality_is_an_error(served):
    result = served({"min_chat_recall": 0, "require": "1k"}, logprobs=False, corrupt_from=3)
    assert (result.exit_code, "can't be held against a cold one" in result.error) == (3, True)


@pytest.mark.slow
def test_a_replay_whose_recorded_answer_is_the_first_to_be_refused_ends(served, tmp_path):
    said = [("user", "the we " * 20), ("assistant", "to the of " * 60)] * 3
    (file := tmp_path / "chat.json").write_text(
        json.dumps([{"role": r, "content": text} for r, text in said])
    )
    result = served({"chat": file, "checks": "none", "require": "1k"}, window=400, begins_answers=True)
    assert "is refused" in reason(result, "chat")


@pytest.mark.slow
def test_turns_on_a_server_that_does_not_stream_are_timed_with_a_one_token_answer(served):
    result = served({"require": "1k"}, streams=False, seconds_a_word=0.02)
    row = result.lengths[-1]
    assert (result.exit_code, row.get("chat_recall")) == (0, 1.0)
    # A whole answer has eleven words.
    assert 0.02 <= row.get("chat")["worst_ttft_s"] < 0.2


def test_several_users_of_a_server_that_does_not_stream_are_refused(served):
    assert "Leave out --slots" in served({"slots": 2}, streams=False).error


@pytest.mark.slow
@pytest.mark.planted("a server answers a long conversation at once with nothing")
def test_an_instant_empty_turn_is_a_refusal_and_no_quick_turn(served, monkeypatch):
    monkeypatch.setattr("edgectx.engines.server.calibration._MIN_TELLING_S", 0.05)
    options = {"require": "1k", "checks": "none", "max_turn_ttft": "10s"}
    result = served(options, window=600, then="says nothing", seconds_a_token=3e-4, counts="none")
    assert "an empty answer, at once" in reason(result, "chat")
