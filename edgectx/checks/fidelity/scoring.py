"""Sums of the divergence at each scored token."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NotRequired

from edgectx.checks.fidelity.flags import TOLERANCE
from edgectx.core.sample_data import Json, StepData
from edgectx.metrics.metric import Metric, Unit


class DivergenceData(StepData):
    # KL divergence from the reference at each scored token, in nats. None where the engine left a token out.
    kl: list[float | None]
    # False if the board's output was NaN or infinite. Nothing else is known then.
    finite: bool
    # How often the likeliest token is the reference's.
    same_top: NotRequired[float]
    # True where the engine lists only its own best tokens, so that the true divergence is larger.
    lower_bound: NotRequired[bool]
    # The divergence between two sound ways of computing the control.
    floor: NotRequired[float]
    # The needles that only one of the two finds.
    flipped: NotRequired[list[Json] | None]


def known(data: DivergenceData) -> list[float]:
    return [value for value in data["kl"] if value is not None]


def interval(values: Sequence[float]) -> tuple[float, float]:
    """Of the mean, at 95%."""
    mean, reach = fmean(values), 1.98 * stdev(values) / math.sqrt(len(values))
    return mean - reach, mean + reach


def nats(value: float) -> str:
    return f"{value:.4f}" if value < 0.1 else f"{value:.3g}"


class Divergence(Metric):
    unit, tolerance, from_a_shared_pass = Unit(nats, nats), TOLERANCE, True

    def __init__(self, name: str, label: str, column: str) -> None:
        self.name, self.field, self.label, self.column = name, f"{name}_kl", label, column
        self.chart = f"{label}, nats"
