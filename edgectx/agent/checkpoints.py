"""Saved states of the part of a cache that can't be rolled back: window layers and recurrent state.

They are kept in files, where the kernel can drop them from memory, so that they fail no length that works.
"""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from .disk import has_room, is_on_disk
from .llama import Llama


@contextlib.contextmanager
def _mapped(file: IO[bytes], size: int) -> Iterator[Any]:
    with mmap.mmap(file.fileno(), size) as memory:
        # By its address: a view that is still referred to would keep the map from closing.
        yield (ctypes.c_uint8 * size).from_address(ctypes.addressof(ctypes.c_uint8.from_buffer(memory)))


class Checkpoints:
    def __init__(self, llama: Llama, folder: str) -> None:
        self._llama, self._folder = llama, folder
        self.on_disk = is_on_disk(folder)
        self._saved: dict[int, tuple[IO[bytes], int]] = {}

    def save(self, position: int) -> None:
        """Without room for it there is none, and going back to this place then costs a prefill."""
        size = self._llama.state_size()
        if position in self._saved or not size or not has_room(self._folder, size):
            return
        file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115 (closed by `drop_above`)
        # A file system may have no shared maps.
        with contextlib.suppress(OSError):
            file.truncate(size)
            with _mapped(file, size) as state:
                if self._llama.save_state(state):
                    self._saved[position] = (file, size)
                    return
        file.close()

    def restore_nearest(self, at_most: int) -> int | None:
        """The position that it has gone back to."""
        position = max((position for position in self._saved if position <= at_most), default=None)
        if position is None:
            return None
        with _mapped(*self._saved[position]) as state:
            return position if self._llama.restore_state(state) else None

    def drop_above(self, position: int) -> None:
        """The rest of the cache, which they rely on, has gone."""
        for later in [later for later in self._saved if later > position]:
            self._saved.pop(later)[0].close()
