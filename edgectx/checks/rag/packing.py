"""Fills a length with numbered evidence: the best candidates first, the last one trimmed to fit."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.util.seeded import Seeded

_CLOSE_ENOUGH_TOKENS = 8
_MIN_EVIDENCE_TOKENS = 32
_SHORTEST_PIECE_BYTES = 8
# A trim never leaves part of a word or a number: "170" must not become "17".
_BROKEN_WORD = re.compile(r"[0-9A-Za-z][0-9A-Za-z.,]{0,30}$")


@dataclass(frozen=True)
class Packed:
    # In the prompt's order, so that citation n is `passages[n - 1]`.
    passages: tuple[Chunk, ...]
    # Those of them that are candidates, in the order of their rank.
    evidence: tuple[Chunk, ...]
    # How many characters are left of the last candidate, where it was trimmed.
    trimmed_to: int | None
    tokens: int


def trimmed(chunk: Chunk, characters: int) -> Chunk:
    text = chunk.text[:characters]
    if re.match(r"[.,]?[0-9A-Za-z]", chunk.text[characters : characters + 2]):
        text = _BROKEN_WORD.sub("", text)
    # Under an id of its own it can't pass for the labelled chunk, whose point may be what was cut.
    return replace(chunk, id=f"{chunk.id}…", holds=(), text=text)


class _Supply:
    """The passages as one long text, of which a prompt takes the first so many characters."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self._coming, self._drawn = chunks, list[Chunk]()

    def first(self, characters: int) -> list[Chunk]:
        taken: list[Chunk] = []
        while characters > 0:
            if len(taken) == len(self._drawn):
                self._drawn.append(next(self._coming))
            chunk = self._drawn[len(taken)]
            if characters < len(chunk.text):
                piece = trimmed(chunk, characters)
                return [*taken, piece] if len(piece.text.encode()) >= _SHORTEST_PIECE_BYTES else taken
            taken.append(chunk)
            characters -= len(chunk.text) or 1
        return taken


def _most_that_fits(tokens_of: Callable[[int], int], empty: int, room: int) -> tuple[int, int]:
    """Characters and their tokens. It interpolates, since a count may be a request to a server."""
    low, low_tokens, high, high_tokens = 0, empty, None, 0
    guess, attempts = room - empty, 0
    while room - low_tokens > _CLOSE_ENOUGH_TOKENS and (high is None or high - low > 1):
        if (tokens := tokens_of(guess)) <= room:
            low, low_tokens = guess, tokens
        else:
            high, high_tokens = guess, tokens
        wanted, attempts = room - _CLOSE_ENOUGH_TOKENS // 2 - low_tokens, attempts + 1
        if high is None:
            guess = low + max(_SHORTEST_PIECE_BYTES, wanted * low // max(low_tokens - empty, low // 8, 1))
        elif attempts % 3 == 0:
            guess = (low + high) // 2
        else:
            guess = min(high - 1, low + max(1, wanted * (high - low) // (high_tokens - low_tokens)))
    return low, low_tokens


def pack(
    candidates: Sequence[Chunk],
    padding: Iterator[Chunk],
    arrange: Callable[[list[Chunk]], list[Chunk]],
    count: Callable[[Sequence[Chunk]], int],
    room: int,
) -> Packed | None:
    """`count` gives the whole prompt's tokens. None where `room` holds the question and little else."""
    supply, empty = _Supply(chain(candidates, padding)), count(())
    if room - empty < _MIN_EVIDENCE_TOKENS:
        return None
    characters, tokens = _most_that_fits(lambda size: count(arrange(supply.first(size))), empty, room)
    ranked = supply.first(characters)
    evidence = tuple(ranked[: len(candidates)])
    was_trimmed = evidence and evidence[-1] != candidates[len(evidence) - 1]
    return Packed(tuple(arrange(ranked)), evidence, len(evidence[-1].text) if was_trimmed else None, tokens)


def arranged(ranked: list[Chunk], order: str, seed: int, case_id: str) -> list[Chunk]:
    if order == "shuffled":
        return Seeded(seed, f"evidence/{case_id}").shuffled(ranked)
    return ranked[::-1] if order == "best-last" else ranked
