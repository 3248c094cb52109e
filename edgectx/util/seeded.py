"""Random choices that stay the same in every Python version."""

import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


_GOLDEN_RATIO = 0.61803398875


class Seeded:
    """Python promises only that `random()` keeps its sequence, so nothing else of `random` is used."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._random = random.Random(f"{purpose}/{seed}")

    def below(self, count: int) -> int:
        return int(self._random.random() * count)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random.random())


def golden_step(number: int) -> float:
    """From 0 to 1. Taken in the order of their numbers, the steps leave no large gap wherever they stop."""
    return number * _GOLDEN_RATIO % 1
