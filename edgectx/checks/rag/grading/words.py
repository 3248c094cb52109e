"""What a statement's words say, as far as rules can tell."""

import re
import tomllib
from functools import cache
from typing import Any

from edgectx.checks.rag.grading.text import CJK, normalised
from edgectx.util.paths import shipped_dir

_WORD = re.compile(rf"[{CJK}]|\d+(?:[.:]\d+)*|[^\W_{CJK}]+(?:'[a-z]+)?")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_YES = re.compile(
    r"(?:yes|yeah|yep|correct|true|indeed|是的?|对的?|没错|可以|能|会|有)(?:\W*$|[,.!;:。]| -|—)"
)
_NO = re.compile(
    r"(?:no|nope|incorrect|false|否|不是?的?|不对|不可以|不行|不能|不会|没有)(?:\W*$|[,.!;:。]| -|—)"
)
_ONLY = re.compile(
    rf"(?:(?:{_YES.pattern}|{_NO.pattern})\s*)?"
    r"(?:(?:it|they|he|she|you|there) (?:is|are|was|were|do|does|did|can|will|has|have)(?:n?'t| ?not)?\W*)?"
)


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((shipped_dir("prompts") / "grading-words.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """A list of prompts/grading-words.toml, in both languages."""
    words = f"{_lists().get(name, '')} {_lists()['zh'].get(name, '')}".split()
    return frozenset(word.replace("_", " ") for word in words)


@cache
def any_of(name: str) -> re.Pattern[str]:
    """Finds a word of that list in `normalised` text: an English one whole, a Chinese one anywhere."""
    words = sorted(listed(name), key=lambda word: (-len(word), word))
    english, chinese = ("|".join(w for w in words if w.isascii() == kind) or "(?!)" for kind in (True, False))
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}")


def stem(word: str) -> str:
    word = _ENDING.sub("", re.sub("ie[sd]$", "y", word.removesuffix("'s")))
    return re.sub(r"([a-z])\1$", r"\1", word)


def _denies(word: str) -> bool:
    return word in listed("negations") or word.endswith("n't")


def stems(text: str) -> list[str]:
    """Chinese is taken a character at a time."""
    return [stem(word) for word in _WORD.findall(normalised(text))]


def content(text: str) -> list[str]:
    words = _WORD.findall(normalised(text))
    return [stem(word) for word in words if word not in listed("light") and not _denies(word)]


def segments(text: str) -> list[str]:
    """Chinese, cut into words. Joined, they are the text again."""
    import rjieba

    return list(rjieba.cut(text.encode(errors="replace").decode(), False))


def terms(text: str) -> set[str]:
    """Its content words. Chinese is taken a word at a time, which tells 空载 from 满载."""
    runs = re.findall(f"[{CJK}]+", any_of("interrogatives").sub(" ", normalised(text)))
    chinese = {word for run in runs for word in segments(run) if content(word)}
    return chinese | set(content(re.sub(f"[{CJK}]+", " ", text)))


def shared(words: set[str], text: str) -> set[str]:
    """Those of the `terms` that the text has. A Chinese one may be cut differently there."""
    own = set(stems(text))
    return {word for word in words if word in own or (not word.isascii() and word in text)}


def is_negative(text: str) -> bool:
    return sum(map(_denies, _WORD.findall(any_of("no_denials").sub("", normalised(text))))) % 2 == 1


@cache
def opposites(word: str) -> frozenset[str]:
    pairs = [set(map(stem, pair.split("/"))) for pair in listed("opposites")]
    return frozenset(other for pair in pairs if word in pair for other in pair - {word})


def yes_or_no(answer: str) -> bool | None:
    """How the answer opens, if with either."""
    text = normalised(answer)
    return True if _YES.match(text) else False if _NO.match(text) else None


def is_only_yes_or_no(text: str) -> bool:
    return bool(_ONLY.fullmatch(normalised(text)))


def overlap(statement: str, text: str) -> float:
    """The share of the statement's content words that the text has."""
    wanted = set(content(statement))
    return len(wanted & set(stems(text))) / len(wanted) if wanted else 0.0
