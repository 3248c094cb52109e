"""RULER's summary of scores by length. Scores here are on its scale, from 0 to 100."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean

from edgectx.core.samples import Unmeasured

# Llama-2-7B-chat's mean over the thirteen tasks at 4k.
RULER_THRESHOLD = 85.6
_SHARE_OF_CONTROL = 0.85
_MIN_CONTROL = 50.0


@dataclass(frozen=True)
class Averages:
    plain: float
    # Weighted by rank: 1 to n from the shortest length up, and n to 1.
    increasing: float
    decreasing: float


def averages(scores: Mapping[int, float]) -> Averages:
    ordered = [scores[length] for length in sorted(scores)]
    ranks = range(1, len(ordered) + 1)
    return Averages(fmean(ordered), fmean(ordered, ranks), fmean(ordered, ranks[::-1]))


def effective_length(
    scores: Mapping[int, float],
    threshold: float = RULER_THRESHOLD,
    *,
    contiguous: bool = True,
    inclusive: bool = False,
) -> int | None:
    """The longest length that scores above the threshold, or None.

    With `contiguous` every shorter length must pass too; RULER itself does not ask that. With `inclusive`
    a score equal to the threshold passes.
    """

    def passes(length: int) -> bool:
        # A mean of means may miss a tie by its last bit.
        excess = round(scores[length] - threshold, 9)
        return excess >= 0 if inclusive else excess > 0

    return max((takewhile if contiguous else filter)(passes, sorted(scores)), default=None)


def threshold_from_control(control: float, unanswered: float = 0.0) -> float | Unmeasured:
    """For use with `inclusive`. Without a floor, a model that is bad at every length would pass them all.

    `unanswered` is what the control lost by failed calls. They count as right, or they would lower the line.
    """
    if control < _MIN_CONTROL:
        return Unmeasured(f"the control scores {control:.1f}, under {_MIN_CONTROL:g}")
    return _SHARE_OF_CONTROL * (control + unanswered)
