"""The power sensors that boards have: which files to read, and what their numbers mean. No I/O here."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from edgectx.core.samples import Unmeasured
from edgectx.energy.readings import Reading

# A time, and the words that were read then.
Line = tuple[float, Sequence[str]]
PMIC_COMMAND = "vcgencmd pmic_read_adc"
_BATTERY = "sys/class/power_supply/battery/"
# All that `find_source` looks at, from the system's root.
FILES = (
    "sys/bus/i2c/drivers/ina3221/*/hwmon/hwmon*/in[1-3]_label",
    "sys/bus/i2c/drivers/ina3221/*/hwmon/hwmon*/in[1-3]_input",
    "sys/bus/i2c/drivers/ina3221/*/hwmon/hwmon*/curr[1-3]_input",
    "sys/bus/i2c/drivers/ina3221x/*/iio:device*/rail_name_[0-2]",
    "sys/bus/i2c/drivers/ina3221x/*/iio:device*/in_power[0-2]_input",
    "sys/bus/i2c/drivers/ina238/*/hwmon/hwmon*/power1_input",
    *(_BATTERY + name for name in ("current_now", "voltage_now", "status")),
    *(f"sys/class/powercap/intel-rapl:?/{name}" for name in ("name", "energy_uj", "max_energy_range_uj")),
)
# Any of these rails feeds all the others.
_TOTALS = ("VDD_IN", "POM_5V_IN", "VIN")
# The kernel's unit is the microampere, but some makers give milliamperes. No phone at work draws so little.
_FEWEST_MICROAMPERES = 20_000


@dataclass(frozen=True)
class Source:
    name: str
    # Each gives one word of a line. Where there are none, the words are those of PMIC_COMMAND.
    files: tuple[str, ...]
    readings: Callable[[Sequence[Line]], list[Reading] | Unmeasured]


def _numbers(lines: Sequence[Line], count: int) -> Iterator[tuple[float, list[float]]]:
    """A line that a failed read has left short is passed over."""
    for seconds, words in lines:
        numbers = [float(word) for word in words[:count] if re.fullmatch(r"-?\d+(\.\d*)?", word)]
        if len(numbers) == count:
            yield seconds, numbers


def _of_the_moment(
    count: int, watts: Callable[[list[float]], float]
) -> Callable[[Sequence[Line]], list[Reading]]:
    return lambda lines: [Reading(at, at, watts(numbers)) for at, numbers in _numbers(lines, count)]


def _rails(labels: Mapping[str, str]) -> tuple[list[str], str]:
    """The total if there is one, or else all; and their names."""
    wired = {path: name for path, name in labels.items() if name != "NC"}
    chosen = [path for path, name in wired.items() if name in _TOTALS][:1] or sorted(wired)
    return chosen, " + ".join(wired[path] for path in chosen)


def _jetson(files: Mapping[str, str]) -> Source | None:
    if whole := next((path for path in files if "/ina238/" in path), None):
        return Source("Jetson's VIN", (whole,), _of_the_moment(1, lambda microwatts: microwatts[0] / 1e6))
    rails, names = _rails({path: text for path, text in files.items() if "/rail_name_" in path})
    read = tuple(re.sub(r"rail_name_(\d)$", r"in_power\1_input", path) for path in rails)
    if read and set(read) <= files.keys():
        return Source(f"Jetson's {names}", read, _of_the_moment(len(read), lambda each: sum(each) / 1e3))
    rails, names = _rails({path: text for path, text in files.items() if path.endswith("_label")})
    read = tuple(
        re.sub(r"in(\d)_label$", rf"{kind}\1_input", path) for path in rails for kind in ("in", "curr")
    )

    def watts(each: list[float]) -> float:
        return (
            sum(
                millivolts * milliamperes
                for millivolts, milliamperes in zip(each[::2], each[1::2], strict=True)
            )
            / 1e6
        )

    return (
        Source(f"Jetson's {names}", read, _of_the_moment(len(read), watts))
        if read and set(read) <= files.keys()
        else None
    )


def _pmic(output: str) -> Source | None:
    names = [line.split()[0] for line in output.splitlines() if "=" in line]
    volts = (name.removesuffix("_A") + "_V" for name in names)
    pairs = [(at, names.index(other)) for at, other in enumerate(volts) if other in names]
    if not pairs:
        return None
    readings = _of_the_moment(len(names), lambda each: sum(each[one] * each[other] for one, other in pairs))
    return Source("the Pi's PMIC, without USB, HATs and NVMe", (), readings)


def _battery_readings(lines: Sequence[Line]) -> list[Reading] | Unmeasured:
    if any(words[2:] and words[2] != "Discharging" for _, words in lines):
        return Unmeasured(
            "the battery is not discharging, so its current is not the board's; unplug the charger"
        )
    read = [(at, abs(current), microvolts) for at, (current, microvolts) in _numbers(lines, 2)]
    if not any(current for _, current, _ in read):
        return Unmeasured("the battery reports no current")
    unit = 1e-3 if median(current for _, current, _ in read) < _FEWEST_MICROAMPERES else 1e-6
    return [Reading(at, at, current * unit * microvolts / 1e6) for at, current, microvolts in read]


def _battery(files: Mapping[str, str]) -> Source | None:
    read = tuple(_BATTERY + name for name in ("current_now", "voltage_now", "status"))
    return Source("the battery", read, _battery_readings) if set(read) <= files.keys() else None


def _rapl(files: Mapping[str, str]) -> Source | None:
    folders = {
        path.removesuffix("name"): text
        for path, text in files.items()
        if "/intel-rapl:" in path and path.endswith("/name")
    }
    packages = [
        folder
        for folder, name in folders.items()
        if name.startswith("package") and f"{folder}energy_uj" in files
    ]
    ranges = [float(files.get(f"{folder}max_energy_range_uj", 2**32)) for folder in packages]

    def readings(lines: Sequence[Line]) -> list[Reading]:
        found = []
        for (since, before), (until, after) in pairwise(_numbers(lines, len(packages))):
            # Each counter wraps at its range.
            microjoules = sum((b - a) % top for a, b, top in zip(before, after, ranges, strict=True))
            found += [Reading(since, until, microjoules / 1e6 / (until - since))] if until > since else []
        return found

    read = tuple(f"{folder}energy_uj" for folder in packages)
    return Source("RAPL, the processor alone", read, readings) if read else None


def find_source(files: Mapping[str, str], pmic: str) -> Source | None:
    """From the text of each readable one of FILES, and what PMIC_COMMAND prints."""
    return _jetson(files) or _pmic(pmic) or _battery(files) or _rapl(files)
