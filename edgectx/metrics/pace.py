"""Forecasts the time to the first token at any length, from the prefills that a run has timed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, linear_regression

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.metrics.prefill_curve import along

# Depths that lie closer than this say too little of how a token's cost grows.
_LEAST_SPREAD = 512
# Attention is then taken to double a token's cost at this depth.
_USUAL_DOUBLING_DEPTH = 4096


@dataclass(frozen=True)
class Pace:
    # Tokens, and the seconds that they took, in ascending order.
    points: Sequence[Sequence[float]]
    # A token at depth d costs first_s + d * growth_s.
    first_s: float
    growth_s: float
    answer_tokens: int

    def ttft_s(self, length: int) -> float:
        """Read off the timings as far as they go. Past them, a token's cost grows in line with its depth."""
        tokens, (reached, reached_s) = max(1, length - self.answer_tokens), self.points[-1]
        if tokens <= reached:
            return along(self.points, tokens)
        return reached_s + (tokens - reached) * (self.first_s + self.growth_s * (tokens + reached) / 2)


def _points(index: SampleIndex) -> list[tuple[float, float]]:
    """The longest prefill's curve. An engine that gives none has a point for each length."""
    prefills = index.everywhere(PREFILL)
    if curves := [each["curve"] for each in reversed(prefills) if len(each.get("curve", ())) > 2]:
        return [(point[0], point[1]) for point in max(curves, key=lambda curve: curve[-1][0])]
    timed = {each["reached"][0]: each["reached"][1] for each in prefills if each["reached"][0]}
    return [(0, 0.0), *sorted(timed.items())]


def pace_of(index: SampleIndex) -> Pace | None:
    """None if the run has timed no text."""
    points, image_tokens = _points(index), sum(frame.tokens for frame in index.plan.frames)
    # An image's pace says nothing of the text's.
    spans = [(one, other) for one, other in pairwise(points) if image_tokens <= one[0] < other[0]]
    costs = [((one[0] + other[0]) / 2, (other[1] - one[1]) / (other[0] - one[0])) for one, other in spans]
    if not (costs := [(depth, cost_s) for depth, cost_s in costs if cost_s > 0]):
        return None
    depths, costs_s = zip(*costs, strict=True)
    growth_s = fmean(costs_s) / (_USUAL_DOUBLING_DEPTH + fmean(depths))
    if depths[-1] - depths[0] >= _LEAST_SPREAD:
        growth_s = max(0.0, linear_regression(depths, costs_s).slope)
    return Pace(points, fmean(costs_s) - growth_s * fmean(depths), growth_s, index.settings.answer_tokens)
