"""Does what the planner asks: the controls, the passes, and the checks at each length."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from edgectx.checks.questions.probes import Questioner
from edgectx.core.index import SampleIndex
from edgectx.core.prompt import BATCH_TOKENS, Control, Probe, TimedPrompt
from edgectx.core.samples import CONTROLS, Json, Kind, Target, Unmeasured
from edgectx.core.settings import Settings
from edgectx.engines.engine import Engine, Step, Witnessed
from edgectx.metrics.paging import paging
from edgectx.run.ledger import Ledger
from edgectx.run.prepare import PreparedRun
from edgectx.run.readings import reading
from edgectx.run.reporter import ProgressReporter
from edgectx.run.steps import Process, Steps
from edgectx.search.actions import Action, Ask, Examine, Load, MoreNeedles, Pass, Read
from edgectx.search.judge import FAILS_AT_LOAD, judge, still_to_do
from edgectx.search.marginal import settled_failure
from edgectx.search.planner import next_action
from edgectx.search.regressions import decode_line_tps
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
    ) -> None:
        self._prepared, self._engine, self._ledger, self._reporter = prepared, engine, ledger, reporter
        self._evidence = SampleIndex(settings, prepared.plan, ledger.samples)
        self._trial = cache(prepared.workload.trial)
        self._more_needles = cache(self._write_more_needles)
        self._steps = Steps(settings.runtime, prepared, engine, ledger, reporter)
        self._questioner = Questioner(prepared, self._steps, reporter)

    @property
    def _process(self) -> Process | None:
        return self._steps.process

    def run(self) -> None:
        while action := next_action(self._evidence, self._reach()):
            if control := self._missing_control(action):
                self._run_control(control)
            elif isinstance(action, Load):
                self._steps.load(action.target, Load)
            elif isinstance(action, Pass):
                self._pass(action)
            elif isinstance(action, Examine):
                self._examine(action.target)
            elif isinstance(action, Ask):
                self._questioner.ask(action)
            elif isinstance(action, Read):
                self._questioner.read(action)
            elif self._steps.load(action.target, MoreNeedles):
                self._probe(action.target, Kind.NEEDLE, self._more_needles(action)[0], 0)

    def _reach(self) -> int:
        """The longest length whose prompt the open pass has been through."""
        if not (self._process and self._process.prefill):
            return 0
        done, plan = self._process.prefill["reached"][0], self._prepared.plan
        lengths = range(self._process.allocated, min(plan.floor, plan.targets[0].length) - 1, -LENGTH_STEP)
        near = (
            length
            for length in lengths
            if length < done + self._evidence.settings.answer_tokens + LENGTH_STEP
        )
        return next((length for length in near if len(self._trial(Target(length)).prompt) <= done), 0)

    def _write_more_needles(self, action: MoreNeedles) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        return self._prepared.workload.more_needles(action.target.length, action.round, action.count)

    def _missing_control(self, action: Action) -> Control | None:
        if isinstance(action, Load | Ask | Read):
            return None
        done = {(sample.target, sample.kind) for sample in self._ledger.samples if not sample.death}
        if isinstance(action, MoreNeedles):
            controls = list(self._more_needles(action)[1])
        else:
            targets = (action.target,) if isinstance(action, Examine) else (*action.shared, action.target)
            controls = [control for target in targets for control in self._trial(target).controls]
        return next((control for control in controls if (control.target, control.kind) not in done), None)

    def _run_control(self, control: Control) -> None:
        process, length = self._process, control.target.length
        fits = process and process.purpose is Control and process.allocated >= length
        if fits or self._steps.load(Target(length, CONTROLS), Control):
            sample = self._steps.score(control.target, control.kind, control.probe, 0)
            if not sample.death:
                self._reporter.timed(sample.data["evaluated"], sample.data["conditions"]["elapsed_s"])

    def _pass(self, action: Pass) -> None:
        target, trial = action.target, self._trial(action.target)
        shared = [self._trial(other) for other in action.shared]
        self._reporter.expect(trial, shared)
        if not self._steps.load(target, Pass) or FAILS_AT_LOAD & set(judge(self._evidence, target).failed):
            return

        def ask(step: Step) -> Json:
            self._steps.keep_text(trial.prompt)
            prefill = self._engine.prefill(step, trial, shared)
            return prefill if "death" in prefill else reading(prefill, trial.prompt) | prefill

        prefill = self._steps.step(target, Kind.PREFILL, ask).data
        # Paging slows the shorter lengths too, though at their own size they might not page.
        if self._process and self._prepared.plan.shared_pass and not paging(prefill):
            self._process.prefill = prefill
            self._read_off(prefill, [*action.shared, *self._first_too_slow(prefill, target)])
        if self._process and not prefill["stopped"]:
            again = [Kind.ANSWER] if action.repeat else []
            self._put_checks(trial, list(dict.fromkeys(again + still_to_do(self._evidence, target))))

    def _first_too_slow(self, prefill: Json, top: Target) -> list[Target]:
        """With this length on record, the one below it needs only a confirming pass."""
        settings = self._evidence.settings
        if not (settings.refine and settings.limits.ttft and prefill["reached"][1] > settings.limits.ttft):
            return []
        for target in map(Target, range(self._prepared.plan.floor, top.length, LENGTH_STEP)):
            timing = reading(prefill, self._trial(target).prompt)
            if timing["ttft_s"] is None or timing["ttft_s"] > settings.limits.ttft:
                return [target]
        return []

    def _read_off(self, prefill: Json, targets: Iterable[Target]) -> None:
        assert self._process
        for target in dict.fromkeys(targets):
            timing = reading(prefill, self._trial(target).prompt)
            if timing["stopped"] in (None, "ttft"):
                self._steps.keep_text(self._trial(target).prompt)
                self._ledger.take(target, Kind.PREFILL, self._process.allocated, timing.copy)

    def _examine(self, target: Target) -> None:
        assert self._process
        assert self._process.prefill
        if Kind.PREFILL in still_to_do(self._evidence, target):
            self._read_off(self._process.prefill, [target])
        trial = self._trial(target)
        # Decoding is slow, and with no limit and no baseline for it this figure decides nothing.
        if not (self._evidence.settings.limits.decode or decode_line_tps(self._evidence, target.length)):
            trial = replace(trial, max_answer_tokens=_BRIEF_ANSWER_TOKENS)
        self._put_checks(trial, still_to_do(self._evidence, target))

    def _answer(self, step: Step, trial: TimedPrompt) -> Json:
        answer, template = self._engine.generate(step, trial), self._prepared.template
        if "tokens" in answer:
            answer["text"] = template.tokenizer.decode(answer["tokens"][: answer["ended_at"]]).strip()
        marker = "text" in answer and answer.get("may_end", True) and template.turn_marker_in(answer["text"])
        # The user's own file may be a transcript, which a sound answer can quote.
        if marker and not (trial.target.case and marker in template.document(trial.prompt)):
            answer["turn_marker"] = marker
        return answer

    def _decoding_probe(self, trial: TimedPrompt) -> Probe:
        """Single tokens run other kernels than batches do, so the answer is scored again in a batch."""
        answer = self._evidence.latest(trial.target, Kind.ANSWER)
        assert answer
        prompt = trial.prompt.followed_by(tuple(answer["tokens"]))
        start = max(0, min(len(trial.prompt), len(prompt) - BATCH_TOKENS) - 1)
        return Probe(prompt, start, tuple(range(len(trial.prompt), len(prompt))))

    def _probe(self, target: Target, kind: Kind, probe: Probe | Unmeasured, anchor: int) -> None:
        assert self._process
        if isinstance(probe, Unmeasured):
            self._ledger.take(target, kind, self._process.allocated, {"unmeasured": probe.reason}.copy)
        else:
            self._steps.score(target, kind, probe, min(anchor, probe.start))

    def _was_read_whole(self, trial: TimedPrompt) -> bool:
        engine = self._engine
        assert isinstance(engine, Witnessed)
        evidence = self._steps.step(trial.target, Kind.WITNESS, lambda step: engine.witness(step, trial)).data
        return not ("truncated" in evidence or "unproven" in evidence)

    def _gate_is_lost(self, target: Target) -> bool:
        """Of a server, whose checks take minutes. The agent's are cheap, and tell more of the failure."""
        evidence = self._evidence
        gate_on_a_server = evidence.plan.server and evidence.settings.require is not None
        return gate_on_a_server and settled_failure(evidence, judge(evidence, target))

    def _put_checks(self, trial: TimedPrompt, kinds: list[Kind]) -> None:
        for kind in kinds:
            if self._process is None:
                return
            if kind is Kind.ANSWER:
                self._steps.step(trial.target, kind, lambda step: self._answer(step, trial))
            elif kind is Kind.WITNESS:
                if not self._was_read_whole(trial):
                    return
            elif not self._gate_is_lost(trial.target):
                probe = self._decoding_probe(trial) if kind is Kind.DECODING else trial.probes[kind]
                self._probe(trial.target, kind, probe, trial.anchor)
