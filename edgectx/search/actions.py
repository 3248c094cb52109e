"""What the search can ask to have measured."""

from dataclasses import dataclass

from edgectx.core.requests import Probe
from edgectx.core.samples import Target


@dataclass(frozen=True)
class Load:
    """Allocate the length and look at the memory, with no prompt."""

    target: Target


@dataclass(frozen=True)
class Pass:
    """Measure `target` cold, and time the `shared` lengths on the way up."""

    target: Target
    shared: tuple[Target, ...] = ()
    # The length has been measured. Its timings are wanted again, and of its checks only those still to do.
    repeat: bool = False


@dataclass(frozen=True)
class RollBack:
    """Roll the open pass back to this length, and make its checks."""

    target: Target


@dataclass(frozen=True)
class SecondLook:
    """Send one more probe about a marginal result, to a fresh process."""

    target: Target
    probe: Probe


@dataclass(frozen=True)
class FollowUp:
    """Send these probes to a process of exactly this length."""

    target: Target
    probes: tuple[Probe, ...]


Action = Load | Pass | RollBack | SecondLook | FollowUp
