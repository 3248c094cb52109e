"""Whether the engine was paging: on such a board it slows to a crawl where another would kill it."""

from edgectx.core.sample_data import Json
from edgectx.util.units import MIB, format_size

# A kernel may put away a few idle pages of Python with no harm done.
MAX_SWAP_BYTES = 8 * MIB
_AMPLE_BYTES = 256 * MIB
# The first touch of a library faults too, but not for long.
_MIN_FAULTS, _SHORTEST_FAULTING_S, _MIN_FAULTING_SHARE = 256, 1.0, 0.5


def _if_there_was_room(step: Json, swapped: int) -> str:
    """A kernel with zram may put idle pages away though it has room, which the user may wish to allow."""
    lowest = (step.get("conditions") or {}).get("lowest_available_bytes") or 0
    spare = lowest - (step.get("memory", {}).get("file_backed_bytes") or 0)
    if spare < swapped + _AMPLE_BYTES:
        return ""
    return f", though the board had {format_size(spare)} to spare; --allow-swap lets idle pages go to zram"


def paging(step: Json, *, loading: bool = False) -> str | None:
    """The evidence, in words. While loading, major faults are only the model being read."""
    conditions = step.get("conditions") or {}
    swap = max(conditions.get("swap_bytes") or 0, step.get("memory", {}).get("swap_bytes") or 0)
    if swap > MAX_SWAP_BYTES or step.get("stopped") == "swap":
        swapped = max(swap, MAX_SWAP_BYTES)
        return f"{format_size(swapped)} of the engine was swapped out{_if_there_was_room(step, swapped)}"
    faults, faulting_s = conditions.get("major_faults") or 0, conditions.get("faulting_s", 0)
    sustained = faulting_s >= max(_SHORTEST_FAULTING_S, _MIN_FAULTING_SHARE * conditions.get("elapsed_s", 0))
    if faults >= _MIN_FAULTS and sustained and not loading:
        return f"the engine kept reading pages back from disk ({faults} major faults)"
    return None
