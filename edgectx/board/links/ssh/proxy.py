"""A ProxyCommand as a socket. paramiko's uses no shell, never sees the command end, and fails on Windows."""

import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import BufferedReader, BufferedWriter
from typing import cast

from edgectx.board.links.link import BLOCK_BYTES
from edgectx.util.host import shielded_from_ctrl_c


def _carry(read: Callable[[int], bytes], write: Callable[[bytes], None], end: Callable[[], None]) -> None:
    def until_either_ends() -> None:
        with suppress(OSError):
            while block := read(BLOCK_BYTES):
                write(block)
        with suppress(OSError):
            end()

    threading.Thread(target=until_either_ends, daemon=True).start()


def through_command(command: str, stack: ExitStack) -> socket.socket:
    process = subprocess.Popen(
        command,
        shell=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        **shielded_from_ctrl_c(),
    )
    stack.callback(process.wait)
    stack.callback(process.kill)
    ours, theirs = socket.socketpair()
    source, sink = cast(BufferedReader, process.stdout), cast(BufferedWriter, process.stdin)

    def send(block: bytes) -> None:
        sink.write(block)
        sink.flush()

    _carry(theirs.recv, send, sink.close)
    _carry(source.read1, theirs.sendall, lambda: theirs.shutdown(socket.SHUT_RDWR))
    return stack.enter_context(ours)
