"""The flags of the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.questions.flags import MIN_TASK_CONTROL, MIN_TASK_RATIO, MIN_TASK_SCORE, QuestionFlags
from edgectx.util.flag import FilePath, flag

_TASKS = "Tasks"


@dataclass(frozen=True, kw_only=True)
class TaskFlags:
    """What may be varied in a benchmark's task."""

    depths: str | None = flag(_TASKS, "LIST", "0,50,100 or linear:N or sigmoid:N. For the grid: linear:11.")
    needles: int | None = flag(_TASKS, "N", "How many to hide, where the task lets it vary.")
    needle: Sequence[str] = flag(_TASKS, "TEXT", "A statement of your own to hide. May be repeated.", ())
    question: str | None = flag(_TASKS, "TEXT", "What to ask about your --needle, or after each --prompt.")
    answer: Sequence[str] = flag(_TASKS, "TEXT", "What the answer must hold. May be repeated.", ())
    squad: FilePath | None = flag(_TASKS, "FILE", "SQuAD, for qa_1. Default: a generated stand-in.")
    hotpotqa: FilePath | None = flag(_TASKS, "FILE", "HotpotQA, for qa_2. Default: a generated stand-in.")
    data: str | None = flag(_TASKS, "PATH", "LongBench's or L-Eval's file, folder or zip. Default: the hub.")


@dataclass(frozen=True, kw_only=True)
class BenchmarkFlags(TaskFlags, QuestionFlags):
    MODULE = "edgectx.checks.benchmarks.check"

    samples: int | None = flag(_TASKS, "N", "Questions of a task at each length. Default: 22 for each check.")
    min_task_ratio: float | None = MIN_TASK_RATIO.flag()
    min_task_control: float | None = MIN_TASK_CONTROL.flag()
    min_task_score: float | None = MIN_TASK_SCORE.flag()
