"""How much of the engine's processors went to others during a step."""

from dataclasses import dataclass

from edgectx.core.sample_data import Json

# The kernel counts processor time in ticks of 10 ms, so a short step's share is mostly rounding.
_MIN_TAKEN_S = 0.2
# The real culprit may have ended, or run outside the container, and a bystander must not be named for it.
_MIN_RIVAL_SHARE = 0.1


@dataclass(frozen=True)
class Contention:
    # Processor time that the engine's threads did not get, and that as a share of what they could use.
    taken_s: float
    share: float
    taken_by: str

    def disturbs(self, max_share: float) -> bool:
        return self.share > max_share and self.taken_s >= _MIN_TAKEN_S

    def __str__(self) -> str:
        return f"{self.taken_by} took {self.share:.0%} of the engine's processors"


def contention(cpu: Json | None, threads: int | None) -> Contention | None:
    """`cpu` is the board's count over the processors that the engine may use. None if it has none.

    Work that fits on the processors which the engine leaves idle takes nothing from it. An engine whose
    threads are not known is taken to want them all.
    """
    if not (cpu and cpu["processors"] and cpu["elapsed_s"]):
        return None
    wanted = min(threads or cpu["processors"], cpu["processors"])
    others_s = cpu["busy_s"] - cpu["engine_s"] - cpu["excused_s"]
    crowded_s = max(0.0, others_s - (cpu["processors"] - wanted) * cpu["elapsed_s"])
    # A hypervisor steals only from a processor that has work, so from each process by its share of the work.
    stolen_s = cpu["steal_s"] * min(1.0, cpu["engine_s"] / cpu["busy_s"] if cpu["busy_s"] else 1.0)
    if stolen_s > crowded_s:
        taken_by = "the hypervisor (steal time)"
    elif cpu["rival"] and cpu["rival_s"] >= _MIN_RIVAL_SHARE * others_s:
        taken_by = f"other processes (mostly {cpu['rival']})"
    else:
        taken_by = "other processes"
    taken_s = crowded_s + stolen_s
    return Contention(taken_s, min(1.0, taken_s / (wanted * cpu["elapsed_s"])), taken_by)
