"""llama.cpp's log, kept from the terminal: it alone tells the buffers' sizes, and why a call failed."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from typing import Any

_pieces: list[str] = []
# ctypes does not keep a callback alive.
_callbacks: list[Any] = []


def tap(llama_cpp: Any, log_set: Callable[..., None], echo: bool = False) -> None:
    """`log_set` is the function by which a library is told where to log."""

    def keep(_level: int, text: bytes, _user_data: Any) -> None:
        _pieces.append(text.decode(errors="replace"))
        if echo:
            sys.stderr.write(_pieces[-1])

    _callbacks.append(llama_cpp.llama_log_callback(keep))
    log_set(_callbacks[-1], ctypes.c_void_p(0))


def take() -> str:
    """What has been logged since the last call."""
    text = "".join(_pieces)
    _pieces.clear()
    return text
