"""Brings a server up at one length, or finds the one that is running, and learns what it allocated."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from edgectx.board.profile import Server
from edgectx.core.sample_data import Json
from edgectx.engines import deaths
from edgectx.engines.placeholders import setting_values
from edgectx.engines.server import devices, launch
from edgectx.engines.server.calibration import new_mark
from edgectx.engines.server.client import Client, NoAnswerError
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.reply import Ending, Reply
from edgectx.engines.server.request import Endpoint
from edgectx.engines.server.serverlog import prompt_cache_limit, read_log
from edgectx.util.errors import BoardError
from edgectx.util.hashing import HashedFile

_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 2.0
_WARM_UP_TOKENS = 2
# Whether a request asks for a stream, and whether it has fields that not every server knows. The best first.
_FORMS = ((True, True), (True, False), (False, True), (False, False))
_NOT_IMPLEMENTED = 501


def _dislikes_the_form(fault: NoAnswerError) -> bool:
    is_refused = fault.is_refusal or fault.reply.status == _NOT_IMPLEMENTED
    return is_refused and not deaths.failed_allocation(fault.reply.error or "")


def _why_too_short(effective: Json, context: int, claimed: int | None, started: bool) -> str | None:
    if not (held := effective.get("context")) or held >= context:
        return None
    if started and claimed and held == claimed < context:
        why = "it caps the context at the model's training length"
    elif (slots := effective.get("slots") or 1) > 1 and held * slots >= context:
        why = f"its context is split across {slots} slots (with --slots, start it with {{total_context}})"
    else:
        why = "that is its context"
    return f"the server gives a request {held} tokens: {why}"


@dataclass
class Startup:
    server: Server
    # The engine settings that the user gave.
    named: Json
    client: Client
    server_host: ServerHost | None
    model: tuple[HashedFile, ...]
    claimed: int | None
    stall_s: float
    # For a server that edgectx does not start, and that may be booting or restarting.
    timeout_s: float
    shows_images: bool
    # How many users it is to serve at once.
    slots: int = 1
    _checked_model: str | None = None

    def _start(self, server_host: ServerHost, name: str, command: str) -> Json:
        """Returns what can be read only between the last server's end and this one's start."""
        server_host.supervisor.step("halt")
        if self.client.list_models().ending is not Ending.UNREACHED:
            raise BoardError(
                f"something already listens at {self.server.url}, and would be measured instead.",
                "Stop it in hooks.before; or leave out server.start, to measure it as it runs.",
            )
        pool = devices.gpu_pool(server_host.board.shell)
        server_host.supervisor.step("serve", name, command)
        return {"gpu_pool": pool} if pool else {}

    def wait_until_ready(self) -> Reply:
        started, began, pause_s = bool(self.server.start), time.monotonic(), _FIRST_PAUSE_S
        while True:
            listed = self.client.list_models()
            # llama-server answers 503 while it loads. A server with no such route is ready all the same.
            if listed.status not in (None, 502, 503):
                return listed
            waited_s = time.monotonic() - began
            if (
                started
                and self.server_host
                and self.server_host.supervisor.step("look")["status"] is not None
            ):
                raise NoAnswerError(listed)
            if started and waited_s > self.stall_s:
                raise NoAnswerError(Reply(ending=Ending.STALLED, elapsed_s=waited_s))
            # One that serves a request at a time is silent until it has read a prompt that was given up.
            busy = listed.status is not None or listed.ending is Ending.STALLED
            if not started and waited_s >= max(self.timeout_s, self.stall_s if busy else 0):
                raise BoardError(
                    f"no server is ready at {self.server.url}.",
                    "Start it, or give server.start. --wait 2m waits for one that is on its way.",
                )
            time.sleep(pause_s)
            pause_s = min(pause_s * 1.3, _LONGEST_PAUSE_S)

    def _warm_up(self) -> None:
        """It also has Ollama load the model, and waits out whatever the server was still doing."""
        client = self.client
        known = client.streams, client.takes_extras
        forms = [form for form in _FORMS if form <= known]
        for form in forms:
            client.streams, client.takes_extras = form
            try:
                reply = client.chat("Hello.", "", _WARM_UP_TOKENS, mark=new_mark())
            except NoAnswerError as fault:
                client.streams, client.takes_extras = known
                if form == forms[-1] or not _dislikes_the_form(fault):
                    raise
            else:
                # Some take no notice of being asked to stream.
                client.streams &= reply.document is None
                return

    def _model_is_ours(self, path: str | None) -> bool:
        """Where the server names its file, and the board's shell can read it."""
        if not (self.server_host and self.model and path):
            return False
        if path != self._checked_model:
            same = self.server_host.board.stager.is_copy(PurePosixPath(path), self.model[0])
            if same is False:
                raise BoardError(
                    f"the server runs {path}, which is not the model given.", "Give that file as --model."
                )
            self._checked_model = path if same else None
        return path == self._checked_model

    def _caveats(self, effective: Json, context: int, values: Mapping[str, object], log: str) -> Json:
        server, unchecked = self.server, {}
        dialect, held = self.client.dialect, effective.get("context")
        handed = launch.placeholders(server.start, server.prepare)
        if not handed & {"context", "total_context"}:
            size = f" at {held} tokens" if held else ""
            unchecked["allocation"] = f"the server's is fixed{size}, so memory is not that of each length"
        elif held and held > context * self.slots:
            unchecked["allocation"] = "the server allocated more than the length"
        if not (("model" in handed and self.model) or self._model_is_ours(effective.get("model_path"))):
            unchecked["model"] = "the server's model could not be held against a hash"
        unchecked |= launch.unconfirmed_scaling(self.named, effective)
        started = bool(server.start)
        if ignored := launch.check_settings(self.named, effective, dialect.reads_back, started, handed):
            unchecked["settings"] = f"{', '.join(ignored)} can be neither passed to this server nor read back"
        # Where images are sent, the answers show whether it has one.
        has_projector = (
            effective.get("vision") if dialect.reads_back else "mmproj" in handed or self.shows_images
        )
        if ("mmproj" in values or self.shows_images) and not has_projector:
            raise BoardError(
                "the server has not loaded the vision projector.", "Pass {mmproj} in server.start."
            )
        limit = prompt_cache_limit(log)
        if growth := dialect.default_prompt_cache(effective) if limit is None else limit:
            unchecked["prompt cache"] = (
                f"the server keeps earlier prompts in RAM, and that cache may grow {growth}, beyond the peak "
                f"measured; {dialect.bounds_prompt_cache} bounds it"
            )
        return {"unchecked": unchecked}

    def bring_up(self, name: str, context: int, staged: Mapping[str, str]) -> Json:
        server, server_host, values = self.server, self.server_host, {**staged, "context": context}
        values |= {"slots": self.slots, "total_context": context * self.slots}
        values |= setting_values(self.named)
        before: Json = {}
        if server_host and server.start:
            before = self._start(server_host, name, launch.start_command(server.start, self.named, values))
        began = time.perf_counter()
        listed = self.wait_until_ready()
        if server_host and server.prepare:
            server_host.prepare(launch.filled(server.prepare, values))
            listed = self.client.list_models()
        if server_host and not server.start:
            server_host.supervisor.step(
                "adopt",
                name,
                *server_host.supervisor.find_processes(server.process, Endpoint.of(server.url).port),
            )
        effective = self.client.identify(listed)
        self._warm_up()
        load_s = time.perf_counter() - began if server.start else None
        if not self.client.streams and self.slots > 1:
            raise BoardError(
                f"the server at {server.url} does not stream, so several users' first tokens can't be timed.",
                "Leave out --slots.",
            )
        effective |= self.client.dialect.once_loaded(self.client, effective)
        effective |= {} if self.client.streams else {"streams": False}
        log = server_host.supervisor.log(server.log) if server_host and (server.start or server.log) else ""
        log = self.client.dialect.log_of(self.client.model, log)
        loaded = read_log(log, fresh=bool(server.start))
        loaded["effective"] |= effective
        if reason := _why_too_short(effective, context, self.claimed, bool(server.start)):
            loaded["truncated"] = reason
        return loaded | self._caveats(loaded["effective"], context, values, log) | before | {"load_s": load_s}
