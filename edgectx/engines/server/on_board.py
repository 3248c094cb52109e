"""Requests that the board makes and times itself, with nc, wget or curl."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from edgectx.board.links.link import quote
from edgectx.board.shell_board import ShellBoard
from edgectx.core.sample_data import Json
from edgectx.engines.server.reply import CHARACTERS_A_TOKEN, Ending, Reader, Reply
from edgectx.engines.server.request import Endpoint, HttpRequest
from edgectx.engines.server.supervisor import SupervisorClient
from edgectx.util.errors import BoardError

# Other netcats stay open after the server has hung up. Any wget but GNU's takes the key only as an argument.
_FIND_CLIENT = """for c in nc 'busybox nc' 'toybox nc'; do
case $($c --help 2>&1) in *BusyBox*Usage:?nc* | *usage:?netcat?\\[*) echo "$c"; exit; esac; done
command -v curl >/dev/null && echo curl && exit
h=$(wget --help 2>&1); case $h in GNU?Wget?1.*--content-on-error*)
[ -w /dev/shm ] && command -v mktemp >/dev/null && echo gnuwget && exit; esac
case $h in *--post-file*) echo wget; esac"""
# /proc/uptime counts hundredths, and a timing is rounded up.
_TICK_S = 0.01
_LINES_A_CHUNK = 6 * CHARACTERS_A_TOKEN
# Where printf is a program, Linux allows it 128 KiB in one argument.
_CHARACTERS_A_STEP = 30_000
_ENDINGS = {"slow": Ending.TOO_SLOW, "stalled": Ending.STALLED}


def read_stamped(stamped: bytes, complaints: str | None, max_chunks: int, ended_s: float) -> Reply:
    """Each line begins with its time in ticks. `complaints` are wget's, which hold the status line."""
    reader = Reader(max_chunks)
    if complaints is not None and (status := re.findall(r"HTTP/[\d.]+ (\d{3})", complaints)):
        reader.feed(f"HTTP/1.0 {status[-1]} -\r\n\r\n".encode(), 0)
    for line in stamped.split(b"\n")[:-1]:
        ticks, _, content = line.partition(b" ")
        if ticks.isdigit():
            reader.feed(content + b"\n", (int(ticks[:12]) + 1) * _TICK_S)
    reader.feed(b"", ended_s)
    return reader.reply


class OnBoard:
    def __init__(self, board: ShellBoard, supervisor: SupervisorClient, endpoint: Endpoint) -> None:
        self._board, self._keeper, self._endpoint = board, supervisor, endpoint
        # What the job's file `history` holds.
        self._history = ""
        self._client = board.shell.run(_FIND_CLIENT).text
        if not self._client:
            raise BoardError(
                f"{board.name} has no way to make a request: no curl, wget, or nc of BusyBox or toybox.",
                "Put one of them in the image, or reach the board over SSH with forwarding allowed.",
            )
        if self._client == "wget" and supervisor.key:
            raise BoardError(
                f"wget, the only HTTP client on {board.name}, would show the API key in the process list.",
                "Put curl or BusyBox's nc in the image, or reach the board over SSH with forwarding allowed "
                'and without requests = "board".',
            )

    def describe(self) -> Json:
        return {"timed_on": "board"}

    def forget(self) -> None:
        self._history = ""

    def _as_history(self, shared: str) -> str:
        """A conversation crosses the link once, a turn at a time."""
        kept = self._history if shared.startswith(self._history) else ""
        self._history = ""
        for start in range(len(kept), len(shared), _CHARACTERS_A_STEP):
            self._keeper.step("extend" if start else "begin_history", shared[start:][:_CHARACTERS_A_STEP])
        self._history = shared
        return "history"

    def _arguments(self, request: HttpRequest) -> list[object]:
        """For the supervisor's `fetch`."""
        endpoint = self._endpoint
        shared: object = "/dev/null"
        if request.grows:
            shared = self._as_history(request.shared.decode())
        elif request.shared:
            shared = self._board.stager.small_file(request.shared, "prompts", ".json")
        head = request.head(endpoint).replace("\r\n", "\\r\\n")
        place = (endpoint.host, endpoint.port, f"http://{endpoint.authority}{request.path}")
        bounds = (
            round((request.first_token_s or 0) / _TICK_S),
            round(request.stall_s / _TICK_S),
            request.max_chunks * _LINES_A_CHUNK + 1000,
        )
        return [self._client, *place, head, shared, request.own.decode(), *bounds]

    def _reply(self, folder: PurePosixPath, request: HttpRequest, how: Json) -> Reply:
        shell = self._board.shell
        complaints = shell.run(f"cat {quote(folder)}/complaints").text if "wget" in self._client else None
        stamped = shell.run(f"cat {quote(folder)}/reply").stdout
        reply = read_stamped(stamped, complaints, request.max_chunks, (how["ticks"] + 1) * _TICK_S)
        reply.sent_at = "board", how["epoch"] + how["began"] * _TICK_S
        if how["ending"] in _ENDINGS:
            reply.ending, reply.elapsed_s = _ENDINGS[how["ending"]], how["ticks"] * _TICK_S
        elif reply.status is None and not stamped:
            reply.ending = Ending.UNREACHED
        return reply

    def send(self, request: HttpRequest) -> Reply:
        how = self._keeper.step("fetch", *self._arguments(request), name=request.name)
        return self._reply(self._board.job.folder, request, how)

    def send_at_once(self, requests: Sequence[HttpRequest]) -> list[Reply]:
        folders = [f"user{number}" for number in range(len(requests))]
        for folder, arguments in zip(folders, list(map(self._arguments, requests)), strict=True):
            self._keeper.step("queue_fetch", folder, *arguments)
        how = self._keeper.step("fetch_queued", *folders)
        return [
            self._reply(self._board.job.folder / folder, request, how[folder])
            for folder, request in zip(folders, requests, strict=True)
        ]
