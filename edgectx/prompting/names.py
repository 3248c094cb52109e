"""Needles are invented names. Given each first name, the engine should know the last name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.prompting.wording import NeedleWording
from edgectx.util.seeded import Seeded

MIN_ASKED = 12
MAX_ASKED = 24


@dataclass(frozen=True)
class Needle:
    number: int
    key: str
    value: str

    def statement(self, wording: NeedleWording) -> str:
        return wording.statement.format(key=self.key, value=self.value)


def invent(wording: NeedleWording, seed: int) -> Iterator[Needle]:
    choices, syllables = Seeded(seed, "needles"), wording.syllables.split()
    # No two names begin alike, so that neither a cue nor an answer can be taken for another.
    beginnings: set[tuple[str, ...]] = set()

    def name() -> str:
        while True:
            parts = tuple(choices.pick(syllables) for _ in range(wording.syllables_in_name))
            if parts[:2] not in beginnings and len(set(parts)) == len(parts):
                beginnings.add(parts[:2])
                return "".join(parts).capitalize()

    for number in range(len(syllables) ** 2 // 4):
        yield Needle(number, name(), name())


@dataclass(frozen=True)
class Quiz:
    """The cues with their right answers filled in, to be scored in one batch."""

    tokens: Tokens
    # For each needle, the indexes of its answer's tokens, grouped so that no group splits a character.
    answers: dict[Needle, list[list[int]]]


def write_quiz(
    needles: Sequence[Needle], wording: NeedleWording, frame: Frame, tokenizer: Tokenizer, seed: int
) -> Quiz:
    # Asked in the text's order, an answer could be had by copying the name after the last one.
    order = Seeded(seed, "quiz").shuffled(needles)
    cues = [wording.cue.format(key=needle.key, value=needle.value) for needle in order]
    request = tokenizer.encode_after_word(f"\n\n{wording.request}{frame.trail}") + frame.tail
    tokens = request + tokenizer.encode("\n".join(cues))
    raw, ends = tokenizer.raw(tokens), tokenizer.ends(tokens)
    answers, position = {}, ends[len(request) - 1]
    for needle in order:
        key, value = needle.key.encode(), needle.value.encode()
        begin = raw.index(value, raw.index(key, position) + len(key))
        position = begin + len(value)
        groups: list[list[int]] = []
        for index in range(len(request), len(tokens)):
            if ends[index] > begin and ends[index - 1] < position:
                # A character's later bytes are easy to guess, and would earn marks for nothing.
                if tokenizer.begins_character(tokens[index]) or not groups:
                    groups.append([])
                groups[-1].append(index)
        answers[needle] = groups
    return Quiz(tokens, answers)
