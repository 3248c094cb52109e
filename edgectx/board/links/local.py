"""The host as its own board."""

import os
import subprocess
from pathlib import PurePosixPath
from typing import BinaryIO

from edgectx.board.links.link import (
    BLOCK_BYTES,
    Completed,
    Connection,
    Link,
    OnBytes,
    connect_directly,
    write_failed,
)
from edgectx.util.errors import BoardError
from edgectx.util.host import shielded_from_ctrl_c


class LocalLink(Link):
    shares_files = True

    def connect(self) -> None:
        pass

    def open_connection(self, host: str, port: int) -> Connection:
        return connect_directly(host, port)

    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        try:
            done = subprocess.run(
                ["sh", "-c", command],
                input=b"" if secret is None else f"{secret}\n".encode(),
                capture_output=True,
                timeout=timeout_s,
                env={**os.environ, "LC_ALL": "C"},
                check=False,
                **shielded_from_ctrl_c(),
            )
        except subprocess.TimeoutExpired as error:
            raise BoardError(
                f"a command took more than {timeout_s:.0f} s.", "Check this machine's load."
            ) from error
        except FileNotFoundError as error:
            raise BoardError(
                "this machine has no POSIX shell.",
                "Reach a board over SSH or serial, or a server by its URL.",
            ) from error
        return Completed(done.returncode, done.stdout, done.stderr)

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        try:
            with open(path, "ab") as file:
                while block := source.read(BLOCK_BYTES):
                    on_bytes(file.write(block))
        except OSError as error:
            raise write_failed(path, str(error.strerror)) from error

    def close(self) -> None:
        pass
