"""The kinds of samples. A check declares its own; these three belong to every run."""

from enum import Enum, auto
from typing import Any, Generic, Self, TypeVar

from edgectx.core.sample_data import AnswerData, LoadData, PrefillData

Data = TypeVar("Data")


class Work(Enum):
    """Whose work a step is. Only the product's own counts in peak memory, and fails a length by dying."""

    # A request that the product could make.
    REQUEST = auto()
    # edgectx's own scoring.
    SCORING = auto()
    # Scored from logits where the engine gives them, and otherwise asked as a request.
    EITHER = auto()
    # Done on another machine in the board's place. It needs no process on the board.
    ELSEWHERE = auto()


class Kind(str, Generic[Data]):
    """What a sample holds. The string is stored, and `Data` is the type of a measured sample's data."""

    # For the progress line, such as "reading the prompt".
    doing: str
    work: Work
    # A control is the same test at a short length.
    control: bool
    # A follow-up runs after the timed prompts, in a process of its own.
    follow_up: bool
    # What the page calls the prompt. If this is set, the prompt's text is stored.
    purpose: str | None
    # Of a follow-up, for a message: when it was that a limit broke.
    during: str

    def __new__(
        cls,
        name: str,
        doing: str,
        work: Work = Work.REQUEST,
        *,
        control: bool = False,
        follow_up: bool = False,
        purpose: str | None = None,
        during: str = "during the questions",
    ) -> Self:
        kind = super().__new__(cls, name)
        kind.doing, kind.work, kind.purpose = doing, work, purpose
        kind.control, kind.follow_up, kind.during = control, follow_up, during
        return kind

    def __deepcopy__(self, memo: Any) -> Self:
        # Kinds are compared by identity.
        return self


LOAD = Kind[LoadData]("load", "allocating")
PREFILL = Kind[PrefillData]("prefill", "reading the prompt", purpose="the timed prompt")
ANSWER = Kind[AnswerData]("answer", "answering")
TIMED_KINDS: tuple[Kind[Any], ...] = (LOAD, PREFILL, ANSWER)
