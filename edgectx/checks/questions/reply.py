"""Sets apart what in a reply is no answer: thinking, an echo of the prompt, and a loop."""

import re
from collections.abc import Iterable
from itertools import islice

from edgectx.core.sample_data import Json
from edgectx.model.turns import THOUGHT_TAGS

_OPENS, _CLOSES = ("|".join(map(re.escape, tags)) for tags in (THOUGHT_TAGS, THOUGHT_TAGS.values()))
_MARK = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")
# Anything shorter is a placeholder, and may turn up in a reply by chance.
_SHORTEST_PROMPT = 16
_SHORTEST_BEGUN_ECHO = 32
# A Chinese character, or a Latin word or number. An address such as ff:ff:ff is one word.
_WORD = re.compile(r"[0-9a-z]+(?:[.:-][0-9a-z]+)*|\w")
_LIST_NUMBER = re.compile(r"(?:^|(?<=\s))\d{1,3}[.)、](?=[^\d\n])(?! *\d+[.)])", re.MULTILINE)
# In words: the longest phrase that is looked for, and how far its repeats must stretch to be a loop.
_LONGEST_PHRASE, _SHORT_LOOP, _LONG_LOOP = 100, 6, 16


def _split_off_thinking(reply: str) -> tuple[str, bool]:
    answer, position, thinking = "", 0, False
    for mark in _MARK.finditer(reply):
        if not thinking:
            # A closing mark on its own ends a thought that the chat template opened.
            answer = answer + reply[position : mark.start()] if mark["opens"] else ""
        position, thinking = mark.end(), bool(mark["opens"])
    if thinking:
        return answer, True
    return answer + (reply[position:].lstrip("\n") if position else reply), False


def without_thinking(reply: str) -> str:
    return _split_off_thinking(reply)[0]


def cut_off_in_thinking(reply: str) -> bool:
    return _split_off_thinking(reply)[1]


def began_in_thinking(reply: str) -> bool:
    """Whether the reply closes a thought that it did not open."""
    first = _MARK.search(reply)
    return first is not None and not first["opens"]


def _repeats(words: list[str], cut: bool) -> bool:
    for period in range(1, min(_LONGEST_PHRASE, len(words) // 2) + 1):
        span = period
        for at in range(period, len(words)):
            span = span + 1 if words[at] == words[at - period] else period
            # The last word may have been cut short.
            at_the_end = at >= len(words) - 2
            if span >= 3 * period and span >= (
                _SHORT_LOOP if at_the_end else max(_LONG_LOOP, len(words) / 2)
            ):
                return True
            if cut and at_the_end and span >= max(2 * period, _LONG_LOOP):
                return True
    return False


def loops(reply: str, cut: bool = False) -> bool:
    """Whether it ends in, or mostly is, one phrase three times running; or twice, if its room ran out."""
    text = reply.casefold()
    return any(_repeats(_WORD.findall(each), cut) for each in {text, _LIST_NUMBER.sub("", text)})


def runaway(reply: str, marker: str | None, cut: bool = False, right: Iterable[str] = ()) -> Json:
    """How a reply fails to stop: past the turn `marker` found in it, or in a loop. Empty if it stops.

    Repetition is no fault where one of the `right` answers repeats itself too.
    """
    if marker:
        return {"past_its_turn": marker}
    return {"looped": True} if loops(without_thinking(reply), cut) and not any(map(loops, right)) else {}


def without_echo(reply: str, prompt: str) -> str:
    """What follows a copy of the prompt, which holds the answer. Decoding may have changed its spacing."""
    copy, said = "".join(prompt.split()), "".join(reply.split())
    # An echo may run out of room, even within a character.
    if len(said) >= _SHORTEST_BEGUN_ECHO and copy.startswith(said.rstrip("\ufffd")):
        return ""
    if len(copy) < _SHORTEST_PROMPT or (start := said.find(copy)) < 0:
        return reply
    last = next(islice(_NOT_SPACE.finditer(reply), start + len(copy) - 1, None))
    return reply[last.end() :]
