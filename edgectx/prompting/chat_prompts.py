"""Built prompts for an engine that takes chat messages. Each holds canaries, to show that it was all read."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

from edgectx.core.prompt import Prompt, TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.prompting.haystack import Haystack, HaystackBuilder, Insert
from edgectx.prompting.names import Needle, invent
from edgectx.prompting.template import PLACES
from edgectx.prompting.wording import load_asking
from edgectx.prompting.workload import BuiltPrompts
from edgectx.util.errors import InputError
from edgectx.util.units import round_up_length

TIMED_ANSWER_TOKENS = 48
# The answer, a mark that makes the prompt new to a cache, and a template a little longer than edgectx's.
_MIN_ROOM = 64
# The prose at the end holds no name, so that it can give way to a server's longer template.
FREE_TAIL_TOKENS = 64


class ChatPrompts(BuiltPrompts):
    # llama-server stops one token short of its context.
    spare_tokens = 8

    def __init__(self, lengths: Sequence[int], builder: HaystackBuilder, answer_tokens: int) -> None:
        super().__init__(lengths, builder, answer_tokens)
        self._wording, self._asking = builder.wording.needle, load_asking(builder.corpus.language)
        # Names that stand at fixed depths, whatever is checked.
        self.canaries = list(islice(invent(self._wording, builder.seed), len(PLACES)))
        self._ending = builder.ending(self.question_for_all(self.canaries))
        self._room = max(_MIN_ROOM, answer_tokens) + len(self._ending)
        self.plant(self.placed_canaries)
        if lengths[0] < self.shortest_possible:
            raise InputError(
                f"{lengths[0]} tokens can't hold what a server is asked, and room for the answer.",
                f"Give lengths from {self.shortest_possible} up, or shorten --system or --answer-tokens.",
            )

    def other_names(self) -> Iterator[Needle]:
        return islice(invent(self._wording, self.builder.seed), len(self.canaries), None)

    def size(self, names: Sequence[Needle]) -> int:
        return len(
            self.builder.template.tokenizer.encode(" ".join(n.statement(self._wording) for n in names))
        )

    @property
    def shortest_possible(self) -> int:
        return round_up_length(
            self.builder.opening + self.size(self.canaries) + self._room + FREE_TAIL_TOKENS // 2
        )

    def last_place(self, length: int) -> int:
        """The deepest place for a name."""
        return length - self._room - FREE_TAIL_TOKENS

    def question_for_all(self, names: Sequence[Needle]) -> str:
        return self._asking.question_for_all.format(keys=self._asking.separator.join(n.key for n in names))

    def asked(self, name: Needle, depth: float) -> Json:
        """A planted name with its question and its expected answer."""
        return {
            "number": name.number,
            "name": f"{name.key} {name.value}",
            "depth": round(depth, 3),
            "statement": name.statement(self._wording),
            "request": self._wording.request,
            "question": self._asking.question.format(key=name.key),
            "cue": self._asking.cue.format(key=name.key),
            "expected": name.value,
        }

    def placed_canaries(self, length: int) -> list[Insert]:
        first = self.builder.frame_tokens
        places = (first + int(depth * (length - self._room - first)) for depth in PLACES.values())
        return list(zip(places, self.canaries, strict=True))

    def haystack(self, length: int) -> Haystack:
        return self.builder.build(self._planted(length), length)

    def cut(self, haystack: Haystack, length: int) -> int:
        """How many of the haystack's tokens this length's prompt keeps."""
        return haystack.cut(self.builder.template.tokenizer, length - self._room)

    def timed_prompt(self, target: Target) -> TimedPrompt:
        haystack = self.haystack(target.length)
        prompt = Prompt(haystack.tokens, self.cut(haystack, target.length), self._ending)
        asked = {
            place: self.asked(name, PLACES[place]) for place, name in zip(PLACES, self.canaries, strict=True)
        }
        return TimedPrompt(target, prompt, TIMED_ANSWER_TOKENS, asked)

    def describe(self) -> Json:
        hashes = [self.timed_prompt(target).prompt.sha256 for target in self.targets]
        return self.builder.corpus.describe() | {"sha256": hashlib.sha256(repr(hashes).encode()).hexdigest()}
