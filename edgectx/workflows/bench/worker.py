"""One job in a process of its own, which can be stopped at any moment and can't take the others down.

The options come as the first line of its input. When that input ends, as it does if the bench is stopped
or dies, the job is cancelled and its board set free.
"""

import _thread
import contextlib
import dataclasses
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable

from pydantic import TypeAdapter

from edgectx.agent.lines import Json, encode
from edgectx.core.results import Result, Status
from edgectx.options import GateOptions, Options
from edgectx.run.request import make_request
from edgectx.run.session import execute
from edgectx.util.errors import EdgectxError
from edgectx.util.host import shielded_from_ctrl_c, stop_signals
from edgectx.util.progress import Progress

_RESULT = TypeAdapter(Result)
# Time to stop the board's job, run the `after` hook and release a place.
_WIND_DOWN_S = 420


class Worker:
    """The bench's side."""

    def __init__(self, options: Options) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `finish`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            **shielded_from_ctrl_c(),
        )
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.write(encode(dataclasses.asdict(options)))
            self._process.stdin.flush()

    def _close_input(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def stop(self) -> None:
        self._close_input()
        last_resort = threading.Timer(_WIND_DOWN_S, self._process.kill)
        last_resort.daemon = True
        last_resort.start()

    def finish(self, on_note: Callable[[str], None]) -> Result:
        assert self._process.stdout
        result = None
        with self._process.stdout, self._errors:
            # A process that is killed may leave half a line.
            for message in (json.loads(line) for line in self._process.stdout if line.endswith(b"\n")):
                if "note" in message:
                    on_note(message["note"])
                else:
                    result = _RESULT.validate_python(message)
            status = self._process.wait()
            self._close_input()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        error = (
            f"the job's process on this host ended ({said or f'exit status {status}'}).\nResume the bench."
        )
        return result or Result(run_id=None, status=Status.ERROR, error=error)


def _cancel_when_input_ends(pipe: int) -> None:
    # Not through sys.stdin, whose lock would still be held when the interpreter shuts down.
    while os.read(pipe, 1):
        pass
    # Only a real signal cuts a wait short.
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()


def _cancel(*_: object) -> None:
    # A service manager signals every process, and the bench then stops its workers as well.
    _ignore_signals()
    raise KeyboardInterrupt


def _ignore_signals() -> None:
    for number in stop_signals():
        signal.signal(number, lambda *_: None)


def _serve() -> None:
    # Libraries print to standard output too.
    pipe = os.dup(1)
    os.dup2(2, 1)

    def send(message: Json) -> None:
        with contextlib.suppress(OSError), open(pipe, "wb", closefd=False) as output:
            output.write(encode(message))

    class Notes(Progress):
        def note(self, message: str) -> None:
            send({"note": message})

    values = json.loads(sys.stdin.buffer.readline())
    # On Windows, a read that waits on standard input holds up each library that is loaded meanwhile.
    from_bench = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        for number in stop_signals():
            signal.signal(number, _cancel)
        threading.Thread(target=_cancel_when_input_ends, args=(from_bench,), daemon=True).start()
        request = make_request((GateOptions if "require" in values else Options)(**values))
        result = execute(dataclasses.replace(request, in_a_series=True), Notes())
        _ignore_signals()
    except KeyboardInterrupt as cancelled:
        result = getattr(cancelled, "result", None) or Result(run_id=None, status=Status.CANCELLED)
    except EdgectxError as error:
        result = Result(run_id=None, status=Status.ERROR, error=str(error))
    send(_RESULT.dump_python(result, mode="json"))


if __name__ == "__main__":
    _serve()
