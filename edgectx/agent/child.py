"""The engine's process, as the supervisor sees it."""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from .lines import Decoder, Json, encode

_LOG_TAIL_BYTES = 3000
_EXIT_PATIENCE_S = 30


def _oom_kills() -> int | None:
    try:
        match = re.search(r"^oom_kill (\d+)$", Path("/proc/vmstat").read_text(), re.MULTILINE)
    except OSError:
        return None
    return int(match[1]) if match else None


def _kernel_log_blames_oom(pid: int) -> bool:
    try:
        log = subprocess.run(["dmesg"], capture_output=True, timeout=5, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"Killed process %d " % pid in log


class Child:
    def __init__(self, name: str, log: Path, lock: int, cpus: list[int] | None) -> None:
        self.name = name
        self.available_before_bytes: int = psutil.virtual_memory().available
        self._log = log
        self._decoder = Decoder()
        self._oom_kills_before = _oom_kills()
        # numpy's own threads would only compete with the engine's.
        environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
        with log.open("wb") as output:
            # Holding the lock too, an orphaned engine keeps the next job from timing beside it.
            self._process = subprocess.Popen(
                [sys.executable, sys.argv[0], "engine"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                env=environment,
                cwd=log.parent,
                pass_fds=[lock],
            )
        self.pid = self._process.pid
        # Out of memory, the kernel should take the engine, and not the firmware's services or the link.
        with contextlib.suppress(OSError):
            Path(f"/proc/{self.pid}/oom_score_adj").write_text("1000")
        # Threads inherit this. The engine reads it back, and the host refuses a mismatch.
        if cpus:
            with contextlib.suppress(OSError, AttributeError):
                os.sched_setaffinity(self.pid, cpus)

    def send(self, step: Json) -> None:
        assert self._process.stdin
        # A child that has died shows as the end of its output.
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(encode(step))
            self._process.stdin.flush()

    def receive(self, timeout_s: float) -> list[Json] | None:
        """None once the engine has ended."""
        assert self._process.stdout
        if not select.select([self._process.stdout], [], [], timeout_s)[0]:
            return []
        data = os.read(self._process.stdout.fileno(), 65536)
        return self._decoder.feed(data) if data else None

    def kill(self) -> None:
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_PATIENCE_S)

    def how_it_ended(self) -> Json:
        try:
            status = self._process.wait(_EXIT_PATIENCE_S)
        except subprocess.TimeoutExpired:
            return {"how": "stall", "silent_s": _EXIT_PATIENCE_S}
        if status >= 0:
            return {"how": "exit", "status": status}
        names = {number.value: number.name for number in signal.Signals}
        return {"how": "signal", "signal": names.get(-status, str(-status))}

    def evidence(self) -> Json:
        now, before = _oom_kills(), self._oom_kills_before
        # Kernels before 4.13 keep no count.
        oom = _kernel_log_blames_oom(self.pid) if now is None or before is None else now > before
        with self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - _LOG_TAIL_BYTES))
            return {"kernel_oom": oom, "log": log.read().decode(errors="replace")}
