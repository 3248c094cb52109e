"""A check's score from 0 to 1, as a metric."""

from dataclasses import dataclass
from typing import Any

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.setting import Setting
from edgectx.metrics.metric import SCORE, Metric

SCORE_TOLERANCE = Setting(
    "tolerances", "score_tolerance", "SCORE", "A lower score in a task or cases.", default=0.1, ge=0, le=1
)


@dataclass(frozen=True, kw_only=True)
class ScoreFlags:
    score_tolerance: float | None = SCORE_TOLERANCE.flag()


class Score(Metric):
    """Its check puts it in the row's `scores`, and judges it."""

    unit, more_is_worse, from_a_shared_pass = SCORE, False, True
    tolerance = SCORE_TOLERANCE

    def __init__(self, name: str) -> None:
        self.name = self.field = self.label = self.column = name

    def ratio(self, row: LengthResult) -> float | None:
        return None if row.scores.get(self.name) is None else row.exams.get(self.name, {}).get("ratio")

    def paired(self, index: SampleIndex, row: LengthResult) -> dict[Any, float]:
        asked = row.exams.get(self.name, {}).get("each", ())
        return {(each["id"], each["prompt_sha256"]): each["score"] or 0.0 for each in asked}
