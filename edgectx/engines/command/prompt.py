"""The text that a program is given. No I/O here."""

import re
from collections.abc import Sequence

from edgectx.core.chat import Message, message
from edgectx.engines.command.readers import Reader
from edgectx.model.template import render_chat
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.template import ChatTemplate

_BREAK = re.compile(r"\s*[\r\n]\s*")
_STAND_INS = (" ", *(lead + "| " * count for count in range(1, 9) for lead in (" ", "")), "")
_NEARBY_CHARACTERS = 16
_USER = "EDGECTX-USER-TEXT"


def on_one_line(text: str, tokenizer: Tokenizer) -> str:
    """Each line break becomes a space or bars of as many tokens, so the prompt still fills its length."""

    def stand_in(found: re.Match[str]) -> str:
        before = _BREAK.split(text[max(0, found.start() - _NEARBY_CHARACTERS) : found.start()])[-1]
        after = _BREAK.split(text[found.end() : found.end() + _NEARBY_CHARACTERS])[0]
        tokens = len(tokenizer.encode(before + found[0] + after))
        return min(_STAND_INS, key=lambda each: abs(len(tokenizer.encode(before + each + after)) - tokens))

    line = _BREAK.sub(stand_in, text)
    # MNN takes such a line for a comment.
    return f" {line}" if line.startswith("#") else line


def write_prompt(
    reader: Reader, template: ChatTemplate, said: str, mark: str, history: Sequence[Message], cue: str
) -> str:
    """`mark` goes before everything else, as on a server. `cue` begins the answer."""
    tokenizer, system = template.tokenizer, template.system
    text = template.as_text(said if system else mark + said)
    if reader.template == "host":
        opening = [message("system", template.as_text(mark + system))] if system else []
        # Rendering is slow, and is remembered for as long as only the user's text changes.
        chat = render_chat(template.jinja, tokenizer, [*opening, *history, message("user", _USER)])
        before, _, after = chat.rpartition(_USER)
        text = before + text + after + cue
        if tokenizer.adds_bos and tokenizer.bos is not None:
            bos = tokenizer.decode([tokenizer.bos])
            text = ("" if reader.adds_bos else bos) + text.removeprefix(bos)
    # No argument and no C string can hold a NUL.
    text = text.replace("\0", " ")
    return on_one_line(text, tokenizer) if reader.one_line else text
