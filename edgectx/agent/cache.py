"""Keeps track of which tokens the engine's cache holds, and brings it to any other prefix."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .checkpoints import Checkpoints
from .llama import EngineError, Llama


def _common_length(one: Sequence[int], other: Sequence[int]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


class Cache:
    def __init__(self, llama: Llama, folder: str, on_progress: Callable[[], None]) -> None:
        self._llama = llama
        self._on_progress = on_progress
        self._checkpoints = Checkpoints(llama, folder)
        self.tokens: list[int] = []
        # Every token evaluated, for the run's account of its cost.
        self.evaluated = 0

    def append(self, tokens: Sequence[int], outputs: Sequence[int] = ()) -> None:
        self._llama.decode(tokens, outputs)
        self.tokens += tokens
        self.evaluated += len(tokens)
        if (held := self._llama.cached_range()[1]) != len(self.tokens):
            raise EngineError(f"the cache holds {held} of the {len(self.tokens)} tokens sent")
        self._on_progress()

    def clear(self) -> None:
        self._llama.clear()
        self._checkpoints.drop_above(0)
        self.tokens = []

    @property
    def wants_checkpoints(self) -> bool:
        """During a timed pass. In RAM, they would count against the board's memory."""
        return self._llama.forgets and self._checkpoints.on_disk

    def checkpoint(self) -> None:
        if self.tokens and self._llama.forgets:
            self._checkpoints.save(len(self.tokens))

    def seek(self, prefix: Sequence[int], anchor: int) -> None:
        """Leaves exactly `prefix` in the cache. The steps that follow will keep its first `anchor` tokens."""
        keep = _common_length(self.tokens, prefix)
        if keep < len(self.tokens) and not self._roll_back(keep) and not self._restore(keep):
            self.clear()
        if len(self.tokens) <= anchor:
            self._extend(prefix[:anchor])
            self.checkpoint()
        self._extend(prefix)

    def _extend(self, prefix: Sequence[int]) -> None:
        while len(self.tokens) < len(prefix):
            self.append(prefix[len(self.tokens) : len(self.tokens) + self._llama.ubatch])

    def _truncate(self, keep: int) -> bool:
        if not self._llama.drop_from(keep) or self._llama.cached_range()[1] != keep:
            return False
        del self.tokens[keep:]
        self._checkpoints.drop_above(keep)
        return True

    def _roll_back(self, keep: int) -> bool:
        # A window cache reports success even when the cells that the next token attends to are gone.
        oldest_needed = max(0, keep - self._llama.window) if self._llama.window else 0
        intact = not self._llama.has_state and self._llama.cached_range()[0] <= oldest_needed
        return intact and self._truncate(keep)

    def _restore(self, keep: int) -> bool:
        position = self._checkpoints.restore_nearest(keep)
        return position is not None and self._truncate(position)
