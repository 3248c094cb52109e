"""The flags that the benchmarks and the user's cases share."""

from dataclasses import dataclass

from edgectx.core.setting import Setting
from edgectx.metrics.score import ScoreFlags
from edgectx.util.flag import FilePath, flag

MIN_TASK_RATIO = Setting(
    "thresholds", "min_task_ratio", "RATIO", "Against the control.", default=0.85, group="Tasks", gt=0, le=1
)
MIN_TASK_CONTROL = Setting(
    "thresholds", "min_task_control", "SCORE", "Below it, unmeasured.", default=0.5, group="Tasks", gt=0, le=1
)
MIN_TASK_SCORE = Setting(
    *("thresholds", "min_task_score", "SCORE", "From 0 to 1, whatever the control. Default: none."),
    group="Tasks",
    ge=0,
    le=1,
)
MIN_CASE_PASS = Setting(
    "thresholds", "min_case_pass", "SHARE", "Of your --cases, at each length.", default=0.8, ge=0, le=1
)


@dataclass(frozen=True, kw_only=True)
class QuestionFlags(ScoreFlags):
    budget: str | float | None = flag("Tasks", "TIME", "Board time for the questions, spread over them all.")
    answer_on: FilePath | None = flag(
        "Tasks", "BOARD", "host, or a faster board, answers the questions. The board repeats a few."
    )
