"""The timed prompts of a run: built from a corpus to fill each length, or the user's own files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

from edgectx.core.prompt import TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.prompting.haystack import Haystack, HaystackBuilder, Insert


class Workload(ABC):
    targets: tuple[Target, ...]

    @abstractmethod
    def timed_prompt(self, target: Target) -> TimedPrompt: ...

    @abstractmethod
    def describe(self) -> Json:
        """Where the prompts came from, with their hash."""


class BuiltPrompts(Workload):
    # How many tokens short of its context the engine stops.
    spare_tokens = 0

    def __init__(self, lengths: Sequence[int], builder: HaystackBuilder, answer_tokens: int) -> None:
        self.targets = tuple(map(Target, lengths))
        self.builder, self._answer_tokens = builder, answer_tokens
        self._planters: list[Callable[[int], Sequence[Insert]]] = []

    def plant(self, planter: Callable[[int], Sequence[Insert]]) -> None:
        """Lets a check put names into the haystacks. `planter` gives them for a length."""
        self._planters.append(planter)

    def without_frames(self) -> Self:
        """For the controls."""
        return type(self)([target.length for target in self.targets], self.builder.plain, self._answer_tokens)

    def _planted(self, length: int) -> list[Insert]:
        return [insert for planter in self._planters for insert in planter(length)]

    @property
    @abstractmethod
    def shortest_possible(self) -> int: ...

    @abstractmethod
    def haystack(self, length: int) -> Haystack: ...
