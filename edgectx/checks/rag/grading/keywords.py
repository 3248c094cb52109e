"""Keyword groups: every group must be in the answer, through any one of its members."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from edgectx.checks.rag.grading.numerals import NUMERALS, in_digits
from edgectx.checks.rag.grading.stance import Mention, codes_in, doubt_about
from edgectx.checks.rag.grading.text import CJK, normalised, plain, sentences

# A bare keyword is a group of one.
Groups = Sequence[str | Sequence[str]]

_LETTER = rf"[^\W\d_{CJK}]"
# 70 is not in 170, 0.70, 1:70, B70 or -70. It is in 60-70, v70, 9x70 and 70kg.
_BEFORE_NUMBER = (
    rf"(?<!\d)(?<!\d[.:])(?<![ (]\.)(?<!(?<![^\W{CJK}])-)(?<!负)(?<!零下)"
    rf"(?:\bv|(?<=\dx)|(?<!{_LETTER}))"
)
_AFTER_NUMBER = r"(?!\d|[.:]\d)"
_DIGIT_THEN_UNIT = re.compile(rf"(?<=\d)(?:\\ )?(?={_LETTER}|[%°])")


@dataclass(frozen=True)
class KeywordMatch:
    # For each group, the member that was found, or None.
    found: tuple[str | None, ...]
    # The keywords that are there and earn nothing, each with the reason.
    withheld: dict[str, str] = field(default_factory=dict)

    @property
    def recall(self) -> float:
        return sum(member is not None for member in self.found) / len(self.found)

    @property
    def passed(self) -> bool:
        return None not in self.found


def _before(word: str) -> str:
    if word[0].isdecimal():
        return _BEFORE_NUMBER
    if word[0] in NUMERALS:
        return f"(?<![{NUMERALS}])"
    return rf"(?<![^\W_{CJK}])" if word[0] == "-" or re.match(_LETTER, word[0]) else ""


def _after(word: str) -> str:
    if word[-1].isdecimal():
        return (r"(?:\.0+)?" if re.fullmatch(r"-?\d+", word) else "") + _AFTER_NUMBER
    if all(character in NUMERALS for character in word):
        return f"(?![{NUMERALS}])"
    return rf"(?![^\W_{CJK}])" if re.match(_LETTER, word[-1]) else ""


@lru_cache(maxsize=4096)
def _pattern(word: str) -> re.Pattern[str]:
    return re.compile(_before(word) + _DIGIT_THEN_UNIT.sub(" ?", re.escape(word)) + _after(word))


def _matches(text: str, keyword: str) -> list[re.Match[str]]:
    """In text that is `normalised`. A number is found whether either side has it in digits or in words."""
    if not (word := normalised(keyword)):
        return []
    has_number = any(map(str.isdecimal, digits := in_digits(word)))
    return (has_number and list(_pattern(digits).finditer(in_digits(text)))) or list(
        _pattern(word).finditer(text)
    )


def contains(text: str, keyword: str) -> bool:
    """Numbers and Latin words match whole, Chinese anywhere. A blank keyword is in nothing."""
    return bool(_matches(normalised(text), keyword))


def _members(groups: Groups) -> list[Sequence[str]]:
    return [(group,) if isinstance(group, str) else group for group in groups]


def match_keywords(text: str, groups: Groups) -> KeywordMatch | None:
    """Which keywords a text has, whatever it says of them. None where there are no groups."""
    if not groups:
        return None
    text = normalised(plain(text))
    return KeywordMatch(
        tuple(next((word for word in group if _matches(text, word)), None) for group in _members(groups))
    )


def why_withheld(answer: str, keyword: str, question: str = "", accepted: Sequence[str] = ()) -> str | None:
    """Says why, as `doubt_about` does, if no sentence that has the keyword asserts it.

    An alternative that has one of the `accepted` words is no rival guess.
    """
    whole, asked, codes = normalised(answer), normalised(question), codes_in(answer)
    doubts = [
        doubt_about(
            Mention(found, whole, asked, codes), lambda rival: any(_matches(rival, w) for w in accepted)
        )
        for sentence in sentences(answer)
        for found in _matches(normalised(sentence), keyword)
    ]
    return doubts[0] if doubts and all(doubts) else None


def credit_keywords(answer: str, groups: Groups, question: str = "", right: str = "") -> KeywordMatch | None:
    """Which keywords an answer asserts. It may deny one, or list it, where the `right` answer does so too."""
    if not groups:
        return None
    answer, members = plain(answer), _members(groups)
    accepted = [word for group in members for word in group]
    present = [word for word in accepted if contains(answer, word)]
    withheld = {
        word: reason
        for word in present
        if (reason := why_withheld(answer, word, question, accepted))
        and reason != why_withheld(right, word, question, accepted)
    }
    found = (next((w for w in group if w in present and w not in withheld), None) for group in members)
    return KeywordMatch(tuple(found), withheld)
