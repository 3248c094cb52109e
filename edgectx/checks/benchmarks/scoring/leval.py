"""L-Eval's exams other than multiple choice: sums, program output, topics and true-or-false."""

import re
from decimal import Decimal
from statistics import fmean

from edgectx.checks.benchmarks.scoring.matching import whole

_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_CODE_SPELLINGS = {",": "", "'": "", "\\": "", ".0": "", "] [": "][", "[ [": "[[", "] ]": "]]"}
_CODE_FILLERS = ("will be", "of the code", "is", "would be", "the value of", "the result of", "printed")
_FINAL_OUTPUT = "the final output"
_FACT = "[fact:"


def exam(reply: str, gold: str) -> float:
    """Equal as numbers, or else the gold within the reply's first line, whatever its case and spacing."""
    try:
        return float(float(reply) == float(gold))
    except ValueError:
        line = next((line for line in reply.split("\n") if len(line) > 1), reply)
        return float(gold.lower().replace(" ", "") in line.lower().replace(" ", ""))


def exam_strictly(reply: str, gold: str) -> float:
    """The first line holds the gold as whole words, and is not a list that happens to include it."""
    line = reply.strip().partition("\n")[0]
    listing = len(re.findall(r"[,;]|\band\b|\bor\b", whole(gold.strip(" .")).sub("", line))) > 1
    return float(bool(whole(gold.strip(" .")).search(line)) and not listing)


def _result_digits(text: str) -> str:
    if stated := re.search(r"The answer is (\S+)", text):
        word = stated[1]
    else:
        words = text.split("\n\n")[0].split(" ")
        word = next((word for word in reversed(words) if any(map(str.isdigit, word))), "")
    return "".join(filter(str.isdigit, word.partition(".")[0]))


def sum_result(reply: str, gold: str) -> float:
    return exam(_result_digits(reply), _result_digits(gold)) if _result_digits(gold) else 0.0


def _result(text: str) -> Decimal | None:
    opening, *stated = re.split(r"(?i)the answer is", text.strip())
    numbers = _NUMBER.findall(stated[0].partition("\n")[0]) if stated else _NUMBER.findall(opening)[-1:]
    return Decimal(numbers[0].replace(",", "")) if len(numbers) == 1 else None


def sum_result_strictly(reply: str, gold: str) -> float:
    """Keeps the sign and the decimals, which L-Eval drops."""
    return float(_result(reply) is not None and _result(reply) == _result(gold))


def _respelled(output: str) -> str:
    output = re.sub(r"\s+", " ", output)
    for spelling, plain in _CODE_SPELLINGS.items():
        output = output.replace(spelling, plain)
    return output


def _output_window(reply: str, size: int) -> str:
    _, marked, after = reply.rpartition(_FINAL_OUTPUT)
    words = re.split(r"\s+", after)
    return " ".join(words[:size] if marked else words[-size:])


def program_output(reply: str, gold: str) -> float:
    text = _respelled(reply)
    for filler in _CODE_FILLERS:
        text = text.replace(filler, "")
    return exam(_output_window(text, len(gold.split()) + 3), _respelled(gold))


def program_output_strictly(reply: str, gold: str) -> float:
    """The output ends the reply, whole: 1 is not found in 15, in -1 or in [2 1]."""
    text, output = (_respelled(text).strip(" .`*\n") for text in (reply, gold))
    before = text.removesuffix(output)
    return float(before != text and not re.search(r"(?:[\w.-]|[\d\]] |\bor )$", before))


def _verdicts(text: str) -> list[list[str]]:
    """The verdicts given by the story, and then those given by the facts of the real world."""
    return [re.findall("true|false", part) for part in text.lower().split(_FACT)[:2]]


def _paired_verdicts(reply: str, gold: str) -> list[tuple[list[str], list[str]]]:
    return list(zip([*_verdicts(reply), []], _verdicts(gold), strict=False))


def true_or_false(reply: str, gold: str) -> float:
    return fmean(given[:1] == right[:1] != [] for given, right in _paired_verdicts(reply, gold))


def true_or_false_strictly(reply: str, gold: str) -> float:
    plain = re.sub(r"(?i)\b(?:not\s+|un)true\b", "false", re.sub(r"(?i)\bnot\s+false\b", "true", reply))
    return fmean(set(given) == set(right[:1]) != set() for given, right in _paired_verdicts(plain, gold))
