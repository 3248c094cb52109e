"""Perplexity at each position of one long reading, against the same tokens behind a short context."""

from collections.abc import Iterator
from functools import cached_property

from edgectx.checks.perplexity.scoring import NOT_FINITE, over_the_limit, perplexity, unlike_language
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind, Work
from edgectx.core.requests import Probe
from edgectx.core.sample_data import Json, ScoredData
from edgectx.core.samples import Target
from edgectx.util.units import round_up_length

CURVE = "perplexity_curve"
_DOING = "reading the perplexity curve"
WINDOW = Kind[ScoredData]("window", _DOING, Work.SCORING, follow_up=True)
WINDOW_CONTROL = Kind[ScoredData]("window_control", _DOING, Work.SCORING, control=True, follow_up=True)
_POINTS = 16
# Up to here, the control's context is about as long as the whole.
_FIRST_POSITION = 512


class Curve:
    def __init__(self, index: SampleIndex, length: int) -> None:
        self._index, self._read, self.length = index, index.follow_ups, length
        self._passages = range(index.plan.passages)
        step = round_up_length(length // _POINTS or 1)
        self._positions = [at for at in range(step, length, step) if at >= _FIRST_POSITION] + [length]

    def _target(self, passage: int, position: int) -> Target:
        return Target(self.length, f"{passage}@{position}")

    def pending(self) -> Iterator[Probe]:
        """In an order in which each window goes on from the last one's cache."""
        for passage in self._passages if not self.fault else ():
            for kind in (WINDOW_CONTROL, WINDOW):
                for position in self._positions:
                    if not self._read.outcome(kind, target := self._target(passage, position)):
                        yield Probe(kind, target, (passage, position))

    @cached_property
    def fault(self) -> str | None:
        """Why it can't be read."""
        samples = (s for s in self._read.samples if s.kind in (WINDOW, WINDOW_CONTROL))
        outcomes = (
            *(self._read.outcome(s.kind, s.target) for s in samples),
            self._read.cannot_load(self.length),
        )
        return next((each.unmeasured or each.detail for each in outcomes if each and not each.measured), None)

    def _perplexity(self, kind: Kind[ScoredData], position: int) -> float | None:
        outcomes = (self._read.outcome(kind, self._target(each, position)) for each in self._passages)
        return perplexity([value for each in outcomes if each for value in each.data["logprobs"]])

    def _point(self, position: int) -> Json:
        value, control = (self._perplexity(kind, position) for kind in (WINDOW, WINDOW_CONTROL))
        ratio = value / control if value and control else None
        fault = unlike_language(self._index, control) or (None if ratio else NOT_FINITE)
        fault = (over_the_limit(self._index, ratio) if ratio else None) or fault
        return {"position": position, "perplexity": value, "control": control, "ratio": ratio, "fault": fault}

    @cached_property
    def points(self) -> list[Json]:
        return [] if self.fault or any(self.pending()) else list(map(self._point, self._positions))

    @property
    def collapse(self) -> Json | None:
        return next((point for point in self.points if point["fault"]), None)

    @property
    def holds_to(self) -> int:
        """What lies between a sound point and the collapse was not seen, and does not pass."""
        end = self.collapse["position"] if self.collapse else self.length + 1
        return max((point["position"] for point in self.points if point["position"] < end), default=0)

    def to_json(self) -> Json:
        return {
            "length": self.length,
            "passages": len(self._passages),
            "points": self.points,
            "holds_to": self.holds_to if self.points else None,
            "collapses_at": self.collapse and self.collapse["position"],
            "unmeasured": self.fault or (None if self.points else "the run did not get this far"),
        }
