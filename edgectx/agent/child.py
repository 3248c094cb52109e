"""The engine's process, as the supervisor sees it."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import signal
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path

import psutil

from .gpu_pool import read_pool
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
    def __init__(
        self, name: str, agent: list[str], log: Path, inherited: Sequence[int], cpus: list[int] | None
    ) -> None:
        self.name = name
        self.available_before_bytes: int = psutil.virtual_memory().available
        self.gpu_pool = read_pool()
        self._log = log
        self._decoder = Decoder()
        self._oom_kills_before = _oom_kills()
        # numpy's own threads would only compete with the engine's.
        environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [*agent, "engine"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                env=environment,
                cwd=log.parent,
                pass_fds=inherited,
            )
        self.pid = self._process.pid
        # Out of memory, the kernel should take the engine, and not the firmware's services or the link.
        with contextlib.suppress(OSError):
            Path(f"/proc/{self.pid}/oom_score_adj").write_text("1000")
        # Threads inherit this. The engine reads it back, and the host refuses a mismatch.
        if cpus and hasattr(os, "sched_setaffinity"):
            with contextlib.suppress(OSError):
                os.sched_setaffinity(self.pid, cpus)
        # A thread, since Windows can't wait on a pipe with a time limit.
        self._output: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        while data := os.read(self._process.stdout.fileno(), 65536):
            self._output.put(data)
        self._output.put(b"")

    def send(self, step: Json) -> None:
        assert self._process.stdin
        # A child that has died shows as the end of its output.
        with contextlib.suppress(OSError):
            self._process.stdin.write(encode(step))
            self._process.stdin.flush()

    def receive(self, timeout_s: float) -> list[Json] | None:
        """None once the engine has ended."""
        try:
            data = self._output.get(timeout=timeout_s)
        except queue.Empty:
            return []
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
