"""Sums of the divergence at each scored token."""

from typing import Any, NotRequired

from edgectx.checks.fidelity.flags import TOLERANCE
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.results import LengthResult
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


def nats(value: float) -> str:
    return f"{value:.4f}" if value < 0.1 else f"{value:.3g}"


class Divergence(Metric):
    unit, tolerance, from_a_shared_pass = Unit(nats, nats), TOLERANCE, True

    def __init__(
        self, kind: Kind[DivergenceData], label: str, column: str, *, tells_quality: int = 0
    ) -> None:
        self.name, self.field, self.label, self.column = str(kind), f"{kind}_kl", label, column
        self.chart, self.tells_quality, self._kind = f"{label}, nats", tells_quality, kind

    def basis(self, index: SampleIndex) -> Any:
        """The reference, the scored tokens, and whether the figure is only a lower bound."""
        controls = (s.data for s in index.samples if s.kind == f"{self._kind}_control" and s.measured)
        scored = {(each.get("prompt_sha256"), each.get("lower_bound")) for each in controls}
        return index.plan.notes.get(self.name, {}).get("sha256"), scored

    def paired(self, index: SampleIndex, row: LengthResult) -> dict[Any, float]:
        if (data := index.latest(row.target, self._kind)) is None:
            return {}
        return {(data.get("prompt_sha256"), at): kl for at, kl in enumerate(data["kl"]) if kl is not None}
