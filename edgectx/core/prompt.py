"""Prompts as tokens."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from edgectx.core.sample_data import Json
from edgectx.core.samples import Target

Tokens = tuple[int, ...]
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
class TimedPrompt:
    """The prompt that fills a length, and whose first token and answer are timed."""

    target: Target
    prompt: Prompt
    max_answer_tokens: int
    # Names planted to show that the whole prompt was read: by their place, each with its question.
    canaries: Mapping[str, Json] = field(default_factory=dict)
    # The first token that any check evaluates again.
    first_rescored: int | None = None

    @property
    def anchor(self) -> int:
        """How many of the prompt's tokens must stay in the cache while the checks are made."""
        starts = () if self.first_rescored is None else (self.first_rescored,)
        return max(0, min(self.prompt.keep, len(self.prompt) - BATCH_TOKENS, *starts))
