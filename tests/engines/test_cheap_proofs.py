"""The test for truncation asks no more of a server than it must, and still misses nothing."""

import re
from itertools import groupby

import pytest

from tests.support.standin import Faults

_CUE = re.compile(r"The visitor was \w+$")


@pytest.fixture
def slips(monkeypatch):
    """The model gets these letters of every last name wrong, unless its cue has gone past them."""

    def at(*letters):
        def answer(self, text, cue=""):
            if not cue:
                return "I do not know what to say to that, I fear."
            if not (found := re.search(rf"{re.escape(cue)}[^.]*\.", text)):
                return " unknown"
            said, name = list(found[0]), found[0].rindex(" ") + 1
            for letter in letters if found.end() < len(text) else ():
                said[name + letter] = "x"
            return "".join(said[len(cue) :])

        monkeypatch.setattr(Faults, "answer", answer)

    return at


def documents(requests):
    """The long texts that the server has had to read, without what follows them."""
    texts = (request["messages"][0]["content"] for request in requests)
    return {text.rpartition("\n\n")[0] for text in texts if len(text) > 1200}


@pytest.mark.parametrize("letter", [0, 2, 4])
def test_a_model_that_slips_on_a_token_costs_no_second_prefill(gate, slips, letter):
    slips(letter)
    result = gate(options={"lengths": "2k"}, takes_cue=True, logprobs=True, usage="sent")
    assert (result.exit_code, set(result.lengths[-1].server["read"].values())) == (0, {"recalled"})
    assert len(documents(gate.requests)) == 1


def test_half_a_name_proves_nothing_so_the_logits_are_asked(gate, slips):
    slips(0, 4)
    read = gate(options={"lengths": "2k"}, takes_cue=True, logprobs=True).lengths[-1].server["read"]
    assert (read.pop("end"), set(read.values())) == ("recalled", {"changes the output"})


@pytest.mark.planted("a cut prompt behind a model that needs a second cue")
@pytest.mark.parametrize("drops", ["head", "middle", "early", "tail"])
def test_a_second_cue_and_a_closing_name_hide_no_cut(gate, slips, drops):
    slips(2)
    gate(options={"lengths": "2k"}, takes_cue=True)
    timed = next(len(each["messages"][0]["content"]) for each in gate.requests if each["max_tokens"] == 48)
    window = timed - 40 if drops == "tail" else timed * 2 // 3
    faults = {"takes_cue": True, "logprobs": True, "usage": "sent", "drops": drops, "window": window}
    result = gate(options={"lengths": "2k"}, **faults)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])


CACHING = {"takes_cue": True, "logprobs": True, "usage": "sent", "caches": True, "seconds_a_character": 6e-4}


@pytest.fixture
def misses_the_start(monkeypatch):
    """The model can't find a name in the first words of a long text."""
    answer = Faults.answer
    monkeypatch.setattr(
        Faults,
        "answer",
        lambda self, text, cue="": answer(self, text[100:] if len(text) > 1200 else text, cue),
    )


def test_the_logits_are_asked_after_the_needles_so_that_no_text_is_read_twice(gate, misses_the_start):
    result = gate(options={"lengths": "2k", "checks": "needle"}, **CACHING)
    assert (result.exit_code, result.lengths[-1].server["read"]["start"]) == (0, "changes the output")
    texts = (request["messages"][0]["content"] for request in gate.requests)
    read = [opening for opening, _ in groupby(text[:200] for text in texts if len(text) > 1200)]
    assert len(read) == len(set(read)) == 2


@pytest.mark.planted("a cut prompt whose needles pass, on a server that answers from its cache")
def test_a_proof_that_waits_for_the_needles_still_fails_a_cut_prompt(gate, monkeypatch):
    monkeypatch.setattr(Faults, "kept", lambda self, text: text[100:] if len(text) > 1200 else text)
    result = gate(options={"lengths": "2k", "checks": "needle"}, **CACHING)
    assert (result.exit_code, result.verdict.limited_by) == (1, ["truncated"])
    assert result.lengths[-1].scores["needle"] > 0.9


def test_a_cued_name_gets_room_for_itself_and_no_more(gate, stand_in):
    result = gate(options={"lengths": "2k", "checks": "needle"}, takes_cue=True)
    tokenizer, rooms = stand_in().tokenizer, {}
    for request in gate.requests:
        if _CUE.match(cue := request["messages"][-1]["content"]):
            rooms[cue.split()[-1]] = request["max_tokens"]
    names = dict(needle["name"].split() for needle in result.lengths[-1].needles["each"])
    assert {key: rooms[key] for key in names} == {
        k: len(tokenizer.encode(f" {v}.")) for k, v in names.items()
    }
    assert result.lengths[-1].scores["needle"] == 1
