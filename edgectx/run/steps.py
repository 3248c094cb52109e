"""Has the engine take one step, in the right process, and enters the outcome in the ledger."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from edgectx.core.engine import Engine, Step
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD, TIMED_KINDS, Kind, Work
from edgectx.core.plan import Capability
from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.requests import Control, Request, StepContext
from edgectx.core.sample_data import Json
from edgectx.core.samples import OUT_OF_MEMORY, FailureCause, Sample, Target, Unmeasured
from edgectx.core.settings import Settings
from edgectx.run.ledger import Ledger
from edgectx.run.prepare import PreparedRun
from edgectx.run.reporter import ProgressReporter
from edgectx.search.actions import Load
from edgectx.util.errors import BoardError

# With the most, a scored passage is one batch, which is a quarter faster than two.
_LEAN_ROWS, _MAX_ROWS = 2, 128
_MAX_LOST_JOBS = 5


@dataclass
class Process:
    """The engine's process that is open on the board."""

    name: str
    # What it was started for. Work of another purpose gets another process.
    purpose: Hashable
    allocated: int
    # Set once a prefill is in its cache that shorter lengths may share.
    prefill: Json | None = None


class Steps:
    def __init__(
        self,
        settings: Settings,
        prepared: PreparedRun,
        engine: Engine,
        ledger: Ledger,
        reporter: ProgressReporter,
        with_evidence: Callable[[Json, float], Json],
    ) -> None:
        self._settings, self._prepared, self._ledger, self._reporter = settings, prepared, ledger, reporter
        self._engine, self._with_evidence = engine, with_evidence
        self.process: Process | None = None
        self._lost_jobs = 0

    @property
    def index(self) -> SampleIndex:
        return SampleIndex(self._settings, self._prepared.plan, tuple(self._ledger.samples))

    def step(self, target: Target, kind: Kind[Any], ask: Callable[[Step], Json]) -> Sample:
        process, step_id, replaying = self.process, self._ledger.next_step_id, self._ledger.replaying
        assert process

        def measure() -> Json:
            for prober in self._prepared.probers.values():
                prober.step_aside()
            began = time.monotonic()
            data = ask(Step(step_id, process.name, self._reporter.begin(target, kind)))
            return self._with_evidence(data, time.monotonic() - began)

        sample = self._ledger.take(target, kind, process.allocated, measure)
        self._engine.recall(sample)
        if sample.death:
            self.process = None
            if not replaying:
                self._report_death(sample)
        return sample

    def _report_death(self, sample: Sample) -> None:
        if sample.death is not FailureCause.GONE:
            self._reporter.progress.note(f"At {sample.allocated} tokens: {sample.detail}.")
            return
        self._lost_jobs += 1
        if self._lost_jobs > _MAX_LOST_JOBS:
            raise BoardError(
                f"the board's job keeps being cut short: {sample.detail}.",
                "Give a longer --lease, or check the link.",
            )

    def load(self, target: Target, purpose: Hashable) -> bool:
        """A process that has only looked at memory is used again. Anything timed gets a fresh one."""
        if purpose in (Load, Control) and self.process and self.process.purpose is Load:
            self.process = Process(self.process.name, purpose, target.length)
        else:
            self.process = Process(self._ledger.next_step_id, purpose, target.length)
        forecast = {"forecast": self._prepared.forecast(target.length, self._settings.runtime)}
        return not self.step(
            target, LOAD, lambda step: self._engine.load(step, target.length) | forecast
        ).death

    def _rows(self) -> int:
        """How many rows of logits to hold at once: edgectx's own needs must not kill a length that works."""
        samples, plan = self._ledger.samples, self._prepared.plan
        ran_out = any(s.death in OUT_OF_MEMORY and s.kind not in TIMED_KINDS for s in samples)
        if ran_out or not plan.can(Capability.LOGITS):
            return _LEAN_ROWS
        conditions = next(s.data["conditions"] for s in reversed(samples) if "memory" in s.data)
        # The engine holds each row twice, as 4-byte floats.
        fit = conditions["lowest_available_bytes"] // 4 // (8 * plan.vocab_size)
        return int(max(_LEAN_ROWS, min(_MAX_ROWS, fit)))

    def keep_text(self, prompt: Prompt) -> None:
        self._ledger.keep_text(prompt.sha256, self._prepared.template.tokenizer.decode(prompt.tokens))

    def _send_elsewhere(self, target: Target, kind: Kind[Any], request: Request) -> Sample:
        """The board takes no step. Its engine is there only to have its lease renewed."""

        def measure() -> Json:
            step = Step(self._ledger.next_step_id, "")
            return request.send(StepContext(self._engine, step, self.index, None, 0, self.keep_text))

        return self._ledger.take(target, kind, target.length, measure)

    def send(
        self, target: Target, kind: Kind[Any], request: Request | Unmeasured, timed: TimedPrompt | None = None
    ) -> Sample:
        if isinstance(request, Unmeasured):
            assert self.process
            return self._ledger.take(
                target, kind, self.process.allocated, {"unmeasured": request.reason}.copy
            )
        if kind.work is Work.ELSEWHERE:
            return self._send_elsewhere(target, kind, request)
        keep_text = self.keep_text if kind.purpose else lambda _: None

        def ask(step: Step) -> Json:
            return request.send(StepContext(self._engine, step, self.index, timed, self._rows(), keep_text))

        return self.step(target, kind, ask)
