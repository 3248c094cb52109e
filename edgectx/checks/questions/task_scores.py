"""One task's questions at one length, with their answers, their controls and the sums."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from edgectx.checks.questions.flags import MIN_TASK_CONTROL
from edgectx.checks.questions.groups import score_groups
from edgectx.checks.questions.interval import Estimate, mean_with_interval
from edgectx.checks.questions.kinds import QuestionData
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import TaskSpec
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target


def _why_unscored(outcome: Json) -> str | None:
    death = outcome["detail"] if "death" in outcome else None
    return outcome.get("unscored") or outcome.get("unmeasured") or death or None


def _graded(outcome: Json) -> Json:
    return {
        "answer": outcome.get("answer"),
        "cut": outcome.get("cut", False),
        "score": outcome.get("score"),
        "unscored": _why_unscored(outcome),
        "detail": outcome.get("grading", {}),
    } | {name: outcome[name] for name in ("answered_by",) if name in outcome}


def outcomes(
    index: SampleIndex,
    kind: Kind[QuestionData],
    part: TaskSpec,
    length: int | None,
    others: Mapping[Target, Json],
) -> dict[int, Json]:
    """By the question's number: the board's own outcome, or else the answer in `others`."""
    found = {}
    for number in range(part.most) if length else ():
        target = part.target(length or 0, number)
        own = index.follow_ups.outcome(kind, target)
        if outcome := own.data if own else others.get(target):
            found[number] = outcome
    return found


@dataclass
class TaskScores:
    index: SampleIndex
    part: TaskSpec
    asked: dict[int, Json]
    controls: dict[int, Json]

    @property
    def scores(self) -> list[float]:
        return [each["score"] for each in self.asked.values() if each.get("score") is not None]

    @property
    def unscored(self) -> int:
        return len(self.asked) - len(self.scores)

    @property
    def unscored_reasons(self) -> list[str]:
        return list(filter(None, map(_why_unscored, self.asked.values())))

    @property
    def estimate(self) -> Estimate:
        return mean_with_interval(self.scores, self.unscored)

    @property
    def at_best(self) -> float:
        return (sum(self.scores) + self.unscored) / len(self.asked)

    @property
    def control(self) -> float:
        """Of the questions asked here. One with no score is taken to be right, which is the stricter."""
        scores = (self.controls.get(number, {}).get("score") for number in self.asked)
        return fmean(1.0 if score is None else score for score in scores)

    @cached_property
    def groups(self) -> Json | None:
        """Scores by language and by tag. None for a task, and for a run stored before these were kept."""
        grouped = [(each["groups"], each.get("score")) for each in self.asked.values() if "groups" in each]
        return score_groups(grouped) if grouped else None

    @property
    def unasked_languages(self) -> list[str]:
        groups = [each["groups"] for each in self.asked.values() if "groups" in each]
        return sorted(
            {name for one in groups for name in one["languages"]} - {one["language"] for one in groups}
        )

    def _mean_control(self, numbers: Iterable[int]) -> float | None:
        scores = (self.controls.get(number, {}).get("score") for number in numbers)
        return fmean(known) if (known := [score for score in scores if score is not None]) else None

    def control_fault(self) -> str | None:
        """Of the first round alone, so that a task counts at every length or at none."""
        if len(self.controls) < self.part.count and not self.index.settings.budget:
            return None
        control = self._mean_control(range(self.part.count))
        least = MIN_TASK_CONTROL.of(self.index.settings)
        if control is None:
            first = next(iter(self.controls.values()), None)
            return None if first is None else f"its control has no score: {_why_unscored(first)}"
        if control < least:
            short = self.part.control_length
            return f"even at {short} tokens the model scores {control:.0%}, under the {least:.0%} needed"
        return None

    def does_not_fit(self) -> str | None:
        reasons = [each.get("unmeasured") for each in self.asked.values()]
        return reasons[0] if len(reasons) >= self.part.count and all(reasons) else None

    def to_json(self) -> Json:
        each = [
            {"id": outcome.get("id", str(number)), "number": number, **_graded(outcome)}
            | {"key": outcome.get("key", {}), "prompt_sha256": outcome.get("prompt_sha256")}
            | {"control": _graded(self.controls[number]) if number in self.controls else None}
            for number, outcome in self.asked.items()
        ]
        estimate = self.estimate if self.scores else None
        return {
            "score": estimate and estimate.mean,
            "interval": estimate and [estimate.low, estimate.high],
            "control": self._mean_control(self.asked or range(self.part.count)),
            "asked": len(self.asked),
            "planned": max(self.part.count, len(self.asked)),
            "unscored": self.unscored,
            "unmeasured": None,
            "each": each,
        } | ({"groups": self.groups} if self.groups else {})
