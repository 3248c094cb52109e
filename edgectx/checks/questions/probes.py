"""Puts the exams' questions to the engine, and grades each answer on the host."""

from functools import partial

from edgectx.checks.questions.task import Grade, Item, Task
from edgectx.core.samples import EXAMS, Json, Kind, Target, Unmeasured
from edgectx.engines.engine import Step
from edgectx.run.prepare import PreparedRun
from edgectx.run.reporter import ProgressReporter
from edgectx.run.steps import Steps
from edgectx.search.actions import Ask, Question, Read


class Questioner:
    def __init__(self, prepared: PreparedRun, steps: Steps, reporter: ProgressReporter) -> None:
        self._papers, self._template = prepared.papers, prepared.template
        self._steps, self._reporter = steps, reporter

    def _open(self, action: Ask | Read) -> bool:
        """Scoring has a process of its own: its logits would count in the questions' peak memory."""
        process, purpose, length = self._steps.process, type(action), action.target.length
        is_open = process and process.purpose is purpose and process.allocated == length
        return bool(is_open) or self._steps.load(Target(length, EXAMS), purpose)

    def _answer(self, item: Item, reply: Json) -> str:
        """The reply as text. It begins with the template's thinking tag if that was still open."""
        tokens, text, ended_at = reply.pop("tokens", None), reply.pop("text", None), reply["ended_at"]
        if tokens is not None:
            return self._template.open_thought(item.answer_prefix) + self._template.tokenizer.decode(
                tokens[:ended_at]
            )
        # A server's count includes a thought that it sent apart from the text.
        if (ended_at or 0) > len(self._template.tokenizer.encode(text)):
            return str(text)
        # A server that can't continue a begun answer never saw the prefix close the thought.
        prefix = "" if reply.get("prefix_in") == "question" else item.answer_prefix
        return self._template.open_thought(prefix) + str(text)

    def _graded(self, exam: Task, item: Item, reply: Json) -> Json:
        answer, cut = self._answer(item, reply), reply["ended_at"] is None
        grade = Grade(Unmeasured(reply["invalid"])) if reply.get("invalid") else exam.grade(item, answer, cut)
        score = grade.score
        marks: Json = {"unscored": score.reason} if isinstance(score, Unmeasured) else {"score": score}
        return reply | marks | {"answer": answer, "cut": cut, "grading": grade.detail}

    def _put(self, question: Question, step: Step) -> Json:
        exam, number, length = self._papers.exams[question.part.name], question.number, question.length
        item = exam.item(length, number) if question.kind is Kind.QUESTION else exam.control(number)
        # Kept also where nothing could be asked, so that a language can't drop out of the count.
        asked: Json = {"groups": groups} if (groups := exam.groups(number)) else {}
        if isinstance(item, Unmeasured):
            return asked | {"unmeasured": item.reason}
        prompt = self._template.prompt_for(item)
        asked |= {
            "id": item.id,
            "key": item.key,
            "prompt_tokens": len(prompt),
            "prompt_sha256": prompt.sha256,
        }
        if (size := len(prompt) + item.answer_tokens) > length:
            return asked | {"unmeasured": f"with its answer it needs {size} tokens, and has {length}"}
        self._steps.keep_text(prompt)
        reply = self._steps.engine.ask(step, item, prompt)
        return asked | (reply if "death" in reply else self._graded(exam, item, reply))

    def ask(self, action: Ask) -> None:
        for done, question in enumerate(action.questions if self._open(action) else ()):
            self._reporter.questions_left(question, done, len(action.questions))
            target = question.part.target(question.length, question.number)
            if self._steps.step(target, question.kind, partial(self._put, question)).death:
                return

    def read(self, action: Read) -> None:
        passages = self._papers.passages
        assert passages
        for kind, target, *place in action.steps if self._open(action) else ():
            probe = passages.window(*place) if kind is Kind.WINDOW else passages.control(*place)
            if "logprobs" not in self._steps.score(target, kind, probe, 0).data:
                return
