"""Measures the firmware's own server."""

import dataclasses
import functools
import time
from collections.abc import Callable, Sequence

from edgectx.board.bare import BareBoard
from edgectx.board.board import Board
from edgectx.engines import deaths
from edgectx.engines.engine import Step
from edgectx.engines.server import failures, launch, timing, witness
from edgectx.engines.server.calibration import Calibration, calibrate, new_mark
from edgectx.engines.server.client import LLAMA_SERVER, Client, NoAnswerError
from edgectx.engines.server.connect import api_key, make_client
from edgectx.engines.server.keeper import JobDiedError, supervisor_sha256
from edgectx.engines.server.reply import Ending, Reply
from edgectx.engines.server.site import Site
from edgectx.engines.server.startup import Startup
from edgectx.errors import BoardError
from edgectx.model.facts import Model
from edgectx.samples import Death, Json, Kind, Sample
from edgectx.settings import Settings
from edgectx.tasks.chat import Chats
from edgectx.tasks.trial import Probe, Prompt, Trial

_COLD_TRIES = 3
_ANSWER_TOKENS, _CUED_ANSWER_TOKENS = 24, 8
_TOKENIZER_TRIAL = "The 12 visitors didn't say “naïve”, 也没说。"


class ServerEngine:
    def __init__(self, board: Board | BareBoard, model: Model, chats: Chats, settings: Settings) -> None:
        assert board.profile.server
        self._board, self._server, self._model = board, board.profile.server, model
        self._chats, self._settings = chats, settings
        self._site = Site(board, self._server, api_key(self._server)) if isinstance(board, Board) else None
        self.runtime: Json = {}
        self.code_sha256 = supervisor_sha256()
        self.staged: dict[str, str] = {}
        self._step = Step("", "")
        self._loaded: Json = {}
        self._timed: Json = {}
        self._calibration: Calibration | None = None
        # What the prompt in the server's cache begins with.
        self._mark = ""
        # Whether the server is known to have seen no long prompt since it started.
        self._fresh = False
        self._evaluated = 0

    @functools.cached_property
    def _client(self) -> Client:
        client = make_client(self._board, self._site, self._settings.system, self._while_waiting)
        client.prefill_patience_s = lambda size: (
            self._calibration.patience_s(size) if self._calibration else 0.0
        )
        return client

    @functools.cached_property
    def _startup(self) -> Startup:
        model, patience = self._model, self._board.patience
        return Startup(
            *(
                self._server,
                self._settings.named_runtime,
                self._client,
                self._site,
                model.files,
                model.claimed_context,
            ),
            *(patience.stall_timeout, patience.wait or 0),
        )

    def _while_waiting(self, reply: Reply) -> None:
        if self._site:
            self._site.keeper.renew_if_due()
        if reply.progress:
            self._step.on_progress(dict(zip(("at", "s"), reply.progress[-1], strict=True)))

    def describe_runtime(self) -> None:
        binary = self._model.server_binary
        self.runtime = {"engine": "server", "agent_sha256": self.code_sha256, "shipped": binary is None}
        if self._site:
            try:
                self._site.keeper.step("renew")
            except JobDiedError as death:
                how = death.failure.get("message") or death.failure["how"]
                raise BoardError(
                    f"the job does not start on {self._board.name}: {how}.", "Run `edgectx doctor`."
                ) from death
            self.runtime["program"] = f"sha256:{binary.sha256}" if binary else self._site.program_hash()

    def warnings(self) -> list[str]:
        return (
            []
            if self.runtime["shipped"]
            else ["The server is your own binary, not the engine that the firmware ships."]
        )

    def stage(self) -> None:
        server, model = self._server, self._model
        wanted = launch.placeholders(server.start) | launch.placeholders(server.prepare)
        self.staged = {"model": model.name} | ({"mmproj": ""} if model.projector else {})
        if self._site is None or not server.start:
            return
        board = self._site.board
        if model.files and "model" in wanted:
            self.staged["model"] = board.stage(model.files)
        if model.projector:
            self.staged["mmproj"] = board.stage([model.projector])
        if model.server_binary:
            self.staged["binary"] = board.stage_program(model.server_binary)

    def recall(self, sample: Sample) -> None:
        if sample.death:
            # Whatever keeps the firmware's server running may take a while to bring it back.
            self._startup.patience_s = max(self._startup.patience_s, self._board.patience.reconnect)
        elif sample.kind is Kind.LOAD:
            self._loaded = sample.data
            self._calibration = Calibration(**sample.data["calibration"])
            client, effective = self._client, sample.data["effective"]
            client.kind, client.model = effective["server"], effective["model"]
            client.takes_extras = sample.data["takes_extras"]
        elif sample.kind is Kind.PREFILL:
            self._timed, self._mark = sample.data, sample.data["mark"]

    def _explain(self, fault: NoAnswerError, step: Step, loading: bool) -> Json:
        if (site := self._site) is None:
            return failures.request_death(fault, self._server.url, loading)
        reconnections = site.board.shell.reconnections
        if fault.reply.ending in (Ending.BROKEN, Ending.UNREACHED):
            # A process's sockets close a moment before it can be seen to have died.
            time.sleep(0.2)
        look = site.keeper.look()
        if look.engine != step.engine:
            return deaths.died(Death.GONE, "the job had ended", {})
        log = self._client.scrubbed(site.keeper.last_words(self._server.log))
        if death := failures.process_death(look, log, loading, self._board.name):
            return death
        if reconnections != site.board.shell.reconnections and fault.reply.ending is Ending.BROKEN:
            return deaths.died(Death.GONE, "the link dropped under the request", {})
        return failures.request_death(fault, self._server.url, loading)

    def _after_the_job_died(self, failure: Json) -> Json:
        assert self._site
        board = self._site.board
        if failure["how"] == "reboot":
            failure |= board.explain_reboot()
            before = self.runtime
            self.describe_runtime()
            if self.runtime != before:
                raise BoardError(f"{board.name} came back with another server.", "Start a new run.")
            self.stage()
            board.begin_measuring()
        return deaths.explain(failure, "request", board.name, board.facts.cpu_features)

    def _do(self, step: Step, work: Callable[[], Json], loading: bool = False) -> Json:
        self._step, self._evaluated, site, began = step, 0, self._site, time.perf_counter()
        try:
            try:
                if (
                    site
                    and not loading
                    and site.keeper.step("watch", name=f"{step.id}-watch")["engine"] != step.engine
                ):
                    return deaths.died(Death.GONE, "the job had ended", {})
                data = work()
            except NoAnswerError as fault:
                return self._explain(fault, step, loading)
            data["evaluated"] = self._evaluated
            if site is None:
                return data | {"conditions": {"elapsed_s": time.perf_counter() - began}}
            return site.with_figures(data, step.engine, data if loading else self._loaded, self._model)
        except JobDiedError as death:
            return self._after_the_job_died(death.failure)

    def load(self, step: Step, context: int) -> Json:
        def work() -> Json:
            loaded = self._startup.bring_up(step.engine, context, self.staged)
            then, now = (
                each.get("effective", {}).get("version") for each in (self._loaded or loaded, loaded)
            )
            if then != now:
                raise BoardError(f"the server was version {then}, and is now {now}.", "Start a new run.")
            calibration = self._calibration or self._calibrate()
            if not calibration.counts_tokens:
                loaded["unchecked"]["tokens"] = "the server gives no count to hold the tokenizer's against"
            self._fresh, self._mark = bool(self._server.start), ""
            loaded |= {
                "calibration": dataclasses.asdict(calibration),
                "takes_extras": self._client.takes_extras,
            }
            return loaded | (
                {} if self._site else {"memory_unknown": "a bare URL shows nothing of its board"}
            )

        return self._do(step, work, loading=True)

    def _calibrate(self) -> Calibration:
        return calibrate(self._client, self._chats, ignore_counts=self._server.counts == "ignore")

    def _document(self, prompt: Prompt, shorter_by: int = 0) -> str:
        assert self._calibration
        return self._chats.document(prompt, self._calibration.extra_tokens + shorter_by)

    def _ask(
        self, document: str, question: str, most_tokens: int, *, cue: str = "", logprobs: bool = False
    ) -> Reply:
        reply = self._client.chat(
            document, question, most_tokens, mark=self._mark, cue=cue, logprobs=logprobs
        )
        # A server that doesn't say what it had cached is taken to have read it all.
        self._evaluated += max(0, self._chats.count(document + question) - (reply.cached_tokens or 0))
        return reply

    def _marks(self, step: Step) -> list[str]:
        """An unmarked prompt is the same every night, and so gives the same answers."""
        begun = (self._site and self._site.board.job.last_begun) or ""
        if begun.startswith(f"{step.id}-timed-"):
            number = begun.split("-")[2]
            first = f"{number}. " if number else ""
        else:
            first = "" if self._fresh or self._client.kind == LLAMA_SERVER else new_mark()
        self._fresh = False
        return [first, *(new_mark() for _ in range(_COLD_TRIES - 1))]

    def prefill(self, step: Step, trial: Trial, shared: Sequence[Trial]) -> Json:
        def work() -> Json:
            assert self._calibration
            document, question = self._document(trial.prompt), self._chats.question(trial.prompt)
            limit_s, margin = self._settings.limits.ttft, self._settings.thresholds.ttft_margin
            voided: list[str] = []
            for mark in self._marks(step):
                sent = self._chats.count(mark + document + question) + self._calibration.extra_tokens
                reply = self._client.chat(
                    *(
                        document,
                        question,
                        max(1, min(trial.most_answer_tokens, trial.target.length - sent - 1)),
                    ),
                    mark=mark,
                    cold=True,
                    # An answer of a few tokens gives no decoding speed. That to the user's own file is
                    # wanted.
                    to_the_end=not trial.target.case,
                    first_token_s=limit_s and limit_s * (1 + margin),
                    name=f"{step.id}-timed-{mark.rstrip('. ')}",
                )
                self._evaluated += sent
                if timing.too_quick(reply, sent, self._calibration):
                    # The pace itself may have been taken at a bad moment.
                    self._calibration = self._calibrate()
                if not (reason := timing.why_not_cold(reply, sent, self._calibration, self._chats)):
                    timed = timing.timed(reply, sent, self._calibration, self._chats)
                    return timed | {"mark": mark, "voided": voided, **self._client.transport.describe()}
                voided.append(reason)
            raise BoardError(
                f"the server gave no cold timing in {_COLD_TRIES} tries: {voided[-1]}.",
                "Turn off whatever cache stands before it, or have edgectx start it.",
            )

        return self._do(step, work)

    def generate(self, step: Step, trial: Trial) -> Json:
        """The answer came in the stream that was timed."""
        shared = {name: self._timed[name] for name in ("conditions", "memory") if name in self._timed}
        return {**self._timed["answer"], **shared}

    def _ask_for(self, document: str, needle: Json) -> str:
        assert self._calibration
        if self._calibration.takes_cue:
            return self._ask(
                document, f"\n\n{needle['request']}", _CUED_ANSWER_TOKENS, cue=needle["cue"]
            ).text
        return self._ask(document, f"\n\n{needle['question']}", _ANSWER_TOKENS).text

    def witness(self, step: Step, trial: Trial) -> Json:
        if self._server.counts == "trust" and self._timed["server_tokens"]:
            return {"places": dict.fromkeys(witness.EVERY_PLACE, witness.COUNTED)}
        document, question = self._document(trial.prompt), self._chats.question(trial.prompt)
        said = self._timed["answer"]["text"]
        return self._do(
            step,
            lambda: witness.gather_evidence(
                document,
                question,
                trial.canaries,
                said,
                self._ask,
                self._ask_for,
                self._chats,
                self._server.prompt_cache,
            ),
        )

    def _needles(self, probe: Probe) -> Json:
        needles = probe.key["needles"]
        if question := probe.key.get("question_for_all"):
            room = probe.key["answer_tokens"]
            return {
                "answers": [self._ask(self._document(probe.prompt, room), f"\n\n{question}", room).text]
                * len(needles)
            }
        document = self._document(probe.prompt)
        return {"answers": [self._ask_for(document, needle) for needle in needles]}

    def _perplexity(self, probe: Probe) -> Json:
        if self._client.kind != LLAMA_SERVER:
            return {"unmeasured": "of the servers known, only llama-server can score a given text"}
        theirs = [token for token, _ in self._client.tokenize(_TOKENIZER_TRIAL) or ()]
        if tuple(theirs) != self._chats.tokenizer.encode(_TOKENIZER_TRIAL):
            return {"unmeasured": "the server's token ids are not those of the model given"}
        tokens, first = probe.prompt.tokens, probe.targets[0]
        try:
            scored = self._client.force(tokens[:first], tokens[first:])
        except NoAnswerError as refusal:
            if refusal.reply.status not in (400, 404) or (refusal.refused_for_length and refusal.reply.error):
                raise
            scored = []
        self._evaluated += len(tokens) - probe.start
        # A token that ends in mid-character is left out, in the control as well.
        remaining = iter(tokens[first:])
        if len(scored) < len(probe.targets) // 3 or not all(token in remaining for token, _ in scored):
            return {"unmeasured": "this llama-server can't be made to generate a given text"}
        return {"logprobs": [value if type(value) in (int, float) else None for _, value in scored]}

    def score(self, step: Step, probe: Probe, anchor: int, rows: int) -> Json:
        return self._do(
            step, lambda: self._needles(probe) if "needles" in probe.key else self._perplexity(probe)
        )
