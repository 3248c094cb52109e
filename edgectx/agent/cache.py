"""Keeps track of which tokens the engine's cache holds, and brings it to any other prefix."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .checkpoints import Checkpoints
from .embeddings import Embeddings
from .errors import EngineError
from .lines import Json
from .llama import Llama
from .prompts import FIRST_IMAGE_TOKEN, common_length, read_staged


class Cache:
    def __init__(self, llama: Llama, folder: str, on_progress: Callable[[], None]) -> None:
        self._llama, self._folder = llama, folder
        self._on_progress = on_progress
        self._checkpoints = Checkpoints(llama, folder)
        self.tokens: list[int] = []
        # By an image's first token, its file and how many tokens it has.
        self.images: dict[str, Json] = {}
        # Where each image in the cache starts and ends, and the position after it. Under M-RoPE an image
        # takes fewer positions than cells.
        self._spans: list[tuple[int, int, int]] = []
        # Every token evaluated, for the run's account of its cost.
        self.evaluated = 0

    def _position(self, cell: int) -> int:
        return next((after + cell - end for _, end, after in reversed(self._spans) if end <= cell), cell)

    def _appended(self, tokens: Sequence[int]) -> None:
        self.tokens += tokens
        self.evaluated += len(tokens)
        held, sent = self._llama.cached_range()[1], self._position(len(self.tokens))
        if held != sent:
            raise EngineError(f"the cache holds {held} of the {sent} tokens sent")
        self._on_progress()

    def append(self, tokens: Sequence[int], outputs: Sequence[int] = ()) -> None:
        self._llama.decode(tokens, outputs)
        self._appended(tokens)

    def _append_image(self, prompt: Sequence[int], afresh: bool) -> None:
        start = len(self.tokens)
        image, kept = (
            self.images[str(prompt[start])],
            Embeddings(self._folder, str(prompt[start]), afresh=afresh),
        )
        end, projector = start + image["tokens"], self._llama.projector
        if projector is None:
            raise EngineError("the prompt holds an image, and no projector is loaded")
        content = read_staged(image["file"])
        after = projector.evaluate(content, end - start, self._position(start), kept, self._on_progress)
        self._spans.append((start, end, after))
        self._appended(prompt[start:end])

    def advance(
        self, prompt: Sequence[int], end: int, outputs: Sequence[int] = (), *, afresh: bool = False
    ) -> None:
        """Appends the prompt's next image whole, or else its text as far as `end` or the next image.

        `outputs` are places in the prompt. With `afresh` an image is encoded though it has been before.
        """
        start = len(self.tokens)
        if prompt[start] >= FIRST_IMAGE_TOKEN:
            self._append_image(prompt, afresh)
            return
        end = min(end, start + self._llama.ubatch)
        end = next((at for at in range(start, end) if prompt[at] >= FIRST_IMAGE_TOKEN), end)
        self.append(prompt[start:end], [at - start for at in outputs if start <= at < end])

    def clear(self) -> None:
        self._llama.clear()
        self._checkpoints.drop_above(0)
        self.tokens, self._spans = [], []

    @property
    def wants_checkpoints(self) -> bool:
        """During a timed pass. In RAM, they would count against the board's memory."""
        return self._llama.forgets and self._checkpoints.on_disk

    def checkpoint(self) -> None:
        if self.tokens and self._llama.forgets:
            self._checkpoints.save(len(self.tokens))

    def keep_common(self, prefix: Sequence[int]) -> int:
        """Keeps as much of the start of `prefix` as it can, and says how much that is."""
        keep = common_length(self.tokens, prefix)
        if keep < len(self.tokens) and not self._roll_back(keep) and not self._restore(keep):
            self.clear()
        return len(self.tokens)

    def seek(self, prefix: Sequence[int], anchor: int) -> None:
        """Leaves exactly `prefix` in the cache. The steps that follow will keep its first `anchor` tokens."""
        if self.keep_common(prefix) <= anchor:
            self._extend(prefix, min(anchor, len(prefix)))
            self.checkpoint()
        self._extend(prefix, len(prefix))

    def _extend(self, prefix: Sequence[int], end: int) -> None:
        while len(self.tokens) < end:
            self.advance(prefix, end)

    def _truncate(self, keep: int) -> bool:
        position = self._position(keep)
        if not self._llama.drop_from(position) or self._llama.cached_range()[1] != position:
            return False
        del self.tokens[keep:]
        self._spans = [span for span in self._spans if span[0] < keep]
        self._checkpoints.drop_above(keep)
        return True

    def _roll_back(self, keep: int) -> bool:
        # A window cache reports success even when the cells that the next token attends to are gone.
        oldest_needed = max(0, self._position(keep) - self._llama.window) if self._llama.window else 0
        intact = not self._llama.has_state and self._llama.cached_range()[0] <= oldest_needed
        return intact and self._truncate(keep)

    def _restore(self, keep: int) -> bool:
        position = self._checkpoints.restore_nearest(keep)
        return position is not None and self._truncate(position)
