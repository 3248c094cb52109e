"""Renders the chat template, and reduces it to what stands before and after the user's text."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from edgectx.core.chat import Message, message
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json
from edgectx.model.sandbox import TemplateError, render
from edgectx.model.tokenizer import Tokenizer
from edgectx.util.errors import InputError

_USER, _SYSTEM = "EDGECTX-USER-TEXT", "EDGECTX-SYSTEM-TEXT"
_ANSWER_CHANNEL = "<|channel|>final<|message|>"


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


def _as_templates_take_it(said: Message, typed: bool) -> Message:
    """llama.cpp and transformers hand a template a tool's arguments as an object."""
    calls = [
        call | {"function": call["function"] | {"arguments": json.loads(call["function"]["arguments"])}}
        for call in said.get("tool_calls", ())
    ]
    content = [{"type": "text", "text": said["content"]}] if typed else said["content"]
    return said | {"content": content} | ({"tool_calls": calls} if calls else {})


def _render(
    template: str, tokenizer: Tokenizer, messages: Sequence[Message], typed: bool, tools: Sequence[Json] = ()
) -> str:
    variables = {
        "messages": [_as_templates_take_it(each, typed) for each in messages],
        **({"tools": tools} if tools else {}),
        "add_generation_prompt": True,
        "enable_thinking": False,
        "bos_token": "" if tokenizer.bos is None else tokenizer.decode([tokenizer.bos]),
        "eos_token": "" if tokenizer.eos is None else tokenizer.decode([tokenizer.eos]),
    }
    return render(str(template), json.dumps(variables))


@lru_cache(maxsize=4)
def _takes_only_parts(template: str, tokenizer: Tokenizer) -> bool:
    """A vision model's template may take a message only as a list of typed parts."""
    messages = [message("user", _USER)]
    with suppress(TemplateError):
        if _USER in _render(template, tokenizer, messages, typed=False):
            return False
    with suppress(TemplateError):
        chat = _render(template, tokenizer, messages, typed=True)
        # One that takes only text would print the list as it is.
        return _USER in chat and "'type'" not in chat
    return False


def render_chat(
    template: str | None, tokenizer: Tokenizer, messages: Sequence[Message], tools: Sequence[Json] = ()
) -> str:
    """The prompt for the answer to these messages. Raises TemplateError."""
    if not template:
        return "".join(f"{each['content']}\n\n" for each in messages)
    chat = _render(template, tokenizer, messages, _takes_only_parts(template, tokenizer), tools)
    # gpt-oss's prompt ends at the role's name, and the model goes on to name a channel: a thought, or the
    # answer. Words put there would be read as a part of the name.
    has_channels = chat.endswith("<|start|>assistant") and _ANSWER_CHANNEL in str(template)
    return chat + _ANSWER_CHANNEL if has_channels else chat


def with_bos(tokenizer: Tokenizer, tokens: Tokens) -> Tokens:
    """One BOS: from the template if it prints one, else from the tokenizer if the model wants it."""
    if tokenizer.adds_bos and tokenizer.bos is not None and tokens[:1] != (tokenizer.bos,):
        return (tokenizer.bos, *tokens)
    return tokens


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
    messages = [*([message("system", _SYSTEM)] if system else []), message("user", _USER)]
    remedy = "Leave out --system." if system else "Give one that works in llama.cpp as --chat-template."
    try:
        chat = render_chat(template, tokenizer, messages)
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
    head = with_bos(tokenizer, head + controls)
    return Frame(head, lead + rest, *_split_before_first_control(tokenizer, after))


def frame_after(template: str | None, tokenizer: Tokenizer, messages: Sequence[Message]) -> Frame:
    """For the user's message that follows these. Raises TemplateError."""
    chat = render_chat(template, tokenizer, [*messages, message("user", _USER)])
    before, found, after = chat.rpartition(_USER)
    if not found:
        raise TemplateError("it drops the last message")
    head, lead = _split_after_last_control(tokenizer, before)
    return Frame(with_bos(tokenizer, head), lead, *_split_before_first_control(tokenizer, after))
