"""What a bare yes or no says, given the question."""

import re

from edgectx.checks.rag.grading.text import is_chinese, sentences
from edgectx.checks.rag.grading.words import is_negative, listed, yes_or_no

_ZH_BOTH_WAYS = re.compile(r"(.)[不没]\1|是否|能否|可否")


def _subject_length(words: list[str]) -> int:
    if words[0] in listed("pronouns") | {"anyone", "anybody", "anything"}:
        return 1
    least = 2 if words[0] in listed("determiners") else 1
    for at, word in enumerate(words[least:], least):
        if word in listed("verbs") | listed("determiners") | listed("prepositions") | listed("past") | {
            "be",
            "still",
        }:
            # In "is the water safe to drink" the word before the preposition is already past the subject.
            return at - (word in listed("prepositions") and at > least and not words[at - 1].endswith("s"))
        if word.endswith("ed"):
            return at
    return max(least, len(words) - 1)


def proposition(question: str) -> str | None:
    """The statement that a yes affirms. None for an open question, and where a yes could mean either."""
    asked = (sentences(question) or [""])[-1].rstrip("?？ ")
    if is_chinese(asked):
        if asked.endswith("吗"):
            return None if is_negative(asked) else asked[:-1] + "。"
        stated = _ZH_BOTH_WAYS.sub(
            lambda both: both[1] or both[0].replace("是否", "").replace("否", ""), asked
        )
        return stated + "。" if stated != asked else None
    verb, *rest = asked.split() or [""]
    if len(rest) < 2 or verb.lower() not in listed("auxiliaries") or is_negative(asked) or "or" in rest:
        return None
    at = _subject_length([word.lower() for word in rest])
    stated = " ".join([*rest[:at], verb.lower(), *rest[at:]])
    return stated[0].upper() + stated[1:] + "."


def spelt_out(question: str, answer: str) -> str | None:
    """The answer's opening yes or no, as a statement."""
    if (agrees := yes_or_no(answer)) is None or (stated := proposition(question)) is None:
        return None
    if agrees:
        return stated
    if is_chinese(stated):
        return f"并非{stated}"
    verb = sentences(question)[-1].split()[0].lower()
    return stated.replace(f" {verb} ", f" {verb} not ", 1)
