"""Puts questions to the engine, and grades each answer on the host."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from edgectx.checks.check import Prober
from edgectx.checks.questions.task import Grade, Task
from edgectx.core.engine import Item
from edgectx.core.plan import Plan, TaskGroup
from edgectx.core.requests import Probe, StepContext
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.prompting.template import ChatTemplate


@dataclass(frozen=True)
class _Question:
    task: Task
    number: int
    length: int
    control: bool
    template: ChatTemplate
    span = None

    def _answer(self, item: Item, reply: Json) -> str:
        """The reply as text. It begins with the template's thinking tag if that was still open."""
        template = self.template
        tokens, text, ended_at = reply.pop("tokens", None), reply.pop("text", None), reply["ended_at"]
        if tokens is not None:
            return template.open_thought(item.answer_prefix) + template.tokenizer.decode(tokens[:ended_at])
        # An engine's count includes a thought that it sent apart from the text.
        if (ended_at or 0) > len(template.tokenizer.encode(text)):
            return str(text)
        # An engine that can't continue a begun answer never saw the prefix close the thought.
        prefix = "" if reply.get("prefix_in") == "question" else item.answer_prefix
        return template.open_thought(prefix) + str(text)

    def _graded(self, item: Item, reply: Json) -> Json:
        answer, cut, invalid = self._answer(item, reply), reply["ended_at"] is None, reply.get("invalid")
        grade = Grade(Unmeasured(invalid)) if invalid else self.task.grade(item, answer, cut)
        score = grade.score
        marks: Json = {"unscored": score.reason} if isinstance(score, Unmeasured) else {"score": score}
        return reply | marks | {"answer": answer, "cut": cut, "grading": grade.detail}

    def send(self, context: StepContext) -> Json:
        task, number = self.task, self.number
        item = task.control(number) if self.control else task.item(self.length, number)
        # Kept also where nothing could be asked, so that a language can't drop out of the count.
        asked: Json = {"groups": groups} if (groups := task.groups(number)) else {}
        if isinstance(item, Unmeasured):
            return asked | {"unmeasured": item.reason}
        prompt = self.template.prompt_for(item)
        asked |= {
            "id": item.id,
            "key": item.key,
            "prompt_tokens": len(prompt),
            "prompt_sha256": prompt.sha256,
        }
        if (size := len(prompt) + item.answer_tokens) > self.length:
            return asked | {"unmeasured": f"with its answer it needs {size} tokens, and has {self.length}"}
        context.keep_text(prompt)
        reply = context.engine.ask(context.step, item, prompt)
        return asked | (reply if "death" in reply else self._graded(item, reply))


class QuestionProber(Prober):
    def __init__(self, opened: Sequence[tuple[TaskGroup, Sequence[Task]]], template: ChatTemplate) -> None:
        self.tasks = {task.name: task for _, tasks in opened for task in tasks}
        self._groups, self._template = {group.name: group for group, _ in opened}, template

    def request(self, probe: Probe) -> _Question:
        name, number = probe.args
        return _Question(self.tasks[name], number, probe.target.length, probe.kind.control, self._template)

    def amend(self, plan: Plan) -> Plan:
        return replace(plan, exams=(*plan.exams, *self._groups.values()))

    def describe(self) -> dict[str, Json]:
        suites = {
            name: {"decided_by": [part.name for part in group.parts if part.decides]}
            for name, group in self._groups.items()
            if name not in self.tasks
        }
        return {name: task.describe() for name, task in self.tasks.items()} | suites
