"""Judges one length by one check that is made of questions."""

from functools import cached_property
from statistics import fmean

from edgectx.checks.questions.groups import LANGUAGE_NAMES
from edgectx.checks.questions.interval import Estimate, mean_of_means
from edgectx.checks.questions.task_scores import TaskScores
from edgectx.core.follow_ups import Answers
from edgectx.core.results import LengthResult
from edgectx.core.samples import Json, TaskGroup
from edgectx.core.settings import MIN_ANSWERS
from edgectx.util.units import counted

_NO_LINE = "scored, but held against neither a control nor a floor"


class GroupScore:
    def __init__(self, answers: Answers, check: TaskGroup, length: int, chosen: bool) -> None:
        """A length is `chosen` if it was asked for, or is the verdict of the passes."""
        self.check, self._answers, self._chosen = check, answers, chosen
        self._out_of_time = answers.out_of_time and chosen
        self._thresholds = thresholds = answers.evidence.settings.thresholds
        self.floor = thresholds.min_case_pass if check.of_cases else thresholds.min_task_score
        self.sheets = [TaskScores(answers, part, length) for part in check.parts]

    @cached_property
    def left_out(self) -> dict[str, str]:
        # Held against a floor, a mean over the easy tasks alone would be a false pass.
        by_control = self.check.relative and self.floor is None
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
        return fmean(sheet.control for sheet in self._counted) if self.check.relative else None

    @property
    def _line(self) -> float | None:
        control, thresholds = self._control, self._thresholds
        sound = control is not None and (self.floor != 0 or control >= thresholds.min_task_control)
        lines = (self.floor, thresholds.min_task_ratio * control if sound and control else None)
        # Nothing falls under a line of zero, so it is no check.
        return max(filter(None, lines), default=None)

    @property
    def marginal(self) -> bool:
        line = self._line if self._counted else None
        return line is not None and self._estimate.low < line < self._estimate.high

    def _why_unmeasured(self) -> str | None:
        sheets, parts = [sheet for sheet in self.wanted if sheet.part.decides], self.check.parts
        if not sheets or (self.floor is not None and self.left_out):
            name, reason = next(iter(self.left_out.items()))
            return reason if len(parts) == 1 else f"too few of its tasks can be measured; of {name}, {reason}"
        if not self.complete and (death := next(filter(None, map(self._answers.controls_died, parts)), None)):
            return f"the controls could not be run: {death['detail']}"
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
        least = self._thresholds.min_task_ratio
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
                        self.check.name, f"{where}, {passed} of {asked} pass, under the floor of {floor:.1%}"
                    )
                    return None
                if passed < needed:
                    unscored = counted(group["unscored"], "answer")
                    undecided.append(f"{where} it turns on {unscored} that could not be scored")
        return next(iter(undecided), None)

    def _decide(self, row: LengthResult) -> str | None:
        """Gives the reason if it can't be decided."""
        line, sheets = self._line, self._counted
        # A mean of means may miss a tie by its last bit.
        at_worst, at_best = self._estimate.mean + 1e-9, fmean(sheet.at_best for sheet in sheets) + 1e-9
        if line is not None and at_best < line:
            row.fail(self.check.name, self._shortfall(line))
        undecided = self._decide_languages(row, self.floor) if self.floor else None
        if self.check.name not in row.failed:
            if not any(sheet.scores for sheet in sheets) or (line is not None and at_worst < line):
                reasons = [reason for sheet in sheets for reason in sheet.unscored_reasons]
                unscored = counted(len(reasons), "answer")
                return f"it turns on {unscored} that could not be scored ({reasons[0]})"
            if undecided:
                return undecided
        if line is None:
            row.unmeasured[self.check.name] = _NO_LINE
        if self.marginal:
            row.marginal.append(self.check.name)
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
                "parts": [part.name for part in self.check.parts],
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

    def enter(self, row: LengthResult) -> bool:
        """Whether it has all that it is going to get."""
        name, over = self.check.name, self.complete or self._out_of_time
        for sheet in self.sheets:
            entry = sheet.to_json() | {"unmeasured": self.left_out.get(sheet.part.name)}
            row.exams.setdefault(sheet.part.name, entry)
        unmeasured = self._why_unmeasured() or (self._decide(row) if over else None)
        summary = self._summary() | {"unmeasured": unmeasured, "left_out": list(self.left_out)}
        row.exams[name] = {"control": None} | row.exams.get(name, {}) | summary
        row.scores[name] = row.exams[name]["score"] if over and not unmeasured else None
        if unmeasured:
            row.unmeasured[name] = unmeasured
        if self.too_short:
            return False
        if unmeasured:
            row.reasons["error"] = f"{name} was asked for and can't be measured: {unmeasured}"
        return over or unmeasured is not None
