"""Measures a runtime that is only a program."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Callable, Sequence

from edgectx.board.shell_board import ShellBoard
from edgectx.core.engine import Engine, Item, Step
from edgectx.core.kinds import LOAD, PREFILL
from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.requests import Recall, Scoring
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample
from edgectx.core.settings import Settings
from edgectx.engines.command import figures, loading
from edgectx.engines.command.caller import Caller, CallFailedError, of_the_program, stage_model
from edgectx.engines.command.conversation import ProgramConversation
from edgectx.engines.command.timing import time_call
from edgectx.engines.server import failures, probes, thermal
from edgectx.engines.server.calibration import Calibration
from edgectx.engines.server.conversation import Text
from edgectx.engines.server.questions import ask_whole
from edgectx.engines.server.supervisor import JobDiedError, supervisor_sha256
from edgectx.engines.server.truncation.check import TruncationCheck
from edgectx.model.facts import Model
from edgectx.prompting.names import share_given
from edgectx.prompting.template import ChatTemplate

_REASONS = ("truncated", "unproven", "invalid")


class CommandEngine(Engine):
    def __init__(self, board: ShellBoard, model: Model, template: ChatTemplate, settings: Settings) -> None:
        self._board, self._model, self._settings = board, model, settings
        self._caller = Caller(board, settings.named_runtime)
        self._supervisor, self._program = self._caller.supervisor, self._caller.program
        self.runtime: Json = {}
        self.code_sha256 = supervisor_sha256()
        self.staged: dict[str, str] = {}
        unknown = Calibration(counts_tokens=False, extra_tokens=0, seconds_a_token=0.0, takes_cue=False)
        self._talk = ProgramConversation(self._caller, template, unknown, self.staged, context=0)
        self._truncation_check = TruncationCheck(self._talk, self._program, settings)
        self._loaded: Json = {}
        self._timed: Json = {}
        # By context, the weights of the questions that the program has shown that it reads whole.
        self._proven: defaultdict[int, list[list[int]]] = defaultdict(list)

    def keep_alive(self) -> None:
        # The next step starts another job.
        with contextlib.suppress(JobDiedError):
            self._supervisor.renew_if_due()

    def describe_runtime(self) -> None:
        self._supervisor.start()
        program = self._caller.program_hash()
        self.runtime = {"engine": "command", "agent_sha256": self.code_sha256, "program": program}

    def warnings(self) -> list[str]:
        reader = self._caller.reader
        return [f"The reader {reader.name} {reader.caveat}."] if reader.caveat else []

    def stage(self) -> None:
        self.staged = stage_model(self._caller, self._model)

    def recall(self, sample: Sample) -> None:
        if sample.death:
            return
        if sample.kind is LOAD:
            self._loaded, self._talk.context = sample.data, sample.allocated
            self._talk.calibration = Calibration(**sample.data["calibration"])
        elif sample.kind is PREFILL:
            self._timed = sample.data
        elif "proven" in sample.data:
            self._proven[sample.allocated].append(sample.data["proven"])

    def _do(self, work: Callable[[], Json]) -> Json:
        talk = self._talk
        talk.evaluated, talk.calls, talk.staged = 0, [], self.staged
        try:
            if background_load := self._board.profile.hooks.load:
                self._supervisor.step("background_load", background_load)
            data = work()
        except CallFailedError as failure:
            return failure.death
        except JobDiedError as death:
            return failures.after_the_job_died(self, self._board, death.failure)
        data |= {name: of_the_program(data[name]) for name in _REASONS if name in data}
        if talk.calls:
            model_bytes = sum(file.size for file in self._model.files)
            seen = figures.watched(talk.calls, data if "load_s" in data else self._loaded, model_bytes)
            data |= seen | {"conditions": data.get("conditions", {}) | seen["conditions"]}
        return data | {"evaluated": talk.evaluated}

    def load(self, step: Step, context: int) -> Json:
        self._talk.context = context
        return self._do(lambda: loading.load(self._talk, self._model, self._settings.named_runtime))

    def _reach_temperature(self, step: Step, timed: TimedPrompt) -> None:
        if self._settings.cool_to:
            thermal.cool(self._board.name, self._supervisor, self._settings.cool_to, step.on_progress)
        if seconds := self._settings.heat_soak:
            thermal.soak(self._talk, self._talk.document(timed.prompt), seconds, step.on_progress)
            self._talk.calls.clear()

    def prefill(self, step: Step, timed: TimedPrompt, shared: Sequence[TimedPrompt]) -> Json:
        def work() -> Json:
            # A call that the board has begun outlasts the host, and is picked up as it is.
            if not self._board.job.outcome(f"{step.id}-census"):
                self._reach_temperature(step, timed)
            self._supervisor.begin_census(step.id)
            data = time_call(self._talk, timed, self._settings, self._loaded["load_s"], f"{step.id}-timed")
            return data | {"conditions": {"cpu": self._caller.end_census()}}

        return self._do(work)

    def _seen_while_timed(self) -> Json:
        return {name: self._timed[name] for name in ("conditions", "memory") if name in self._timed}

    def generate(self, step: Step, timed: TimedPrompt) -> Json:
        """The answer came from the call that was timed."""
        return {**self._timed["answer"], **self._seen_while_timed()}

    @property
    def takes_cue(self) -> bool:
        return self._talk.calibration.takes_cue

    def prove_read(self, step: Step, timed: TimedPrompt, so_far: Json | None) -> Json:
        data = self._do(lambda: self._truncation_check.of_the_timed_prompt(timed, self._timed, so_far))
        # Trusting a count takes no call.
        return data if "death" in data or "conditions" in data else data | self._seen_while_timed()

    def ask_for_names(self, step: Step, recall: Recall) -> Json:
        """All in one call. A small model can't list twelve names, so each that it missed gets a call too."""

        def work() -> Json:
            answers = probes.needles(self._talk, recall, "")["answers"]
            for at, needle in enumerate(recall.needles):
                share = functools.partial(share_given, name=needle["expected"])
                if share(answers[at]) < 1:
                    alone = self._talk.ask_for(Text(self._talk.document(recall.prompt)), needle)
                    answers[at] = max(answers[at], alone, key=share)
            return {"answers": answers}

        return self._do(work)

    def score(self, step: Step, scoring: Scoring, anchor: int, rows: int) -> Json:
        return {"unmeasured": "a program gives no logits"}

    def ask(self, step: Step, item: Item, prompt: Prompt) -> Json:
        if item.history and self._caller.reader.template != "host":
            return {"unmeasured": "a program that applies its own chat template takes no history"}
        context = self._talk.context
        return self._do(lambda: ask_whole(self._truncation_check, item, context, self._proven[context]))
