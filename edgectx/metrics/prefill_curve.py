"""Readings off a prefill's curve, whose points are tokens, seconds and peak memory."""

from bisect import bisect_left
from collections.abc import Sequence

Curve = Sequence[Sequence[float]]


def along(curve: Curve, tokens: float, column: int = 1) -> float:
    """Between points, on the line that joins them; past the last, on the line through the last two."""
    after = min(max(1, bisect_left([point[0] for point in curve], tokens)), len(curve) - 1)
    one, other = curve[after - 1], curve[after]
    return one[column] + (other[column] - one[column]) * (tokens - one[0]) / (other[0] - one[0])


def seconds_at(curve: Curve, tokens: int) -> float:
    return along(curve, tokens)


def peak_bytes_at(curve: Curve, tokens: int) -> float:
    # The first batch fills the compute buffer once, which is no trend.
    return along(curve, tokens, 2) if len(curve) > 2 else curve[-1][2]
