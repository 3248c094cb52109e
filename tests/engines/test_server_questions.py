"""A whole prompt of its own is answered, or is invalid. It is never scored on a part."""

import pytest

from edgectx.core.engine import Item, Step
from edgectx.core.kinds import ANSWER, LOAD
from edgectx.core.prompt import Prompt
from edgectx.core.samples import Sample, Target
from edgectx.engines.server.engine import ServerEngine
from edgectx.model.source import load_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.options import Options
from edgectx.prompting.template import ChatTemplate
from edgectx.run.request import make_request
from edgectx.util.progress import Progress
from tests.support.tiny import CHATML, write_tiny

LENGTH, ROOM = 1024, 32
# The fact at the head, the prose, and the question.
WORDING = {
    "en": ("The visitor was Bakelu Rimoza. ", "the visitor {} was in the web. ", "\n\nWho is Bakelu?"),
    "zh": ("来访者是巴贝比·波布达。", "第{}天河水向东流。", "\n\n请写出全名：巴贝比。"),
}


@pytest.fixture
def asker(tiny):
    def connect(url, model=tiny, jinja=CHATML):
        request = make_request(Options(model=model, board=url, checks="none"))
        (board := request.board.board(Progress())).connect()
        tokenizer = GgufTokenizer(model)
        template = ChatTemplate(chat_frame(jinja, tokenizer), tokenizer)
        engine = ServerEngine(board, load_model(str(model), None, Progress()), template, request.settings)
        engine.stage()

        def take(kind, data):
            engine.recall(Sample(Target(LENGTH), kind, 0, LENGTH, data))
            return data

        def ask(language="en", prefix="", tokens=LENGTH):
            message, prose, question = WORDING[language]
            while template.count(message + prose + question + prefix) + ROOM + 8 < tokens:
                message += prose.format(len(message))
            item = Item("a", message + question, ROOM, prefix)
            prompt = Prompt.whole(template.frame.wrap(tokenizer, item.message) + tokenizer.encode(prefix))
            ask.sent = len(prompt)
            return take(ANSWER, engine.ask(Step("2", "1"), item, prompt))

        take(LOAD, engine.load(Step("1", "1"), LENGTH))
        return ask

    return connect


@pytest.mark.parametrize("usage", ["true", "none"])
@pytest.mark.parametrize(("language", "name"), [("en", "Bakelu Rimoza"), ("zh", "巴贝比·波布达")])
def test_an_honest_server_answers_and_proves_itself_once(asker, stand_in, usage, language, name):
    ask = asker((server := stand_in(usage=usage)).url)
    first, before = ask(language), len(server.faults.requests)
    assert (first["text"], first.get("invalid"), first["ended_at"] is None) == (name, None, False)
    assert (ask(language)["evaluated"], len(server.faults.requests)) == (ask.sent, before + 1)


@pytest.mark.parametrize(
    ("usage", "logprobs"), [("true", False), ("sent", False), ("words", False), ("none", True)]
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_server_that_counts_more_and_drops_the_head_gives_no_score(
    asker, stand_in, language, usage, logprobs
):
    """By its own true count, what it has kept is about as long as the prompt is by ours."""
    honest = stand_in()
    asker(honest.url)(language)
    whole = next(
        len(each["messages"][0]["content"]) for each in honest.faults.requests if each["max_tokens"] == ROOM
    )
    ask = asker((server := stand_in(usage=usage, logprobs=logprobs, reads=not logprobs)).url)
    server.faults.dearer, server.faults.drops, server.faults.window = 1.3, "head", round(whole / 1.3)
    assert "invalid" not in ask(language, tokens=512) or usage in ("true", "sent")
    assert ask(language)["invalid"]
    assert ask(language)["invalid"]


def test_english_that_was_read_whole_does_not_vouch_for_chinese(asker, stand_in):
    ask = asker((server := stand_in(usage="none")).url)
    assert "invalid" not in ask("en")
    server.faults.drops, server.faults.window = "head", 280
    assert "no sign of having read" in ask("zh")["invalid"]


@pytest.mark.parametrize("takes_cue", [True, False])
def test_the_prefix_is_sent_once_and_thinking_is_off(asker, stand_in, takes_cue):
    ask = asker((server := stand_in(takes_cue=takes_cue)).url)
    answer = ask(prefix=" was Bakelu", tokens=256)
    request = next(each for each in server.faults.requests if each["max_tokens"] == ROOM)
    last = request["messages"][-1]
    assert (last["role"], last["content"][-10:]) == ("assistant" if takes_cue else "user", "was Bakelu")
    # The fact itself has these words too.
    assert str(request["messages"]).count("was Bakelu") == 2
    assert answer["text"].lstrip().startswith("Rimoza" if takes_cue else "Bakelu Rimoza")
    assert request["chat_template_kwargs"] == {"enable_thinking": False}


def test_an_answer_past_its_room_is_cut_whatever_the_server_calls_it(asker, stand_in):
    answer = asker(stand_in(then="echo", window=1000, streams=False).url)()
    assert answer["ended_at"] is None
    assert "Who is" not in answer["text"]


def test_a_refusal_is_a_death(asker, stand_in):
    assert asker(stand_in(then="refuse", window=1000).url)()["death"] == "refused"


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--no-prefill-assistant",)])
def test_the_real_llama_server_reads_our_tokens_from_an_empty_cache(asker, running, port, tmp_path, flags):
    thinks = (
        CHATML + "{% if enable_thinking is not defined or enable_thinking %}" + "we " * 20 + "{% endif %}"
    )
    running(
        model := write_tiny(tmp_path / "m.gguf", "qwen3", template=thinks), "-c", "1024", "-np", "1", *flags
    )
    ask = asker(f"http://127.0.0.1:{port}/v1", model, thinks)
    for language in ("en", "zh"):
        first, again = (ask(language, " Holders:") for _ in range(2))
        assert (first.get("invalid"), first["prefix_in"]) == (None, "question" if flags else "answer")
        assert (again["text"], again["evaluated"]) == (first["text"], ask.sent)
        assert "Holders" not in first["text"]


@pytest.mark.parametrize(("language", "dear_words"), [("en", "Gulls"), ("zh", "海鸥")])
@pytest.mark.slow
def test_a_gate_scores_a_task_only_where_its_prompts_were_read_whole(gate, language, dear_words):
    options = {"checks": "niah_single_1", "samples": 3, "lengths": "2k", "language": language}
    honest = gate(options=options, usage="none")
    assert (honest.exit_code, honest.lengths[0].scores) == (0, {"niah_single_1": 1.0})
    whole = max(len(each["messages"][0]["content"]) for each in gate.requests if dear_words in str(each))
    cut = gate(options=options, usage="none", drops="head", window=round(whole / 1.3), dear_words=dear_words)
    assert cut.exit_code == 3
    assert [each["score"] for each in cut.lengths[0].exams["niah_single_1"]["each"]] == [None] * 3
