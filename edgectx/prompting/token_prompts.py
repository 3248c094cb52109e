"""Built prompts for an engine that takes tokens. All are prefixes of one text, and share a pass."""

from collections.abc import Sequence

from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import DEFAULT_LENGTHS
from edgectx.prompting.haystack import Haystack, HaystackBuilder
from edgectx.prompting.workload import BuiltPrompts
from edgectx.util.errors import InputError
from edgectx.util.units import round_up_length

_TIMED_ANSWER_TOKENS = 32


class TokenPrompts(BuiltPrompts):
    def __init__(self, lengths: Sequence[int], builder: HaystackBuilder, answer_tokens: int) -> None:
        super().__init__(lengths, builder, answer_tokens)
        self._ending = builder.ending(builder.wording.question)
        # The shortest length that the shared text's names are laid out for.
        self._shortest, self._longest = min(lengths[0], DEFAULT_LENGTHS[0]), lengths[-1]
        self._haystacks: dict[int, Haystack] = {}
        if lengths[0] < self.shortest_possible:
            raise InputError(
                f"{lengths[0]} tokens can't hold the chat template, the question and room for the answer.",
                f"Give lengths from {self.shortest_possible} up, or shorten --system or --answer-tokens.",
            )

    def reseeded(self, seed: int, length: int) -> "TokenPrompts":
        """Prompts up to this length from another passage, with nothing planted in them yet."""
        builder = HaystackBuilder(self.builder.corpus, self.builder.template, seed, self.builder.frames)
        return TokenPrompts(sorted({self._shortest, length}), builder, self._answer_tokens)

    @property
    def shortest_possible(self) -> int:
        return round_up_length(self.builder.opening + len(self._ending) + self._answer_tokens + 32)

    def haystack(self, length: int) -> Haystack:
        """Below the shared text's shortest length its names are too few, and a length gets its own text."""
        shortest = min(length, self._shortest)
        if shortest not in self._haystacks:
            longest = self._longest if length >= self._shortest else length
            self._haystacks[shortest] = self.builder.build(self._planted(shortest), longest)
        return self._haystacks[shortest]

    def timed_prompt(self, target: Target) -> TimedPrompt:
        room = target.length - self._answer_tokens
        prompt = self.builder.ending_with(self.haystack(target.length), self._ending, room)
        return TimedPrompt(target, prompt, min(_TIMED_ANSWER_TOKENS, self._answer_tokens))

    def describe(self) -> Json:
        text = self.haystack(self._longest).tokens[: self._longest] + self.builder.passage + self._ending
        return self.builder.corpus.describe() | {"sha256": Prompt.whole(text).sha256}
