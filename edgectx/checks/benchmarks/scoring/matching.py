"""Metrics that look for the expected strings in a reply: RULER's, NeedleBench's, and their strict forms."""

import re
from statistics import fmean

from edgectx.checks.benchmarks.scoring.expected import Expected

_CONTROL = re.compile(r"[\x00-\x1f]")
# Chinese has no spaces, so only Latin letters and digits can run into a match. 1,250 is not 250.
_WORD = r"0-9A-Za-z_\u00c0-\u024f"
_BEFORE = rf"(?:(?<![{_WORD}])|(?![{_WORD}]))(?!(?<=\d[.,])\d{{1,3}}(?!\d))"
_AFTER = rf"(?:(?![{_WORD}])|(?<![{_WORD}]))(?!(?<=\d)(?:\.\d|,\d{{3}}(?!\d)))"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_LIST_END = re.compile(r"(?<=[^\W\d])[.。](?:\s+(?![\s\d])|$)|。|\n\s*\n(?![\s\d*-])")
_LISTED_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_FIRST_SENTENCE = re.compile(r".+?(?:(?<=\w{3})[.!?](?=\s+[A-Z])|[。！？]|$)", re.MULTILINE)
_YES_OR_NO = re.compile(r"\b(?:yes|no)\b(?! (?:idea|information|answer|mention|way|one)\b)")
_BOX = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")


def _hits(reply: str, expected: Expected) -> list[bool]:
    text = _CONTROL.sub("\n", reply.strip()).strip().lower()
    return [answer.lower() in text for answer in expected.answers]


def share_found(reply: str, expected: Expected) -> float:
    return fmean(_hits(reply, expected))


def any_found(reply: str, expected: Expected) -> float:
    return float(any(_hits(reply, expected)))


def share_found_in_same_case(reply: str, expected: Expected) -> float:
    return fmean(answer in reply for answer in expected.answers)


def whole(text: str) -> re.Pattern[str]:
    """Finds the text in any case and spacing, but not as a part of a longer word or number."""
    # An expected answer may be a lone full stop, which leaves nothing that a reply could name.
    words = r"\s+".join(map(re.escape, text.split())) or "(?!)"
    return re.compile(_BEFORE + words + _AFTER, re.IGNORECASE)


def _shape(answer: str) -> str | None:
    if answer.isdecimal():
        return rf"\d{{{len(answer)}}}"
    if re.fullmatch(_UUID, answer):
        return _UUID
    return f"[A-Z]{{{len(answer)}}}" if re.fullmatch("[A-Z]{4,}", answer) else None


def _guesses(reply: str, expected: Expected) -> list[str]:
    """The answers and their lookalikes, each once, in the order that the reply first names them."""
    places: dict[str, int] = {}
    rest = reply
    for answer in expected.answers:
        if found := whole(answer).search(reply):
            places[answer] = found.start()
            rest = whole(answer).sub(lambda match: " " * len(match[0]), rest)
    shapes = {expected.lookalike} if expected.lookalike else set(filter(None, map(_shape, expected.answers)))
    for shape in shapes:
        for found in re.finditer(f"{_BEFORE}(?:{shape}){_AFTER}", rest):
            if found[0] not in expected.asked:
                places.setdefault(found[0], found.start())
    return sorted(places, key=places.__getitem__)


def _share_right(guesses: list[str], answers: tuple[str, ...]) -> float:
    # With more guesses than answers, a reply could be right by naming everything.
    return 0.0 if len(guesses) > len(set(answers)) else fmean(answer in guesses for answer in answers)


def share_named(reply: str, expected: Expected) -> float:
    guesses, answers = _guesses(reply, expected), expected.answers
    if expected.ordered and len(guesses) <= len(answers):
        return sum(guess == answer for guess, answer in zip(guesses, answers, strict=False)) / len(answers)
    return _share_right(guesses, answers)


def share_listed(reply: str, expected: Expected) -> float:
    """For lists of plain words, which have no shape to tell them by: every word in the list is a guess."""
    answers = tuple(answer.lower() for answer in expected.answers)
    text = reply.lower()
    first = min((found.start() for answer in answers if (found := whole(answer).search(text))), default=0)
    opening = max(text.rfind(colon, 0, first) for colon in ":：") + 1
    # 和 joins the last two words of a Chinese list, with no space.
    words = _LISTED_WORD.findall(_LIST_END.split(text[opening:].lstrip().replace("和", " "))[0])
    listed = " ".join(words)
    right = [answer for answer in answers if whole(answer.replace("和", " ")).search(listed)]
    accounted = {"and", "times", *_LISTED_WORD.findall(" ".join(right).replace("和", " "))}
    return _share_right([*dict.fromkeys(right), *set(words) - accounted], answers)


def any_named(reply: str, expected: Expected) -> float:
    """One of the answers, as whole words, in the first sentence. A yes or a no must open the reply."""
    first = _FIRST_SENTENCE.search(reply.strip())
    sentence = first[0].lower().lstrip("*\"' :") if first else ""

    def named(answer: str) -> bool:
        if answer in ("yes", "no"):
            return bool(_YES_OR_NO.match(sentence)) and set(_YES_OR_NO.findall(sentence)) == {answer}
        return bool(whole(answer).search(sentence))

    return float(any(named(answer.lower().strip(" .")) for answer in expected.answers))


def last_box(reply: str, expected: Expected) -> float:
    if not (boxes := _BOX.findall(reply)):
        return 0.0
    content = re.sub(r"\\text\{([^{}]*)\}", r"\1", boxes[-1])
    return float(" ".join(re.sub(r"[\\\"']", "", content).replace("~", " ").split()) in expected.answers)
