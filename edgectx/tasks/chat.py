"""A prompt as the text of a chat message, for a server that applies its own template and tokenizer."""

from dataclasses import dataclass

from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.tasks.benchmarks.question import Meter
from edgectx.tasks.exam import Item
from edgectx.tasks.trial import Prompt

# The depths at which a server must show that it has read a prompt. Dropping the head takes the first,
# dropping the middle the third, and keeping only a little of the head the second.
PLACES = {"start": 0.0, "first quarter": 0.25, "middle": 0.5, "third quarter": 0.75}
_NEARBY_TOKENS = 48


@dataclass(frozen=True)
class Chats:
    frame: Frame
    tokenizer: Tokenizer

    def _without_tail(self, tokens: Tokens) -> str:
        text = self.tokenizer.decode(tokens[: len(tokens) - len(self.frame.tail)])
        return text.removesuffix(self.frame.trail)

    def count(self, text: str) -> int:
        return len(self.frame.wrap(self.tokenizer, text))

    def prompt_for(self, item: Item) -> Prompt:
        return Prompt.whole(Meter(self.frame, self.tokenizer).tokens(item.message, item.answer_prefix))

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

    def altered(self, document: str, depth: float) -> str | None:
        """With two neighbouring tokens swapped near this depth.

        It has as many tokens, words and characters as before, so a server would cut it in the same place.
        """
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
                    return swapped
        return None
