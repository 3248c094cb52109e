"""Prose with needles at given depths, as one run of tokens that any length can be cut from."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.prompting.wording import Wording
from edgectx.util.errors import InputError
from edgectx.util.units import round_down_length

# Sentences are counted one by one, and come to a few tokens fewer when joined.
_SLACK = 64
_FURTHEST_FROM_A_WORD = 4
_SHORTEST_USEFUL_LENGTH = 512
Planted = TypeVar("Planted")


def spread(start: float, end: float, count: int) -> list[int]:
    return [round(start + (end - start) * (index + 0.5) / count) for index in range(count)]


@dataclass(frozen=True)
class Haystack(Generic[Planted]):
    tokens: Tokens
    # The index just past each needle's last token.
    needle_ends: dict[Planted, int]

    def cut(self, tokenizer: Tokenizer, at_most: int) -> int:
        """The nearest place before `at_most` that splits no word or, failing that, no character."""
        places = range(at_most, max(0, at_most - _FURTHEST_FROM_A_WORD - 1), -1)
        words = (at for at in places if tokenizer.piece(self.tokens[at])[:1].isspace())
        characters = (at for at in places if tokenizer.begins_character(self.tokens[at]))
        return next(words, next(characters, at_most))


def build_haystack(
    sentences: Iterable[str],
    needles: Sequence[tuple[int, Planted, str]],
    length: int,
    wording: Wording,
    frame: Frame,
    tokenizer: Tokenizer,
) -> Haystack[Planted]:
    """Each needle's statement goes in at the last sentence end before its position."""
    parts = [frame.lead + wording.opening]
    count = len(frame.head) + len(tokenizer.encode(parts[0]))
    waiting, placed = list(needles), []
    for sentence in sentences:
        # Counted as it will stand in the text, where a word takes the space before it.
        size = len(tokenizer.encode_after_word((" " if sentence[-1] == " " else "") + sentence.rstrip(" ")))
        while waiting and count + size > waiting[0][0]:
            _, needle, statement = waiting.pop(0)
            parts.append(statement + (" " if statement.isascii() else ""))
            count += len(tokenizer.encode_after_word(" " + statement))
            placed.append((needle, statement.encode()))
        parts.append(sentence)
        count += size
        if count > length * 1.05 + _SLACK:
            break
    tokens = frame.head + tokenizer.encode("".join(parts))
    raw, ends = tokenizer.raw(tokens), tokenizer.ends(tokens)
    needle_ends = {
        needle: bisect_left(ends, raw.index(text) + len(text)) + 1 for needle, text in placed if text in raw
    }
    return Haystack(tokens, needle_ends)


def require_filled(haystack: Haystack[Planted], length: int, corpus: str) -> None:
    if len(haystack.tokens) <= length:
        fills = round_down_length(len(haystack.tokens) - 1)
        advice = f", or lengths up to {fills}" if fills >= _SHORTEST_USEFUL_LENGTH else ""
        raise InputError(
            f"the corpus ({corpus}) is too short for a length of {length}: it fills about "
            f"{len(haystack.tokens)} tokens, and edgectx never repeats it.",
            f"Give more text with --corpus{advice}.",
        )
