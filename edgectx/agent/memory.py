"""The engine's own memory, and the one figure that the memory limit is held against."""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from .lines import Json


def process_status(pid: int) -> dict[str, int]:
    """The sizes in /proc/PID/status, in bytes; empty where there is none."""
    try:
        text = Path(f"/proc/{pid}/status").read_text(errors="replace")
    except OSError:
        return {}
    return {name: int(kib) * 1024 for name, kib in re.findall(r"^(\w+):\s+(\d+) kB$", text, re.MULTILINE)}


def _status_without_proc() -> dict[str, int]:
    """Windows and macOS keep a high-water mark too, without which a peak between readings would be lost."""
    memory = psutil.Process().memory_info()
    high_water = getattr(memory, "peak_wset", 0)
    if sys.platform == "darwin":
        import resource

        high_water = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"VmRSS": memory.rss, "VmHWM": high_water}


def _own_status() -> dict[str, int]:
    return process_status(os.getpid()) or _status_without_proc()


def _file_backed(status: dict[str, int]) -> int | None:
    return status["RssFile"] + status["RssShmem"] if "RssFile" in status else None


def held_bytes() -> int:
    """What this process holds now that the kernel can't drop, which is where a leak shows."""
    status = _own_status()
    return status.get("RssAnon", status["VmRSS"]) + status.get("RssShmem", 0) + status.get("VmSwap", 0)


def duplicate_bytes(mapped_resident: int, model_bytes: int, repacked: int) -> int:
    """Mapped weights that the engine has repacked, and will not read again.

    Pages that the kernel has already dropped must not be taken off a second time.
    """
    return max(0, min(repacked, mapped_resident - (model_bytes - repacked)))


def release_free_heap() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Meter:
    """Make it before the model is loaded, and call `read` whenever memory may have grown."""

    def __init__(self) -> None:
        status = _own_status()
        self._agent_bytes = status["VmRSS"]
        self._libraries_bytes = _file_backed(status) or 0
        self._model_bytes = self._repacked = self._high_water = self._duplicate = 0
        self._peak: Json = {}
        # Reserved, and counted until an image is encoded: the product's first will fill it.
        self.image_buffer_bytes = 0

    def model_loaded(self, mapped_bytes: int, repacked_bytes: int) -> None:
        """`mapped_bytes` is 0 without mmap, which leaves no second copy of anything."""
        self._model_bytes, self._repacked = mapped_bytes, repacked_bytes if mapped_bytes else 0
        # While loading, every repacked weight is there twice, even if its source is unmapped by now.
        self._note(_own_status(), self._repacked)

    def forget_peak(self) -> None:
        self._peak = {}
        self._high_water = _own_status().get("VmHWM", 0)

    @contextlib.contextmanager
    def excluded_from_peak(self) -> Iterator[None]:
        """For memory of edgectx's own, which is gone again at the end."""
        self.read()
        yield
        # This resets the kernel's high-water mark, so that a later, lower peak still shows.
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
        self._high_water = _own_status().get("VmHWM", 0)

    def _note(self, status: dict[str, int], duplicate: int) -> None:
        # A new high-water mark is a peak between two readings.
        high_water = status.get("VmHWM", 0)
        resident = status["VmRSS"]
        # The kernel may have dropped the duplicate since then, which was part of that mark.
        duplicate_then = max(duplicate, self._duplicate)
        if high_water > self._high_water and high_water - duplicate_then > resident - duplicate:
            resident, duplicate = high_water, duplicate_then
        self._high_water = high_water
        counted = resident - duplicate + status.get("VmSwap", 0) + self.image_buffer_bytes
        if counted > self._peak.get("peak_bytes", 0):
            self._peak = {
                "peak_bytes": counted,
                "resident_bytes": resident,
                "anonymous_bytes": status.get("RssAnon"),
                "file_backed_bytes": _file_backed(status),
                "unreclaimable_bytes": status.get("RssShmem", 0) + status.get("VmLck", 0),
                "swap_bytes": status.get("VmSwap"),
                "repacked_twice_bytes": duplicate,
                "image_buffer_bytes": self.image_buffer_bytes,
                "agent_bytes": self._agent_bytes,
            }

    def read(self) -> Json:
        """The breakdown at the highest point so far."""
        status = _own_status()
        mapped = (_file_backed(status) or 0) - self._libraries_bytes
        duplicate = duplicate_bytes(mapped, self._model_bytes, self._repacked)
        self._note(status, duplicate)
        self._duplicate = duplicate
        return self._peak
