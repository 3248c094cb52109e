"""llama.cpp on the host, where it tokenizes and quantizes."""

from functools import cache
from typing import Any

from edgectx.agent import logtap
from edgectx.util.errors import BoardError


@cache
def _bindings() -> Any:
    try:
        import llama_cpp
    except (ImportError, OSError, RuntimeError) as error:
        raise BoardError(
            f"llama-cpp-python does not load on this host: {error}.",
            "Install it with: pip install --force-reinstall llama-cpp-python",
        ) from error
    logtap.tap(llama_cpp, llama_cpp.llama_log_set)
    return llama_cpp


def llama() -> Any:
    """The bindings, with an empty log."""
    logtap.take()
    return _bindings()


def last_error() -> str:
    """Why the call just made failed, in llama.cpp's words."""
    lines = [line.strip() for line in logtap.take().splitlines()]
    faults = [line for line in lines if "error" in line or "failed" in line]
    return faults[0].split(": ", 1)[-1] if faults else "it gave no reason"
