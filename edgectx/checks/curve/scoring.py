"""Perplexity at each position of one long reading, against the same tokens behind a short context."""

from collections.abc import Iterator
from functools import cached_property

from edgectx.checks.perplexity.scoring import perplexity
from edgectx.core.follow_ups import WINDOWS, Answers
from edgectx.core.results import LengthResult
from edgectx.core.samples import Json, Kind, Target
from edgectx.core.settings import CURVE
from edgectx.util.units import round_up_length

_POINTS = 16
# Up to here, the control's context is about as long as the whole.
_FIRST_POSITION = 512


class Curve:
    def __init__(self, answers: Answers, length: int) -> None:
        self._answers, self.length = answers, length
        self._passages = range(answers.evidence.plan.passages)
        step = round_up_length(length // _POINTS or 1)
        self._positions = [at for at in range(step, length, step) if at >= _FIRST_POSITION] + [length]

    def _target(self, passage: int, position: int) -> Target:
        return Target(self.length, f"{passage}@{position}")

    def steps(self) -> Iterator[tuple[Kind, Target, int, int]]:
        """Those still to do, with passage and position. A window goes on from the last one's cache."""
        for passage in self._passages if not self._fault else ():
            for kind in (Kind.WINDOW_CONTROL, Kind.WINDOW):
                for position in self._positions:
                    if not self._answers.outcome(kind, target := self._target(passage, position)):
                        yield kind, target, passage, position

    @cached_property
    def _fault(self) -> str | None:
        samples = (s for s in self._answers.samples if s.kind in WINDOWS)
        outcomes = (self._answers.outcome(sample.kind, sample.target) or {} for sample in samples)
        for outcome in (*outcomes, self._answers.cannot_load(self.length) or {}):
            if "death" in outcome or "unmeasured" in outcome:
                return str(outcome.get("unmeasured") or outcome["detail"])
        return None

    def _perplexity(self, kind: Kind, position: int) -> float | None:
        outcomes = (self._answers.outcome(kind, self._target(each, position)) for each in self._passages)
        return perplexity({"logprobs": [value for each in outcomes if each for value in each["logprobs"]]})

    def _point(self, position: int) -> Json:
        evidence = self._answers.evidence
        value, control = (self._perplexity(kind, position) for kind in (Kind.WINDOW, Kind.WINDOW_CONTROL))
        ratio, most = value / control if value and control else None, evidence.settings.thresholds
        fault = evidence.unlike_language(control) or (None if ratio else "the model's output is not finite")
        if ratio and ratio > most.max_perplexity_ratio:
            fault = f"{ratio:.2f} times the control is over the limit of {most.max_perplexity_ratio:g}"
        return {"position": position, "perplexity": value, "control": control, "ratio": ratio, "fault": fault}

    @cached_property
    def points(self) -> list[Json]:
        return [] if self._fault or any(self.steps()) else list(map(self._point, self._positions))

    @property
    def _collapse(self) -> Json | None:
        return next((point for point in self.points if point["fault"]), None)

    @property
    def holds_to(self) -> int:
        """What lies between a sound point and the collapse was not seen, and does not pass."""
        end = self._collapse["position"] if self._collapse else self.length + 1
        return max((point["position"] for point in self.points if point["position"] < end), default=0)

    def enter(self, row: LengthResult) -> bool:
        """Whether it has been judged."""
        if self._fault:
            row.unmeasured[CURVE] = self._fault
            row.reasons["error"] = f"{CURVE} was asked for and can't be measured: {self._fault}"
        elif (collapse := self._collapse) and row.context > self.holds_to:
            row.fail(CURVE, f"at position {collapse['position']}, {collapse['fault']}")
        elif row.context > self.holds_to:
            row.unmeasured[CURVE] = "the curve was not read this far"
            return False
        return True

    def to_json(self) -> Json:
        return {
            "length": self.length,
            "passages": len(self._passages),
            "points": self.points,
            "holds_to": self.holds_to if self.points else None,
            "collapses_at": self._collapse and self._collapse["position"],
            "unmeasured": self._fault or (None if self.points else "the run did not get this far"),
        }
