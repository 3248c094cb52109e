"""Retrieval, against the same needles at a short length."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, stdev

from edgectx.checks.perplexity.scoring import greedy_hits
from edgectx.core.samples import Json


def share_given(answer: str, name: str) -> float:
    """How much of the name, from its start, the answer holds. Under half could be any word's."""
    given = max(size for size in range(len(name) + 1) if name[:size] in answer)
    return given / len(name) if 2 * given >= len(name) else 0.0


def needle_scores(scored: Json) -> dict[int, float]:
    """By needle's number, the share of its answer that greedy decoding would give, or that a server gave."""
    if scored.get("answers"):
        pairs = zip(scored["needles"], scored["answers"], strict=True)
        return {needle["number"]: share_given(answer, needle["expected"]) for needle, answer in pairs}
    hits = iter(greedy_hits(scored))
    return {
        needle["number"]: fmean(all(list(islice(hits, size))) for size in needle["groups"])
        for needle in scored["needles"]
    }


@dataclass(frozen=True)
class Retrieval:
    score: float
    control: float
    ratio: float
    # The ratio's 95% interval.
    low: float
    high: float


def compare(scores: Mapping[int, float], controls: Mapping[int, float]) -> Retrieval:
    """Needles are paired with their own controls, so that a hard name doesn't widen the interval."""
    score, control = fmean(scores.values()), fmean(controls[number] for number in scores)
    if not control:
        return Retrieval(score, control, 0.0, 0.0, 0.0)
    ratio = score / control
    residuals = [scores[number] - ratio * controls[number] for number in scores]
    # Student's t at 97.5%, to within 0.02 from twelve needles up.
    t = 1.96 + 2.5 / (len(scores) - 1)
    reach = t * stdev(residuals) / math.sqrt(len(scores)) / control
    return Retrieval(score, control, ratio, max(0.0, ratio - reach), ratio + reach)
