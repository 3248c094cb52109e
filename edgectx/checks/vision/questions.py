"""Which cards a length is shown, in what order they are asked for, and what counts as having read one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from edgectx.core.image import FrameFacts
from edgectx.core.kinds import Kind
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import Target

DEPTHS = (0.1, 0.5, 0.9)
WORDINGS = 3
# Of the last name, which a cue may give away.
GIVEN_LETTERS = 2
# A small model misspells what it reads. Six letters of eight, or five of six, are still past guessing.
_READ = 0.75


class CardData(StepData):
    # One of each: the card that was asked for, and what the model said.
    needles: list[Json]
    answers: list[str]


CARD = Kind[CardData]("vision", "reading names in images", follow_up=True, purpose="the vision check")
CARD_CONTROL = Kind[CardData](
    "vision_control", "reading names in images", follow_up=True, control=True, purpose="the vision control"
)


@dataclass(frozen=True)
class Question:
    card: int
    # The cards in the prompt.
    shown: tuple[int, ...]
    wording: int

    def target(self, length: int) -> Target:
        return Target(length, f"vision#{self.card}/{''.join(map(str, self.shown))}/{self.wording}")


def cards_in(length: int, card_tokens: int, text_tokens: int) -> tuple[int, ...]:
    """All three where they fit, or else the outer two, or else the one in the middle."""
    fitting = (length - text_tokens) // card_tokens
    return next((cards for cards in ((0, 1, 2), (0, 2), (1,)) if len(cards) <= fitting), ())


def frames_beside(cards: int, length: int, note: Json, frames: Sequence[FrameFacts]) -> int:
    """How many of the product's frames stand among the cards, so that there are as many images as it has."""
    room = length - note["text_tokens"] - cards * note["card_tokens"]
    return sum(tokens <= room for tokens in accumulate(frame.tokens for frame in frames[cards:]))


def rounds(card: int, shown: tuple[int, ...], frames: int) -> list[list[Question]]:
    """The ways to ask for a card, each round in a prompt of its own.

    A small model mixes images up, and some engines take only one. So before a card counts as lost, it is
    shown among no more images than the product has.
    """
    fewer = tuple(sorted(sorted(shown, key=lambda other: abs(other - card))[:frames]))
    return [
        [Question(card, cards, wording) for wording in range(WORDINGS)]
        for cards in dict.fromkeys((shown, fewer))
    ]


def is_read(name: str, answers: Iterable[str]) -> bool:
    from rapidfuzz.distance import LCSseq

    words = (word for answer in answers for word in re.findall(r"[a-z]+", answer.lower()))
    forms = (name.lower(), name[GIVEN_LETTERS:])
    return any(LCSseq.normalized_similarity(form, word) >= _READ for word in words for form in forms)
