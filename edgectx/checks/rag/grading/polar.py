"""What an answer leaves to its question: the statement behind a yes or no, and a Chinese answer's topic."""

import re

from edgectx.checks.rag.grading.text import is_chinese, normalised, sentences
from edgectx.checks.rag.grading.words import any_of, is_negative, listed, segments, yes_or_no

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


def _at_its_verb(stated: str) -> tuple[str, str]:
    """A Chinese yes-or-no question, split before the verb that it asks about. Without one, at its end."""
    words = segments(stated)
    at = next((at for at, word in enumerate(words) if word.startswith(tuple(listed("asking")))), len(words))
    return "".join(words[:at]), "".join(words[at:])


def _echoed(stated: str, answer: str) -> bool | None:
    """Chinese says yes by repeating the question's verb, and no by denying it: 支持, 不包括."""
    opening = re.split(r"\W", normalised(answer))[0].removesuffix("的")
    verb = opening[1:] if opening.startswith(("不", "没")) else opening
    asked, echo = (text.replace("可以", "能") for text in (_at_its_verb(stated)[1], verb))
    # It may leave out some of the rest, but not an item of a list.
    abridged = echo[:2] == asked[:2] and set(echo) <= set(asked) and not set(asked) & set("和与及或、")
    return verb == opening if verb and (asked.startswith(echo) or abridged) else None


def topic_of(question: str, answer: str = "") -> str | None:
    """An open Chinese question as a statement: the answer, or nothing, stands for its question word."""
    if not is_chinese(question) or proposition(question) or question.rstrip("?？ ").endswith("吗"):
        return None
    topic, gaps = any_of("interrogatives").subn(lambda _: answer, question.rstrip("?？呢 "))
    return topic if gaps else None


def proposition(question: str) -> str | None:
    """The statement that a yes affirms. None for an open question, and where a yes could mean either."""
    asked = (sentences(question) or [""])[-1].rstrip("?？ ")
    if is_chinese(asked):
        if asked.endswith("吗"):
            return None if is_negative(_at_its_verb(asked)[0]) else asked[:-1] + "。"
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
    if (stated := proposition(question)) is None:
        return None
    if (agrees := yes_or_no(answer)) is None and is_chinese(stated):
        agrees = _echoed(stated, answer)
    if agrees is not False:
        return stated if agrees else None
    if is_chinese(stated):
        subject, rest = _at_its_verb(stated)
        return f"{subject}{'没' if rest[0] == '有' else '不'}{rest}" if rest else f"并非{stated}"
    verb = sentences(question)[-1].split()[0].lower()
    return stated.replace(f" {verb} ", f" {verb} not ", 1)
