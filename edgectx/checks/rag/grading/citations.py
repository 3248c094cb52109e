"""Whether an answer's citation markers point to evidence that exists. Not whether it backs the claim."""

import re
from dataclasses import dataclass

from edgectx.checks.questions.reply import without_thinking

_NUMBER = r"(?:\^|(?:doc(?:ument)?|source|passage|文档|资料) ?)?\d{1,4}"
_MARKER = re.compile(rf" ?[\[【［] ?({_NUMBER}(?: ?[-–,，、;] ?{_NUMBER})*) ?[\]】］]", re.IGNORECASE)
_SPAN = re.compile(r"(\d+)(?: ?[-–] ?\D*(\d+))?")
_YEARS = range(1800, 2200)
# An index in code, such as `buffer[0]`, cites nothing.
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


@dataclass(frozen=True)
class Citations:
    # Every number cited, in order and with repeats, and those of them that name no passage.
    numbers: tuple[int, ...]
    dangling: tuple[int, ...]

    @property
    def validity(self) -> float | None:
        """None for an answer without markers."""
        return 1 - len(self.dangling) / len(self.numbers) if self.numbers else None


def _numbers(marker: re.Match[str], passages: int) -> list[int]:
    numbers: list[int] = []
    for first, last in ((int(first), int(last or first)) for first, last in _SPAN.findall(marker[1])):
        numbers += range(first, last + 1) if first <= last <= passages else dict.fromkeys((first, last))
    return [] if all(number in _YEARS and number > passages for number in numbers) else numbers


def check_citations(answer: str, passages: int) -> Citations:
    """The evidence is numbered from 1 to `passages`."""
    markers = _MARKER.finditer(_CODE.sub("", without_thinking(answer)))
    numbers = tuple(number for marker in markers for number in _numbers(marker, passages))
    return Citations(numbers, tuple(number for number in numbers if not 1 <= number <= passages))


def without_markers(answer: str, passages: int) -> str:
    """So that citing passage 70 does not pass for answering 70."""
    return _MARKER.sub(lambda marker: "" if _numbers(marker, passages) else marker[0], answer)
