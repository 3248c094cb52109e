"""The supervisor's readings as a sample's memory, conditions and trace. No I/O here."""

from dataclasses import dataclass
from itertools import pairwise

from edgectx.core.sample_data import Json
from edgectx.util.units import KIB


@dataclass(frozen=True)
class Reading:
    """The extremes since the reading before. Sizes are in KiB, and summed over the server's processes."""

    ticks: int
    resident: int
    high_water: int
    anonymous: int
    file_backed: int
    unreclaimable: int
    swap: int
    major_faults: int
    available: int | None
    system_mapped: int | None
    millidegrees: int | None
    throttled: int | None
    clock_khz: int | None

    @property
    def temperature_c(self) -> float | None:
        return self.millidegrees and self.millidegrees / 1000


def parse_readings(text: str) -> list[Reading]:
    """A line that was torn is passed over."""
    readings = []
    for words in map(str.split, text.splitlines()):
        numbers = [
            int(word) if word.isascii() and word.isdigit() and len(word) < 19 else None for word in words
        ]
        if len(numbers) == len(Reading.__dataclass_fields__) and None not in numbers[:8]:
            readings.append(Reading(*numbers))  # type: ignore[arg-type]
    return readings


def memory(readings: list[Reading], duplicate_bytes: int, image_buffer_bytes: int) -> Json:
    """A high-water mark counts if it rose while it was watched: an older one is of some other request."""
    highest = max(readings, key=lambda each: each.resident + each.swap)
    high_water = max(each.high_water for each in readings)
    resident = max(highest.resident, high_water if high_water > readings[0].high_water else 0) * KIB
    return {
        "peak_bytes": resident - duplicate_bytes + highest.swap * KIB + image_buffer_bytes,
        "image_buffer_bytes": image_buffer_bytes,
        "resident_bytes": resident,
        "anonymous_bytes": highest.anonymous * KIB,
        "file_backed_bytes": highest.file_backed * KIB,
        "unreclaimable_bytes": highest.unreclaimable * KIB,
        "swap_bytes": highest.swap * KIB,
        "repacked_twice_bytes": duplicate_bytes,
        "agent_bytes": 0,
        "held_bytes": (readings[-1].anonymous + readings[-1].unreclaimable + readings[-1].swap) * KIB,
    }


def conditions(readings: list[Reading]) -> Json:
    def known(name: str, among: list[Reading] = readings) -> list[int]:
        return [value for each in among if (value := getattr(each, name)) is not None]

    first, last = readings[0], readings[-1]
    faulting = (b.ticks - a.ticks for a, b in pairwise(readings) if b.major_faults > a.major_faults)
    # Before the server starts working, the governor keeps the clock low.
    clocks, available = known("clock_khz", readings[1:]), known("available")
    return {
        "available_before_bytes": first.available and first.available * KIB,
        "lowest_available_bytes": min(available) * KIB if available else None,
        "system_mapped_before_bytes": first.system_mapped and first.system_mapped * KIB,
        "system_mapped_bytes": max(known("system_mapped")) * KIB if known("system_mapped") else None,
        "swap_bytes": max(known("swap")) * KIB,
        "start_temperature_c": first.temperature_c,
        "highest_temperature_c": max(known("millidegrees"), default=0) / 1000 or None,
        "throttled": any(known("throttled")) if known("throttled") else None,
        "lowest_clock_mhz": min(clocks) // 1000 if clocks else None,
        "elapsed_s": last.ticks / 100,
        "major_faults": max(0, last.major_faults - first.major_faults),
        "faulting_s": sum(faulting) / 100,
    }


def mapped_since_start(conditions: Json) -> int:
    """How much more of files all the system's processes have mapped than before the server started."""
    return max(
        0, int((conditions["system_mapped_bytes"] or 0) - (conditions["system_mapped_before_bytes"] or 0))
    )


def trace(readings: list[Reading]) -> list[list[float | None]]:
    return [
        [
            each.ticks / 100,
            each.resident // KIB or None,
            each.available and each.available // KIB,
            each.temperature_c,
        ]
        for each in readings
    ]
