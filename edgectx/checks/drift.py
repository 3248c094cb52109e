"""How far apart two answers to the same prompt are. Sound engines differ only by their rounding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from edgectx.core.chat import Place, TurnData
from edgectx.core.prompt import Tokens

# How many of the likeliest tokens are compared at each place. Every server that lists any allows so many.
LISTED = 5
# The limit is for a mean over this many places. Fewer vary more, and get a wider one.
_ENOUGH_PLACES = 8
# Rounding moves a rarer token's log-probability far, and no sampler would choose that token.
_RAREST = -10.0


def tokens_of(answer: TurnData) -> Tokens:
    """An engine that gives token ids can be led through the same answer again, and compared all along it."""
    return tuple(token for token, _ in answer.get("places", ()) if isinstance(token, int))


def _gap(one: Place, other: Place) -> float:
    """The mean difference in log-probability. A token that one list lacks is below that list's last."""
    ours, theirs = (
        {token: max(value, _RAREST) for token, value in reversed(each[1])} for each in (one, other)
    )
    gaps = [abs(ours[token] - theirs[token]) for token in ours.keys() & theirs.keys()]
    for listing, lacking in ((ours, theirs), (theirs, ours)):
        gaps += [
            max(0.0, listing[token] - min(lacking.values())) for token in listing.keys() - lacking.keys()
        ]
    return fmean(gaps)


def _distances(one: Sequence[Place], other: Sequence[Place]) -> Iterator[float]:
    """At each place, as far as the one where the answers part."""
    for ours, theirs in zip(one, other, strict=False):
        yield _gap(ours, theirs)
        if ours[0] != theirs[0]:
            return


@dataclass(frozen=True)
class Drift:
    # In nats, as a mean over so many places.
    distance: float
    places: int

    def line(self, limit: float) -> float:
        return limit * math.sqrt(max(1.0, _ENOUGH_PLACES / self.places))


def drift(one: TurnData, other: TurnData) -> Drift | None:
    """None if the answers differ, and the engine gave no probabilities: a near tie may have parted them."""
    if distances := list(_distances(one.get("places", ()), other.get("places", ()))):
        return Drift(fmean(distances), len(distances))
    return Drift(0.0, 1) if one["text"] == other["text"] else None
