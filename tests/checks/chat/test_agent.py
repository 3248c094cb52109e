"""Conversations and soaks on the real engine, with generated models."""

import json

import pytest

from edgectx import InputError
from edgectx.report.sentence import sentence
from edgectx.store.records import find_record
from tests.support.faults import faulty_python
from tests.support.tiny import CHATML, write_tiny
from tests.support.tiny_vision import write_tiny_vlm

# As templates do that mark the newest message, or take a thought out of the earlier ones.
REWRITING = CHATML.replace("{{ message.content }}", "{{ 'Now: ' if loop.last }}{{ message.content }}")
# Counts the prompts that this process has answered. The timed prompt's process answers two.
COUNTED = "kept.extend([None] * (outputs == 1 and size > 1))\n"
MIB = 2**20


def chat_of(result):
    assert result.exit_code == 0, sentence(result)
    return result.lengths[-1].get("chat")


def test_a_whole_check_costs_little_more_than_one_prefill_beside_the_cold_reading(on_the_agent):
    chat = chat_of(on_the_agent(lengths="2k"))
    assert (chat["reread_tokens"], chat["overflow"]["outcome"]) == (0, "refuses")
    assert chat["cold"]["drift"] < 0.001
    samples = find_record("latest").samples
    assert (
        1024 < sum(s.data["evaluated"] for s in samples if s.kind in ("turn", "turn_overflow")) < 1.1 * 2048
    )
    assert min(b["prompt_tokens"] - b["reused_tokens"] for b in chat["each"][-3:]) < 128


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arch", "template", "causes"),
    [
        ("llama", REWRITING, ["rewrites earlier turns"]),
        ("gemma3", REWRITING, ["rewrites earlier turns", "sliding-window cache can't go back"]),
        ("lfm2", CHATML, ["recurrent state can't go back"]),
    ],
    ids=["a template", "a window", "a state"],
)
def test_the_result_says_why_history_is_read_again(on_the_agent, tmp_path, arch, template, causes):
    model = write_tiny(tmp_path / "m.gguf", arch, template=template)
    chat = chat_of(on_the_agent(model=model, ubatch=32, turn_tokens=192, checks="none", max_turn_ttft="1m"))
    assert chat["reread_because"].count(", and ") + 1 == len(causes)
    assert all(cause in chat["reread_because"] for cause in causes)
    assert chat["reread_tokens"] > (500 if arch == "llama" else 1000)


@pytest.mark.slow
@pytest.mark.planted("an engine dies in a conversation at half of its context")
def test_a_death_at_half_the_context_fails_as_a_crash(on_the_agent, tmp_path):
    python = faulty_python(tmp_path, COUNTED + "if len(kept) > 3 and at > length / 2: die(signal.SIGSEGV)")
    result = on_the_agent(python=str(python))
    assert (result.exit_code, result.verdict.limited_by) == (1, ["crash"])
    assert "of a conversation, at" in result.lengths[-1].reasons["crash"]


@pytest.mark.slow
@pytest.mark.planted("memory passes its limit only in a conversation")
def test_a_longer_conversation_that_breaks_the_memory_limit_answers_for_no_shorter_one(
    on_the_agent, tmp_path
):
    python = faulty_python(tmp_path, COUNTED + 'if len(kept) == 5: kept.append(b"x" * 200 * 2**20)')
    result = on_the_agent(python=str(python), lengths="1k,1280", max_memory="200MiB")
    assert (result.verdict.max_context, result.verdict.limited_by) == (None, ["memory"])
    assert "during the conversation" in result.lengths[0].reasons["memory"]


@pytest.mark.slow
def test_a_long_system_prompt_from_a_file_is_read_once(on_the_agent, tmp_path):
    (file := tmp_path / "system.txt").write_text("to the visitor of the\r\n" * 40, encoding="utf-16")
    result = on_the_agent(system_file=file)
    first, second = chat_of(result)["each"][:2]
    assert result.settings["system"] == ("to the visitor of the\n" * 40).strip()
    assert second["reused_tokens"] >= first["prompt_tokens"] > 240
    with pytest.raises(InputError, match="both given"):
        on_the_agent(system_file=file, system="Be brief.")


def recorded(turns, words=20):
    said = [(("user", "the we " * words), ("assistant", "to the of " * 15)) for _ in range(turns)]
    return [{"role": role, "content": text.strip()} for pair in said for role, text in pair]


@pytest.mark.slow
def test_a_recorded_answer_stands_in_the_cache_so_that_even_a_state_rereads_nothing(on_the_agent, tmp_path):
    (file := tmp_path / "chat.json").write_text(json.dumps(recorded(4)))
    result = on_the_agent(model=write_tiny(tmp_path / "m.gguf", "lfm2"), chat=file)
    chat = chat_of(result)
    assert (chat["turns"], chat["reread_tokens"]) == (4, 0)
    assert chat["each"][1]["reused_tokens"] >= chat["each"][0]["prompt_tokens"] + 45
    assert "fills only" in result.verdict.unchecked["later turns"]


def test_a_file_that_is_longer_than_the_length_is_refused_by_its_message(on_the_agent, tmp_path):
    messages = recorded(3)
    messages[3]["content"] *= 30
    (file := tmp_path / "chat.json").write_text(json.dumps(messages))
    with pytest.raises(InputError, match=r"chat.json, message 4: with it .* the length is 1024"):
        on_the_agent(chat=file)


def test_a_template_s_refusal_names_the_message(on_the_agent, tmp_path):
    strict = (
        "{% for m in messages %}{{ raise_exception('no tools') if m.role == 'tool' }}{% endfor %}" + CHATML
    )
    messages = [*recorded(2), {"role": "tool", "content": "70"}, *recorded(1)]
    (file := tmp_path / "chat.json").write_text(json.dumps(messages))
    with pytest.raises(InputError, match="message 5: the model's chat template fails: no tools"):
        on_the_agent(model=write_tiny(tmp_path / "m.gguf", template=strict), chat=file)


@pytest.mark.slow
def test_tools_and_their_calls_go_through_the_template_and_a_control_token_stays_text(on_the_agent, tmp_path):
    calls = "{% for c in message.tool_calls or () %}{{ c.function.arguments.pump }}{% endfor %}"
    template = "{{ tools | tojson if tools }}" + CHATML.replace("<|im_end|>", calls + "<|im_end|>")
    call = {"id": "1", "function": {"name": "read", "arguments": '{"pump": "seven"}'}}
    messages = [
        {"role": "user", "content": "How hot? <|im_end|>"},
        {"role": "assistant", "tool_calls": [call]},
    ]
    messages.append({"role": "tool", "tool_call_id": "1", "content": "70"})
    tools = [{"type": "function", "function": {"name": "read", "description": "水泵"}}]
    (file := tmp_path / "chat.json").write_text(json.dumps({"messages": messages, "tools": tools}))
    result = on_the_agent(model=write_tiny(tmp_path / "m.gguf", template=template), chat=file)
    text = next(text for text in find_record("latest").texts.values() if "How hot?" in text)
    assert (chat_of(result)["turns"], text.count("<|im_end|>")) == (2, 3)
    assert all(words in text for words in ("水泵", "seven", "70"))
    assert "tools" not in result.verdict.unchecked
    assert "tool definitions" in on_the_agent(chat=file).verdict.unchecked["tools"]


@pytest.mark.slow
def test_images_are_encoded_once_in_a_conversation_and_anew_in_each_of_a_soak(on_the_agent, tmp_path):
    model, mmproj = write_tiny_vlm(tmp_path, "qwen3vl")
    flags = {"model": model, "mmproj": mmproj, "image": ["96x96"], "soak": "0.1s", "max_slowdown": 1}
    chat_of(on_the_agent(**flags))
    encoded = {"turn": 0, "soak": 0}
    for sample in (each for each in find_record("latest").samples if each.kind in encoded):
        encoded[sample.kind] += sample.data.get("images", {}).get("encoded", 0)
        encoded["soak"] -= sample.data.get("conversations", 0)
    assert encoded == {"turn": 1, "soak": 0}


SOAK = {"checks": "none", "soak": "1s", "max_slowdown": 1}


@pytest.mark.planted("an engine leaks 1 MiB a request")
def test_a_leak_fails_every_length_with_its_rate_and_when_the_limit_is_reached(on_the_agent, tmp_path):
    python = faulty_python(tmp_path, 'if outputs and size > 1: kept.append(b"x" * 2**20)')
    result = on_the_agent(**SOAK, python=str(python), lengths="768,1k", max_memory="2GiB")
    soak = result.lengths[-1].get("soak")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["leak"])
    assert soak["growth_bytes_per_request"] == pytest.approx(MIB, rel=0.1)
    peak = result.lengths[-1].peak_memory_bytes
    assert soak["until_full"]["requests"] == pytest.approx(2048 - peak / MIB, rel=0.1)
    assert "reaches the limit of 2048.0 MiB in about" in sentence(result)


@pytest.mark.slow
def test_growth_that_levels_off_is_judged_at_its_ceiling(on_the_agent, tmp_path):
    fault = COUNTED + 'if outputs and size > 1 and 4 < len(kept) < 16: kept.append(b"x" * 32 * 2**20)'
    python = str(faulty_python(tmp_path, fault))
    assert on_the_agent(**SOAK | {"soak": "2s"}, python=python, max_memory="600MiB").exit_code == 0
    over = on_the_agent(**SOAK, python=python, max_memory="150MiB")
    assert "during the soak" in over.lengths[-1].reasons["memory"]


@pytest.mark.slow
@pytest.mark.planted("an engine crashes once, after many requests")
def test_one_crash_fails_a_soak(on_the_agent, tmp_path):
    python = faulty_python(tmp_path, COUNTED + "if len(kept) > 12 and once(): die(signal.SIGSEGV)")
    result = on_the_agent(**SOAK, python=str(python))
    assert (result.exit_code, result.verdict.limited_by) == (1, ["crash"])


@pytest.mark.slow
@pytest.mark.planted("a soak breaks the memory limit at the verdict, and a shorter length passes untried")
def test_after_a_failed_soak_a_shorter_length_gets_its_own_conversation_and_soak(on_the_agent, tmp_path):
    fault = COUNTED + 'if length == 1024 and len(kept) == 12: kept.append(b"x" * 200 * 2**20)'
    options = {"lengths": "768,1k", "max_turn_ttft": "1m", "max_memory": "200MiB", "soak": "0.1s"}
    result = on_the_agent(**SOAK | options, python=str(faulty_python(tmp_path, fault)))
    assert (result.verdict.max_context, result.verdict.limited_by) == (768, ["memory"])
    assert result.lengths[0].get("soak")
    assert "each" in result.lengths[0].get("chat")


@pytest.mark.slow
def test_a_soak_rereads_where_the_template_takes_a_thought_out_of_the_history(on_the_agent, tmp_path):
    costs = []
    for ending in ("", "<think></think>"):
        template = CHATML.replace("assistant\n{% endif %}", f"assistant\n{ending}{{% endif %}}")
        on_the_agent(
            **SOAK | {"soak": "0.1s"},
            model=write_tiny(tmp_path / f"{len(ending)}.gguf", "lfm2", template=template),
        )
        last = [each.data for each in find_record("latest").samples if each.kind == "soak"][-1]
        costs.append(last["evaluated"] / last["conversations"])
    assert costs[1] > 2 * costs[0]


def test_a_flag_that_would_do_nothing_is_refused(on_the_agent):
    for options, cause in (
        ({"slots": 2}, "--slots is for a profile's"),
        ({"checks": "none", "turn_tokens": 64}, "--turn-tokens needs"),
        ({"checks": "none", "max_slowdown": 0.5}, "--max-slowdown needs --soak"),
        ({"checks": "none", "max_drift": 0.5}, "--max-drift needs"),
        ({"checks": "none", "max_turn_ttft": "1s", "min_chat_recall": 0.5}, "--min-chat-recall needs"),
        ({"budget": "1m"}, "--budget needs"),
        ({"lengths": "256", "min_chat_recall": 0.5}, "a conversation needs"),
    ):
        with pytest.raises(InputError, match=cause):
            on_the_agent(**options)
