"""Temperature, clocks and throttling, from /sys. What a board doesn't expose is None, never zero."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path

# The Raspberry Pi firmware's low bits: under-voltage, capped clock, throttled, soft temperature limit.
_PI_THROTTLED_NOW = 0xF
_CLOCK_COOLERS = ("cpufreq", "devfreq", "processor", "thermal-cpufreq", "thermal-devfreq")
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


class Sensors:
    def __init__(self) -> None:
        # Settable for a container that sees the board's /sys under another folder.
        self._root = Path(os.environ.get("EDGECTX_SYSTEM_ROOT", "/"))
        thermal, cpus = self._root / "sys/class/thermal", self._root / "sys/devices/system/cpu"
        # A Jetson's PMIC zone reports a constant.
        self._zones = [zone / "temp" for zone in thermal.glob("thermal_zone*") if "pmic" not in _kind(zone)]
        self._coolers = [
            cooler / "cur_state"
            for cooler in thermal.glob("cooling_device*")
            if _kind(cooler).startswith(_CLOCK_COOLERS)
        ]
        self._pi_flags = list(self._root.glob("sys/devices/platform/soc*/*firmware/get_throttled"))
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
        signs = _numbers(self._coolers) + [
            flags & _PI_THROTTLED_NOW for flags in _numbers(self._pi_flags, 16)
        ]
        return any(signs) if signs else None

    def governor(self) -> str | None:
        return ",".join(sorted({name for name in map(_text, self._governors) if name})) or None

    def power_mode(self) -> str | None:
        jetson, acpi = (
            self._root / "var/lib/nvpmodel/status",
            self._root / "sys/firmware/acpi/platform_profile",
        )
        return _text(jetson) or _text(acpi)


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
