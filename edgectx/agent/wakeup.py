"""A named pipe on which the host's shell can wait for a step's end, in place of asking again and again."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path


class WakeupFifo:
    """A file system may have no named pipes. The host then finds none, and polls."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with contextlib.suppress(OSError):
            if not path.exists():
                os.mkfifo(path)
            # Never read, and never closed: it keeps a wake-up in the pipe until somebody comes to listen.
            os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def wake(self) -> None:
        with contextlib.suppress(OSError):
            pipe = os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
            try:
                os.write(pipe, b"\n")
            finally:
                os.close(pipe)
