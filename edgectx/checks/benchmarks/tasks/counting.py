"""RULER's aggregation: the commonest words of a list, and the most frequent of a coded text."""

import math
import string
from itertools import islice

from edgectx.checks.benchmarks.tasks.brief import Brief
from edgectx.checks.benchmarks.tasks.draft import Draft, Elastic
from edgectx.checks.benchmarks.tasks.phrases import distinct, letters

_COMMON_WORDS = 10
# How often the common words and the others occur. The first pair is RULER's; short lengths take a later one.
_REPEATS = ((30, 3), (20, 2), (10, 1), (6, 1), (3, 1))
_MOST_SHARE_OF_COMMON = 0.6
_CWE_ANSWER_TOKENS = 120
# With fewer, the fourth and fifth ranks would occur equally often.
_FEWEST_CODED_WORDS = 100
_ZETA_OF_TWO = math.pi**2 / 6


def common_words(brief: Brief) -> Elastic:
    phrases = brief.phrases["cwe"]
    question, prefix = (phrases[part].format(count=_COMMON_WORDS) for part in ("question", "prefix"))
    wording = (phrases["message"] + question + prefix).lower()
    source = (word for word in brief.words.endless(brief.choices("words")) if word not in wording)
    common, others = tuple(islice(source, _COMMON_WORDS)), list[str]()
    one_each = brief.meter.size(" ".join(phrases["entry"].format(number=100, word=word) for word in common))
    room = brief.length - len(brief.meter.tokens(phrases["message"] + question, prefix))
    room -= brief.options.answer_tokens or _CWE_ANSWER_TOKENS
    often, seldom = next(
        (pair for pair in _REPEATS if pair[0] * one_each <= room * _MOST_SHARE_OF_COMMON), _REPEATS[-1]
    )

    def listing(entries: int) -> str:
        others.extend(islice(source, max(0, entries // seldom + 1 - len(others))))
        words = [*common * often, *(others[entry // seldom] for entry in range(entries))]
        numbered = enumerate(brief.choices("order").shuffled(words), 1)
        return " ".join(phrases["entry"].format(number=number, word=word) for number, word in numbered)

    lowered = f"the words occur {often} and {seldom} times, where RULER has 30 and 3"
    return Draft(
        template=phrases["message"],
        question=question,
        prefix=prefix,
        metric="match_words",
        answers=common,
        answer_tokens=_CWE_ANSWER_TOKENS,
        remark=None if (often, seldom) == _REPEATS[0] else lowered,
    ).growing(listing, _COMMON_WORDS * seldom, one_each / _COMMON_WORDS)


def frequent_words(brief: Brief) -> Elastic:
    """Counts fall with the square of the rank. The first rank is the dots."""
    phrases, choices = brief.phrases["fwe"], brief.choices("words")
    source = distinct(lambda: letters(choices, string.ascii_lowercase, 6))
    vocabulary = list(islice(source, max(10, brief.length // 50)))

    def coded(count: int) -> str:
        ranked = enumerate(vocabulary, 2)
        words = [word for rank, word in ranked for _ in range(int(count / rank**2 / _ZETA_OF_TWO))]
        return " ".join(brief.choices("order").shuffled(words + ["..."] * (count - len(words))))

    return Draft(
        template=phrases["message"],
        question=phrases["question"],
        prefix=phrases["prefix"],
        metric="match_words",
        answers=tuple(vocabulary[:3]),
        answer_tokens=50,
    ).growing(coded, _FEWEST_CODED_WORDS, brief.meter.size(coded(1000)) / 1000)
