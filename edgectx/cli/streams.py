"""Standard output and error may be closed or full. That must not cut short the tidying of a board."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

OnFault = Callable[[OSError], None]


class _Guarded:
    """Reports its first fault, and drops whatever is written after it."""

    def __init__(self, stream: TextIO, on_fault: OnFault) -> None:
        self._stream, self._on_fault = stream, on_fault
        # A console's code page may lack the characters of a name or an answer.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes what is left as it exits, and would fail again.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_fault(error)

    def write(self, text: str) -> int:
        with self._watched():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._watched():
            self._stream.flush()


@contextmanager
def guarded_streams(on_stdout_fault: OnFault, on_stderr_fault: OnFault) -> Iterator[None]:
    with (
        redirect_stdout(cast(TextIO, _Guarded(sys.stdout, on_stdout_fault))),
        redirect_stderr(cast(TextIO, _Guarded(sys.stderr, on_stderr_fault))),
    ):
        yield
