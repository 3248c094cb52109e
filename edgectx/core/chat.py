"""What an engine is asked in a conversation, and what it says of each turn."""

from dataclasses import dataclass
from typing import NotRequired

from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json, StepData

# In OpenAI's form, except that `content` is always text. An image stands in it as its tag.
Message = Json
# One place in an answer: the token that was chosen, and the likeliest ones with their log-probabilities.
Place = tuple[int | str, list[tuple[int | str, float]]]
# A server's template may differ from the model's by this much, and may leave a thought out of an answer.
COUNT_SLACK = 72


def message(role: str, content: str) -> Message:
    return {"role": role, "content": content}


@dataclass(frozen=True)
class Turn:
    """The conversation so far, which the engine is to answer with whatever its cache holds."""

    messages: tuple[Message, ...]
    # The same in the host's tokens, with the cue.
    prompt: Tokens
    answer_tokens: int
    tools: tuple[Json, ...] = ()
    # How many tokens it shares with the prompt of the turn before. Only the rest has to cross the link.
    shared: int = 0
    # The opening words of the answer, for an engine that takes them.
    cue: str = ""
    # An answer that is to stand in the cache in place of the engine's own, as text and as tokens.
    recorded: str = ""
    forced: Tokens = ()
    # How many of the likeliest tokens are wanted at each place in the answer.
    listed: int = 0
    # True if no cache may help.
    cold: bool = False
    # True for a prompt that is longer than the context. Any error of a living engine is then a refusal.
    overflows: bool = False
    # What makes this conversation's images new to a server that keeps their encodings.
    mark: str = ""


class TurnData(StepData):
    # The engine's words, if it turned the request away. Nothing else is then given.
    refused: NotRequired[str]
    ttft_s: float
    decode_tps: float | None
    # Of a server: when the answer ended.
    ended_s: NotRequired[float]
    text: str
    # The prompt's tokens by the engine's count, and those that came from its cache. None if it doesn't say.
    counted: int | None
    reused: int | None
    places: NotRequired[list[Place]]
    # Of a turn that was to be cold: why it may not have been.
    warm: NotRequired[str]


@dataclass(frozen=True)
class TurnFrames:
    """The template's tokens around the messages of a conversation."""

    # Before the first message of the user, with the system prompt and the frames.
    opening: Tokens
    # Between a user's message and its answer: while that is awaited, and once it is history.
    asking: Tokens
    asked: Tokens
    # Between the answer and the next message.
    answered: Tokens


@dataclass(frozen=True)
class SoakRound:
    """New conversations that each fill `length`, one after another, until `seconds` have passed."""

    # Of its first conversation, counted from the start of the soak.
    number: int
    seconds: float
    length: int
    system: str | None
    # The tags of the frames that begin each conversation.
    images: str
    # What the user says, as text and as tokens. A conversation begins at any of them, and goes on in order.
    said: tuple[str, ...]
    said_tokens: tuple[Tokens, ...]
    frames: TurnFrames
    answer_tokens: int
