"""Needles are invented names. Given each first name, the engine should know the last name."""

from collections.abc import Iterator
from dataclasses import dataclass

from edgectx.prompting.wording import NeedleWording
from edgectx.util.seeded import Seeded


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


def share_given(answer: str, name: str) -> float:
    """How much of the name, from its start, the answer holds. Under half could be any word's."""
    given = max(size for size in range(len(name) + 1) if name[:size] in answer)
    return given / len(name) if 2 * given >= len(name) else 0.0
