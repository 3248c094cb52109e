"""Whether llama.cpp would stop where the model's chat template ends an answer."""

import json

from edgectx.model.sandbox import TemplateError, render
from edgectx.model.template import Frame
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer

_ANSWER, _NEXT_QUESTION = "EDGECTX-ANSWER-TEXT", "EDGECTX-NEXT-TEXT"


def _controls_after_an_answer(template: str, tokenizer: Tokenizer, last: bool) -> list[int]:
    turns = [("user", "Hello."), ("assistant", _ANSWER), *([] if last else [("user", _NEXT_QUESTION)])]
    variables = {
        "messages": [{"role": role, "content": content} for role, content in turns],
        "add_generation_prompt": False,
        "bos_token": "" if tokenizer.bos is None else tokenizer.decode([tokenizer.bos]),
        "eos_token": "" if tokenizer.eos is None else tokenizer.decode([tokenizer.eos]),
    }
    after = render(template, json.dumps(variables)).partition(_ANSWER)[2].partition(_NEXT_QUESTION)[0]
    return list(filter(tokenizer.is_control, tokenizer.encode(after, special=True)))


def unheeded_end_of_turn(template: str | None, frame: Frame, tokenizer: Tokenizer) -> str | None:
    """The control token that closes an answer, if neither it nor any before the next question ends one.

    Some templates close the chat's last answer with another token than an earlier one, and some models stop
    at the token that opens the user's turn.
    """
    if not (template and isinstance(tokenizer, GgufTokenizer)):
        return None
    # Most templates close every turn alike, which spares rendering this one again.
    if any(map(tokenizer.ends_answer, frame.tail)):
        return None
    try:
        closing = _controls_after_an_answer(str(template), tokenizer, last=True)
        if not closing or any(map(tokenizer.ends_answer, closing)):
            return None
        between = _controls_after_an_answer(str(template), tokenizer, last=False)
    except TemplateError:
        return None
    return None if any(map(tokenizer.ends_answer, between)) else tokenizer.decode(closing[:1])
