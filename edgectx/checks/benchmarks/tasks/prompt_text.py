"""A question before it has a length, and the search for the amount of text that fills one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured

_MAX_TRIES = 16
# Before a longer text than this, a sample of it gives the rate, which saves tokenizing the whole twice.
_SAMPLE_TOKENS = 2**15


@dataclass(frozen=True, kw_only=True)
class PromptText:
    # With places for {document} and {question}.
    template: str
    document: str = ""
    question: str
    prefix: str
    metric: str
    answers: tuple[str, ...]
    # The rest of what is expected, beside the answers.
    rules: Json = field(default_factory=dict)
    answer_tokens: int
    needles: tuple[str, ...] = ()
    group: str | None = None
    remark: str | None = None

    @property
    def message(self) -> str:
        return self.template.format(document=self.document, question=self.question)

    def growing(
        self, document: Callable[[int], str], least: int = 32, tokens_each: float = 1.0
    ) -> "ResizablePrompt":
        """By default the amount is tokens of filler, of which there must be a sentence or so."""
        return ResizablePrompt(lambda amount: replace(self, document=document(amount)), least, tokens_each)


@dataclass(frozen=True)
class ResizablePrompt:
    """A draft for any amount: of filler, words, statements or characters."""

    draft: Callable[[int], PromptText]
    least: int
    # A first guess.
    tokens_each: float
    # Where there is only so much text, and so a long context stays partly empty.
    most: int | None = None


def _search(
    elastic: ResizablePrompt, measure: Callable[[PromptText], int], length: int, near: float
) -> tuple[PromptText, int]:
    """The fullest draft found that fits, or else the smallest. Tries are few: each tokenizes it all."""
    best = elastic.draft(elastic.least)
    best_size = bare = size = measure(best)
    low = amount = elastic.least
    high = None if elastic.most is None else elastic.most + 1
    rate = elastic.tokens_each
    for attempt in range(_MAX_TRIES):
        if best_size >= length - near or (high is not None and high - low <= 1):
            break
        missing = length - near / 2 - size
        if not attempt and missing > _SAMPLE_TOKENS:
            missing /= 8
        amount = max(low + 1, amount + round(missing / rate))
        amount = amount if high is None else min(amount, high - 1)
        size = measure(draft := elastic.draft(amount))
        rate = (size - bare) / (amount - elastic.least) if size > bare else rate
        if size > length:
            high = amount
        else:
            low = amount
            if size > best_size or amount == elastic.most:
                best, best_size = draft, size
    # A document that only just fits should not be cut.
    if elastic.most and low < elastic.most < low + 4 * near / rate:
        size = measure(draft := elastic.draft(elastic.most))
        return (draft, size) if size <= length else (best, best_size)
    return best, best_size


def fit(
    elastic: ResizablePrompt, measure: Callable[[PromptText], int], length: int
) -> tuple[PromptText, int] | Unmeasured:
    """`measure` counts all that the length must hold. The count comes back with the draft."""
    allowed = max(16, length * 0.02)
    near = max(6, length * (0.004 if length <= _SAMPLE_TOKENS else 0.01))
    draft, size = _search(elastic, measure, length, near)
    if size > length:
        return Unmeasured(f"needs a length of at least {size} tokens, and has {length}")
    if elastic.most is None and length - size > allowed / 2:
        # One more whole statement would be too many.
        text = draft.document
        ruled_off = draft.growing(lambda marks: f"{text}\n{' -' * marks}" if marks else text, 0)
        draft, size = _search(ruled_off, measure, length, near)
        if length - size > allowed:
            return Unmeasured(f"fills only {size} of {length} tokens")
    return draft, size
