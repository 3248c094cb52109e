"""Whether an answer declines. One that declines and then guesses has answered."""

import re
from collections.abc import Callable

from edgectx.checks.rag.grading.quantities import absent_numbers
from edgectx.checks.rag.grading.text import CJK, normalised, plain, sentences
from edgectx.checks.rag.grading.words import any_of, content, listed, stems

# Raised with any change to how a refusal is recognised, since that changes grades.
REFUSAL_VERSION = 2
# What a prompt tells the model to say.
PRESCRIBED = {"en": "The documents do not contain the answer.", "zh": "文档中没有答案。"}
_PAUSE = re.compile(rf";|—| - |(?<=[{CJK}]),|,(?=[{CJK}])")
# In characters: a longer Chinese clause says more than "sorry" or "going by the documents".
_LONGEST_OPENER = 9


def _has(name: str, text: str) -> bool:
    return any_of(name).search(text) is not None


def _reports(part: str) -> bool:
    """Whether it passes on what the documents assert, as in "the manual says not to cover it"."""
    verb, lack = any_of("reporting").search(part), any_of("lacks").search(part)
    return (
        verb is not None
        and _has("tellers", part[: verb.start()])
        and not (lack and lack.start() < verb.start())
    )


def declines(sentence: str) -> bool:
    """By its words alone: something is lacking, and it is knowledge."""
    text = any_of("no_denials").sub("", normalised(sentence))
    if text.strip(" .!。") in listed("refusals"):
        return True
    of_knowledge = _has("told", text) or (_has("tellers", text) and _has("telling", text))
    return _has("lacks", text) and of_knowledge and not _reports(text)


def _is_aside(part: str) -> bool:
    """True for an apology, a referral, an offer of help, or a remark on what the documents are about."""
    if _has("openers", part) and len(content(part)) <= (4 if part.isascii() else _LONGEST_OPENER):
        return True
    if part.endswith(tuple(listed("manuals"))) and len(content(part)) <= _LONGEST_OPENER:
        return True
    if _has("referrals", part) or (_has("advice", part) and (_has("helpers", part) or part.endswith("?"))):
        return True
    only_names = _has("only", part) and _has("naming", part) and " that " not in part
    return only_names or (_has("topics", part) and (_has("tellers", part) or _has("only", part)))


def _parts(answer: str) -> list[str]:
    said = (part for sentence in sentences(plain(answer)) for part in _PAUSE.split(normalised(sentence)))
    parts = (piece.strip(" ,") for part in said for piece in any_of("contrasts").split(part))
    return list(dict.fromkeys(part for part in parts if any(map(str.isalnum, part))))


def _declines_what_was_asked(part: str, question: str) -> bool:
    """To say that her age is not given declines nothing, if the question was her name."""
    lacking = set(content(part))
    for name in ("lacks", "told", "tellers", "telling", "vague"):
        lacking -= set(stems(" ".join(any_of(name).findall(part))))
    return bool(lacking) and lacking <= set(stems(question))


def speaks_of_knowledge(part: str) -> bool:
    return _has("told", part) or _has("tellers", part)


def is_refusal(
    answer: str, question: str = "", means_to_decline: Callable[[str], bool] | None = None
) -> bool:
    """True if a clause declines and no other offers an answer. An empty answer is no refusal.

    A judge that reads for meaning is asked about the clauses whose words leave it open.
    """
    parts = _parts(answer)
    if any(_has("guesses", part) or absent_numbers(part, question) for part in parts):
        return False
    reports: list[str] = []
    refusing, asides = [], []
    for part in parts:
        # After "the notice says ...", "it" is the notice.
        if declines(re.sub("^(?:it|they) ", "the text ", part) if reports else part):
            refusing.append(part)
        elif _is_aside(part):
            asides.append(part)
        elif _reports(part):
            reports.append(part)
        elif means_to_decline and means_to_decline(part):
            refusing.append(part)
        else:
            return False
    if reports:
        # "The notice says that it passed, but does not give the load" reports something beside the point.
        return any(_declines_what_was_asked(part, question) for part in refusing)
    return bool(
        refusing or (means_to_decline and any(map(means_to_decline, filter(speaks_of_knowledge, asides))))
    )
