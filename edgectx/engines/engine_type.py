"""What edgectx knows of a kind of engine before it starts one, and when it reads a stored run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edgectx.core.engine import Engine
from edgectx.core.plan import Capability, Plan
from edgectx.core.results import Result
from edgectx.core.sample_data import Json, LoadData
from edgectx.core.settings import Settings
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

if TYPE_CHECKING:
    # Showing a stored run must not wait for the links and the model's libraries.
    from edgectx.board.board import Board
    from edgectx.board.profile import Profile
    from edgectx.model.facts import Model
    from edgectx.model.tokenizer import Tokenizer
    from edgectx.prompting.template import ChatTemplate


class EngineType(ABC):
    # Stored with a run.
    name: str
    # In a sentence.
    label: str
    # False for an engine that has defaults of its own, and gets only the settings that the user names.
    takes_every_setting: bool
    # What its peak memory includes beside the engine's own, for a legend.
    memory_includes: str | None = None

    @abstractmethod
    def serves(self, profile: "Profile") -> bool: ...

    @abstractmethod
    def capabilities(self, profile: "Profile") -> tuple[Capability, ...]: ...

    def check_options(self, options: Any, profile: "Profile") -> None:  # noqa: B027
        """Raises InputError for a flag that this engine can't honour."""

    def described(self, profile: "Profile") -> dict[str, str]:
        """The parts of the profile that change its results, by name. Only their hashes are stored."""
        return {}

    @abstractmethod
    def load_model(
        self, profile: "Profile", model: str, quant: str | None, progress: Progress
    ) -> "Model": ...

    def own_tokenizer(self, board: "Board") -> "Tokenizer":
        """For a model that is no GGUF."""
        raise NotImplementedError

    def count_image(self, board: "Board | None", width: int, height: int) -> int:
        """The tokens of such an image, where the host has no projector to count them with."""
        raise InputError(
            "the prompts hold images, and no vision projector was found.", "Give it as --mmproj."
        )

    @abstractmethod
    def open(
        self, board: "Board", model: "Model", template: "ChatTemplate", settings: Settings, plan: Plan
    ) -> Engine: ...

    @abstractmethod
    def stops_like_llama_cpp(self, loads: Sequence[LoadData]) -> bool:
        """True if it ends an answer at the tokens that the GGUF's header names, and at no others."""

    @abstractmethod
    def headline(self, result: Result) -> str:
        """What ran, and how it was set, for the top of a report."""

    def notes(self, settings: Settings, effective: Json) -> list[str]:
        return []
