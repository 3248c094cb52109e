"""Whether an answer is in the language that it was asked in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from edgectx.checks.rag.grading.numerals import NUMBER_WORD
from edgectx.checks.rag.grading.text import CJK, is_chinese, normalised
from edgectx.checks.rag.grading.words import any_of, listed

_WORD = re.compile(rf"[{CJK}]|[^\W\d_{CJK}]+(?:'[a-z]+)?")
# Code, addresses and quoted labels keep their own language.
_VERBATIM = re.compile(
    r"```.*?(?:```|\Z)|`[^`]*`|\"[^\"]*\"|「[^」]*」|\S*[/@_]\S*[a-z]", re.DOTALL | re.ASCII
)
_ENGLISH = ("determiners", "prepositions", "auxiliaries", "pronouns", "english")
_SCRIPTS = {"CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja"}


def _language_of(word: str) -> str | None:
    """None for a name or a term, which any language may borrow."""
    script = unicodedata.name(word[0], "").partition(" ")[0]
    if script != "LATIN":
        # A lone Greek letter is a symbol.
        return _SCRIPTS.get(script, script.lower()) if len(word) > 1 or script != "GREEK" else None
    if word in listed("foreign"):
        return "other"
    known = any(word in listed(name) for name in _ENGLISH) or re.fullmatch(NUMBER_WORD, word)
    return "en" if known and len(word) > 1 else None


def language_in(text: str, borrowed: Sequence[str] = ()) -> str | None:
    """The language that most of its telling words are in. None for a bare number, name or code."""
    text = normalised(text)
    for words in sorted(filter(None, map(normalised, borrowed)), key=len, reverse=True):
        text = re.sub(rf"(?<![a-z]){re.escape(words)}(?![a-z])", " ", text)
    votes = Counter(filter(None, map(_language_of, _WORD.findall(_VERBATIM.sub(" ", text)))))
    if votes["ja"] > 1:
        votes["ja"] += votes.pop("zh", 0)
    # One such word may be part of a name, as in Los Angeles.
    votes["other"] -= 1
    # Only a third or so of English words tell, and every Chinese character does.
    votes["en"] *= 2
    return next((language for language, count in votes.most_common(1) if count > 0), None)


def in_another_language(answer: str, question: str, keywords: Sequence[str] = (), right: str = "") -> bool:
    """The language of the `right` answer will do too, and so will any if the question names a language."""
    if any_of("languages").search(normalised(question)):
        return False
    wanted = {"zh" if is_chinese(question) else "en", language_in(question), language_in(right), None}
    return language_in(answer, keywords) not in wanted
