"""Logs a meter that the host reads, through the profile's `hooks.power`."""

import contextlib
import re
import subprocess
import threading
import time

import psutil

from edgectx.core.samples import Unmeasured
from edgectx.energy.readings import Reading

_PAUSE_S = 0.2
_WATTS = re.compile(rb"\s*(\d+(?:[.,]\d*)?)\s*W?\s*")


class HostLog:
    """The command prints watts, a number on each line. If it ends, it is run again."""

    clock, name = "host", "the profile's hooks.power"

    def __init__(self, command: str) -> None:
        self._command = command
        self._readings: list[Reading] = []
        self._stopped, self._starting = threading.Event(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread: threading.Thread | None = None

    def _listen(self) -> None:
        while True:
            with self._starting:
                if self._stopped.is_set():
                    return
                # It may hold a secret, and so may what it says.
                self._process = process = subprocess.Popen(
                    self._command,
                    shell=True,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
            with process:
                for said in filter(None, map(_WATTS.fullmatch, process.stdout or ())):
                    now = time.monotonic()
                    self._readings.append(Reading(now, now, float(said[1].replace(b",", b"."))))
            self._stopped.wait(_PAUSE_S)

    def begin(self, key: str) -> None:
        """A meter may be slow to start, so it runs on from one timing to the next."""
        self._readings = []
        if self._thread is None:
            self._thread = threading.Thread(target=self._listen, daemon=True)
            self._thread.start()

    def end(self, key: str) -> list[Reading] | Unmeasured:
        if not any(each.watts for each in self._readings):
            return Unmeasured("hooks.power printed no watts; it must print a number above 0 alone on a line")
        return list(self._readings)

    def close(self) -> None:
        with self._starting, contextlib.suppress(psutil.Error):
            self._stopped.set()
            if self._process and self._process.poll() is None:
                shell = psutil.Process(self._process.pid)
                for process in (*shell.children(recursive=True), shell):
                    process.kill()
