"""What every link offers."""

import shlex
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import BinaryIO, Protocol

from edgectx.util.errors import BoardError

OnBytes = Callable[[int], None]
BLOCK_BYTES = 256 * 1024
_CONNECT_TIMEOUT_S = 10


@dataclass(frozen=True)
class Completed:
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace").strip()

    @property
    def complaint(self) -> str:
        lines = self.stderr.decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"exit status {self.status}"


class Connection(Protocol):
    """As much of a socket as a request needs. Its faults are OSErrors."""

    def settimeout(self, seconds: float, /) -> None: ...
    def sendall(self, data: bytes, /) -> None: ...
    def recv(self, most: int, /) -> bytes: ...
    def close(self) -> None: ...


class NoTunnelError(OSError):
    """This link can't carry a connection to the board's ports."""


def connect_directly(host: str, port: int) -> Connection:
    connection = socket.create_connection((host, port), _CONNECT_TIMEOUT_S)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


class Link(ABC):
    """A way to a board's POSIX shell. Each method raises LinkLostError where the way is cut."""

    # Whether the board sees the host's files, so that a model needs no copying.
    shares_files = False
    # Where the profile names none. It is read once the link is connected.
    default_workdir = "~/.edgectx"

    def __init__(self) -> None:
        # What a run should record of this connection, such as the host key's fingerprint.
        self.details: dict[str, str] = {}
        # Takes each line that the board prints of its own accord, on a link that is its console.
        self.on_console: Callable[[bytes], None] = lambda _: None

    @property
    def bytes_per_s(self) -> float | None:
        """How fast a file crosses, where the line sets that."""
        return None

    @property
    def power_switch(self) -> Callable[[], None] | None:
        """Cuts the board's power and restores it, where the link can."""
        return None

    def take_panic(self) -> str | None:
        """The kernel's panic message, if this link has heard one since it was last asked."""
        return None

    def open_connection(self, host: str, port: int) -> Connection:
        """To a port as the board sees it. Raises OSError where nothing listens there."""
        raise NoTunnelError

    @abstractmethod
    def connect(self) -> None:
        """Opens the link, or opens it again."""

    @abstractmethod
    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        """For commands that print text: a console may not carry NUL bytes.

        The command reads `secret` as a line of its standard input. It is never among a process's arguments.
        """

    @abstractmethod
    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        """Adds the rest of `source` to the end of a file on the board."""

    @abstractmethod
    def close(self) -> None: ...


def quote(value: object) -> str:
    return shlex.quote(str(value))


def write_failed(path: PurePosixPath, complaint: str) -> BoardError:
    if "no space left" in complaint.lower() or "quota" in complaint.lower():
        return BoardError(
            f"the board's disk is full: cannot write {path}.",
            "Free some space there, or choose another --workdir. Repeating the command resumes the transfer.",
        )
    return BoardError(f"cannot write {path} on the board: {complaint}.", "Choose another --workdir.")
