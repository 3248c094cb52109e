"""What the search can ask to have measured."""

from dataclasses import dataclass

from edgectx.core.samples import Kind, Target, TaskSpec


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
class Examine:
    """Roll the open pass back to this length, and ask the questions."""

    target: Target


@dataclass(frozen=True)
class MoreNeedles:
    """Ask for up to `count` other needles, in another prompt of this length."""

    target: Target
    round: int
    count: int


@dataclass(frozen=True)
class Question:
    kind: Kind
    length: int
    part: TaskSpec
    number: int


@dataclass(frozen=True)
class Ask:
    """Put these questions, each from an empty cache, to a process of exactly this length."""

    target: Target
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Read:
    """Score these stretches of the perplexity curve, each given by its passage and position."""

    target: Target
    steps: tuple[tuple[Kind, Target, int, int], ...]


Action = Load | Pass | Examine | MoreNeedles | Ask | Read
