"""A conversation at one length, as far as its samples go."""

from functools import cached_property
from typing import NotRequired, cast

from edgectx.core.chat import COUNT_SLACK, TurnData
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.samples import FailureCause, Sample, Target
from edgectx.metrics.timings import Timing, timing_of
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT

# A server's template may put so many fewer tokens around a message and its answer.
_SLACK_A_TURN = 4
DURING = "during the conversation"


class Exchange(TurnData):
    # From 1, through all the conversations of a file.
    number: int
    # Whether it begins a conversation, and whether it is the last turn of all.
    opens: bool
    last: bool
    # In the host's tokens: its prompt, the part that the prompt before had too, and the answer's room.
    prompt_tokens: int
    shared: int
    room: int
    mark: str
    # Of a built turn: the user's message, the answer as it stands in the history, and where the prose ends.
    said: NotRequired[str]
    answer: NotRequired[str]
    prose_end: NotRequired[int]
    # The number of the fact that it asks for, and the answer's opening words.
    fact: NotRequired[int]
    cue: NotRequired[str]


TURN = Kind[Exchange](
    "turn", "holding a conversation", follow_up=True, purpose="a conversation", during=DURING
)
TURN_CONTROL = Kind[Exchange](
    "turn_control", "a short conversation", control=True, follow_up=True, purpose="a control conversation"
)
COLD_TURN = Kind[Exchange]("turn_cold", "reading the conversation cold", follow_up=True, during=DURING)
OVERFLOW = Kind[Exchange]("turn_overflow", "one turn past the window", follow_up=True, during=DURING)


def turn_target(length: int, number: int) -> Target:
    return Target(length, f"turn {number}")


def excess(turn: Exchange) -> int:
    """How many more tokens the engine counts in the prompt than the host does."""
    return 0 if turn["counted"] is None else turn["counted"] - turn["prompt_tokens"]


def size(turn: Exchange) -> int:
    """The context that the turn needs."""
    return turn["prompt_tokens"] + (0 if "refused" in turn else max(0, excess(turn))) + turn["room"]


class Conversation:
    """A death or a lost job takes the cache, so the conversation begins again. The last try counts."""

    def __init__(self, index: SampleIndex, length: int, kind: Kind[Exchange] = TURN) -> None:
        self.index, self.length, self._kind = index, length, kind
        self._tries: list[list[Sample]] = []
        for sample in index.samples:
            if sample.kind is kind and sample.target.length == length:
                self._tries += [[]] if sample.target == turn_target(length, 1) else []
                self._tries[-1].append(sample)
        samples = self._tries[-1] if self._tries else []
        ended = [cast(Exchange, sample.data) for sample in samples if sample.measured]
        self.turns = [turn for turn in ended if "refused" not in turn]
        self.refused = next((turn for turn in ended if "refused" in turn), None)
        # Whether the engine's cache still holds it.
        self.is_open = bool(samples) and samples[-1] is index.samples[-1] and samples[-1].measured

    @property
    def later(self) -> list[Exchange]:
        return [turn for turn in self.turns if not turn["opens"]]

    @property
    def is_whole(self) -> bool:
        return bool(self.turns) and self.turns[-1]["last"]

    @cached_property
    def cut_short(self) -> Exchange | None:
        """The first turn of which the engine read less than it was sent."""
        usual = 0
        for turn in self.turns:
            # Against the highest so far, since short turns lose too little at a time to show.
            usual = 0 if turn["opens"] else usual - _SLACK_A_TURN
            if excess(turn) < usual - COUNT_SLACK:
                return turn
            usual = max(usual, excess(turn)) if not turn["opens"] else excess(turn)
        return None

    def _too_slow(self, sample: Sample) -> bool:
        limit_s, turn = MAX_TURN_TTFT.of(self.index.settings), sample.data
        return bool(limit_s and self._kind is TURN and turn.get("ttft_s", 0) > limit_s and not turn["opens"])

    @cached_property
    def slow(self) -> Timing[Exchange] | None:
        """The first later turn that is over the limit."""
        over = filter(self._too_slow, self._tries[-1] if self._tries else ())
        return next((timing_of(self.index, TURN, cast(Exchange, each.data)) for each in over), None)

    @property
    def is_in_doubt(self) -> bool:
        """A turn that was too slow while others took the processors gets one more conversation."""
        earlier = (sample for samples in self._tries[:-1] for sample in samples)
        return bool(self.slow and self.slow.disturbed) and not any(map(self._too_slow, earlier))

    @property
    def has_failed(self) -> bool:
        return bool(self.refused or self.cut_short or (self.slow and not self.is_in_doubt))

    @property
    def next_number(self) -> int | None:
        """None once no more turns are wanted."""
        if self.is_in_doubt:
            return 1
        if self.is_whole or self.has_failed:
            return None
        return len(self.turns) + 1 if self.is_open else 1

    @property
    def died_past_the_window(self) -> Sample | None:
        """Only a kill from outside is tried again. A second try would lack the conversation's cache."""
        deaths = (s for s in self.index.follow_ups.deaths(self.length) if s.kind is OVERFLOW)
        return next((death for death in deaths if death.death is not FailureCause.KILLED), None)

    def afterwards(self, kind: Kind[Exchange]) -> Exchange | None:
        """The cold reading, or the turn past the window."""
        sample = self.index.follow_ups.outcome(kind, Target(self.length, kind))
        return cast(Exchange, sample.data) if sample and sample.measured else None
