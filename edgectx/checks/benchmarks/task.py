"""A benchmark's task as a check: its questions, and their grades in both modes."""

import hashlib
from functools import lru_cache

from edgectx.checks.benchmarks.scoring.scorers import SCORERS, Mode, runaway_answer, score_answer
from edgectx.checks.benchmarks.tasks.question import Question
from edgectx.checks.benchmarks.tasks.question_source import QuestionSource
from edgectx.checks.questions.reply import cut_off_in_thinking, without_echo
from edgectx.checks.questions.task import Grade
from edgectx.core.engine import Item
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP, round_down_length

_CONTROL_LENGTHS = (512, 1024)
# Every task fits this, unless the user has made it huge.
_LONGEST_CONTROL = 4096
# Questions differ in size, so the control's length must hold a few of them.
_TRIED_FOR_SIZE = 3


class BenchmarkTask:
    def __init__(
        self, name: str, task: QuestionSource, samples: int, shortest: int, template: ChatTemplate
    ) -> None:
        self.name, self._task, self._template = name, task, template
        self.count = task.available(samples)
        if not self.count:
            raise InputError(f"{name} has no question that a formula can score.", "Choose another data set.")
        # A data set's document would lose its evidence to a short length.
        self.has_control = task.fills_length
        self._question = lru_cache(_TRIED_FOR_SIZE)(task.question)
        self.control_length, self._first = self._fit(shortest)
        self.free_text = SCORERS[self._first.metric].free_text

    def _fit(self, shortest: int) -> tuple[int, Question]:
        least, most = _CONTROL_LENGTHS
        start = max(least, min(most, round_down_length(shortest / 2)))
        for length in range(start, max(_LONGEST_CONTROL, shortest) + 1, LENGTH_STEP):
            tried = [self._question(length, number) for number in range(min(self.count, _TRIED_FOR_SIZE))]
            misfits = [each for each in tried if isinstance(each, Unmeasured)]
            if isinstance(first := tried[0], Question) and not misfits:
                return length, first
        raise InputError(f"{misfits[0].reason}.", "Give longer --lengths, or less room with --answer-tokens.")

    def item(self, length: int, number: int) -> Item | Unmeasured:
        question = self._question(length, number)
        if isinstance(question, Unmeasured):
            return question
        key = {"metric": question.metric, "expected": question.expected}
        key |= {name: getattr(question, name) for name in ("depth", "group", "remark")}
        return Item(question.id, question.message, question.answer_tokens, question.answer_prefix, key)

    def control(self, number: int) -> Item | Unmeasured:
        return self.item(self.control_length, number)

    def grade(self, item: Item, answer: str, cut: bool) -> Grade:
        # A console or a server that echoes the prompt would hand back the needle with it.
        own = without_echo(answer, item.message)
        strict, compatible = (
            score_answer(item.key["metric"], item.key["expected"], own, mode)
            for mode in (Mode.STRICT, Mode.COMPATIBLE)
        )
        flags = {"echoed": own != answer, "cut_off_in_thinking": cut_off_in_thinking(own)}
        detail = {"compatible": compatible} | {name: True for name, on in flags.items() if on}
        fault = runaway_answer(item.key["expected"], own, self._template.turn_marker_in(own), cut)
        return Grade(0.0, detail | fault) if fault and self._template.has_turns else Grade(strict, detail)

    def groups(self, number: int) -> Json:
        return {}

    def describe(self) -> Json:
        """The first question stands for the wording, the seed and the user's own needles and files."""
        first = self._first
        asked = f"{first.message}{first.answer_prefix}{first.expected}{first.answer_tokens}"
        return {
            "questions": self.count,
            "depths": list(self._task.grid),
            "control_length": self.control_length if self.has_control else None,
            "first_sha256": hashlib.sha256(asked.encode(errors="replace")).hexdigest()[:16],
        }
