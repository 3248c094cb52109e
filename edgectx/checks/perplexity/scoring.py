"""Perplexity from log-probabilities, and the two lines that it is held against."""

import math
from collections.abc import Sequence
from statistics import fmean

from edgectx.checks.perplexity.flags import MAX_CONTROL, MAX_RATIO
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind, Work
from edgectx.core.sample_data import ScoredData

PERPLEXITY = Kind[ScoredData](
    "perplexity", "scoring perplexity", Work.SCORING, purpose="perplexity; the last 128 tokens are scored"
)
PERPLEXITY_CONTROL = Kind[ScoredData](
    "perplexity_control", "", Work.SCORING, control=True, purpose="the control for perplexity"
)
NOT_FINITE = "the model's output is not finite"
# Far above any vocabulary's size, and short of overflow.
_MAX_NATS = 700


def perplexity(logprobs: Sequence[float | None]) -> float | None:
    """None if a value isn't finite."""
    finite = [value for value in logprobs if value is not None]
    return math.exp(min(_MAX_NATS, -fmean(finite))) if len(finite) == len(logprobs) else None


def unlike_language(index: SampleIndex, control: float | None) -> str | None:
    """Garbage has a ratio of 1, so a control's perplexity must itself be sane."""
    most = MAX_CONTROL.of(index.settings) * index.plan.vocab_size
    if control is None:
        return f"even at a short length, {NOT_FINITE}"
    if control > most:
        return f"even at a short length, perplexity is {control:.4g}, above the {most:.4g} of a working model"
    return None


def over_the_limit(index: SampleIndex, ratio: float) -> str | None:
    most = MAX_RATIO.of(index.settings)
    return f"{ratio:.2f} times the control is over the limit of {most:g}" if ratio > most else None
