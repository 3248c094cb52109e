"""The chat template, reduced to what stands before and after the user's text."""

import json
from contextlib import suppress
from dataclasses import dataclass

from edgectx.core.prompt import Tokens
from edgectx.model.sandbox import TemplateError, render
from edgectx.model.tokenizer import Tokenizer
from edgectx.util.errors import InputError

_USER, _SYSTEM = "EDGECTX-USER-TEXT", "EDGECTX-SYSTEM-TEXT"


@dataclass(frozen=True)
class Frame:
    """A prompt is `head`, then `lead + text + trail` tokenized as plain text, then `tail`.

    Split at the template's control tokens, this gives what tokenizing the rendered chat would, except that
    the user's text can't spell a control token.
    """

    head: Tokens
    lead: str
    trail: str
    tail: Tokens

    def wrap(self, tokenizer: Tokenizer, text: str) -> Tokens:
        return self.head + tokenizer.encode(self.lead + text + self.trail) + self.tail


def _render(template: str, tokenizer: Tokenizer, with_system: bool, typed: bool) -> str:
    said = {"system": _SYSTEM, "user": _USER} if with_system else {"user": _USER}
    variables = {
        "messages": [
            {"role": role, "content": [{"type": "text", "text": text}] if typed else text}
            for role, text in said.items()
        ],
        "add_generation_prompt": True,
        "enable_thinking": False,
        "bos_token": "" if tokenizer.bos is None else tokenizer.decode([tokenizer.bos]),
        "eos_token": "" if tokenizer.eos is None else tokenizer.decode([tokenizer.eos]),
    }
    return render(str(template), json.dumps(variables))


def _render_either_way(template: str, tokenizer: Tokenizer, with_system: bool) -> str:
    """A vision model's template may take a message only as a list of typed parts."""
    with suppress(TemplateError):
        if _USER in (chat := _render(template, tokenizer, with_system, typed=False)):
            return chat
    with suppress(TemplateError):
        # One that takes only text would print the list as it is.
        if _USER in (chat := _render(template, tokenizer, with_system, typed=True)) and "'type'" not in chat:
            return chat
    return _render(template, tokenizer, with_system, typed=False)


def _split_after_last_control(tokenizer: Tokenizer, text: str) -> tuple[Tokens, str]:
    tokens = tokenizer.encode(text, special=True)
    controls = [index for index, token in enumerate(tokens) if tokenizer.is_control(token)]
    if not controls:
        return (), text
    last = tokens[controls[-1]]
    rest = text.rpartition(tokenizer.decode([last]))[2]
    return tokens[: controls[-1] + 1], rest.lstrip() if tokenizer.swallows_following_space(last) else rest


def _split_before_first_control(tokenizer: Tokenizer, text: str) -> tuple[str, Tokens]:
    tokens = tokenizer.encode(text, special=True)
    for index, token in enumerate(tokens):
        if tokenizer.is_control(token):
            return text.partition(tokenizer.decode([token]))[0], tokens[index:]
    return text, ()


def _rendered_chat(template: str | None, tokenizer: Tokenizer, system: str | None) -> str:
    if not template:
        return f"{_SYSTEM}\n\n{_USER}\n\n" if system else f"{_USER}\n\n"
    remedy = "Leave out --system." if system else "Give one that works in llama.cpp as --chat-template."
    try:
        chat = _render_either_way(template, tokenizer, bool(system))
    except TemplateError as error:
        raise InputError(f"the model's chat template fails: {error}.", remedy) from error
    if chat.count(_USER) != 1 or (system and _SYSTEM not in chat.partition(_USER)[0]):
        raise InputError("the model's chat template drops a message.", remedy)
    return chat


def chat_frame(template: str | None, tokenizer: Tokenizer, system: str | None = None) -> Frame:
    before, _, after = _rendered_chat(template, tokenizer, system).partition(_USER)
    head: Tokens = ()
    lead = ""
    if system:
        opening, _, before = before.partition(_SYSTEM)
        head, lead = _split_after_last_control(tokenizer, opening)
        closing, controls = _split_before_first_control(tokenizer, before)
        lead += system
        if controls:
            head += tokenizer.encode(lead + closing)
            before, lead = before[len(closing) :], ""
    controls, rest = _split_after_last_control(tokenizer, before)
    head += controls
    # One BOS: from the template if it prints one, else from the tokenizer if the model wants it.
    if tokenizer.adds_bos and tokenizer.bos is not None and head[:1] != (tokenizer.bos,):
        head = (tokenizer.bos, *head)
    return Frame(head, lead + rest, *_split_before_first_control(tokenizer, after))
