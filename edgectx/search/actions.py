"""What the search can ask to have measured."""

from dataclasses import dataclass

from edgectx.samples import Target


@dataclass(frozen=True)
class Load:
    """Allocate the length and look at the memory, with no prompt."""

    target: Target


@dataclass(frozen=True)
class Pass:
    """Measure `target` cold, and time the `shared` lengths on the way up."""

    target: Target
    shared: tuple[Target, ...] = ()
    # The length has been measured, and only its timings are wanted again.
    repeat: bool = False


@dataclass(frozen=True)
class Examine:
    """Roll the open pass back to this length, and ask the questions."""

    target: Target


@dataclass(frozen=True)
class MoreNeedles:
    """Ask for up to `count` other needles, in another prompt of this length."""

    target: Target
    round: int
    count: int


Action = Load | Pass | Examine | MoreNeedles
