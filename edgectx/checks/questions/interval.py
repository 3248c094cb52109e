"""Means of scores between 0 and 1, with their 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def _wilson(scores: Sequence[float]) -> Estimate:
    """Wilson's interval. Partial scores vary less than right-or-wrong ones, and count for more."""
    mean = fmean(scores)
    # One sample's worth of variance on each side keeps a few equal scores from seeming exact.
    spread = (sum((score - mean) ** 2 for score in scores) + 1) / (len(scores) * mean * (1 - mean) + 1)
    weight = _Z**2 * spread / len(scores)
    centre = (mean + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
    return Estimate(mean, max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)))


def mean_with_interval(scores: Sequence[float], unanswered: int = 0) -> Estimate:
    """Questions that got no answer earn nothing in the mean. The interval allows that they were right."""
    worst, best = (_wilson([*scores, *[assumed] * unanswered]) for assumed in (0.0, 1.0))
    return Estimate(worst.mean, worst.low, best.high)


def mean_of_means(parts: Sequence[Estimate]) -> Estimate:
    """Each part weighs the same, however many samples it has. Their errors add as independent ones."""
    mean = fmean(part.mean for part in parts)
    below = math.hypot(*(part.mean - part.low for part in parts))
    above = math.hypot(*(part.high - part.mean for part in parts))
    return Estimate(mean, mean - below / len(parts), mean + above / len(parts))
