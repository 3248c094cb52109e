"""A length's whole row: what the pass showed, and what the exams did."""

from dataclasses import asdict
from functools import cached_property

from edgectx.checks.curve.scoring import Curve
from edgectx.checks.questions.group_score import GroupScore
from edgectx.checks.rag.grading.layers import score_layers
from edgectx.core.follow_ups import WINDOWS, Answers
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import FailureCause, Target
from edgectx.core.settings import CHECKS, CURVE
from edgectx.metrics.memory import judge_memory_of_questions
from edgectx.search.judge import judge, largest_passing
from edgectx.util.units import LENGTH_STEP

_FAILS_AS = {FailureCause.OOM: "oom", FailureCause.ALLOC: "alloc", FailureCause.TIMEOUT: "timeout"}


class Exams:
    def __init__(self, evidence: SampleIndex) -> None:
        self.evidence, self.answers = evidence, Answers(evidence)

    @cached_property
    def passes(self) -> list[LengthResult]:
        """The rows without the exams."""
        return [judge(self.evidence, target) for target in self.evidence.targets]

    @cached_property
    def top(self) -> int:
        """The verdict of the passes alone, or 0."""
        return largest_passing(self.evidence, self.passes) or 0

    @cached_property
    def curve(self) -> Curve | None:
        """It is read at the longest length that the board can hold, since the collapse may lie there."""
        if not self.evidence.plan.passages:
            return None
        if read := next((s for s in self.answers.samples if s.kind in WINDOWS), None):
            return Curve(self.answers, read.allocated)
        held = (r for r in self.passes if r.answer is not None and set(r.failed) <= set(CHECKS))
        return Curve(self.answers, length) if (length := max((r.context for r in held), default=0)) else None

    @property
    def targets(self) -> list[Target]:
        lengths = set(self.answers.lengths)
        if (curve := self.curve) and 0 < curve.holds_to < curve.length:
            lengths.add(curve.holds_to + LENGTH_STEP)
        return sorted({*self.evidence.targets, *map(Target, lengths)})

    def markings(self, length: int) -> list[GroupScore]:
        chosen = length == self.top or Target(length) in self.evidence.plan.targets
        return [GroupScore(self.answers, check, length, chosen) for check in self.evidence.plan.exams]

    def enter(self, row: LengthResult) -> bool:
        """Whether every exam has been judged at the row's length."""
        if not (self.evidence.plan.exams or self.evidence.plan.passages):
            return True
        row.deaths += [sample.described_death for sample in self.answers.deaths(row.context)]
        if self.evidence.plan.exams and (death := self.answers.fatal(row.context)):
            row.fail(_FAILS_AS.get(death["death"], "crash"), f"{death['detail']}, on a question")
        judge_memory_of_questions(row, self.evidence)
        judged = [marking.enter(row) for marking in self.markings(row.context)]
        if self.evidence.plan.passages:
            if self.curve is None:
                row.unmeasured[CURVE] = "no length was read to its end"
            judged.append(self.curve is not None and self.curve.enter(row))
        return all(judged)

    def row(self, target: Target) -> LengthResult:
        row = judge(self.evidence, target, self.enter)
        cases = (row.exams.get(check.name) for check in self.evidence.plan.exams if check.of_cases)
        if any(exam and exam["asked"] for exam in cases):
            row.layers = asdict(score_layers(row.exams))
        return row
