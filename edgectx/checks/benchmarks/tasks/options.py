"""What a user may vary in a task."""

import math
from dataclasses import dataclass
from pathlib import Path

from edgectx.util.errors import InputError

_MAX_DEPTHS = 101


@dataclass(frozen=True, kw_only=True)
class TaskOptions:
    seed: int = 0
    # From 0 to 100. Without any, each question has a depth of its own, and any few of them span the text.
    depths: tuple[float, ...] = ()
    # How many to hide, in the tasks that let it vary.
    needles: int | None = None
    # For the task `needle`: the user's own statements, the question, and what the answer must hold.
    own_needles: tuple[str, ...] = ()
    own_question: str | None = None
    own_answers: tuple[str, ...] = ()
    # In place of the task's own room for the answer.
    answer_tokens: int | None = None
    answer_prefix: bool = True
    squad: Path | None = None
    hotpotqa: Path | None = None
    # LongBench's or L-Eval's data: a file, a folder, a zip or hf:ORG/REPO. By default, its name on the hub.
    data: str | None = None


def linear_depths(count: int) -> tuple[float, ...]:
    return tuple(round(100 * step / (count - 1)) for step in range(count)) if count > 1 else (50,)


def sigmoid_depths(count: int) -> tuple[float, ...]:
    """Crowded toward both ends."""
    evenly = (100 * step / (count - 1) for step in range(count)) if count > 1 else (50,)
    return tuple(x if x in (0, 100) else round(100 / (1 + math.exp((50 - x) / 10)), 3) for x in evenly)


def parse_depths(text: str) -> tuple[float, ...]:
    """A list such as "0,50,100", or a grid such as "linear:11" or "sigmoid:15"."""
    kind, _, count = text.strip().lower().partition(":")
    grid = {"linear": linear_depths, "sigmoid": sigmoid_depths}.get(kind)
    try:
        if grid:
            depths = grid(int(count or 11)) if 0 < int(count or 11) <= _MAX_DEPTHS else ()
        else:
            depths = tuple(float(item.strip().removesuffix("%")) for item in text.split(",") if item.strip())
    except ValueError:
        depths = ()
    if not depths or not all(0 <= depth <= 100 for depth in depths):
        raise InputError(
            f"--depths: {text!r} is not a set of depths.",
            f"Give percentages such as 0,50,100, or linear:N or sigmoid:N with N up to {_MAX_DEPTHS}.",
        )
    return tuple(sorted(set(depths)))
