"""Retrieval, against the same needles at a short length."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, stdev
from typing import NotRequired

from edgectx.core.kinds import Kind, Work
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import Unmeasured
from edgectx.prompting.names import share_given
from edgectx.util.statistics import student_t

MIN_ASKED, MAX_ASKED = 12, 24
CONTROL_LENGTH = 512


class NeedleData(StepData):
    # Each with its number, name and depth.
    needles: list[Json]
    # What the engine answered, or else the log-probabilities of the right answers' tokens.
    answers: NotRequired[list[str]]
    logprobs: NotRequired[list[float | None]]
    best_logprobs: NotRequired[list[float | None]]


NEEDLE = Kind[NeedleData](
    "needle", "asking for needles", Work.EITHER, purpose="needles; the last names at the end are scored"
)
NEEDLE_CONTROL = Kind[NeedleData](
    "needle_control", "", Work.EITHER, control=True, purpose="a control for needles"
)


def control_name(group: int, round_: int) -> str:
    return f"needles {group + 1}" + (f", round {round_ + 1}" if round_ else "")


def too_short(length: int) -> Unmeasured:
    return Unmeasured(f"{length} tokens can't hold {MIN_ASKED} needles and their questions")


def _greedy_hits(scored: NeedleData) -> Iterator[bool]:
    """For each token, whether greedy decoding would have given it."""
    pairs = zip(scored["logprobs"], scored["best_logprobs"], strict=True)
    return (own is not None and own == best for own, best in pairs)


def needle_scores(scored: NeedleData) -> dict[int, float]:
    """By needle's number, the share of its name that the engine gave, or that greedy decoding would."""
    if scored.get("answers"):
        pairs = zip(scored["needles"], scored["answers"], strict=True)
        return {needle["number"]: share_given(answer, needle["expected"]) for needle, answer in pairs}
    hits = _greedy_hits(scored)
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
    reach = student_t(len(scores)) * stdev(residuals) / math.sqrt(len(scores)) / control
    return Retrieval(score, control, ratio, max(0.0, ratio - reach), ratio + reach)
