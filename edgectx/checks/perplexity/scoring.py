"""Scores from log-probabilities. In a sample, null stands for a value that isn't finite."""

import math
from statistics import fmean

from edgectx.core.samples import Json

# Far above any vocabulary's size, and short of overflow.
_MAX_NATS = 700


def perplexity(scored: Json) -> float | None:
    if None in scored["logprobs"]:
        return None
    return math.exp(min(_MAX_NATS, -fmean(scored["logprobs"])))


def greedy_hits(scored: Json) -> list[bool]:
    """For each token, whether greedy decoding would have given it."""
    pairs = zip(scored["logprobs"], scored["best_logprobs"], strict=True)
    return [own is not None and own == best for own, best in pairs]


def decoding_gap(scored: Json) -> float | None:
    """How far, in nats a token, an answer decoded token by token falls short of a batch's own choices."""
    if None in scored["logprobs"] or None in scored["best_logprobs"]:
        return None
    return fmean(best - own for own, best in zip(scored["logprobs"], scored["best_logprobs"], strict=True))
