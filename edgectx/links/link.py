"""What every link offers."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import BinaryIO, Protocol

from edgectx.errors import BoardError

OnBytes = Callable[[int], None]
BLOCK_BYTES = 256 * 1024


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


class Link(Protocol):
    """A way to a board's POSIX shell. Each method raises LinkLostError where the way is cut."""

    # Whether the board sees the host's files, so that a model needs no copying.
    shares_files: bool
    # What a run should record of this connection, such as the host key's fingerprint.
    details: dict[str, str]

    def connect(self) -> None:
        """Opens the link, or opens it again."""

    def run(self, command: str, *, timeout_s: float) -> Completed: ...

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        """Adds the rest of `source` to the end of a file on the board."""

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
