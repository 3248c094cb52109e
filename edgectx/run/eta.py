"""Estimates the time left from the prefill speed seen so far."""

from collections.abc import Sequence

import numpy as np

from edgectx.core.requests import Span

# Until two depths have been timed: about the depth at which attention doubles a token's cost.
_USUAL_DOUBLING_DEPTH = 4096


class EtaEstimator:
    """A token's cost grows in a straight line with its depth."""

    def __init__(self) -> None:
        self._depths: list[float] = []
        self._costs_s: list[float] = []

    def observe(self, span: Span, seconds: float) -> None:
        start, end = span
        if end > start and seconds > 0:
            self._depths.append((start + end) / 2)
            self._costs_s.append(seconds / (end - start))

    def seconds_for(self, spans: Sequence[Span]) -> float | None:
        if not self._depths:
            return None
        depth, cost_s = float(np.mean(self._depths)), float(np.mean(self._costs_s))
        slope = cost_s / (_USUAL_DOUBLING_DEPTH + depth)
        if np.ptp(self._depths) >= 512:
            slope = max(0.0, float(np.polyfit(self._depths, self._costs_s, 1)[0]))
        return sum(
            (end - start) * max(0.0, cost_s + slope * ((start + end) / 2 - depth)) for start, end in spans
        )
