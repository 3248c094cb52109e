"""A toy metric, for the test that adds one: how long the answer's step took."""

from dataclasses import dataclass

from edgectx.core.kinds import ANSWER
from edgectx.core.setting import Setting
from edgectx.metrics.metric import SECONDS, Metric

LIMIT = Setting("limits", "max_stamina", "TIME", "Longest answer.")
TOLERANCE = Setting("tolerances", "stamina_tolerance", "SHARE", "A longer answer.", default=5.0)


@dataclass(frozen=True, kw_only=True)
class StaminaFlags:
    max_stamina: str | float | None = LIMIT.flag()
    stamina_tolerance: float | None = TOLERANCE.flag()


class Stamina(Metric):
    name, field, label = "stamina", "stamina_s", "stamina"
    column, chart, unit = "answer time", "Stamina, s", SECONDS
    limit, tolerance = LIMIT, TOLERANCE

    def read(self, index, row):
        answer = index.latest(row.target, ANSWER)
        return answer and answer["conditions"]["elapsed_s"]


METRIC = Stamina()
