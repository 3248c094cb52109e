"""llama.cpp on the host, where it tokenizes and quantizes."""

import ctypes
from collections import deque
from functools import cache
from typing import Any

from edgectx.errors import BoardError

_log: deque[str] = deque(maxlen=200)
# ctypes does not keep a callback alive.
_callbacks: list[Any] = []


@cache
def llama() -> Any:
    """The bindings, with their log kept from the terminal."""
    try:
        import llama_cpp
    except (ImportError, OSError, RuntimeError) as error:
        raise BoardError(
            f"llama-cpp-python does not load on this host: {error}.",
            "Install it with: pip install --force-reinstall llama-cpp-python",
        ) from error
    keep = llama_cpp.llama_log_callback(lambda _level, text, _: _log.append(text.decode(errors="replace")))
    _callbacks.append(keep)
    llama_cpp.llama_log_set(keep, ctypes.c_void_p(0))
    return llama_cpp


def last_error() -> str:
    """Why the call just made failed, in llama.cpp's words."""
    lines = [line.strip() for line in "".join(_log).splitlines()]
    _log.clear()
    faults = [line for line in lines if "error" in line or "failed" in line]
    return faults[0].split(": ", 1)[-1] if faults else "it gave no reason"
