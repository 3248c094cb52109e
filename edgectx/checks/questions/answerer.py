"""The machine that answers in the board's place: the host, or a faster board. It runs the agent."""

import contextlib
import hashlib
import json
import os
import uuid
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from filelock import FileLock, Timeout

from edgectx.board.board import Board
from edgectx.board.open import board_class
from edgectx.board.profile import LOCAL, Profile, load_profile
from edgectx.checks.inputs import RunInputs
from edgectx.core.engine import Engine, Item, Step
from edgectx.core.prompt import Prompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause, Unmeasured
from edgectx.core.settings import Timeouts
from edgectx.engines.registry import engine_for
from edgectx.util.errors import EdgectxError, InputError
from edgectx.util.flag import FilePath
from edgectx.util.paths import cache_dir
from edgectx.util.textfile import write_file

HOST = "host"
# These suit a machine and not a model, so each has its own. Every other setting is the board's.
_OF_A_MACHINE = {"threads", "threads_batch", "cpus", "gpu_layers", "mmap", "mmproj_offload"}
_OF_AN_ANSWER = ("tokens", "ended_at", "places")
# The board under test stands idle meanwhile, and may itself be what the other job waits for.
_QUEUE_S = 120.0
# Shorter than that, so that a run which is resumed after a kill outwaits the job that it left behind.
_LEASE_S = 60.0


def find_machine(spec: FilePath) -> tuple[str, Profile]:
    """The name and the profile of what --answer-on names."""
    is_host = os.fspath(spec).lower() in (HOST, LOCAL)
    try:
        name, profile = load_profile(LOCAL if is_host else os.fspath(spec), {})
    except InputError as error:
        raise InputError(
            f"--answer-on: {error.cause}", "Give host, or the address or the whole profile of a faster board."
        ) from error
    if not profile.uses_agent:
        raise InputError(
            f"--answer-on: {name} is a server or a program, and the answers need the agent.",
            "Give host, or a profile with neither [server] nor [command].",
        )
    return HOST if is_host else name, profile


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


class Answerer:
    """Its answers are cached by all that decides them, so the boards of a bench share them."""

    def __init__(self, inputs: RunInputs) -> None:
        self._inputs = inputs
        self.name, self._profile = find_machine(inputs.options.answer_on)
        own = self._profile.runtime.model_dump(include=_OF_A_MACHINE)
        self._runtime = inputs.settings.runtime.model_copy(update=own)
        self.address = self._profile.address
        self._open = contextlib.ExitStack()
        self._board: Board | None = None
        self._engine: Engine | None = None
        self._steps = map(str, count())
        self._process, self._length = "", 0
        # Why it can't answer at a length, or under None at any.
        self._failures: dict[int | None, str] = {}

    def _take_turn(self, meanwhile: Callable[[], None]) -> None:
        """One run at a time uses a machine. The next one then finds most of its answers in the cache."""
        lock = FileLock(cache_dir("answers") / f"{_digest(self.address)[:16]}.lock")
        for attempt in count():
            with contextlib.suppress(Timeout):
                self._open.enter_context(lock.acquire(timeout=1))
                return
            if not attempt:
                self._inputs.progress.note(f"Waiting for {self.name}, which is answering for another run.")
            meanwhile()

    def _connect(self, meanwhile: Callable[[], None]) -> tuple[Board, Engine]:
        if self._board and self._engine:
            return self._board, self._engine
        inputs, profile = self._inputs, self._profile
        self._take_turn(meanwhile)
        timeouts = Timeouts(queue=_QUEUE_S, lease=_LEASE_S, yes=inputs.options.yes)
        board = board_class(profile)(self.name, profile, timeouts, inputs.progress)
        self._open.callback(board.close)
        board.connect()
        self._open.callback(board.finish)
        board.attach(uuid.uuid4().hex[:16], "the questions of a run")
        settings = inputs.settings.model_copy(update={"runtime": self._runtime})
        model, plan = replace(inputs.model, projector=None), replace(inputs.plan, frames=())
        engine = engine_for(profile).open(board, model, inputs.template, settings, plan)
        engine.describe_runtime()
        self._board, self._engine = board, engine
        return board, engine

    def _compute(self, item: Item, prompt: Prompt, length: int, meanwhile: Callable[[], None]) -> Json:
        board, engine = self._connect(meanwhile)
        if not engine.staged:
            engine.stage()
            board.begin_measuring()
        if length != self._length:
            self._process, self._length = next(self._steps), length
            if "death" in (loaded := engine.load(Step(self._process, self._process), length)):
                return loaded
        return engine.ask(Step(next(self._steps), self._process, lambda _: meanwhile()), item, prompt)

    def _answer(self, item: Item, prompt: Prompt, length: int, meanwhile: Callable[[], None]) -> Json:
        files = [file.sha256 for file in self._inputs.model.files]
        machine = self.address, self._connect(meanwhile)[1].runtime, self._runtime.model_dump()
        key = _digest([prompt.sha256, item.answer_tokens, item.listed, length])
        path = cache_dir("answers", _digest([files, machine])[:32]) / f"{key}.json"
        # An entry that is damaged is computed again.
        with contextlib.suppress(OSError):
            digest, _, text = path.read_bytes().partition(b"\n")
            if digest == hashlib.sha256(text).hexdigest().encode():
                return {**json.loads(text), "host_evaluated": 0}
        reply = self._compute(item, prompt, length, meanwhile)
        # A slow judge may have outlasted the job's lease.
        if reply.get("death") == FailureCause.GONE:
            self._length = 0
            reply = self._compute(item, prompt, length, meanwhile)
        if "death" in reply:
            return reply
        text = json.dumps(answer := {name: reply[name] for name in _OF_AN_ANSWER}).encode()
        # A full disk costs only the time to compute it again.
        with contextlib.suppress(InputError):
            write_file(path, hashlib.sha256(text).hexdigest().encode() + b"\n" + text)
        return answer | {"host_evaluated": reply["evaluated"]}

    def ask(
        self, item: Item, prompt: Prompt, length: int, keep_alive: Callable[[], None]
    ) -> Json | Unmeasured:
        """What goes wrong here is no fault of the board's, and only leaves the question to it."""
        if self._inputs.template.tokenizer.images_in(prompt.tokens):
            return Unmeasured("an image must go through the board's own encoder")
        if reason := self._failures.get(None) or self._failures.get(length):
            return Unmeasured(reason)
        of_the_board: list[EdgectxError] = []

        def meanwhile() -> None:
            try:
                keep_alive()
            except EdgectxError as error:
                of_the_board.append(error)
                raise

        where: int | None = length
        try:
            meanwhile()
            if "death" not in (reply := self._answer(item, prompt, length, meanwhile)):
                return reply
            cause = reply["detail"]
        except EdgectxError as error:
            if of_the_board:
                raise of_the_board[0] from None
            where, cause = None, error.cause.rstrip(".")
        self._failures[where] = reason = f"{self.name} could not answer: {cause}"
        self._inputs.progress.note(f"The board answers for itself, since {reason}.")
        self.release()
        return Unmeasured(reason)

    def release(self) -> None:
        """Ends its job, and leaves the machine to others."""
        self._board = self._engine = None
        self._length = 0
        self._open.close()
