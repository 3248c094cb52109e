"""Multiple choice: how L-Eval and LongBench v2 read the letters, and how a strict reader does."""

import re

_MARKER = re.compile(r"(?i:answers?\s*(?:is|are|[:：])|答案\s*[是为:：])[\s:：]*")
# "A" before a lower-case word is the article, unless that word goes on about the option.
_LETTERS = re.compile(r"(?<![A-Za-z0-9'])(?!A (?!and\b|or\b|is\b)[a-z])[A-D]{1,4}(?![A-Za-z0-9'])")
_LABEL = re.compile(r"(?:^|(?<=[\s(]))([A-D])[.)](?=\s+\S)")
_LABELLED_LINE = re.compile(r"\(?[A-D][.)]\s+(?!(?:and|or)\b|\(?[A-D]\b[.),])\S")


def _sorted(letters: str) -> str:
    return "".join(sorted(set(letters)))


def gold_letters(gold: str) -> str:
    return re.sub("[^A-D]", "", gold.split()[0]) or "A"


def _leval_single(reply: str) -> str:
    return reply if reply in "ABCD" else next((letter for letter in reply if letter in "ABCD"), "A")


def _leval_multiple(reply: str) -> str:
    rest = reply.lstrip("ABCD")
    leading = reply[: len(reply) - len(rest)]
    if len(leading) > 1:
        return _sorted(leading)
    rest = rest.partition("Question")[0]
    if letters := leading + "".join(re.findall(r"[A-D](?=[\s.)])", rest)):
        return _sorted(letters)
    first_run = re.search("[A-D]+", rest)
    return first_run[0] if first_run else "A"


def _leval_credit(letters: str, gold: str) -> float:
    return 1.0 if letters == gold else 0.25 if set(letters) <= set(gold) else 0.0


def leval_single(reply: str, gold: str) -> float:
    return _leval_credit(_leval_single(reply), gold_letters(gold)) if reply.strip() else 0.0


def leval_multiple(reply: str, gold: str) -> float:
    return _leval_credit(_leval_multiple(reply), gold_letters(gold)) if reply.strip() else 0.0


def longbench_v2(reply: str, gold: str) -> float:
    plain, marker = reply.replace("*", ""), "The correct answer is "
    found = re.search(rf"{marker}\(([A-D])\)", plain) or re.search(f"{marker}([A-D])", plain)
    return float(found is not None and found[1] == gold)


def _letters_in(text: str) -> str:
    letters = ""
    for line in text.strip().split("\n\n")[0].splitlines():
        # An option's own text may hold a capital, as in "C. vitamin D".
        letters += "".join((_LABEL if _LABELLED_LINE.match(line.strip()) else _LETTERS).findall(line))
    return letters


def exactly_the_letters(reply: str, gold: str) -> float:
    """All that follows "the answer is" counts, or else the first paragraph. No letter is no guess."""
    opening, *marked = _MARKER.split(reply.replace("*", ""))
    letters = "".join(map(_letters_in, marked)) or _letters_in(opening)
    return float(_sorted(letters) == _sorted(re.sub("[^A-D]", "", gold.split()[0])) != "")
