"""What the benchmarks and the user's cases share: each is a set of questions whose answers are graded."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from edgectx.checks.check import Check, Stage
from edgectx.checks.questions import answered_by, report
from edgectx.checks.questions.delegation import ANSWER_ON, BOARD, shows_fidelity, why_never
from edgectx.checks.questions.early_stop import settled
from edgectx.checks.questions.group_score import MIN_ANSWERS, GroupScore
from edgectx.checks.questions.kinds import HOST_CONTROL, HOST_QUESTION, QUESTION, QUESTION_CONTROL
from edgectx.checks.questions.pending import pending
from edgectx.core.blocks import Chart
from edgectx.core.index import SampleIndex
from edgectx.core.plan import Plan, TaskGroup
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target
from edgectx.core.settings import Settings
from edgectx.metrics.metric import baseline_figures
from edgectx.metrics.regression import lost, worse
from edgectx.metrics.score import Score
from edgectx.util.units import counted

# Beyond these, the prompts of questions stay in the store and the export.
_MAX_PROMPTS_SHOWN = 20


class QuestionCheck(Check):
    stage, kinds = Stage.EACH_LENGTH, (QUESTION, QUESTION_CONTROL, HOST_QUESTION, HOST_CONTROL)
    # Which of the plan's groups are its own.
    of_cases: bool

    def owns(self, name: str) -> bool:
        """True for the name of one of its tasks, suites or kinds of cases."""
        raise NotImplementedError

    def groups(self, plan: Plan) -> list[TaskGroup]:
        return [group for group in plan.exams if group.of_cases == self.of_cases]

    def entries(self, row: LengthResult) -> dict[str, Json]:
        return {name: entry for name, entry in row.exams.items() if self.owns(name)}

    def _scores(self, index: SampleIndex, length: int) -> list[GroupScore]:
        return [GroupScore(index, group, length) for group in self.groups(index.plan)]

    def relies_on(self, options: Any) -> Sequence[str]:
        return ("fidelity",) if options.answer_on else ()

    def is_on(self, settings: Settings, plan: Plan) -> bool:
        return bool(self.groups(plan))

    def score_names(self, plan: Plan) -> list[str]:
        return [group.name for group in self.groups(plan)]

    def pending(self, index: SampleIndex, target: Target) -> list[Probe]:
        return [probe for score in self._scores(index, target.length) for probe in pending(score)]

    def planned(self, probe: Probe) -> bool:
        return self.owns(probe.decides)

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        for score in self._scores(index, row.context):
            score.enter(row, settled(score))
        if ANSWER_ON in index.plan.notes and any(entry["asked"] for entry in row.exams.values()):
            row.enter("answered_by", answered_by.machine_of(row.exams.values()) or BOARD)

    def needs_timed_prompt(self, index: SampleIndex) -> bool:
        """It shows fidelity there, at the cost of one question."""
        delegates = ANSWER_ON in index.plan.notes and not why_never(index)
        return delegates and any(map(shows_fidelity, index.timed_rows))

    def is_complete(self, index: SampleIndex, row: LengthResult) -> bool:
        judged = (row.scores.get(name) is not None for name in self.score_names(index.plan))
        return all(judged) and not self.says_nothing_at(index, row.context)

    def says_nothing_at(self, index: SampleIndex, length: int) -> bool:
        return any(score.too_short for score in self._scores(index, length))

    def regressions(self, index: SampleIndex, row: LengthResult) -> Iterator[Json]:
        """A spent budget or a dead judge is no fault of the board's, and is an error instead."""
        if (then := baseline_figures(index, row.context)) is None:
            return
        for name, entry in self.entries(row).items():
            now = row.scores.get(name, entry["score"] if row.status == "pass" else None)
            # Without one of its tasks a suite's mean is over others, and may even rise.
            if name in then.tasks and entry["unmeasured"] and entry.get("left_out", True):
                yield lost(Score(name), row, then.exams.get(name), entry["unmeasured"])
            elif now is not None:
                yield from worse(Score(name), index, row, now)

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        gaps = {}
        for name, entry in self.entries(row).items():
            if entry["unmeasured"]:
                gaps[name] = entry["unmeasured"]
            elif name in row.scores and entry["asked"] < entry["planned"] and not entry.get("stopped_early"):
                gaps[name] = f"the budget left out {entry['planned'] - entry['asked']} of its questions"
        return gaps

    def remedy(self, row: LengthResult) -> str | None:
        if any(entry.get("left_out") for entry in self.entries(row).values()):
            return (
                "Choose an easier task or a longer length; or give --min-task-score, to ask it all the same."
            )
        return None

    def remarks(self, row: LengthResult) -> list[str]:
        asked = {name: entry["asked"] for name, entry in self.entries(row).items() if name in row.scores}
        few = [f"{name} on only {counted(n, 'question')}" for name, n in asked.items() if n < MIN_ANSWERS]
        machine = answered_by.machine_of(self.entries(row).values())
        return few + ([f"{self.name} answered on {machine}"] if machine else [])

    def result_notes(self, index: SampleIndex, rows: Sequence[LengthResult]) -> Iterator[str]:
        yield from answered_by.notes(rows, self.score_names(index.plan))
        for row in rows:
            for name, entry in self.entries(row).items():
                if entry.get("stopped_early"):
                    asked = counted(entry["asked"], "question")
                    yield (
                        f"{name} at {row.context}: the gate stopped after {asked}, since the rest could not "
                        "change its outcome. With --export it asks them all."
                    )

    def notes(self, result: Result) -> Iterable[str]:
        return report.notes(result, self.owns)

    def charts(self, result: Result) -> Iterable[Chart]:
        return report.charts(result, self.owns)

    def prompts_to_show(self, samples: Sequence[Sample]) -> Iterator[tuple[Sample, str]]:
        # The board's answer to a question comes after the host's, and is the one that counts.
        answers = {s.target: s for s in samples if s.kind in (QUESTION, HOST_QUESTION)}
        missed = (s for s in answers.values() if s.data.get("score", 1) < 1)
        own = [(s, task) for s in missed if self.owns(task := s.target.case.rpartition("#")[0])]
        return ((s, f"{task} {s.data['id']}, which lost marks") for s, task in own[:_MAX_PROMPTS_SHOWN])

    def flips(self, one: LengthResult, other: LengthResult) -> Iterable[tuple[str, Any, Any]]:
        return report.flips(self.entries(one), other.exams)
