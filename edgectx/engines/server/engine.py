"""Measures the firmware's own server."""

import contextlib
import dataclasses
import functools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from edgectx.agent.soak import Timed, run_round
from edgectx.board.board import Board
from edgectx.board.shell_board import ShellBoard
from edgectx.core.chat import SoakRound, Turn
from edgectx.core.engine import Engine, Item, Step
from edgectx.core.kinds import LOAD, PREFILL
from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.requests import Recall, Scoring
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause, Sample
from edgectx.core.settings import Settings
from edgectx.engines import deaths
from edgectx.engines.server import failures, launch, probes, turns
from edgectx.engines.server import thermal as thermal
from edgectx.engines.server.calibration import Calibration, calibrate, new_mark
from edgectx.engines.server.client import Client, NoAnswerError
from edgectx.engines.server.connect import api_key, make_client
from edgectx.engines.server.conversation import Conversation
from edgectx.engines.server.dialects.registry import DIALECTS
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.questions import ask_whole
from edgectx.engines.server.reply import Ending, Reply
from edgectx.engines.server.serverlog import prompt_cache_state
from edgectx.engines.server.startup import Startup
from edgectx.engines.server.supervisor import JobDiedError, supervisor_sha256
from edgectx.engines.server.timing import time_cold
from edgectx.engines.server.truncation.check import TruncationCheck
from edgectx.model.facts import Model
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import BoardError


class ServerEngine(Engine):
    def __init__(
        self, board: Board, model: Model, template: ChatTemplate, settings: Settings, *, frames: bool = False
    ) -> None:
        assert board.profile.server
        self._frames = frames
        self._board, self._server, self._model = board, board.profile.server, model
        self._template, self._settings = template, settings
        self._server_host = (
            ServerHost(board, self._server, api_key(self._server)) if isinstance(board, ShellBoard) else None
        )
        self.runtime: Json = {}
        self.code_sha256 = supervisor_sha256()
        self.staged: dict[str, str] = {}
        self._step = Step("", "")
        self._loaded: Json = {}
        self._timed: Json = {}
        self._conversation: Conversation | None = None
        self._context = 0
        # By context, the weights of the questions that the server has shown that it reads whole.
        self._proven: defaultdict[int, list[list[int]]] = defaultdict(list)
        # What the prompt in the server's cache begins with.
        self._mark = ""
        # Whether the server is known to have seen no long prompt since it started.
        self._fresh = False

    @property
    def _talk(self) -> Conversation:
        assert self._conversation
        return self._conversation

    @property
    def _truncation_check(self) -> TruncationCheck:
        return TruncationCheck(self._talk, self._server, self._settings)

    @functools.cached_property
    def _client(self) -> Client:
        client = make_client(self._board, self._server_host, self._settings.system, self._while_waiting)
        client.parts = self._template.tokenizer.parts
        client.prefill_timeout_s = lambda size: (
            self._talk.calibration.timeout_s(size) if self._conversation else 0.0
        )
        return client

    @functools.cached_property
    def _startup(self) -> Startup:
        return Startup(
            server=self._server,
            named=self._settings.named_runtime,
            client=self._client,
            server_host=self._server_host,
            model=self._model.files,
            claimed=self._model.claimed_context,
            stall_s=self._board.timeouts.stall_timeout,
            timeout_s=self._board.timeouts.wait or 0,
            shows_images=bool(self._template.tokenizer.images),
            slots=self._settings.slots or 1,
        )

    def keep_alive(self) -> None:
        if self._server_host:
            # The next step finds the job gone, and says why.
            with contextlib.suppress(JobDiedError):
                self._server_host.supervisor.renew_if_due()

    def _while_waiting(self, reply: Reply) -> None:
        if self._server_host:
            self._server_host.supervisor.renew_if_due()
        if reply.progress:
            self._step.on_progress(dict(zip(("at", "s"), reply.progress[-1], strict=True)))

    def describe_runtime(self) -> None:
        binary = self._model.server_binary
        self.runtime = {"engine": "server", "agent_sha256": self.code_sha256, "shipped": binary is None}
        if self._server_host:
            self._server_host.supervisor.start()
            # A board that has no way to ask its server is refused before a model is sent to it.
            self._client.transport.describe()
            self.runtime["program"] = (
                f"sha256:{binary.sha256}" if binary else self._server_host.program_hash()
            )

    def confirm(self, loaded: Json) -> None:
        # One that edgectx starts is known by its program's hash.
        if self._server.start:
            return
        now = self._client.identify(self._startup.wait_until_ready())
        for name in ("server", "version", "model", "model_path"):
            if (then := loaded["effective"].get(name)) != now.get(name, then):
                raise BoardError(
                    f"the server's {name} was {then}, and is now {now[name]}.", "Start a new run."
                )

    def warnings(self) -> list[str]:
        if self.runtime["shipped"]:
            return []
        return ["The server is your own binary, not the engine that the firmware ships."]

    def stage(self) -> None:
        server, model = self._server, self._model
        wanted = launch.placeholders(server.start, server.prepare)
        self.staged = {"model": model.name} | ({"mmproj": ""} if model.projector else {})
        if self._server_host is None or not server.start:
            return
        board = self._server_host.board
        if model.files and "model" in wanted:
            self.staged["model"] = board.stage(model.files)
        if model.projector:
            self.staged["mmproj"] = board.stage([model.projector])
        if model.server_binary:
            self.staged["binary"] = board.stage_program(model.server_binary)

    def recall(self, sample: Sample) -> None:
        if sample.death:
            # Whatever keeps the firmware's server running may take a while to bring it back.
            self._startup.timeout_s = max(self._startup.timeout_s, self._board.timeouts.reconnect)
        elif sample.kind is LOAD:
            self._loaded, self._context = sample.data, sample.allocated
            calibration = Calibration(**sample.data["calibration"])
            self._conversation = Conversation(self._client, self._template, calibration)
            client, effective = self._client, sample.data["effective"]
            client.dialect, client.model = DIALECTS[effective["server"]], effective["model"]
            client.takes_extras, client.streams = sample.data["takes_extras"], effective.get("streams", True)
        elif sample.kind is PREFILL:
            self._timed, self._mark = sample.data, sample.data["mark"]
        elif "proven" in sample.data:
            self._proven[sample.allocated].append(sample.data["proven"])

    def _do(self, step: Step, work: Callable[[], Json], loading: bool = False) -> Json:
        self._step, server_host, began = step, self._server_host, time.perf_counter()
        if not loading:
            self._talk.evaluated = 0
        try:
            try:
                if (
                    server_host
                    and not loading
                    and server_host.supervisor.step("watch", name=f"{step.id}-watch")["engine"] != step.engine
                ):
                    return deaths.died(FailureCause.GONE, "the job had ended", {})
                data = work()
            except NoAnswerError as fault:
                return failures.explain(fault, server_host, self._client, self._server, step.engine, loading)
            data["evaluated"] = 0 if loading else self._talk.evaluated
            if server_host is None:
                return data | {"conditions": {"elapsed_s": time.perf_counter() - began}}
            data = server_host.with_figures(data, step.engine, data if loading else self._loaded, self._model)
            return (
                failures.link_dropped()
                if data.get("stopped") == "ttft" and server_host.tunnel_was_cut
                else data
            )
        except JobDiedError as death:
            assert server_host
            return failures.after_the_job_died(self, server_host.board, death.failure)

    def load(self, step: Step, context: int) -> Json:
        def work() -> Json:
            if self._server_host and (background_load := self._board.profile.hooks.load):
                self._server_host.supervisor.step("background_load", background_load)
            self._client.transport.forget()
            loaded = self._startup.bring_up(step.engine, context, self.staged)
            then, now = (
                each.get("effective", {}).get("version") for each in (self._loaded or loaded, loaded)
            )
            if then != now:
                raise BoardError(f"the server was version {then}, and is now {now}.", "Start a new run.")
            calibration = self._talk.calibration if self._conversation else self._calibrate()
            if not calibration.counts_tokens:
                loaded["unchecked"]["tokens"] = "the server gives no count to hold the tokenizer's against"
            self._fresh, self._mark = bool(self._server.start), ""
            # The timed prompt will fill it, as far as it needs to.
            loaded |= {"image_buffer_bytes": 0} if self._frames else {}
            loaded |= {
                "calibration": dataclasses.asdict(calibration),
                "takes_extras": self._client.takes_extras,
            }
            return loaded | (
                {} if self._server_host else {"memory_unknown": "a bare URL shows nothing of its board"}
            )

        return self._do(step, work, loading=True)

    def _calibrate(self) -> Calibration:
        return calibrate(self._client, self._template, ignore_counts=self._server.counts == "ignore")

    def _first_mark(self, step: Step) -> str:
        """An unmarked prompt is the same every night, and so gives the same answers."""
        begun = (self._server_host and self._server_host.board.job.last_begun) or ""
        if begun.startswith(f"{step.id}-timed-"):
            number = begun.split("-")[2]
            return f"{number}. " if number else ""
        return new_mark() if self._client.dialect.needs_a_mark(self._fresh) else ""

    def _reach_temperature(self, step: Step, timed_prompt: TimedPrompt) -> None:
        settings, server_host = self._settings, self._server_host
        # A request that the board has begun outlasts the host, and is picked up as it is.
        if server_host and (server_host.board.job.last_begun or "").startswith(f"{step.id}-timed-"):
            return
        if server_host and settings.cool_to:
            thermal.cool(self._board.name, server_host.supervisor, settings.cool_to, step.on_progress)
        if settings.heat_soak:
            thermal.soak(
                self._talk, self._talk.document(timed_prompt.prompt), settings.heat_soak, step.on_progress
            )
        if server_host and (settings.cool_to or settings.heat_soak):
            server_host.supervisor.step("watch")

    def _with_census(self, step: Step, work: Callable[[], Json]) -> Json:
        """Adds who else used the processors."""
        # The work of a server whose process can't be seen would be taken for another's.
        if not self._server_host or self._loaded["memory_unknown"]:
            return work()
        self._server_host.supervisor.begin_census(step.id)
        return work() | {"conditions": {"cpu": self._server_host.supervisor.end_census()}}

    def prefill(self, step: Step, timed_prompt: TimedPrompt, shared: Sequence[TimedPrompt]) -> Json:
        def work() -> Json:
            self._reach_temperature(step, timed_prompt)
            mark, self._fresh = self._first_mark(step), False
            how = (self._talk, timed_prompt, self._settings, mark, f"{step.id}-timed", self._calibrate)
            return self._with_census(step, lambda: time_cold(*how))

        return self._do(step, work)

    def generate(self, step: Step, timed_prompt: TimedPrompt) -> Json:
        """The answer came in the stream that was timed."""
        shared = {name: self._timed[name] for name in ("conditions", "memory") if name in self._timed}
        return {**self._timed["answer"], **shared}

    @property
    def takes_cue(self) -> bool:
        return self._talk.calibration.takes_cue

    def conversation_mark(self) -> str:
        is_new = self._server.start and not self._client.dialect.needs_a_mark(True)
        return "" if is_new else new_mark()

    def _timed_turns(self, step: Step, work: Callable[[], Json]) -> Json:
        server_host = self._server_host
        # The server has read them for a host that has gone, so they can no longer be timed.
        if server_host and server_host.board.job.outcome(f"{step.id}-watch"):
            return failures.link_dropped()

        def watched() -> Json:
            data = self._with_census(step, work)
            refusal = next((each["refused"] for each in data.get("users", [data]) if "refused" in each), None)
            if refusal and server_host and server_host.supervisor.step("look")["lost"]:
                # One of its processes has gone, so this was a death in other words.
                raise NoAnswerError(
                    Reply(status=500, ending=Ending.WHOLE, error="a process of the server ended")
                )
            return data

        data = self._do(step, watched)
        # Not even the short request after a refusal was taken, so a second try is in order.
        return (
            data | {"death": FailureCause.CRASH.value} if data.get("death") == FailureCause.REFUSED else data
        )

    def take_turn(self, step: Step, turn: Turn) -> Json:
        return self._timed_turns(step, lambda: turns.take_turn(self._talk, turn))

    def take_turns_at_once(self, step: Step, users: Sequence[Turn]) -> Json:
        return self._timed_turns(step, lambda: turns.take_turns_at_once(self._talk, users))

    def _soak_conversation(self, soak: SoakRound, number: int) -> Iterator[Timed]:
        """A link that drops costs a soak one conversation. The server has lived on."""
        try:
            for timed in turns.converse(self._talk, soak, number):
                self.keep_alive()
                yield timed
        except NoAnswerError:
            if self._server_host:
                self._server_host.supervisor.step("renew")
            if not (self._server_host and self._server_host.tunnel_was_cut):
                raise

    def soak(self, step: Step, soak: SoakRound) -> Json:
        def work() -> Json:
            try:
                data = run_round(functools.partial(self._soak_conversation, soak), soak.number, soak.seconds)
            except turns.RefusedError as refusal:
                return {"refused": str(refusal)}
            if self._server_host:
                supervisor = self._server_host.supervisor
                # A reading holds the peak since the one before. After this, the last is of an idle server.
                supervisor.step("look")
                if self._server.start or self._server.log:
                    data["prompt_cache"] = prompt_cache_state(supervisor.prompt_cache_lines(self._server.log))
            return data

        return self._do(step, lambda: self._with_census(step, work))

    def prove_read(self, step: Step, timed_prompt: TimedPrompt, so_far: Json | None) -> Json:
        check = self._truncation_check
        return self._do(step, lambda: check.of_the_timed_prompt(timed_prompt, self._timed, so_far))

    def ask_for_names(self, step: Step, recall: Recall) -> Json:
        return self._do(step, lambda: probes.needles(self._talk, recall, self._mark))

    def score(self, step: Step, scoring: Scoring, anchor: int, rows: int) -> Json:
        return self._do(step, lambda: probes.perplexity(self._talk, scoring))

    def ask(self, step: Step, item: Item, prompt: Prompt) -> Json:
        def work() -> Json:
            if reason := self._loaded.get("truncated"):
                return {"text": "", "ended_at": 0, "invalid": reason}
            return ask_whole(self._truncation_check, item, self._context, self._proven[self._context])

        return self._do(step, work)
