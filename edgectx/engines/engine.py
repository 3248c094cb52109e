"""What a run asks of an engine. Each step gives a sample's data, or a death."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from edgectx.checks.questions.task import Item
from edgectx.core.prompt import Probe, Prompt, TimedPrompt
from edgectx.core.samples import Json, Sample


@dataclass(frozen=True)
class Step:
    """`engine` is the id of the step that started the process which this one needs."""

    id: str
    engine: str
    on_progress: Callable[[Json], None] = lambda _: None


class Engine(Protocol):
    # What must stay the same through a run. It holds `agent_sha256`, which is `code_sha256`.
    runtime: Json
    code_sha256: str
    # Where its files are on the board, by what they are.
    staged: dict[str, str]

    def describe_runtime(self) -> None:
        """Starts the job, and with it takes the board's lock."""

    def confirm(self, loaded: Json) -> None:
        """Raises unless the engine of a finished run is still there. `loaded` is one of its load samples."""

    def warnings(self) -> list[str]: ...

    def stage(self) -> None: ...

    def recall(self, sample: Sample) -> None:
        """Is shown each of the run's samples in turn, the stored ones too."""

    def load(self, step: Step, context: int) -> Json: ...

    def prefill(self, step: Step, trial: TimedPrompt, shared: Sequence[TimedPrompt]) -> Json: ...

    def generate(self, step: Step, trial: TimedPrompt) -> Json: ...

    def score(self, step: Step, probe: Probe, anchor: int, rows: int) -> Json: ...

    def ask(self, step: Step, item: Item, prompt: Prompt) -> Json:
        """Answers from an empty cache. `prompt` is the item in the host's tokens.

        The answer is `tokens` or `text`. `invalid` says why it may rest on less than the whole prompt.
        """


@runtime_checkable
class Witnessed(Protocol):
    """An engine whose cache can't be seen. The agent checks its own after every batch."""

    def witness(self, step: Step, trial: TimedPrompt) -> Json:
        """Evidence that the whole prompt was read."""
