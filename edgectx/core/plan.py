"""What the prompts, the model and the engine mean for the search. Stored, so that a verdict needs none."""

from dataclasses import dataclass, field
from enum import StrEnum

from edgectx.core.figures import Baseline
from edgectx.core.image import FrameFacts
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target

# The search goes no lower than this, beside the frames.
SEARCH_FLOOR = 512


class Capability(StrEnum):
    """What an engine can do beyond answering a chat message. The values are stored."""

    # It takes token ids, and gives the logits at any place in them.
    LOGITS = "logits"
    # Its cache can be rolled back, so one long prefill serves the shorter lengths too.
    ROLLBACK = "rollback"
    # edgectx sees that the whole prompt is in its cache. Any other engine must prove that it read it all.
    VISIBLE_CACHE = "visible_cache"
    # It keeps a chat prompt's prefix, so another question about it costs no new prefill.
    PROMPT_CACHE = "prompt_cache"


@dataclass(frozen=True)
class TaskSpec:
    """One task, or one kind of the user's cases."""

    name: str
    # Questions at a length, and how many there are for a gate to go on to.
    count: int
    most: int
    # The length at which its controls are asked, if it has any.
    control_length: int | None = None
    # False for what a gate shows and does not rest on.
    decides: bool = True
    # Of a grid: how many depths it has.
    depths: int = 0

    def target(self, length: int, number: int) -> Target:
        return Target(length, f"{self.name}#{number}")


@dataclass(frozen=True)
class TaskGroup:
    """What passes or fails under one name. The parts of a suite weigh the same."""

    name: str
    parts: tuple[TaskSpec, ...]
    # Whether a length is held against the controls.
    relative: bool
    of_cases: bool = False


@dataclass(frozen=True)
class Plan:
    targets: tuple[Target, ...]
    claimed_context: int | None
    vocab_size: int
    # The search goes no lower.
    floor: int
    shared_pass: bool
    # The engine's name in engines/registry.py.
    engine: str
    capabilities: tuple[Capability, ...]
    # Checks that this run can't make at any length, each with the reason.
    impossible: dict[str, str]
    text_only: bool = False
    # The images that are in every timed prompt.
    frames: tuple[FrameFacts, ...] = ()
    baseline: Baseline | None = None
    exams: tuple[TaskGroup, ...] = ()
    # How many passages the perplexity curve reads.
    passages: int = 0
    # What llama.cpp on the host said of the model's quality while it loaded the tokenizer.
    warnings: tuple[str, ...] = ()
    # The token with which the chat template ends an answer, if llama.cpp would not stop at it.
    unheeded_end_of_turn: str | None = None
    # By a check's name, what else it needs for judging.
    notes: dict[str, Json] = field(default_factory=dict)

    @property
    def own_prompts(self) -> bool:
        return any(target.case for target in self.targets)

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities
