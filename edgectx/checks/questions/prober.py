"""Puts questions to the engine, and grades each answer on the host."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from edgectx.board.profile import load_profile
from edgectx.checks.check import Prober
from edgectx.checks.drift import LISTED
from edgectx.checks.inputs import RunInputs
from edgectx.checks.questions.agreement import disagreement
from edgectx.checks.questions.answerer import Answerer
from edgectx.checks.questions.delegation import ANSWER_ON
from edgectx.checks.questions.early_stop import EARLY_STOP
from edgectx.checks.questions.kinds import ON_THE_HOST
from edgectx.checks.questions.order import sharing_order
from edgectx.checks.questions.pending import ORDER
from edgectx.checks.questions.task import Grade, Task
from edgectx.core.engine import Item
from edgectx.core.kinds import Work
from edgectx.core.plan import Plan, TaskGroup
from edgectx.core.prompt import Prompt
from edgectx.core.requests import Probe, StepContext
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.prompting.template import ChatTemplate


@dataclass(frozen=True)
class _Question:
    task: Task
    probe: Probe
    template: ChatTemplate
    answerer: Answerer | None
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

    def _ask_elsewhere(self, context: StepContext, item: Item, prompt: Prompt) -> Json:
        assert self.answerer
        listing, length = replace(item, listed=LISTED), self.probe.target.length
        reply = self.answerer.ask(listing, prompt, length, context.engine.keep_alive)
        if isinstance(reply, Unmeasured):
            return {"declined": reply.reason}
        return self._graded(item, reply) | {"size": len(prompt) + item.answer_tokens}

    def _ask_the_board(self, context: StepContext, item: Item, prompt: Prompt) -> Json:
        host = context.index.follow_ups.outcome(ON_THE_HOST[self.probe.kind], self.probe.target)
        theirs = host.data if host and "answer" in host.data else None
        reply = context.engine.ask(context.step, replace(item, listed=LISTED) if theirs else item, prompt)
        if "death" in reply:
            return reply
        if theirs and not reply.get("invalid"):
            reply["disagreement"] = disagreement(theirs, reply, self.template.tokenizer)
        return self._graded(item, reply)

    def send(self, context: StepContext) -> Json:
        task, (_, number), length = self.task, self.probe.args, self.probe.target.length
        item = task.control(number) if self.probe.kind.control else task.item(length, number)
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
        if (size := len(prompt) + item.answer_tokens) > length:
            return asked | {"unmeasured": f"with its answer it needs {size} tokens, and has {length}"}
        context.keep_text(prompt)
        ask = self._ask_elsewhere if self.probe.kind.work is Work.ELSEWHERE else self._ask_the_board
        return asked | ask(context, item, prompt)


def _delegation_note(inputs: RunInputs, answerer: Answerer, plan: Plan) -> Json:
    settings, options, unused = inputs.settings, inputs.options, None
    address = {"address": options.address} if options.address else {}
    if "fidelity" not in settings.checks:
        unused = "--checks none leaves out fidelity, which --answer-on needs"
    elif answerer.address == load_profile(os.fspath(options.board), address)[1].address:
        unused = "--answer-on names the board itself"
    elif reason := plan.impossible.get("fidelity"):
        unused = f"fidelity can't be measured ({reason})"
    if unused:
        inputs.progress.note(f"The board answers every question itself, since {unused}.")
    return {"name": answerer.name, "unused": unused, "in_a_series": inputs.in_a_series}


class QuestionProber(Prober):
    def __init__(
        self, opened: Sequence[tuple[TaskGroup, Sequence[Task]]], inputs: RunInputs, uneven: Collection[str]
    ) -> None:
        """`uneven` are the tasks of which one question may cost the engine much more than another."""
        self.tasks = {task.name: task for _, tasks in opened for task in tasks}
        self._groups, self._inputs, self._uneven = {group.name: group for group, _ in opened}, inputs, uneven
        # Tasks and cases share it, or each would wait for the other to let go of it.
        earlier = (each.answerer for each in inputs.earlier.values() if isinstance(each, QuestionProber))
        self.answerer: Answerer | None = next(earlier, None)
        if inputs.options.answer_on and not self.answerer:
            self.answerer = Answerer(inputs)

    def request(self, probe: Probe) -> _Question:
        return _Question(self.tasks[probe.args[0]], probe, self._inputs.template, self.answerer)

    def step_aside(self) -> None:
        if self.answerer:
            self.answerer.release()

    def close(self) -> None:
        self.step_aside()

    def _order(self, task: Task) -> list[int] | None:
        """Taken from the shortest length that can share a batch: longer prompts begin in the same way."""
        inputs, batch = self._inputs, self._inputs.settings.runtime.ubatch
        lengths = [target.length for target in inputs.workload.targets if target.length >= 2 * batch]
        if not (inputs.plan.shared_pass and lengths):
            return None
        items = (task.item(lengths[0], number) for number in range(task.count))
        prompts = [
            inputs.template.prompt_for(each).tokens if isinstance(each, Item) else () for each in items
        ]
        return sharing_order(prompts, batch)

    def _early_stop_note(self, task: Task) -> Json:
        languages = [groups["language"] for number in range(task.count) if (groups := task.groups(number))]
        # A run with a name is one to come back to, as a bench does to each job's last pass.
        may_pass = task.name not in self._uneven and self._inputs.options.run_id is None
        return {"may_pass": may_pass, "languages": languages}

    def amend(self, plan: Plan) -> Plan:
        inputs, notes = self._inputs, dict(plan.notes)
        if orders := {name: order for name, task in self.tasks.items() if (order := self._order(task))}:
            notes[ORDER] = notes.get(ORDER, {}) | orders
        if inputs.settings.require:
            own = {name: self._early_stop_note(task) for name, task in self.tasks.items()}
            notes[EARLY_STOP] = notes.get(EARLY_STOP, {}) | own
        if self.answerer and ANSWER_ON not in notes:
            notes[ANSWER_ON] = _delegation_note(inputs, self.answerer, plan)
        return replace(plan, exams=(*plan.exams, *self._groups.values()), notes=notes)

    def describe(self) -> dict[str, Json]:
        suites = {
            name: {"decided_by": [part.name for part in group.parts if part.decides]}
            for name, group in self._groups.items()
            if name not in self.tasks
        }
        return {name: task.describe() for name, task in self.tasks.items()} | suites
