"""Does what the planner asks, on the engine, and enters each outcome in the ledger."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

from edgectx.engines.engine import Engine, Step
from edgectx.errors import BoardError
from edgectx.run.ledger import Ledger
from edgectx.run.materials import Materials
from edgectx.run.narrator import Narrator
from edgectx.run.questions import put
from edgectx.run.readings import reading
from edgectx.samples import CONTROLS, EXAMS, Death, Json, Kind, Sample, Target, Unmeasured
from edgectx.scoring.paging import paging
from edgectx.search.actions import Action, Ask, Examine, Load, MoreNeedles, Pass, Question, Read
from edgectx.search.evidence import PRODUCT_KINDS, Evidence
from edgectx.search.judge import FAILS_AT_LOAD, judge, still_to_do
from edgectx.search.planner import next_action
from edgectx.settings import Settings
from edgectx.tasks.trial import BATCH_TOKENS, Control, Probe, Prompt, Trial
from edgectx.units import LENGTH_STEP

_LEAN_ROWS = 2
_BRIEF_ANSWER_TOKENS = 12
_MOST_LOST_JOBS = 5


@dataclass
class _Process:
    """The engine's process that is open on the board."""

    name: str
    purpose: type[Action | Control]
    allocated: int
    # Set once a prefill is in its cache that shorter lengths may share.
    prefill: Json | None = None


class Runner:
    def __init__(
        self,
        settings: Settings,
        materials: Materials,
        engine: Engine,
        ledger: Ledger,
        narrator: Narrator,
    ) -> None:
        self._materials, self._engine, self._ledger, self._narrator = materials, engine, ledger, narrator
        self._evidence = Evidence(settings, materials.plan, ledger.samples)
        self._trial = cache(materials.workload.trial)
        self._more_needles = cache(self._write_more_needles)
        self._process: _Process | None = None
        self._lost_jobs = 0

    def run(self) -> None:
        while action := next_action(self._evidence, self._reach()):
            if control := self._missing_control(action):
                self._run_control(control)
            elif isinstance(action, Load):
                self._load(action.target, Load)
            elif isinstance(action, Pass):
                self._pass(action)
            elif isinstance(action, Examine):
                self._examine(action.target)
            elif isinstance(action, Ask):
                self._ask(action)
            elif isinstance(action, Read):
                self._read(action)
            elif self._load(action.target, MoreNeedles):
                self._probe(action.target, Kind.NEEDLE, self._more_needles(action)[0], 0)

    def _reach(self) -> int:
        """The longest length whose prompt the open pass has been through."""
        if not (self._process and self._process.prefill):
            return 0
        done, plan = self._process.prefill["reached"][0], self._materials.plan
        lengths = range(self._process.allocated, min(plan.floor, plan.targets[0].length) - 1, -LENGTH_STEP)
        near = (
            length
            for length in lengths
            if length < done + self._evidence.settings.answer_tokens + LENGTH_STEP
        )
        return next((length for length in near if len(self._trial(Target(length)).prompt) <= done), 0)

    def _step(self, target: Target, kind: Kind, ask: Callable[[Step], Json]) -> Sample:
        process, step_id, replaying = self._process, self._ledger.next_step_id, self._ledger.replaying
        assert process

        def measure() -> Json:
            return ask(Step(step_id, process.name, self._narrator.begin(target, kind)))

        sample = self._ledger.take(target, kind, process.allocated, measure)
        self._engine.recall(sample)
        if sample.death:
            self._process = None
            if not replaying:
                self._mourn(sample)
        return sample

    def _mourn(self, sample: Sample) -> None:
        if sample.death is not Death.GONE:
            self._narrator.progress.note(f"At {sample.allocated} tokens: {sample.data['detail']}.")
            return
        self._lost_jobs += 1
        if self._lost_jobs > _MOST_LOST_JOBS:
            raise BoardError("the board's job keeps ending between steps.", "Give a longer --lease.")

    def _load(self, target: Target, purpose: type[Action | Control]) -> bool:
        """Loads that only look at memory share a process. Anything timed gets a fresh one."""
        if purpose is Load and self._process and self._process.purpose is Load:
            self._process.allocated = target.length
        else:
            self._process = _Process(self._ledger.next_step_id, purpose, target.length)
        forecast = {"forecast": self._materials.forecast(target.length, self._evidence.settings.runtime)}
        return not self._step(
            target, Kind.LOAD, lambda step: self._engine.load(step, target.length) | forecast
        ).death

    def _write_more_needles(self, action: MoreNeedles) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        return self._materials.workload.more_needles(action.target.length, action.round, action.count)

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
        if fits or self._load(Target(length, CONTROLS), Control):
            sample = self._score(control.target, control.kind, control.probe, 0)
            if not sample.death:
                self._narrator.timed(sample.data["evaluated"], sample.data["conditions"]["elapsed_s"])

    def _rows(self) -> int:
        """How many rows of logits to hold at once: edgectx's own needs must not kill a length that works."""
        samples = self._ledger.samples
        if self._materials.plan.server or any(
            s.death in (Death.OOM, Death.ALLOC) and s.kind not in PRODUCT_KINDS for s in samples
        ):
            return _LEAN_ROWS
        spare = next(s.data["conditions"] for s in reversed(samples) if "memory" in s.data)[
            "lowest_available_bytes"
        ]
        # The engine holds each row twice, as 4-byte floats.
        return int(max(_LEAN_ROWS, min(BATCH_TOKENS, spare // 4 // (8 * self._materials.plan.vocab_size))))

    def _keep_text(self, prompt: Prompt) -> None:
        self._ledger.keep_text(prompt.sha256, self._materials.chats.tokenizer.decode(prompt.tokens))

    def _score(self, target: Target, kind: Kind, probe: Probe, anchor: int) -> Sample:
        def ask(step: Step) -> Json:
            if kind not in (Kind.DECODING, Kind.WINDOW, Kind.WINDOW_CONTROL):
                self._keep_text(probe.prompt)
            scored = self._engine.score(step, probe, anchor, self._rows())
            return {**scored, **probe.key, "prompt_sha256": probe.prompt.sha256}

        return self._step(target, kind, ask)

    def _pass(self, action: Pass) -> None:
        target, trial = action.target, self._trial(action.target)
        shared = [self._trial(other) for other in action.shared]
        self._narrator.expect(trial, shared)
        if not self._load(target, Pass) or FAILS_AT_LOAD & set(judge(self._evidence, target).failed):
            return

        def ask(step: Step) -> Json:
            self._keep_text(trial.prompt)
            prefill = self._engine.prefill(step, trial, shared)
            return prefill if "death" in prefill else reading(prefill, trial.prompt) | prefill

        prefill = self._step(target, Kind.PREFILL, ask).data
        # Paging slows the shorter lengths too, though at their own size they might not page.
        if self._process and self._materials.plan.shared_pass and not paging(prefill):
            self._process.prefill = prefill
            self._read_off(prefill, [*action.shared, *self._first_too_slow(prefill, target)])
        if self._process and not prefill["stopped"]:
            self._put_checks(trial, [Kind.ANSWER] if action.repeat else still_to_do(self._evidence, target))

    def _first_too_slow(self, prefill: Json, top: Target) -> list[Target]:
        """With this length on record, the one below it needs only a confirming pass."""
        settings = self._evidence.settings
        if not (settings.refine and settings.limits.ttft and prefill["reached"][1] > settings.limits.ttft):
            return []
        for target in map(Target, range(self._materials.plan.floor, top.length, LENGTH_STEP)):
            timing = reading(prefill, self._trial(target).prompt)
            if timing["ttft_s"] is None or timing["ttft_s"] > settings.limits.ttft:
                return [target]
        return []

    def _read_off(self, prefill: Json, targets: Iterable[Target]) -> None:
        assert self._process
        for target in dict.fromkeys(targets):
            timing = reading(prefill, self._trial(target).prompt)
            if timing["stopped"] in (None, "ttft"):
                self._keep_text(self._trial(target).prompt)
                self._ledger.take(target, Kind.PREFILL, self._process.allocated, timing.copy)

    def _examine(self, target: Target) -> None:
        assert self._process
        assert self._process.prefill
        if Kind.PREFILL in still_to_do(self._evidence, target):
            self._read_off(self._process.prefill, [target])
        trial = self._trial(target)
        # Decoding is slow, and with no limit on it this figure decides nothing.
        if not self._evidence.settings.limits.decode:
            trial = replace(trial, most_answer_tokens=_BRIEF_ANSWER_TOKENS)
        self._put_checks(trial, still_to_do(self._evidence, target))

    def _answer(self, step: Step, trial: Trial) -> Json:
        answer = self._engine.generate(step, trial)
        if "tokens" in answer:
            answer["text"] = self._materials.chats.tokenizer.decode(
                answer["tokens"][: answer["ended_at"]]
            ).strip()
        return answer

    def _decoding_probe(self, trial: Trial) -> Probe:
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
            self._score(target, kind, probe, min(anchor, probe.start))

    def _put_checks(self, trial: Trial, kinds: list[Kind]) -> None:
        for kind in kinds:
            if self._process is None:
                return
            if kind is Kind.ANSWER:
                self._step(trial.target, kind, lambda step: self._answer(step, trial))
            elif kind is Kind.WITNESS:
                evidence = self._step(trial.target, kind, lambda step: self._engine.witness(step, trial)).data
                if "truncated" in evidence or "unproven" in evidence:
                    return
            else:
                probe = self._decoding_probe(trial) if kind is Kind.DECODING else trial.probes[kind]
                self._probe(trial.target, kind, probe, trial.anchor)

    def _open_for_exams(self, length: int) -> bool:
        process = self._process
        is_open = process and process.purpose is Ask and process.allocated == length
        return bool(is_open) or self._load(Target(length, EXAMS), Ask)

    def _put(self, question: Question) -> Sample:
        exam, chats = self._materials.papers.exams[question.part.name], self._materials.chats
        return self._step(
            question.part.target(question.length, question.number),
            question.kind,
            lambda step: put(question, exam, chats, self._engine, step, self._keep_text),
        )

    def _ask(self, action: Ask) -> None:
        if self._open_for_exams(action.target.length):
            for done, question in enumerate(action.questions):
                self._narrator.questions_left(question, done, len(action.questions))
                if self._put(question).death:
                    return

    def _read(self, action: Read) -> None:
        passages = self._materials.papers.passages
        assert passages
        for kind, target, *place in action.steps if self._open_for_exams(action.target.length) else ():
            probe = passages.window(*place) if kind is Kind.WINDOW else passages.control(*place)
            if "logprobs" not in self._score(target, kind, probe, 0).data:
                return
