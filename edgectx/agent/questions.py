"""Answers one question after another, and reads a beginning that they share only once."""

from __future__ import annotations

from .cache import Cache
from .lines import Json
from .llama import Llama
from .prompts import common_length
from .turns import take_turn


class Questions:
    """Only whole batches are kept. Other batches would round differently, and could change an answer."""

    def __init__(self, llama: Llama, cache: Cache) -> None:
        self._llama, self._cache = llama, cache
        # The last prompt as it was read, and where each of its batches ended.
        self._read: list[int] = []
        self._ends: list[int] = []

    def _keep_shared_batches(self, prompt: list[int]) -> None:
        shared = min(common_length(self._read, prompt), common_length(self._read, self._cache.tokens))
        # A batch that ends just where the prompts part may have been cut short there.
        self._ends = [end for end in self._ends if end < shared]
        if not self._ends or self._cache.keep_common(prompt[: self._ends[-1]]) != self._ends[-1]:
            self._ends = []
            self._cache.clear()

    def answer(self, prompt: list[int], most: int, listed: int, reuse: bool) -> Json:
        """Greedy decoding, with the `listed` likeliest tokens at each place."""
        # A window cache is a ring, whose cells would come to lie in another order.
        self._keep_shared_batches(prompt[:-1] if reuse and not self._llama.forgets else [])
        self._read, reused = prompt[:-1], len(self._cache.tokens)
        while len(self._cache.tokens) < len(self._read):
            self._cache.advance(self._read, len(self._read))
            self._ends.append(len(self._cache.tokens))
        turn = take_turn(self._llama, self._cache, prompt, most, listed=listed)
        count = len(turn["tokens"])
        answer = {"tokens": turn["tokens"], "ended_at": count if count < most else None, "reused": reused}
        return {**answer, "places": turn["places"]} if listed else answer
