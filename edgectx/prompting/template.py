"""The model's chat template with its tokenizer: from a message to tokens, and back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from edgectx.core.chat import Message, message
from edgectx.core.engine import Item
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.sample_data import Json
from edgectx.model.template import Frame, frame_after, render_chat, with_bos
from edgectx.model.tokenizer import Tokenizer
from edgectx.model.turns import THOUGHT_TAGS, thought_opened_by, turn_marker_in

# The depths at which a server must show that it has read a prompt. Dropping the head takes the first,
# dropping the middle the third, and keeping only a little of the head the second.
PLACES = {"start": 0.0, "first quarter": 0.25, "middle": 0.5, "third quarter": 0.75}
_NEARBY_TOKENS = 48
_TAG = re.compile(r"<[^<>\s]+>")


@dataclass(frozen=True)
class ChatTemplate:
    frame: Frame
    tokenizer: Tokenizer
    # What the frame was made from. A conversation needs them.
    jinja: str | None = None
    system: str | None = None

    def as_text(self, value: Any) -> Any:
        """A text, or the texts in a JSON value, with a zero-width space inside each control token's spelling.

        A whole conversation is tokenized with its control tokens, here and on a server.
        """
        if isinstance(value, dict):
            return {name: self.as_text(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.as_text(each) for each in value]
        if isinstance(value, str):
            for token in set(filter(self.tokenizer.is_control, self.tokenizer.encode(value, special=True))):
                spelling = self.tokenizer.decode([token])
                value = value.replace(spelling, f"{spelling[0]}\u200b{spelling[1:]}")
        return value

    def conversation(self, messages: Sequence[Message], tools: Sequence[Json] = ()) -> Tokens:
        """The prompt for the answer to these messages, which have been through `as_text`."""
        chat = render_chat(self.jinja, self.tokenizer, messages, tools)
        return with_bos(self.tokenizer, self.tokenizer.encode(chat, special=True))

    def after(self, history: Sequence[Message]) -> "ChatTemplate":
        """For a message that has these between the system prompt and itself."""
        if not history:
            return self
        system = [message("system", self.as_text(self.system))] if self.system else []
        return replace(self, frame=frame_after(self.jinja, self.tokenizer, [*system, *history]))

    def _without_tail(self, tokens: Tokens) -> str:
        text = self.tokenizer.decode(tokens[: len(tokens) - len(self.frame.tail)])
        return text.removesuffix(self.frame.trail)

    def count(self, text: str) -> int:
        return len(self.frame.wrap(self.tokenizer, text))

    def _ending(self) -> str:
        """What the template puts between the user's text and the answer."""
        return self.frame.trail + self.tokenizer.decode(self.frame.tail)

    def turn_marker_in(self, reply: Sequence[int] | str) -> str | None:
        """The turn marker, of this template or a well-known one, that a reply wrote and went on past."""
        controls = filter(self.tokenizer.is_control, self.frame.head + self.frame.tail)
        # A GGUF that was converted badly has its template's markers as plain text.
        tags = {*(self.tokenizer.decode([token]) for token in controls), *_TAG.findall(self._ending())}
        of_thoughts = " ".join([*THOUGHT_TAGS, *THOUGHT_TAGS.values()])
        text = reply if isinstance(reply, str) else self.tokenizer.decode(reply)
        return turn_marker_in(text, (tag for tag in tags if tag.strip() and tag not in of_thoughts))

    def open_thought(self, answer_prefix: str = "") -> str:
        """The tag of a thought that the template opens and the answer's prefix does not close, or ""."""
        tag = thought_opened_by(self._ending())
        return tag if tag and THOUGHT_TAGS[tag] not in answer_prefix else ""

    @property
    def has_turns(self) -> bool:
        """False without a chat template. Such a model continues a text, and has no turn to end."""
        return bool(self._ending().strip())

    @property
    def before_answer(self) -> str:
        """What the model would write ahead of its answer's first word."""
        ending = self._ending()
        return self.end_of_thought() or (" " if ending.endswith(":") else "")

    def end_of_thought(self) -> str:
        """The text that closes a thought which the template always opens. A thought is no answer."""
        tag = self.open_thought()
        return f"{THOUGHT_TAGS[tag]}\n\n" if tag else ""

    def tokens(self, message: str, answer_prefix: str) -> Tokens:
        """The whole prompt for a user's message, followed by the opening words of the answer."""
        return self.frame.wrap(self.tokenizer, message) + self.begun_answer(answer_prefix)

    def begun_answer(self, answer_prefix: str) -> Tokens:
        # Behind a line end, so that SentencePiece puts no space before the prefix.
        line_end = self.tokenizer.encode_after_word("\n")
        prefix = self.tokenizer.encode_after_word("\n" + answer_prefix)
        if prefix[: len(line_end)] != line_end:
            line_end, prefix = (), self.tokenizer.encode_after_word(answer_prefix)
        return prefix[len(line_end) :]

    def size(self, piece: str) -> int:
        """About how many tokens a piece adds to a text, where a word takes the space before it."""
        return len(self.tokenizer.encode(" " + piece[:-1] if piece.endswith(" ") else piece))

    def prompt_for(self, item: Item) -> Prompt:
        return Prompt.whole(self.after(item.history).tokens(item.message, item.answer_prefix))

    def _spoken(self, tokens: Tokens, whole: bool) -> str:
        tokens = tokens[len(self.frame.head) :]
        text = self._without_tail(tokens) if whole else self.tokenizer.decode(tokens)
        # SentencePiece puts a space before the first word.
        return text.partition(self.frame.lead)[2] if self.frame.lead else text.removeprefix(" ")

    def document(self, prompt: Prompt, shorter_by: int = 0) -> str:
        """What every question about this prompt begins with. A user's own file is never cut."""
        if prompt.keep == len(prompt.base):
            return self._spoken(prompt.base, whole=True)
        keep = min(prompt.keep - shorter_by, len(prompt.base) - 1)
        while not self.tokenizer.begins_character(prompt.base[keep]):
            keep -= 1
        return self._spoken(prompt.base[:keep], whole=False)

    def question(self, prompt: Prompt) -> str:
        return self._without_tail(prompt.then) if prompt.then else ""

    def apart(self, text: str) -> tuple[str, str]:
        """The tags of a text's images, and its words."""
        parts = self.tokenizer.parts(text)
        tags = (self.tokenizer.tag(part.image) for part in parts if not isinstance(part, str))
        return "".join(tags), "".join(part for part in parts if isinstance(part, str))

    def altered(self, document: str, depth: float) -> str | None:
        """With two neighbouring tokens swapped near this depth of its words, which follow any images.

        It has as many tokens, words and characters as before, so a server would cut it in the same place.
        """
        tags, document = self.apart(document)
        tokens = self.tokenizer.encode(document)
        pieces = [self.tokenizer.piece(token) for token in tokens]
        centre = int(depth * len(tokens))
        for at in sorted(range(1, len(tokens) - 2), key=lambda at: abs(at - centre))[:_NEARBY_TOKENS]:
            one, other = (piece.decode(errors="replace") for piece in pieces[at : at + 2])
            if one == other or "\ufffd" in one + other or not (one and other):
                continue
            before = b"".join(pieces[:at]).decode(errors="replace")
            start = len(before) - (before.startswith(" ") and not document.startswith(" "))
            if document[start:].startswith(one + other):
                swapped = document[:start] + other + one + document[start + len(one + other) :]
                alike = len(swapped.split()) == len(document.split()) and swapped != document
                if alike and len(self.tokenizer.encode(swapped)) == len(tokens):
                    return tags + swapped
        return None
