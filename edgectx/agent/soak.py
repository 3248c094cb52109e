"""One round of a soak, summed up in a few figures however many requests it holds. Servers use it too."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from statistics import median
from typing import NamedTuple

from .lines import Json

# An answer of fewer tokens gives no decode speed.
MIN_TIMED_TOKENS = 8
_EARLY_TURNS = 4


class Timed(NamedTuple):
    ttft_s: float
    decode_tps: float | None


def order_of_speech(conversation: int, pieces: int) -> Iterator[int]:
    """Which piece of prose each turn takes. `pieces` is prime, so no two conversations go the same way."""
    stride = 1 + conversation // pieces % (pieces - 1)
    return ((conversation + turn * stride) % pieces for turn in count())


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def run_round(converse: Callable[[int], Iterable[Timed]], number: int, seconds: float) -> Json:
    """Holds whole conversations, from this `number` on, until `seconds` have passed."""
    began = time.monotonic()
    held: list[list[Timed]] = []
    while not held or time.monotonic() - began < seconds:
        held.append(list(converse(number + len(held))))
    later = [turn.ttft_s for turns in held for turn in turns[1:]]
    rates = [[turn.decode_tps for turn in turns if turn.decode_tps] for turns in held]
    return {
        "seconds": time.monotonic() - began,
        "conversations": len(held),
        "requests": sum(map(len, held)),
        "turn_ttft_s": _median(later),
        "worst_ttft_s": max(later, default=None),
        "decode_tps": _median(rate for each in rates for rate in each),
        # A conversation may take minutes, and a board be hot before the first has ended.
        "early_ttft_s": min((turn.ttft_s for turn in held[0][1:_EARLY_TURNS]), default=None),
        "early_decode_tps": max(rates[0][:_EARLY_TURNS], default=None),
        # With the context at its fullest, where decoding is slowest.
        "late_decode_tps": _median(rate for each in rates for rate in each[-3:]),
    }
