"""The memory that is left on the board at its lowest, beside the weights that the engine needs."""

from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json, LoadData, StepData
from edgectx.core.setting import Setting
from edgectx.metrics.memory_steps import MemoryMetric, MemorySteps
from edgectx.util.units import format_size

MIN_FREE = Setting("limits", "min_free", "SIZE", "Least memory left on the board, beside the weights.")
# Every other process moves this figure, so no tolerance would suit most boards.
_TOLERANCE = Setting("tolerances", "free_tolerance", "SIZE", "Less free memory. Default: not compared.")


@dataclass(frozen=True, kw_only=True)
class FreeFlags:
    min_free: str | int | None = MIN_FREE.flag()
    free_tolerance: str | int | None = _TOLERANCE.flag()


def mapped_weights_bytes(step: StepData, load: LoadData) -> int | None:
    """The part of the board's available memory that holds weights which the engine reads from their file.

    The kernel counts those pages as available, since it could drop them. The engine would then crawl.
    """
    memory = step.get("memory", {})
    weights = load["buffers"].get("model")
    mapped = weights and sum(size for name, size in weights.items() if name.endswith("_Mapped"))
    if (resident := memory.get("file_backed_bytes")) is not None:
        # Locked pages, and a file in RAM, are not counted as available in the first place.
        resident = max(resident, memory.get("mapped_since_start_bytes", 0))
        resident -= memory.get("unreclaimable_bytes") or 0
    else:
        # The engine's process can't be seen, but its weights are among all that the system has mapped.
        resident = step["conditions"].get("system_mapped_bytes")
    # The log's figure includes the source of repacked weights or not, by the engine's version and the file's
    # order. So it is only a bound, and the duplicate comes off what is resident.
    needed = None if resident is None else resident - memory.get("repacked_twice_bytes", 0)
    bounds = [size for size in (mapped, needed) if isinstance(size, int)]
    return max(0, min(bounds)) if bounds else None


def least_free(steps: MemorySteps) -> Json:
    """The board's free memory at its lowest, with the two figures that it is the difference of."""
    load = steps.load
    found = [
        {"free_bytes": max(0, low - mapped), "lowest_available_bytes": low, "mapped_weights_bytes": mapped}
        for step in steps.data
        if (low := step["conditions"].get("lowest_available_bytes")) is not None
        and (mapped := mapped_weights_bytes(step, load)) is not None
    ]
    unknown = dict.fromkeys(("free_bytes", "lowest_available_bytes", "mapped_weights_bytes"))
    return min(found, key=lambda each: each["free_bytes"], default=unknown)


class Free(MemoryMetric):
    name, field, label = "free", "free_bytes", "free memory"
    chart, more_is_worse = "Free memory, MiB", False
    limit, tolerance = MIN_FREE, _TOLERANCE
    fails_at_load = ("free",)

    def judge_steps(self, index: SampleIndex, row: LengthResult, steps: MemorySteps) -> None:
        free, limit = least_free(steps), MIN_FREE.of(index.settings)
        if (free_bytes := free["free_bytes"]) is None:
            needed_by = "a limit on free memory" if limit else None
            row.leave_unmeasured(self.field, "the board's memory can't be seen", needed_by)
            return
        if limit and free_bytes < limit:
            mapped = free["mapped_weights_bytes"]
            note = f"; {format_size(mapped)} of mapped weights do not count as free" if mapped else ""
            row.fail(self.name, self.beyond_words(free_bytes, limit, f" free{steps.when}") + note)
        if steps.whole or self.name in row.failed:
            row.enter(self.field, free_bytes)


METRIC = Free()
