"""The state of the board while one step runs."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from .census import cpu_usage, take_census
from .lines import Json
from .memory import process_status
from .sensors import Sensors

_SENSORS_EVERY_S = 1.0
# They may have to cross a serial line.
_MAX_TRACE_POINTS = 48
_sensors = cache(Sensors)


def _major_faults(pid: int) -> int | None:
    try:
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[9])
    except (OSError, IndexError):
        return None


class Watch:
    def __init__(self, pid: int, available_before_bytes: int, timed: bool = False) -> None:
        """For a `timed` step it also finds out who else used the engine's processors."""
        self._pid, self._available_before_bytes, self._timed = pid, available_before_bytes, timed
        self.begin()

    def begin(self) -> None:
        """Again after cooling or soaking, which are no part of the sample."""
        self._census = take_census() if self._timed else None
        self._began = self._sampled = time.monotonic()
        self._sensed = self._began - _SENSORS_EVERY_S
        self._faults_before = self._faults = _major_faults(self._pid)
        self._faulting_s = 0.0
        self._trace: list[list[Any]] = []
        self._trace_every_s = _SENSORS_EVERY_S
        self._seen: Json = {
            "available_before_bytes": self._available_before_bytes,
            "start_temperature_c": _sensors().temperature_c(),
        }
        self.sample()

    def _keep(self, name: str, choose: Callable[[Any, Any], Any], value: Any) -> None:
        kept = self._seen.get(name)
        self._seen[name] = value if kept is None else kept if value is None else choose(kept, value)

    def sample(self) -> None:
        now, faults = time.monotonic(), _major_faults(self._pid)
        if faults is not None:
            self._faulting_s += now - self._sampled if faults != self._faults else 0
            self._faults = faults
        self._sampled = now
        self._keep("lowest_available_bytes", min, psutil.virtual_memory().available)
        self._keep("swap_bytes", max, process_status(self._pid).get("VmSwap"))
        if now - self._sensed >= _SENSORS_EVERY_S:
            self._sense(loaded=now > self._began + _SENSORS_EVERY_S / 2)
            self._sensed = now

    def _sense(self, loaded: bool) -> None:
        temperature_c = _sensors().temperature_c()
        self._keep("highest_temperature_c", max, temperature_c)
        self._extend_trace(temperature_c)
        self._keep("throttled", max, _sensors().throttled())
        # Before the engine starts working, the governor keeps the clock low.
        self._keep("lowest_clock_mhz", min, _sensors().clock_mhz() if loaded else None)

    def _extend_trace(self, temperature_c: float | None) -> None:
        """The last point is always the newest. A long step keeps no more points than a short one."""
        trace, resident = self._trace, process_status(self._pid).get("VmRSS")
        if len(trace) > 1 and trace[-1][0] - trace[-2][0] < self._trace_every_s * 0.9:
            trace.pop()
        if len(trace) >= _MAX_TRACE_POINTS:
            del trace[1::2]
            self._trace_every_s *= 2
        available = psutil.virtual_memory().available
        elapsed_s = round(time.monotonic() - self._began, 2)
        trace.append([elapsed_s, resident and resident >> 20, available >> 20, temperature_c])

    def unseen(self) -> dict[str, str]:
        """The checks that this system gives no means for, each with its reason."""
        if self._faults is not None:
            return {}
        return {
            "swap": "without /proc, the engine's swapped or compressed pages are neither seen nor counted",
            "throttling": "without /sys, no temperature or clock is read",
            "other load": "without /proc, the processor time of other processes is not read",
        }

    @property
    def trace(self) -> list[list[Any]]:
        """Each point is seconds, the engine's resident MiB, the board's available MiB, and degrees C."""
        return self._trace

    def _cpu_usage(self) -> Json | None:
        if self._census and self._census.cpus:
            # The engine may have died. The load hook is this process's child, and so is excused with it.
            with contextlib.suppress(OSError):
                allowed = os.sched_getaffinity(self._pid)
                return cpu_usage(self._census, take_census(), [self._pid], [os.getpid()], allowed)
        return None

    def summary(self) -> Json:
        self._sense(loaded=self._seen["lowest_clock_mhz"] is None)
        faults = None if self._faults is None else self._faults - (self._faults_before or 0)
        return {
            **self._seen,
            "elapsed_s": round(time.monotonic() - self._began, 3),
            "major_faults": faults,
            "faulting_s": round(self._faulting_s, 3),
            "governor": _sensors().governor(),
            "power_mode": _sensors().power_mode(),
            "supervisor_bytes": psutil.Process().memory_info().rss,
            "cpu": self._cpu_usage(),
        }
