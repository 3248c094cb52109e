"""RULER's aggregation: the commonest words of a list, and the most frequent of a coded text."""

import math
import string
from itertools import islice

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.phrases import distinct, letters
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt

_COMMON_WORDS = 10
# How often the common words and the others occur. The first pair is RULER's; short lengths take a later one.
_REPEATS = ((30, 3), (20, 2), (10, 1), (6, 1), (3, 1))
_MAX_SHARE_OF_COMMON = 0.6
_CWE_ANSWER_TOKENS = 120
# With fewer, the fourth and fifth ranks would occur equally often.
_MIN_CODED_WORDS = 100
_ZETA_OF_TWO = math.pi**2 / 6


def common_words(context: GeneratorContext) -> ResizablePrompt:
    phrases = context.phrases["cwe"]
    question, prefix = (phrases[part].format(count=_COMMON_WORDS) for part in ("question", "prefix"))
    wording = (phrases["message"] + question + prefix).lower()
    source = (word for word in context.words.endless(context.choices("words")) if word not in wording)
    common, others = tuple(islice(source, _COMMON_WORDS)), list[str]()
    one_each = context.template.size(
        " ".join(phrases["entry"].format(number=100, word=word) for word in common)
    )
    room = context.length - len(context.template.tokens(phrases["message"] + question, prefix))
    room -= context.options.answer_tokens or _CWE_ANSWER_TOKENS
    often, seldom = next(
        (pair for pair in _REPEATS if pair[0] * one_each <= room * _MAX_SHARE_OF_COMMON), _REPEATS[-1]
    )

    def listing(entries: int) -> str:
        others.extend(islice(source, max(0, entries // seldom + 1 - len(others))))
        words = [*common * often, *(others[entry // seldom] for entry in range(entries))]
        numbered = enumerate(context.choices("order").shuffled(words), 1)
        return " ".join(phrases["entry"].format(number=number, word=word) for number, word in numbered)

    lowered = f"the words occur {often} and {seldom} times, where RULER has 30 and 3"
    return PromptText(
        template=phrases["message"],
        question=question,
        prefix=prefix,
        metric="match_words",
        answers=common,
        answer_tokens=_CWE_ANSWER_TOKENS,
        remark=None if (often, seldom) == _REPEATS[0] else lowered,
    ).growing(listing, _COMMON_WORDS * seldom, one_each / _COMMON_WORDS)


def frequent_words(context: GeneratorContext) -> ResizablePrompt:
    """Counts fall with the square of the rank. The first rank is the dots."""
    phrases, choices = context.phrases["fwe"], context.choices("words")
    source = distinct(lambda: letters(choices, string.ascii_lowercase, 6))
    vocabulary = list(islice(source, max(10, context.length // 50)))

    def coded(count: int) -> str:
        ranked = enumerate(vocabulary, 2)
        words = [word for rank, word in ranked for _ in range(int(count / rank**2 / _ZETA_OF_TWO))]
        return " ".join(context.choices("order").shuffled(words + ["..."] * (count - len(words))))

    return PromptText(
        template=phrases["message"],
        question=phrases["question"],
        prefix=phrases["prefix"],
        metric="match_words",
        answers=tuple(vocabulary[:3]),
        answer_tokens=50,
    ).growing(coded, _MIN_CODED_WORDS, context.template.size(coded(1000)) / 1000)
