"""Has the engine take one step, in the right process, and enters the outcome in the ledger."""

from collections.abc import Callable
from dataclasses import dataclass

from edgectx.checks.perplexity.probes import SCORED_TOKENS
from edgectx.core.index import PRODUCT_KINDS
from edgectx.core.prompt import Control, Probe, Prompt
from edgectx.core.samples import FailureCause, Json, Kind, Sample, Target
from edgectx.core.settings import Runtime
from edgectx.engines.engine import Engine, Step
from edgectx.run.ledger import Ledger
from edgectx.run.prepare import PreparedRun
from edgectx.run.reporter import ProgressReporter
from edgectx.search.actions import Action, Load
from edgectx.util.errors import BoardError

# With the most, a perplexity window is one batch, which is a quarter faster than two.
_LEAN_ROWS, _MAX_ROWS = 2, SCORED_TOKENS
_MAX_LOST_JOBS = 5


@dataclass
class Process:
    """The engine's process that is open on the board."""

    name: str
    purpose: type[Action | Control]
    allocated: int
    # Set once a prefill is in its cache that shorter lengths may share.
    prefill: Json | None = None


class Steps:
    def __init__(
        self,
        runtime: Runtime,
        prepared: PreparedRun,
        engine: Engine,
        ledger: Ledger,
        reporter: ProgressReporter,
    ) -> None:
        self._runtime, self._prepared, self._ledger, self._reporter = runtime, prepared, ledger, reporter
        self.engine = engine
        self.process: Process | None = None
        self._lost_jobs = 0

    def step(self, target: Target, kind: Kind, ask: Callable[[Step], Json]) -> Sample:
        process, step_id, replaying = self.process, self._ledger.next_step_id, self._ledger.replaying
        assert process

        def measure() -> Json:
            return ask(Step(step_id, process.name, self._reporter.begin(target, kind)))

        sample = self._ledger.take(target, kind, process.allocated, measure)
        self.engine.recall(sample)
        if sample.death:
            self.process = None
            if not replaying:
                self._mourn(sample)
        return sample

    def _mourn(self, sample: Sample) -> None:
        if sample.death is not FailureCause.GONE:
            self._reporter.progress.note(f"At {sample.allocated} tokens: {sample.data['detail']}.")
            return
        self._lost_jobs += 1
        if self._lost_jobs > _MAX_LOST_JOBS:
            raise BoardError(
                f"the board's job keeps being cut short: {sample.data['detail']}.",
                "Give a longer --lease, or check the link.",
            )

    def load(self, target: Target, purpose: type[Action | Control]) -> bool:
        """A process that has only looked at memory is used again. Anything timed gets a fresh one."""
        if purpose in (Load, Control) and self.process and self.process.purpose is Load:
            self.process = Process(self.process.name, purpose, target.length)
        else:
            self.process = Process(self._ledger.next_step_id, purpose, target.length)
        forecast = {"forecast": self._prepared.forecast(target.length, self._runtime)}
        return not self.step(
            target, Kind.LOAD, lambda step: self.engine.load(step, target.length) | forecast
        ).death

    def _rows(self) -> int:
        """How many rows of logits to hold at once: edgectx's own needs must not kill a length that works."""
        samples = self._ledger.samples
        if self._prepared.plan.server or any(
            s.death in (FailureCause.OOM, FailureCause.ALLOC) and s.kind not in PRODUCT_KINDS for s in samples
        ):
            return _LEAN_ROWS
        spare = next(s.data["conditions"] for s in reversed(samples) if "memory" in s.data)[
            "lowest_available_bytes"
        ]
        # The engine holds each row twice, as 4-byte floats.
        return int(max(_LEAN_ROWS, min(_MAX_ROWS, spare // 4 // (8 * self._prepared.plan.vocab_size))))

    def keep_text(self, prompt: Prompt) -> None:
        self._ledger.keep_text(prompt.sha256, self._prepared.template.tokenizer.decode(prompt.tokens))

    def score(self, target: Target, kind: Kind, probe: Probe, anchor: int) -> Sample:
        def ask(step: Step) -> Json:
            if kind not in (Kind.DECODING, Kind.WINDOW, Kind.WINDOW_CONTROL):
                self.keep_text(probe.prompt)
            scored = self.engine.score(step, probe, anchor, self._rows())
            return {**scored, **probe.key, "prompt_sha256": probe.prompt.sha256}

        return self.step(target, kind, ask)
