"""The samples of the exams, by what was asked."""

from collections import defaultdict
from collections.abc import Sequence

from edgectx.core.index import FINAL_DEATHS, PRODUCT_KINDS, TRIES, SampleIndex
from edgectx.core.samples import EXAMS, FailureCause, Json, Kind, Sample, Target, TaskSpec

_QUESTIONS = (Kind.QUESTION, Kind.QUESTION_CONTROL)
WINDOWS = (Kind.WINDOW, Kind.WINDOW_CONTROL)


def _last_word(attempts: Sequence[Sample]) -> Sample | None:
    """The attempt after which no other is made."""
    if not attempts:
        return None
    last = attempts[-1]
    # Scoring holds logits, and is tried again with fewer of them.
    final = last.death in FINAL_DEATHS and last.kind in (*PRODUCT_KINDS, *_QUESTIONS)
    tries = attempts[-TRIES:]
    return last if not last.death or final or (len(tries) == TRIES and all(s.death for s in tries)) else None


class Answers:
    def __init__(self, evidence: SampleIndex) -> None:
        self.evidence = evidence
        self.samples = [s for s in evidence.samples if s.of_an_exam and s.death is not FailureCause.GONE]
        self._attempts: dict[tuple[Kind, Target], list[Sample]] = defaultdict(list)
        for sample in self.samples:
            self._attempts[sample.kind, sample.target].append(sample)
        self.out_of_time = self._out_of_time()

    def _out_of_time(self) -> bool:
        """Whether one more question, as slow as the slowest, would overrun the budget."""
        asked = (sample for sample in self.samples if sample.kind not in WINDOWS)
        spent = [(sample.data.get("conditions") or {}).get("elapsed_s", 0.0) for sample in asked]
        budget = self.evidence.settings.budget
        return budget is not None and sum(spent) + max(spent, default=0.0) > budget

    def outcome(self, kind: Kind, target: Target) -> Json | None:
        """None for what is still to be asked. One that died for good has its `death`."""
        last = _last_word(self._attempts.get((kind, target), ()))
        return last.data if last else None

    def cannot_load(self, length: int) -> Json | None:
        outcome = self.outcome(Kind.LOAD, Target(length, EXAMS))
        return outcome if outcome and "death" in outcome else None

    def deaths(self, length: int) -> list[Sample]:
        return [sample for sample in self.samples if sample.death and sample.target.length == length]

    def fatal(self, length: int, kind: Kind = Kind.QUESTION) -> Json | None:
        """A question is the product's own work, so what kills it fails the length. A refusal is no death."""
        outcomes = (self.outcome(s.kind, s.target) for s in self.deaths(length) if s.kind is kind)
        died = (each for each in outcomes if each and each.get("death") not in (None, FailureCause.REFUSED))
        return next(died, None) or self.cannot_load(length) or self._recurring(length, kind)

    def _recurring(self, length: int, kind: Kind) -> Json | None:
        """Counts over all the questions: an engine that dies on each second request survives every retry."""
        own = (*self.evidence.product_kinds, kind) if kind is Kind.QUESTION else (kind,)
        deaths = [
            sample
            for sample in self.evidence.samples
            if sample.death not in (None, FailureCause.GONE, *FINAL_DEATHS)
            and sample.kind in own
            and sample.target.length == sample.allocated == length
        ]
        of_questions = [death for death in deaths if death.of_an_exam]
        if len(deaths) < TRIES or not of_questions:
            return None
        last = of_questions[-1].data
        return last | {"detail": f"{last['detail']}, for the second time at this length"}

    def controls_died(self, part: TaskSpec) -> Json | None:
        return self.fatal(part.control_length, Kind.QUESTION_CONTROL) if part.control_length else None

    @property
    def lengths(self) -> set[int]:
        """At which a question was asked."""
        return {sample.target.length for sample in self.samples if sample.kind is Kind.QUESTION}
