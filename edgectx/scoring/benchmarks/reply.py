"""Sets apart what in a reply is no answer: thinking, and an echo of the prompt."""

import re
from itertools import islice

_OPENS = r"<(?:seed:)?think(?:ing)?>|\[THINK\]|◁think▷|<\|channel\|>analysis|<\|channel>thought"
_CLOSES = r"</(?:seed:)?think(?:ing)?>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>|<channel\|>"
_MARK = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}", re.IGNORECASE)
_NOT_SPACE = re.compile(r"\S")
# Anything shorter is a placeholder, and may turn up in a reply by chance.
_SHORTEST_PROMPT = 16
_SHORTEST_BEGUN_ECHO = 32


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
