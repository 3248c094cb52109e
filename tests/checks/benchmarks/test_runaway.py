"""Replies that do not stop: in a thought, past a turn marker, or in a loop."""

import json

import pytest

from edgectx.checks.questions.reply import loops
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.template import ChatTemplate
from edgectx.report.text import render
from edgectx.workflows.offline.options import ScoreOptions
from edgectx.workflows.offline.scores import score_files
from tests.support.simulated import Simulated
from tests.support.tiny import CHATML, write_tiny

TASK = "niah_single_1"
RUN = {"checks": TASK, "lengths": "2k,4k", "samples": 4, "no_refine": True}


def chats_of(model, template=CHATML):
    tokenizer = GgufTokenizer(model)
    return ChatTemplate(chat_frame(template, tokenizer), tokenizer)


@pytest.mark.parametrize(
    ("reply", "marker"),
    [
        ("70.<|im_end|>\n<|im_start|>user\nAnd the fan?", "<|im_end|>"),
        ("70.<|eot_id|><|start_header_id|>user", "<|eot_id|>"),
        ("70.\nuser\nAnd the fan?", "user"),
        ("70.\n\nUser: And the fan?", "User:"),
        ("七十度。\n用户：风扇呢？", "用户："),
        ("70.<|im_end|>\n", None),
        ("Log in with\nUser: admin\nPassword: none", None),
        ("The roles are\nadmin\nuser\nguest", None),
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>70.", None),
    ],
)
def test_a_turn_marker_is_found_in_tokens_and_in_text(tiny, reply, marker):
    template = chats_of(tiny)
    assert template.turn_marker_in(reply) == marker
    assert template.turn_marker_in(template.tokenizer.encode(reply, special=True)) == marker


def test_a_templates_own_marker_is_known_and_its_thinking_tag_is_none(tiny):
    template = chats_of(tiny, "{{ messages[0].content }}<over><bot><think>")
    assert template.turn_marker_in("70.<over>Thanks") == "<over>"
    assert template.turn_marker_in("<think>Hm.</think>70.") is None


@pytest.mark.parametrize(
    ("reply", "cut", "looped"),
    [
        ("70 degrees " * 4, False, True),
        ("It is " + "七十度" * 9 + "七", True, True),
        ("1. It stops at 70.\n2. It stops at 70.\n3. It stops at 70.", False, True),
        ("The pump will stop by itself at about 70 degrees. " * 2, True, True),
        ("The pump will stop by itself at about 70 degrees. " * 2, False, False),
        ("Press up, up, up, and then OK.", False, False),
        ("The address is ff:ff:ff:ff:ff:ff", False, False),
    ],
)
def test_a_loop_is_told_from_a_repeated_word(reply, cut, looped):
    assert loops(reply, cut) == looped


@pytest.mark.planted("a task's right answer runs on as the user, or loops")
@pytest.mark.parametrize(
    ("form", "words"),
    [("{0}<|im_end|>\n<|im_start|>user\nThanks", "past the end of its turn"), ("{0} " * 9, "in a loop")],
)
def test_a_tasks_answer_that_does_not_stop_earns_nothing(tiny, form, words):
    def answers(item, length):
        return form.format(item.key["expected"]["answers"][0]) if length == 4096 else None

    result = Simulated(answers=answers).measure(tiny, **RUN)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2048, [TASK])
    assert words in " ".join(render(result).split())


@pytest.mark.planted("a server ignores the prefix that closes a thought, and the musing is graded")
def test_musing_is_no_answer_where_the_thought_could_not_be_closed(tmp_path):
    def answers(item, length):
        reply = {"text": f"Hm, maybe {item.key['expected']['answers'][0]}", "ended_at": None}
        return reply | {"prefix_in": "question"} if length == 4096 else None

    model = write_tiny(tmp_path / "thinks.gguf", template=CHATML + "<think>\n")
    result = Simulated(answers=answers).measure(model, **RUN)
    assert (result.verdict.max_context, result.verdict.limited_by) == (2048, [TASK])
    assert "still thinking" in " ".join(render(result).split())


def test_only_strict_scores_of_a_file_withhold_credit_from_a_reply_that_does_not_stop(tmp_path):
    replies = ["77", "77 " * 8, "77<|im_end|><|im_start|>user\nMore"]
    (path := tmp_path / "vt.jsonl").write_text(
        "\n".join(json.dumps({"outputs": ["77"], "pred": reply}) for reply in replies)
    )
    usual, strict = (
        score_files([path], ScoreOptions(format="ruler", mode=m)) for m in ("compatible", "strict")
    )
    assert (usual["score"], strict["score"], strict["looped"], strict["past_its_turn"]) == (100, 33.33, 1, 1)
