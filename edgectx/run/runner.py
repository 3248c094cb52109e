"""Does what the planner asks: the controls, the timed prompts, their checks, and the follow-ups."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from edgectx.checks.check import Stage
from edgectx.core.engine import Engine, Step
from edgectx.core.kinds import ANSWER, PREFILL, Work
from edgectx.core.plan import Capability
from edgectx.core.prompt import TimedPrompt
from edgectx.core.requests import Control, Probe
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.core.samples import CONTROLS, FOLLOW_UPS, Target
from edgectx.core.settings import Settings
from edgectx.energy.meter import PowerMeter
from edgectx.metrics import decode
from edgectx.metrics.metric import regression_line
from edgectx.metrics.paging import paging
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.run.ledger import Ledger
from edgectx.run.prepare import PreparedRun
from edgectx.run.readings import reading
from edgectx.run.reporter import ProgressReporter
from edgectx.run.steps import Process, Steps
from edgectx.search.actions import Action, FollowUp, Load, Pass, RollBack, SecondLook
from edgectx.search.judge import FAILS_AT_LOAD, judge, still_to_do
from edgectx.search.marginal import settled_failure
from edgectx.search.planner import next_action
from edgectx.util.units import LENGTH_STEP

_BRIEF_ANSWER_TOKENS = 12


class Runner:
    def __init__(
        self,
        settings: Settings,
        prepared: PreparedRun,
        engine: Engine,
        ledger: Ledger,
        reporter: ProgressReporter,
        meter: PowerMeter | None = None,
        with_evidence: Callable[[Json, float], Json] = lambda data, _: data,
    ) -> None:
        self._settings, self._prepared, self._engine = settings, prepared, engine
        self._ledger, self._reporter, self._meter = ledger, reporter, meter or PowerMeter()
        self._steps = Steps(settings, prepared, engine, ledger, reporter, with_evidence)

    @property
    def _process(self) -> Process | None:
        return self._steps.process

    def run(self) -> None:
        while action := next_action(self._steps.index, self._reach()):
            if control := self._missing_control(action):
                self._run_control(control)
            elif isinstance(action, Load):
                self._steps.load(action.target, Load)
            elif isinstance(action, Pass):
                self._pass(action)
            elif isinstance(action, RollBack):
                self._roll_back(action.target)
            elif isinstance(action, FollowUp):
                self._follow_up(action)
            elif self._steps.load(action.target, SecondLook):
                self._steps.send(action.target, action.probe.kind, self._prepared.request(action.probe))

    def _reach(self) -> int:
        """The longest length whose prompt the open pass has been through."""
        if not (self._process and self._process.prefill):
            return 0
        done, plan = self._process.prefill["reached"][0], self._prepared.plan
        lengths = range(self._process.allocated, min(plan.floor, plan.targets[0].length) - 1, -LENGTH_STEP)
        near = (length for length in lengths if length < done + self._settings.answer_tokens + LENGTH_STEP)
        return next((n for n in near if len(self._prepared.timed_prompt(Target(n)).prompt) <= done), 0)

    def _missing_control(self, action: Action) -> Control | None:
        if isinstance(action, Load | FollowUp):
            return None
        if isinstance(action, SecondLook):
            probes = [action.probe]
        else:
            targets = (action.target,) if isinstance(action, RollBack) else (*action.shared, action.target)
            probes = [probe for target in targets for probe in self._prepared.timed_probes(target)]
        done = {(sample.target, sample.kind) for sample in self._ledger.samples if not sample.death}
        controls = (control for probe in probes for control in self._prepared.controls(probe))
        return next((control for control in controls if (control.target, control.kind) not in done), None)

    def _run_control(self, control: Control) -> None:
        process, length = self._process, control.target.length
        fits = process and process.purpose is Control and process.allocated >= length
        if fits or self._steps.load(Target(length, CONTROLS), Control):
            sample = self._steps.send(control.target, control.kind, control.request)
            if sample.measured:
                self._reporter.timed(sample.data["evaluated"], sample.data["conditions"]["elapsed_s"])

    def _follow_up(self, action: FollowUp) -> None:
        """Scoring has a process of its own: its logits would count in the requests' peak memory."""
        process, length = self._process, action.target.length
        purpose = action.probes[0].kind.work, action.probes[0].process
        is_open = process and process.purpose == purpose and process.allocated == length
        if not (
            is_open or purpose[0] is Work.ELSEWHERE or self._steps.load(Target(length, FOLLOW_UPS), purpose)
        ):
            return
        for done, probe in enumerate(action.probes):
            self._reporter.follow_up(probe, done, len(action.probes))
            sample = self._steps.send(probe.target, probe.kind, self._prepared.request(probe))
            # One reading goes on from step to step, so the rest of it would be unmeasured too.
            if sample.death or (sample.unmeasured and self._prepared.check_of(probe).stage is Stage.ONCE):
                return

    def _pass(self, action: Pass) -> None:
        target, timed = action.target, self._prepared.timed_prompt(action.target)
        shared = [self._prepared.timed_prompt(other) for other in action.shared]
        self._reporter.expect(timed, shared, self._prepared.spans)
        if not self._steps.load(target, Pass) or FAILS_AT_LOAD & set(judge(self._steps.index, target).failed):
            return

        def ask(step: Step) -> Json:
            self._expect(target)
            self._steps.keep_text(timed.prompt)
            prefill = self._meter.around(step.id, lambda: self._engine.prefill(step, timed, shared))
            return prefill if "death" in prefill else reading(prefill, timed.prompt) | prefill

        prefill = self._steps.step(target, PREFILL, ask).data
        # Paging slows the shorter lengths too, though at their own size they might not page.
        if self._process and self._prepared.plan.shared_pass and not paging(prefill):
            self._process.prefill = prefill
            self._read_off(prefill, [*action.shared, *self._first_too_slow(prefill, target)])
        if self._process and not prefill["stopped"] and not self._is_a_lost_guess(target):
            again = [Probe(ANSWER, target)] if action.repeat else []
            self._make_checks(timed, list(dict.fromkeys(again + still_to_do(self._steps.index, target))))

    def _is_a_lost_guess(self, target: Target) -> bool:
        """True for a length that only the search asked for, and that was too slow. Its checks can wait."""
        return target not in self._prepared.plan.targets and "ttft" in judge(self._steps.index, target).failed

    def _expect(self, target: Target) -> None:
        for probe in self._prepared.timed_probes(target):
            self._prepared.expect(probe, self._steps.index)

    def _first_too_slow(self, prefill: Json, top: Target) -> list[Target]:
        """With this length on record, the one below it needs only a confirming pass."""
        limit_s = MAX_TTFT.of(self._settings)
        if not (self._settings.refine and limit_s and prefill["reached"][1] > limit_s):
            return []
        for target in map(Target, range(self._prepared.plan.floor, top.length, LENGTH_STEP)):
            timing = reading(prefill, self._prepared.timed_prompt(target).prompt)
            if timing["ttft_s"] is None or timing["ttft_s"] > limit_s:
                return [target]
        return []

    def _read_off(self, prefill: Json, targets: Iterable[Target]) -> None:
        assert self._process
        for target in dict.fromkeys(targets):
            prompt = self._prepared.timed_prompt(target).prompt
            if (timing := reading(prefill, prompt))["stopped"] in (None, "ttft"):
                self._steps.keep_text(prompt)
                self._ledger.take(target, PREFILL, self._process.allocated, timing.copy)

    def _roll_back(self, target: Target) -> None:
        assert self._process
        assert self._process.prefill
        if not self._steps.index.finished(target, PREFILL):
            self._read_off(self._process.prefill, [target])
        index, timed = self._steps.index, self._prepared.timed_prompt(target)
        line = regression_line(decode.METRIC, index, LengthResult(context=target.length))
        # Decoding is slow, and with no limit and no baseline for it this figure decides nothing.
        if not (decode.MIN_DECODE.of(self._settings) or line):
            timed = replace(timed, max_answer_tokens=_BRIEF_ANSWER_TOKENS)
        self._make_checks(timed, still_to_do(index, target))

    def _answer(self, step: Step, timed: TimedPrompt) -> Json:
        answer = self._meter.around(step.id, lambda: self._engine.generate(step, timed))
        template = self._prepared.template
        if "tokens" in answer:
            answer["text"] = template.tokenizer.decode(answer["tokens"][: answer["ended_at"]]).strip()
        marker = "text" in answer and answer.get("may_end", True) and template.turn_marker_in(answer["text"])
        # The user's own file may be a transcript, which a sound answer can quote.
        if marker and not (timed.target.case and marker in template.document(timed.prompt)):
            answer["turn_marker"] = marker
        return answer

    def _is_wasted(self, probe: Probe) -> bool:
        """Without logits a check takes minutes, so a lost gate leaves it out. With them it is cheap."""
        index, cheap = self._steps.index, self._prepared.plan.can(Capability.LOGITS)
        if cheap or not (self._settings.require and self._prepared.check_of(probe).selectable):
            return False
        return settled_failure(index, judge(index, probe.target))

    def _make_checks(self, timed: TimedPrompt, probes: Sequence[Probe]) -> None:
        waiting = list(probes)
        while waiting and self._process:
            probe = waiting.pop(0)
            if probe.kind is ANSWER:
                self._steps.step(timed.target, ANSWER, lambda step: self._answer(step, timed))
            elif not self._is_wasted(probe):
                data = self._steps.send(timed.target, probe.kind, self._prepared.request(probe), timed).data
                if data.get("truncated") or data.get("unproven"):
                    return
                waiting += [probe] if data.get("unfinished") else []
