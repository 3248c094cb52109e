"""An image's embeddings, kept in the job's folder so that only a timing has to encode it again."""

from __future__ import annotations

import contextlib
import ctypes
from pathlib import Path
from typing import Any

from .disk import has_room, is_on_disk


class Embeddings:
    def __init__(self, folder: str, name: str, *, afresh: bool) -> None:
        self._folder, self._name, self._afresh = folder, name, afresh

    def _path(self, tile: int) -> Path:
        return Path(self._folder, f"{self._name}-{tile}.embeddings")

    def find(self, tile: int, floats: int) -> Any:
        if self._afresh:
            return None
        embeddings = (ctypes.c_float * floats)()
        with contextlib.suppress(OSError), self._path(tile).open("rb") as file:
            if file.readinto(embeddings) == ctypes.sizeof(embeddings):
                return embeddings
        return None

    def keep(self, tile: int, embeddings: Any, floats: int) -> None:
        """Not in RAM, where they would count against the board's memory."""
        values, path = (
            (ctypes.c_float * floats).from_address(ctypes.addressof(embeddings.contents)),
            self._path(tile),
        )
        if path.exists() or not (is_on_disk(self._folder) and has_room(self._folder, ctypes.sizeof(values))):
            return
        with contextlib.suppress(OSError):
            path.write_bytes(values)
