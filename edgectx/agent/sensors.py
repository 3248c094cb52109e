"""Temperature, clocks and throttling, from /sys. What a board doesn't expose is None, never zero."""

from __future__ import annotations

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

# The Raspberry Pi firmware's low bits: under-voltage, capped clock, throttled, soft temperature limit.
_PI_THROTTLED_NOW = 0xF
# Asking that firmware takes a process, beside a timing.
_ASK_FIRMWARE_EVERY_S = 2.0
# supervisor.sh has the same two lists. A Jetson's PMIC zone and a Snapdragon's limits report constants, and
# Android has zones for the battery's charge, current and voltage.
_NO_TEMPERATURE = re.compile(r"pmic|lmh|bcl|[iv]bat|^soc$")
_CLOCK_COOLER = re.compile(r"cpufreq|devfreq|^processor")
# A Jetson's, and a PC's.
POWER_MODE_FILES = ("var/lib/nvpmodel/status", "sys/firmware/acpi/platform_profile")
# A board that is no cooler after this long has reached its idle temperature.
_COOLING_PATIENCE_S = 120


def _text(path: Path) -> str | None:
    try:
        return path.read_text().strip() or None
    except (OSError, ValueError, TypeError):  # A sensor that is powered down fails its read.
        return None


def _numbers(paths: list[Path], base: int = 10) -> list[int]:
    numbers = []
    for path in paths:
        try:
            numbers.append(int(_text(path) or "", base))
        except ValueError:
            continue
    return numbers


def _kind(device: Path) -> str:
    return (_text(device / "type") or "").lower()


def _ask_pi_firmware() -> int | None:
    try:
        said = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=5, check=False)
        return int(said.stdout.partition(b"throttled=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


class Sensors:
    def __init__(self) -> None:
        # Settable for a container that sees the board's /sys under another folder.
        self._root = Path(os.environ.get("EDGECTX_SYSTEM_ROOT", "/"))
        thermal, cpus = self._root / "sys/class/thermal", self._root / "sys/devices/system/cpu"
        zones = thermal.glob("thermal_zone*")
        self._zones = [zone / "temp" for zone in zones if not _NO_TEMPERATURE.search(_kind(zone))]
        self._coolers = [
            cooler / "cur_state"
            for cooler in thermal.glob("cooling_device*")
            if _CLOCK_COOLER.search(_kind(cooler))
        ]
        monitors = self._root.glob("sys/class/hwmon/hwmon*")
        self._alarms = [each / "in0_lcrit_alarm" for each in monitors if _text(each / "name") == "rpi_volt"]
        self._pi_flags, self._asked = _ask_pi_firmware(), time.monotonic()
        # Newer kernels lack this file, and older ones print a backtrace when it is read.
        old_flags = self._root.glob("sys/devices/platform/soc*/*firmware/get_throttled")
        self._pi_files = list(old_flags) if self._pi_flags is None else []
        self._clocks = list(cpus.glob("cpufreq/policy*/scaling_cur_freq"))
        self._governors = sorted(cpus.glob("cpufreq/policy*/scaling_governor"))

    def temperature_c(self) -> float | None:
        plausible = [value for value in _numbers(self._zones) if -60_000 < value < 200_000 and value]
        return max(plausible) / 1000 if plausible else None

    def clock_mhz(self) -> int | None:
        """Of the fastest cluster: an idle one says nothing about the engine."""
        clocks = _numbers(self._clocks)
        return max(clocks) // 1000 if clocks else None

    def throttled(self) -> bool | None:
        if self._pi_flags is not None and time.monotonic() - self._asked >= _ASK_FIRMWARE_EVERY_S:
            flags, self._asked = _ask_pi_firmware(), time.monotonic()
            self._pi_flags = self._pi_flags if flags is None else flags
        pi_flags = _numbers(self._pi_files, 16) + ([] if self._pi_flags is None else [self._pi_flags])
        signs = _numbers(self._coolers) + [flags & _PI_THROTTLED_NOW for flags in pi_flags]
        # A good supply says nothing about heat.
        return True if any(_numbers(self._alarms)) else any(signs) if signs else None

    def governor(self) -> str | None:
        return ",".join(sorted({name for name in map(_text, self._governors) if name})) or None

    def power_mode(self) -> str | None:
        return next(filter(None, (_text(self._root / path) for path in POWER_MODE_FILES)), None)


class TemperatureError(Exception):
    pass


def wait_until_cool(goal_c: float, on_reading: Callable[[float], None]) -> None:
    sensors, coolest, give_up = Sensors(), float("inf"), 0.0
    while (now_c := sensors.temperature_c()) is not None:
        if now_c <= goal_c:
            return
        if now_c < coolest - 0.5:
            coolest, give_up = now_c, time.monotonic() + _COOLING_PATIENCE_S
        if time.monotonic() > give_up:
            raise TemperatureError(f"it does not cool below {coolest:.0f} C")
        on_reading(now_c)
        time.sleep(1)
    raise TemperatureError("it has no temperature sensor")
