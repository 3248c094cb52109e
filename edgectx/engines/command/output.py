"""What a program printed, as an answer and figures. No I/O here."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.engines.command.readers import FIGURES, TTFT_UNITS

# An echo may leave out control tokens, and may have had its backslash escapes turned into characters.
_MAY_BE_LOST = r"<[^<>\s]+>|\[/?[A-Z_]+\]|\\x[\da-fA-F]{2}|\\[nrt]"
_PIECE = re.compile(rf"(?s){_MAY_BE_LOST}|.")
# More than the question, which a model may well repeat.
_TELLING_LETTERS = 160
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def _letters(text: str) -> tuple[str, list[int]]:
    """The text's letters and digits, and where each of them ends."""
    found = [piece for piece in _PIECE.finditer(text) if piece[0].isalnum()]
    return "".join(piece[0] for piece in found), [piece.end() for piece in found]


def after_echo(printed: str, prompt: str) -> str:
    """What follows the prompt, if the program printed that. An echo would give away every planted name."""
    (said, ends), (asked, asked_ends) = _letters(printed), _letters(prompt)
    ending = re.compile(f"(?={re.escape(asked[-_TELLING_LETTERS:])})")
    # Repeated text has its ending more than once.
    echoes = [match.start() for match in ending.finditer(said)][: len(ending.findall(asked))]
    if not (asked and echoes):
        return printed
    rest = printed[ends[echoes[-1] + min(len(asked), _TELLING_LETTERS) - 1] :]
    for piece in _PIECE.findall(prompt[asked_ends[-1] :]):
        rest = rest.removeprefix(piece)
    return rest


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and number >= 0 else None


@dataclass(frozen=True)
class Output:
    # By a group's name, the text that it matched.
    matched: dict[str, str]
    # All that was printed but the prompt, for telling why a call failed.
    log: str

    def _figure(self, name: str) -> float | None:
        return _number(self.matched.get(name, ""))

    def _between_s(self, start: str, end: str) -> float | None:
        first, last = self._figure(start), self._figure(end)
        return None if first is None or last is None or last < first else (last - first) / 1000

    @property
    def answer(self) -> str:
        return self.matched.get("answer", "")

    @property
    def ttft_s(self) -> float | None:
        for name, unit_s in TTFT_UNITS.items():
            if (figure := self._figure(name)) is not None:
                return figure * unit_s
        return self._between_s("began_ms", "first_token_ms")

    @property
    def prompt_tokens(self) -> int | None:
        return None if (count := self._figure("prompt_tokens")) is None else int(count)

    @property
    def decoded_tokens(self) -> int | None:
        return None if (count := self._figure("decoded_tokens")) is None else int(count)

    @property
    def decode_tps(self) -> float | None:
        seconds = self._between_s("first_token_ms", "ended_ms")
        by_timestamps = self.decoded_tokens / seconds if self.decoded_tokens and seconds else None
        return self._figure("decode_tps") or by_timestamps

    @property
    def fault(self) -> str | None:
        """Why this is not the output of a call that worked, whatever its exit status."""
        if said := self.matched.get("too_long") or self.matched.get("error"):
            return f"printed an error: {said.strip()[:200].rstrip('.')}"
        if "answer" not in self.matched:
            return "printed no answer"
        if not self.ttft_s:
            return "printed no TTFT"
        return "read no token" if self.prompt_tokens == 0 else None


def _matches(patterns: Sequence[str], text: str, groups: Sequence[str]) -> dict[str, re.Match[str]]:
    """A figure may be printed for a warm-up too, so each pattern's last match counts."""
    found: dict[str, re.Match[str]] = {}
    for pattern in map(re.compile, patterns):
        wanted = [name for name in groups if name in pattern.groupindex]
        matches = list(pattern.finditer(text)) if wanted else []
        for match in matches[:1] if "answer" in wanted else reversed(matches):
            found = {name: match for name in wanted if match[name] is not None} | found
    return found


def read_output(patterns: Sequence[str], prompt: str, stdout: str, others: str) -> Output:
    """`others` is the standard error and the report file. No figure is taken from the model's own words."""
    stdout, others = (_COLOUR.sub("", text).replace("\r\n", "\n") for text in (stdout, others))
    stdout = beside_answer = after_echo(stdout, prompt)
    found = _matches(patterns, stdout, ["answer"])
    if found:
        start, end = found["answer"].span("answer")
        beside_answer = stdout[:start] + stdout[end:]
    found |= _matches(patterns, f"{beside_answer}\n{others}", FIGURES)
    # An error may break into the answer.
    found |= _matches(patterns, log := f"{stdout}\n{others}", ["error", "too_long"])
    return Output({name: match[name] for name, match in found.items()}, log)
