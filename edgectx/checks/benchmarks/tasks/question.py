"""One prompt with what is expected of its answer, and its tokens."""

from dataclasses import dataclass

from edgectx.core.samples import Json
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.model.turns import THOUGHT_TAGS, thought_opened_by


@dataclass(frozen=True)
class Question:
    """Plain data. `metric` and `expected` are all that scoring needs."""

    # Unique within a task and a length. At another length the same id has the same needles.
    id: str
    message: str
    # The opening words of the answer, which go after the template's assistant marker.
    answer_prefix: str
    metric: str
    # "answers", and what else the metric needs: see scoring/benchmarks/expected.py.
    expected: Json
    # With the template and the prefix.
    prompt_tokens: int
    answer_tokens: int
    # The share of the filler that comes before the first needle, from 0 to 100.
    depth: float | None = None
    # The statements that were planted in the filler.
    needles: tuple[str, ...] = ()
    # The data set's own class of length, such as "4-8k".
    group: str | None = None
    # What had to change for it to fit this length.
    remark: str | None = None

    def tokens(self, frame: Frame, tokenizer: Tokenizer) -> Tokens:
        return Meter(frame, tokenizer).tokens(self.message, self.answer_prefix)


@dataclass(frozen=True)
class Meter:
    """Measures text in one model's tokens."""

    frame: Frame
    tokenizer: Tokenizer

    def tokens(self, message: str, answer_prefix: str) -> Tokens:
        # Behind a line end, so that SentencePiece puts no space before the prefix.
        line_end = self.tokenizer.encode_after_word("\n")
        prefix = self.tokenizer.encode_after_word("\n" + answer_prefix)
        if prefix[: len(line_end)] != line_end:
            line_end, prefix = (), self.tokenizer.encode_after_word(answer_prefix)
        return self.frame.wrap(self.tokenizer, message) + prefix[len(line_end) :]

    def size(self, piece: str) -> int:
        """About what a piece adds to a text, where a word takes the space before it."""
        return len(self.tokenizer.encode(" " + piece[:-1] if piece.endswith(" ") else piece))

    def end_of_thought(self) -> str:
        """Some templates always open a thought. Closed at once, it can't pass for an answer."""
        tag = thought_opened_by(self.frame.trail + self.tokenizer.decode(self.frame.tail))
        return f"{THOUGHT_TAGS[tag]}\n\n" if tag else ""
