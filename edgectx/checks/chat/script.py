"""What decides each next turn of a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from edgectx.checks.chat.conversation import Exchange
from edgectx.core.chat import Message
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json


@dataclass(frozen=True)
class Line:
    """A turn that is about to be taken."""

    messages: Sequence[Message]
    answer_tokens: int
    tools: tuple[Json, ...] = ()
    cue: str = ""
    opens: bool = False
    last: bool = False
    recorded: str = ""
    forced: Tokens = ()
    # Stored with the sample, so that the line can be made again.
    kept: Json = field(default_factory=dict)


class Script(Protocol):
    # The least context in which it has a second turn, or can ask all that it must.
    shortest: int

    def next_line(self, turns: Sequence[Exchange], length: int, mark: str, takes_cue: bool) -> Line: ...

    def line_of(self, turns: Sequence[Exchange], length: int) -> Line:
        """The line that the last of these turns had."""

    def answer(self, line: Line, text: str) -> str:
        """The engine's answer, as it is to stand in the history."""

    def past_the_window(self, turns: Sequence[Exchange], length: int, takes_cue: bool) -> Line: ...
