"""What a check wants measured. The search plans a `Probe`, and the check turns that into a `Request`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from edgectx.core.engine import Engine, Step
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.prompt import Prompt, TimedPrompt, Tokens
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.util.units import round_up_length

# Where in a prompt an evaluation starts, and where it ends.
Span = tuple[int, int]


@dataclass(frozen=True)
class Probe:
    """One sample that a check still needs. It holds no prompt, so it can be planned from samples alone."""

    kind: Kind[Any]
    target: Target
    # What else the check needs to build the request, such as a question's number.
    args: tuple[Any, ...] = ()
    # Of a follow-up: the name under which it can fail a length, and its own name in the progress line.
    decides: str = ""
    label: str = ""
    # From 0 to 1, its place when a budget is spread over all checks. None for one beyond the first round.
    turn: float | None = 0.0
    # False for one that is asked though the budget is spent.
    budgeted: bool = True
    # Of a follow-up that needs an engine's process to itself: the probes that share it have the same name.
    process: str = ""
    # Of one that is planned a step at a time: the share of the whole that lies behind it.
    done: float | None = None
    # Of one whose kind is sent in several batches: how many come before it, and how many there are.
    place: tuple[int, int] | None = None


@dataclass(frozen=True)
class StepContext:
    """What a request has at hand when it is sent."""

    engine: Engine
    step: Step
    index: SampleIndex
    # The timed prompt that is in the engine's cache, if one is.
    timed: TimedPrompt | None
    # How many rows of logits the engine may hold at once.
    rows: int
    # Stores the prompt's text with the run.
    keep_text: Callable[[Prompt], None]


class Request(Protocol):
    @property
    def span(self) -> Span | None:
        """The tokens that it evaluates, where that is known beforehand."""

    def send(self, context: StepContext) -> Json:
        """Gives the sample's data, or a death."""


@dataclass(frozen=True)
class Scoring:
    """Asks how likely the engine finds the tokens at `targets`, evaluating the prompt from `start` on."""

    prompt: Prompt
    start: int
    targets: tuple[int, ...]
    # Stored with the sample, so that it can be judged again without the prompt.
    key: Json = field(default_factory=dict)
    # By name, other tokens whose probabilities are wanted: see agent/distributions.py.
    watch: Mapping[str, Tokens] = field(default_factory=dict)
    # True if those are of use without the probabilities of the text's own tokens.
    watch_suffices: bool = False

    @property
    def span(self) -> Span:
        return self.start, len(self.prompt)

    def send(self, context: StepContext) -> Json:
        context.keep_text(self.prompt)
        anchor = min(context.timed.anchor, self.start) if context.timed else 0
        scored = context.engine.score(context.step, self, anchor, context.rows)
        return {**scored, **self.key, "prompt_sha256": self.prompt.sha256}


@dataclass(frozen=True)
class Recall:
    """Asks in chat messages for names that were planted in the prompt."""

    # For an engine that takes tokens it ends in the question, so such an engine is asked for one name.
    prompt: Prompt
    # Each with its question and its expected answer.
    needles: list[Json]
    # Set where each question would cost a whole prefill: one question for them all, and room for its answer.
    question_for_all: str | None = None
    answer_tokens: int = 0

    @property
    def span(self) -> Span:
        return self.prompt.keep, len(self.prompt)

    def send(self, context: StepContext) -> Json:
        context.keep_text(self.prompt)
        answered = context.engine.ask_for_names(context.step, self)
        return {**answered, "needles": self.needles, "prompt_sha256": self.prompt.sha256}


@dataclass(frozen=True)
class Control:
    """The same request at a short length. Controls run first, in a process of their own."""

    kind: Kind[Any]
    target: Target
    request: Request

    @classmethod
    def of(cls, kind: Kind[Any], name: str, scoring: Scoring) -> "Control":
        return cls(kind, Target(round_up_length(len(scoring.prompt)), name), scoring)
