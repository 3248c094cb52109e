"""Keyword groups: every group must be in the answer, through any one of its members."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from edgectx.scoring.answers.text import CJK, normalised, plain

# A bare keyword is a group of one.
Groups = Sequence[str | Sequence[str]]

_LETTER = rf"[^\W\d_{CJK}]"
_NUMERALS = "零〇一二两三四五六七八九十百千万亿"
# 70 is not in 170, 0.70, 1:70, B70 or -70. It is in 60-70, v70 and 70kg.
_BEFORE_NUMBER = rf"(?<!\d)(?<!\d[.:])(?<![ (]\.)(?<!(?<![^\W{CJK}])-)(?<!负)(?<!零下)(?:\bv|(?<!{_LETTER}))"
_AFTER_NUMBER = r"(?!\d|[.:]\d)"
_DIGIT_THEN_UNIT = re.compile(rf"(?<=\d)(?:\\ )?(?={_LETTER}|[%°])")


@dataclass(frozen=True)
class KeywordMatch:
    # For each group, the member that was found, or None.
    found: tuple[str | None, ...]

    @property
    def recall(self) -> float:
        return sum(member is not None for member in self.found) / len(self.found)

    @property
    def passed(self) -> bool:
        return None not in self.found


def _before(word: str) -> str:
    if word[0].isdecimal():
        return _BEFORE_NUMBER
    if word[0] in _NUMERALS:
        return f"(?<![{_NUMERALS}])"
    return rf"(?<![^\W_{CJK}])" if word[0] == "-" or re.match(_LETTER, word[0]) else ""


def _after(word: str) -> str:
    if word[-1].isdecimal():
        return (r"(?:\.0+)?" if re.fullmatch(r"-?\d+", word) else "") + _AFTER_NUMBER
    if all(character in _NUMERALS for character in word):
        return f"(?![{_NUMERALS}])"
    return rf"(?![^\W_{CJK}])" if re.match(_LETTER, word[-1]) else ""


@lru_cache(maxsize=4096)
def _pattern(keyword: str) -> re.Pattern[str] | None:
    if not (word := normalised(keyword)):
        return None
    return re.compile(_before(word) + _DIGIT_THEN_UNIT.sub(" ?", re.escape(word)) + _after(word))


def _holds(text: str, keyword: str) -> bool:
    return (pattern := _pattern(keyword)) is not None and pattern.search(text) is not None


def contains(text: str, keyword: str) -> bool:
    """Numbers and Latin words match whole, Chinese anywhere. A blank keyword is in nothing."""
    return _holds(normalised(text), keyword)


def match_keywords(answer: str, groups: Groups) -> KeywordMatch | None:
    """None where there are no groups, which is neither a pass nor a failure."""
    if not groups:
        return None
    text = normalised(plain(answer))
    members = ((group,) if isinstance(group, str) else group for group in groups)
    return KeywordMatch(
        tuple(next((word for word in group if _holds(text, word)), None) for group in members)
    )
