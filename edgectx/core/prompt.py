"""What is asked of the engine at one length."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from edgectx.core.samples import Json, Kind, Target, Unmeasured
from edgectx.model.tokenizer import Tokens
from edgectx.util.units import round_up_length

# The least batch that runs the engine's batched attention kernel.
BATCH_TOKENS = 64


@dataclass(frozen=True)
class Prompt:
    """The start of a long text that many prompts share, and a short ending of its own."""

    base: Tokens
    keep: int
    then: Tokens = ()

    @classmethod
    def whole(cls, tokens: Tokens) -> "Prompt":
        return cls(tokens, len(tokens))

    def __len__(self) -> int:
        return self.keep + len(self.then)

    @property
    def tokens(self) -> Tokens:
        return self.base[: self.keep] + self.then

    @property
    def sha256(self) -> str:
        return hashlib.sha256(",".join(map(str, self.tokens)).encode()).hexdigest()

    def followed_by(self, tokens: Tokens) -> "Prompt":
        return Prompt(self.base, self.keep, self.then + tokens)


@dataclass(frozen=True)
class Probe:
    """Asks how likely the engine finds the tokens at `targets`, evaluating the prompt from `start` on."""

    prompt: Prompt
    start: int
    targets: tuple[int, ...]
    # Stored with the sample, so that it can be scored again without the prompt.
    key: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Control:
    kind: Kind
    name: str
    probe: Probe
    # Where it needs more room than its prompt.
    length: int | None = None

    @property
    def target(self) -> Target:
        return Target(self.length or round_up_length(len(self.probe.prompt)), self.name)


@dataclass(frozen=True)
class TimedPrompt:
    target: Target
    prompt: Prompt
    max_answer_tokens: int
    probes: Mapping[Kind, Probe | Unmeasured]
    controls: tuple[Control, ...]
    # For a server, by their place in the prompt: each with its question and expected answer.
    canaries: Mapping[str, Json] = field(default_factory=dict)

    @property
    def anchor(self) -> int:
        """How much of the prompt every probe shares, the one that scores the answer again included."""
        starts = [probe.start for probe in self.probes.values() if isinstance(probe, Probe)]
        return max(0, min([self.prompt.keep, len(self.prompt) - BATCH_TOKENS, *starts]))


class Workload(Protocol):
    """The prompts of a run."""

    targets: tuple[Target, ...]
    # Checks that these prompts can't carry at any length, each with the reason.
    impossible: dict[str, str]

    def trial(self, target: Target) -> TimedPrompt: ...

    def more_needles(
        self, length: int, round_: int, most: int
    ) -> tuple[Probe | Unmeasured, tuple[Control, ...]]:
        """Other needles in another prompt of this length, with their controls."""

    def describe(self) -> Json:
        """Where the prompts came from, with their hash."""
