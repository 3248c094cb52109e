"""A sample: the raw outcome of one step on the board."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from edgectx.core.kinds import Kind
from edgectx.core.sample_data import Json

# The cases of the samples that load a process for controls, and one for follow-ups. Neither has a row.
CONTROLS = "(controls)"
FOLLOW_UPS = "(questions)"


class FailureCause(StrEnum):
    """Why a step gave no result. The values are stored."""

    OOM = "oom"
    ALLOC = "alloc"
    KILLED = "killed"
    CRASH = "crash"
    TIMEOUT = "timeout"
    REBOOT = "reboot"
    PANIC = "panic"
    # A server turned the prompt away for its length.
    REFUSED = "refused"
    # The job was cancelled or its lease ran out, which says nothing about the length.
    GONE = "gone"


# A step that dies is tried this many times in all.
TRIES = 2
OUT_OF_MEMORY = (FailureCause.OOM, FailureCause.ALLOC)
# A second try would end the same way.
FINAL_DEATHS = (*OUT_OF_MEMORY, FailureCause.REFUSED)


@dataclass(frozen=True, order=True)
class Target:
    """What gets a row in the result: a length, and the file's name where the prompt is the user's own."""

    length: int
    case: str = ""


@dataclass(frozen=True)
class Unmeasured:
    """Stands where a figure is absent, so that it can't be taken for zero or for a pass."""

    reason: str


@dataclass(frozen=True)
class Sample:
    """A step either died, or was left unmeasured, or has the data of its kind."""

    target: Target
    kind: Kind[Any]
    attempt: int
    # The context that the engine held. It is the target's own length when the sample is cold.
    allocated: int
    data: Json

    @property
    def cold(self) -> bool:
        return self.allocated == self.target.length

    @property
    def death(self) -> FailureCause | None:
        return FailureCause(self.data["death"]) if "death" in self.data else None

    @property
    def died(self) -> bool:
        """True for a death that says something about the engine."""
        return self.death not in (None, FailureCause.GONE)

    @property
    def detail(self) -> str:
        """Of a death: what was seen."""
        return str(self.data["detail"])

    @property
    def fails_as(self) -> str:
        """Of a death: its name in `failed`."""
        return str(self.death) if self.death in (*OUT_OF_MEMORY, FailureCause.TIMEOUT) else "crash"

    @property
    def described_death(self) -> Json:
        return {"cause": self.data["death"], "during": str(self.kind), "detail": self.detail}

    @property
    def unmeasured(self) -> str | None:
        return self.data.get("unmeasured")

    @property
    def measured(self) -> bool:
        return not (self.death or self.unmeasured)

    @property
    def follow_up(self) -> bool:
        return self.kind.follow_up or self.target.case == FOLLOW_UPS

    @property
    def control(self) -> bool:
        """True for a control of the timed prompts' checks, and for the load of its process."""
        return (self.kind.control and not self.kind.follow_up) or self.target.case == CONTROLS
