"""What a run asks of an engine. Each step gives a sample's data, or a death."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from edgectx.core.chat import Message, SoakRound, Turn
from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample

if TYPE_CHECKING:
    from edgectx.core.requests import Recall, Scoring


@dataclass(frozen=True)
class Step:
    """`engine` is the id of the step that started the process which this one needs."""

    id: str
    engine: str
    on_progress: Callable[[Json], None] = lambda _: None


@dataclass(frozen=True)
class Item:
    """A question as one message. With the chat template and `answer_tokens`, it fits its length."""

    # Unique within a task and a length, and the same at every length.
    id: str
    message: str
    answer_tokens: int
    # The opening words of the answer, which go after the template's assistant marker.
    answer_prefix: str = ""
    # What grading and the report need. Stored with the sample.
    key: Json = field(default_factory=dict)
    # The messages that come between the system prompt and this one.
    history: tuple[Message, ...] = ()
    # How many of the likeliest tokens are wanted at each place of the answer, if the engine can list them.
    listed: int = 0


class Engine(ABC):
    # What must stay the same through a run. It holds `agent_sha256`, which is `code_sha256`.
    runtime: Json
    code_sha256: str
    # Where its files are on the board, by what they are.
    staged: dict[str, str]

    @abstractmethod
    def describe_runtime(self) -> None:
        """Starts the job, and with it takes the board's lock."""

    def confirm(self, loaded: Json) -> None:  # noqa: B027
        """Raises unless the engine of a finished run is still there. `loaded` is one of its load samples."""

    def warnings(self) -> list[str]:
        return []

    @abstractmethod
    def stage(self) -> None:
        """Sends the model, and whatever else it needs, to the board."""

    def recall(self, sample: Sample) -> None:  # noqa: B027
        """Is shown each of the run's samples in turn, the stored ones too."""

    def keep_alive(self) -> None:  # noqa: B027
        """Is called often while the board waits for the host, so that its job's lease does not run out."""

    @abstractmethod
    def load(self, step: Step, context: int) -> Json: ...

    @abstractmethod
    def prefill(self, step: Step, timed: TimedPrompt, shared: Sequence[TimedPrompt]) -> Json: ...

    @abstractmethod
    def generate(self, step: Step, timed: TimedPrompt) -> Json: ...

    @abstractmethod
    def ask(self, step: Step, item: Item, prompt: Prompt) -> Json:
        """Answers as it would from an empty cache. `prompt` is the item in the host's tokens.

        The answer is `tokens` or `text`. `invalid` says why it may rest on less than the whole prompt.
        """

    def score(self, step: Step, scoring: "Scoring", anchor: int, rows: int) -> Json:
        return {"unmeasured": "this engine can't score a given text"}

    def ask_for_names(self, step: Step, recall: "Recall") -> Json:
        """Gives `answers`, one for each name."""
        raise NotImplementedError

    @property
    def takes_cue(self) -> bool:
        """Whether it goes on from an answer that has been begun for it."""
        return True

    def conversation_mark(self) -> str:
        """What a conversation must begin with, so that no cache knows it from an earlier run."""
        return ""

    def take_turn(self, step: Step, turn: Turn) -> Json:
        """Gives `TurnData`."""
        raise NotImplementedError

    def take_turns_at_once(self, step: Step, users: Sequence[Turn]) -> Json:
        """Gives `users`, the `TurnData` of each."""
        raise NotImplementedError

    def soak(self, step: Step, soak: SoakRound) -> Json:
        """Gives the figures of `run_round` in agent/soak.py, or `refused`."""
        raise NotImplementedError

    def prove_read(self, step: Step, timed: TimedPrompt, so_far: Json | None) -> Json:
        """Shows that the whole prompt was read. Needed of an engine without `Capability.VISIBLE_CACHE`.

        It may leave the proof `unfinished`, and is then given it back as `so_far`, after the other checks.
        """
        raise NotImplementedError
