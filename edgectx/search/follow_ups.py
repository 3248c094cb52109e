"""Chooses the next questions, once the passes have shown which lengths are worth them."""

from collections.abc import Iterator, Sequence

from edgectx.checks.benchmarks.tasks.options import golden_step
from edgectx.checks.questions.group_score import GroupScore
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Kind, Target, TaskGroup
from edgectx.search.actions import Action, Ask, Pass, Question, Read
from edgectx.search.regressions import find_regressions, lower_scores
from edgectx.search.rows import Exams
from edgectx.util.units import LENGTH_STEP, middle_length


def _turn(check: TaskGroup, question: Question) -> float:
    """From 0 to 1. Cases and data sets are drawn from all over their file.

    A task goes in its own order, which spans the depths: in the order of golden steps its first questions
    would lie side by side. qa_1 has depths too, though a gate holds it against no control.
    """
    in_order = check.relative or check.name == "qa_1"
    return question.number / question.part.count if in_order else golden_step(question.number)


class _Examiner:
    def __init__(self, evidence: SampleIndex) -> None:
        self._exams, self._evidence, self._settings = Exams(evidence), evidence, evidence.settings
        self._top = self._exams.top
        self._asked = [target.length for target in evidence.plan.targets if target.length <= self._top]

    def _row(self, length: int) -> LengthResult:
        """Of the exams alone."""
        self._exams.enter(row := LengthResult(context=length))
        return row

    def _missing(self, marking: GroupScore, length: int, rounds: int) -> Iterator[Question]:
        if any(map(self._exams.answers.controls_died, marking.check.parts)):
            return
        for sheet in marking.sheets:
            part, wanted = sheet.part, sheet in marking.wanted
            numbers = range(min(part.most, part.count * (rounds if wanted else 1)))
            if short := part.control_length:
                yield from (
                    Question(Kind.QUESTION_CONTROL, short, part, n)
                    for n in numbers
                    if n not in sheet.controls
                )
            if wanted:
                yield from (Question(Kind.QUESTION, length, part, n) for n in numbers if n not in sheet.asked)

    def _rounds(self, marking: GroupScore) -> int:
        """A gate asks more while the result is marginal, and finishes a round that it has begun."""
        sheets = marking.wanted
        if not (self._settings.require and sheets):
            return 1
        begun = max(max(sheet.asked, default=0) // sheet.part.count + 1 for sheet in sheets)
        whole = all(len(sheet.asked) >= min(sheet.part.most, sheet.part.count * begun) for sheet in sheets)
        return begun + (whole and marking.marginal)

    def _batch(self, questions: Sequence[Question]) -> Ask | None:
        """Controls come first: a task whose control fails is not worth a long prompt."""
        if not questions or self._exams.answers.out_of_time:
            return None
        first = min(questions, key=lambda each: (each.kind is Kind.QUESTION, each.length))
        alike = (each for each in questions if (each.kind, each.length) == (first.kind, first.length))
        # The budget is looked at between actions.
        return Ask(Target(first.length), (first,) if self._settings.budget else tuple(dict.fromkeys(alike)))

    def _spread(self, lengths: Sequence[int]) -> Ask | None:
        """Under a budget every task and length gets its first question before any gets its second."""
        alive = [length for length in lengths if not self._exams.answers.fatal(length)]
        markings = [(length, marking) for length in alive for marking in self._exams.markings(length)]
        waiting = [
            (_turn(marking.check, each), each)
            for length, marking in markings
            for each in self._missing(marking, length, 1)
        ]
        first = min((turn for turn, _ in waiting), default=0)
        return self._batch([each for turn, each in waiting if turn == first])

    def _questions(self, length: int, *, all_checks: bool, first: Sequence[str] = ()) -> Ask | None:
        """Unless all are wanted, the first check that settles the length is the last."""
        row = self._row(length)
        if self._exams.answers.fatal(length):
            return None
        markings = sorted(self._exams.markings(length), key=lambda marking: marking.check.name not in first)
        asks = [self._batch(list(self._missing(each, length, self._rounds(each)))) for each in markings]
        unsettled = {marking.check.name for marking, ask in zip(markings, asks, strict=True) if ask}
        settled = bool(set(row.failed) - unsettled) or ("error" in row.reasons and not row.failed)
        return None if settled and not all_checks else next(filter(None, asks), None)

    def _read_curve(self) -> Read | None:
        curve = self._exams.curve
        steps = tuple(curve.steps()) if curve else ()
        return Read(Target(curve.length), steps) if curve and steps else None

    def gate(self) -> Action | None:
        passes = self._exams.passes
        if self._top < self._evidence.plan.targets[-1].length or find_regressions(
            self._evidence, passes, passes
        ):
            return None
        if reading := self._read_curve():
            return reading
        if (curve := self._exams.curve) and curve.holds_to < self._top:
            return None
        if self._settings.budget and (action := self._spread(self._asked)):
            return action
        for length in self._asked:
            if action := self._questions(length, all_checks=False):
                return action
            if self._settled(length) or lower_scores(self._evidence, self._exams.row(Target(length))):
                break
        return None

    def _settled(self, length: int) -> bool:
        row = self._row(length)
        return bool(row.failed or "error" in row.reasons)

    def _narrow(self, low: int, failing: LengthResult) -> Action | int:
        """The longest length that passes the exams, or what must be asked to find it."""
        high, passing = failing.context, low
        refine = self._settings.refine and not self._settings.budget
        while refine and failing.failed and high - low > LENGTH_STEP:
            length = middle_length(low, high)
            if ask := self._questions(length, all_checks=False, first=failing.failed):
                return ask
            if self._settled(length):
                high = length
            else:
                low = length
                passing = passing if any(each.too_short for each in self._exams.markings(length)) else length
        return passing

    def run(self) -> Action | None:
        lengths = sorted({*self._asked, self._top} - {0})
        if action := self._read_curve() or (self._spread(lengths) if self._settings.budget else None):
            return action
        low, failing = self._evidence.plan.floor - LENGTH_STEP, None
        for length in lengths:
            # Above a failure the lengths asked for still complete the table, unless the board dies there.
            if length in self._asked or failing is None:
                if action := self._questions(length, all_checks=length in self._asked):
                    return action
                if self._settled(length):
                    failing = failing or self._row(length)
                elif failing is None:
                    low = length
            if self._exams.answers.fatal(length):
                break
        found = self._narrow(low, failing) if failing else low
        return self._confirm(found) if isinstance(found, int) else found

    def _confirm(self, length: int) -> Pass | None:
        """The verdict's own length is always run cold."""
        if length < min(self._evidence.plan.floor, *self._asked, self._top) or not self._top:
            return None
        row = next((row for row in self._exams.passes if row.context == length), None)
        done = row and (row.status in ("fail", "error") or (row.status == "pass" and row.cold))
        return None if done else Pass(Target(length))


def next_exam(evidence: SampleIndex) -> Action | None:
    if not (evidence.plan.exams or evidence.plan.passages):
        return None
    examiner = _Examiner(evidence)
    return examiner.gate() if evidence.settings.require else examiner.run()
