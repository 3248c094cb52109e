"""When a timing has gone on long enough. A prefill's curve has points of tokens, seconds and peak memory."""

from __future__ import annotations

import math
import os

from .lines import Json
from .memory import process_status

# A smaller batch misses the fast attention kernel, and takes three times as long for each token.
FAST_BATCH = 64
_STEADY_WITHIN, _SHORTEST_STEADY_S = 0.03, 0.25


def _pace_s(curve: list[list[float]]) -> float:
    """Of a token in the last batch. Later ones are no quicker."""
    (earlier, earlier_s, _), (done, done_s, _) = curve[-2:]
    return (done_s - earlier_s) / (done - earlier)


def _is_too_late(step: Json, curve: list[list[float]], goal: int) -> bool:
    """True if the prefill is sure to reach `goal` too late to be even marginal."""
    done, done_s, _ = curve[-1]
    return bool(done_s + (goal - done) * _pace_s(curve) > step["max_ttft"] * (1 + step["ttft_margin"]))


def crossed_limit(step: Json, curve: list[list[float]], goal: int, after_an_image: bool) -> str | None:
    if step["max_swap"] and process_status(os.getpid()).get("VmSwap", 0) > step["max_swap"]:
        return "swap"
    if step["max_memory"] and curve[-1][2] > step["max_memory"]:
        return "memory"
    # An image's pace says nothing of the text's.
    goal = int(curve[-1][0]) if after_an_image else goal
    if step["max_ttft"] and curve[-1][1] > step["max_ttft"] and _is_too_late(step, curve, goal):
        return "ttft"
    return None


def worth_reading(step: Json, curve: list[list[float]], goal: int, after_an_image: bool) -> int:
    """How far the next batch need go. Where the goal is lost, that is to just past the TTFT limit.

    The first batch is no guide, since it fills the buffers.
    """
    if after_an_image or len(curve) < 3 or not (step["max_ttft"] and _is_too_late(step, curve, goal)):
        return goal
    done, done_s, _ = curve[-1]
    batches = math.ceil((step["max_ttft"] - done_s) / _pace_s(curve) / FAST_BATCH)
    return min(goal, int(done) + FAST_BATCH * max(1, batches))


def is_steady(times_s: list[float]) -> bool:
    """True if the two halves of an answer came at the same speed. It takes the time of each token."""
    half = len(times_s) // 2
    first, second = times_s[half] - times_s[0], times_s[-1] - times_s[-1 - half]
    return first + second >= _SHORTEST_STEADY_S and abs(first - second) <= _STEADY_WITHIN * first
