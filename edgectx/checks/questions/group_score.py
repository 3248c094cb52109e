"""Judges one length by one group of tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean

from edgectx.checks.questions.delegation import ANSWER_ON, Delegation
from edgectx.checks.questions.flags import MIN_CASE_PASS, MIN_TASK_CONTROL, MIN_TASK_RATIO, MIN_TASK_SCORE
from edgectx.checks.questions.groups import LANGUAGE_NAMES
from edgectx.checks.questions.interval import Estimate, mean_of_means
from edgectx.checks.questions.kinds import QUESTION, QUESTION_CONTROL
from edgectx.checks.questions.task_scores import TaskScores, outcomes
from edgectx.core.index import SampleIndex
from edgectx.core.plan import TaskGroup
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target
from edgectx.util.units import counted

_NO_LINE = "scored, but held against neither a control nor a floor"


# A verdict says so if it rests on fewer, and a budget that leaves fewer decides nothing.
MIN_ANSWERS = 12


# A task's name, and a question's number.
Place = tuple[str, int]


class GroupScore:
    def __init__(
        self, index: SampleIndex, group: TaskGroup, length: int, sheets: Sequence[TaskScores] = ()
    ) -> None:
        self.group, self.index, self.length = group, index, length
        # False for a length that the search came to while it narrowed down.
        self._chosen = length == index.top or Target(length) in index.plan.targets
        self._out_of_time = index.follow_ups.out_of_time and self._chosen
        self.floor = (MIN_CASE_PASS if group.of_cases else MIN_TASK_SCORE).of(index.settings)
        self.of_questions, self.of_controls = Delegation(index, group, length), Delegation(index, group, None)
        self.sheets = sheets or [
            TaskScores(
                index,
                part,
                outcomes(index, QUESTION, part, length, self.of_questions.adopted),
                outcomes(index, QUESTION_CONTROL, part, part.control_length, self.of_controls.adopted),
            )
            for part in group.parts
        ]

    def supposing(self, more: Mapping[Place, Json]) -> "GroupScore":
        """As it would stand with these outcomes too."""
        sheets = [
            replace(s, asked=s.asked | {n: each for (task, n), each in more.items() if task == s.part.name})
            for s in self.sheets
        ]
        return GroupScore(self.index, self.group, self.length, sheets)

    @cached_property
    def left_out(self) -> dict[str, str]:
        # Held against a floor, a mean over the easy tasks alone would be a false pass.
        by_control = self.group.relative and self.floor is None
        reasons = {s.part.name: (by_control and s.control_fault()) or s.does_not_fit() for s in self.sheets}
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def wanted(self) -> list[TaskScores]:
        return [sheet for sheet in self.sheets if sheet.part.name not in self.left_out]

    @cached_property
    def _counted(self) -> list[TaskScores]:
        return [sheet for sheet in self.wanted if sheet.part.decides and sheet.asked]

    @property
    def complete(self) -> bool:
        return all(len(sheet.asked) >= sheet.part.count for sheet in self.wanted)

    @cached_property
    def _estimate(self) -> Estimate:
        return mean_of_means([sheet.estimate for sheet in self._counted])

    @property
    def _control(self) -> float | None:
        return fmean(sheet.control for sheet in self._counted) if self.group.relative else None

    @property
    def _line(self) -> float | None:
        control, settings = self._control, self.index.settings
        sound = control is not None and (self.floor != 0 or control >= MIN_TASK_CONTROL.of(settings))
        lines = (self.floor, MIN_TASK_RATIO.of(settings) * control if sound and control else None)
        # Nothing falls under a line of zero, so it is no check.
        return max(filter(None, lines), default=None)

    @property
    def marginal(self) -> bool:
        line = self._line if self._counted else None
        return line is not None and self._estimate.low < line < self._estimate.high

    def death_of_the_controls(self) -> Sample | None:
        lengths = filter(None, (part.control_length for part in self.group.parts))
        return next(filter(None, (self.index.follow_ups.fatal(n, of_controls=True) for n in lengths)), None)

    def why_unmeasured(self) -> str | None:
        sheets, parts = [sheet for sheet in self.wanted if sheet.part.decides], self.group.parts
        if not sheets or (self.floor is not None and self.left_out):
            name, reason = next(iter(self.left_out.items()))
            return reason if len(parts) == 1 else f"too few of its tasks can be measured; of {name}, {reason}"
        if not self.complete and (death := self.death_of_the_controls()):
            return f"the controls could not be run: {death.detail}"
        asked, planned = sum(len(s.asked) for s in sheets), sum(s.part.count for s in sheets)
        too_few = asked < min(planned, MIN_ANSWERS) or any(
            len(s.asked) < (s.part.depths or 1) for s in sheets
        )
        if self._out_of_time and too_few:
            return f"the budget allowed only {asked} of its {counted(planned, 'question')}"
        return None

    def _shortfall(self, line: float) -> str:
        score = self._estimate.mean
        if line == self.floor:
            return f"a score of {score:.1%} is under the floor of {line:.1%}"
        least = MIN_TASK_RATIO.of(self.index.settings)
        return f"a score of {score:.1%} is under {least:.0%} of the control's {self._control:.1%}"

    def _decide_languages(self, row: LengthResult, floor: float) -> str | None:
        """Holds each language to the floor. Gives the reason if that can't be decided."""
        undecided = [
            f"the budget allowed no case in {LANGUAGE_NAMES[name]}"
            for sheet in self._counted
            for name in sheet.unasked_languages
        ]
        for sheet in self._counted:
            for name, group in sheet.groups["languages"].items() if sheet.groups else ():
                passed, asked, needed = group["passed"], group["asked"], floor * group["asked"] - 1e-9
                where = f"in {LANGUAGE_NAMES[name]}"
                if passed + group["unscored"] < needed:
                    row.fail(
                        self.group.name, f"{where}, {passed} of {asked} pass, under the floor of {floor:.1%}"
                    )
                    return None
                if passed < needed:
                    unscored = counted(group["unscored"], "answer")
                    undecided.append(f"{where} it turns on {unscored} that could not be scored")
        return next(iter(undecided), None)

    def decide(self, row: LengthResult) -> str | None:
        """Gives the reason if it can't be decided."""
        line, sheets = self._line, self._counted
        # A mean of means may miss a tie by its last bit.
        at_worst, at_best = self._estimate.mean + 1e-9, fmean(sheet.at_best for sheet in sheets) + 1e-9
        if line is not None and at_best < line:
            row.fail(self.group.name, self._shortfall(line))
        undecided = self._decide_languages(row, self.floor) if self.floor else None
        if self.group.name not in row.failed:
            if not any(sheet.scores for sheet in sheets) or (line is not None and at_worst < line):
                reasons = [reason for sheet in sheets for reason in sheet.unscored_reasons]
                unscored = counted(len(reasons), "answer")
                return f"it turns on {unscored} that could not be scored ({reasons[0]})"
            if undecided:
                return undecided
        if line is None:
            row.unmeasured[self.group.name] = _NO_LINE
        if self.marginal:
            row.marginal.append(self.group.name)
        return None

    def _summary(self) -> Json:
        sheets = self._counted
        summary: Json = dict.fromkeys(("score", "interval", "ratio", "line"))
        if any(sheet.scores for sheet in sheets):
            estimate, control = self._estimate, self._control
            summary |= {"score": estimate.mean, "interval": [estimate.low, estimate.high], "line": self._line}
            summary |= {"control": control, "ratio": estimate.mean / control} if control else {}
        if len(self.sheets) > 1:
            summary |= {
                "parts": [part.name for part in self.group.parts],
                "asked": sum(len(sheet.asked) for sheet in self.wanted),
                "planned": sum(max(sheet.part.count, len(sheet.asked)) for sheet in self.wanted),
                "unscored": sum(sheet.unscored for sheet in self.wanted),
                "each": [],
            }
        return summary

    @property
    def too_short(self) -> bool:
        """A length that the search came to by itself, and that can't hold the questions, says nothing."""
        return not self._chosen and any(sheet.does_not_fit() for sheet in self.sheets)

    def _who_answered(self) -> Json:
        if ANSWER_ON not in self.index.plan.notes:
            return {}
        has_controls = any(part.control_length for part in self.group.parts)
        controls = {"controls_answered_by": self.of_controls.describe()} if has_controls else {}
        return {"answered_by": self.of_questions.describe()} | controls

    def enter(self, row: LengthResult, settled: LengthResult | None = None) -> None:
        """`settled` is the outcome, where a gate has it before the last answer."""
        name, over = self.group.name, self.complete or self._out_of_time or bool(settled)
        for sheet in self.sheets:
            entry = sheet.to_json() | {"unmeasured": self.left_out.get(sheet.part.name)}
            row.exams.setdefault(sheet.part.name, entry)
        unmeasured = None if settled else self.why_unmeasured() or (self.decide(row) if over else None)
        summary = self._summary() | {"unmeasured": unmeasured, "left_out": list(self.left_out)}
        summary |= self._who_answered() | ({"stopped_early": True} if settled else {})
        row.exams[name] = {"control": None} | row.exams.get(name, {}) | summary
        row.scores[name] = row.exams[name]["score"] if over and not unmeasured else None
        if settled and settled.failed:
            row.fail(name, settled.reasons[name])
        if unmeasured:
            row.unmeasured[name] = unmeasured
        if unmeasured and not self.too_short:
            row.reasons["error"] = f"{name} was asked for and can't be measured: {unmeasured}"

    @cached_property
    def rounds(self) -> int:
        """A gate asks more while the result is marginal, and finishes a round that it has begun."""
        if not (self.index.settings.require and (sheets := self.wanted)):
            return 1
        begun = max(max(sheet.asked, default=0) // sheet.part.count + 1 for sheet in sheets)
        whole = all(len(sheet.asked) >= min(sheet.part.most, sheet.part.count * begun) for sheet in sheets)
        return begun + (whole and self.marginal)

    def numbers(self, sheet: TaskScores) -> range:
        """Of the task's questions in the rounds so far."""
        rounds = 1 if sheet.part.name in self.left_out else self.rounds
        return range(min(sheet.part.most, sheet.part.count * rounds))

    @cached_property
    def unasked(self) -> list[Place]:
        return [(s.part.name, n) for s in self.wanted for n in self.numbers(s) if n not in s.asked]

    @property
    def unasked_controls(self) -> list[Place]:
        sheets = (sheet for sheet in self.sheets if sheet.part.control_length)
        return [(s.part.name, n) for s in sheets for n in self.numbers(s) if n not in s.controls]
