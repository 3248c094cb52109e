"""What every command does with its result, its errors and its signals."""

import _thread
import errno
import json
import shutil
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import typer

from edgectx.cli.streams import guarded_streams
from edgectx.util.errors import EdgectxError, InputError, unusable_path
from edgectx.util.host import stop_signals

if TYPE_CHECKING:
    from edgectx.core.results import Result
    from edgectx.store.bench import BenchResult


def print_document(fields: dict[str, Any]) -> None:
    from edgectx.core.results import JSON_SCHEMA

    print(json.dumps({"schema": JSON_SCHEMA, **fields}, indent=2, allow_nan=False))


def print_error(message: str) -> None:
    from edgectx.util.cells import printable

    print("error: " + printable(message).replace("\n", "\n       "), file=sys.stderr)


def print_result(result: "Result", as_json: bool, verbose: bool = False, name: str | None = None) -> None:
    if as_json:
        print_document(result.to_json())
    elif result.model:
        from edgectx.report.text import render

        width = min(110, shutil.get_terminal_size().columns) if sys.stdout.isatty() else None
        print(render(result, verbose, name=name, width=width), flush=True)
    if result.error:
        print_error(result.error)


def print_bench(bench: "BenchResult", as_json: bool) -> None:
    if as_json:
        print_document(bench.to_json())
    else:
        from edgectx.workflows.reports import bench_text

        print(bench_text(bench), flush=True)


class Told(KeyboardInterrupt):
    """An interrupt whose outcome the command has printed itself."""


def _without_a_run(status: str, message: str | None) -> "Result":
    from edgectx.core.results import Result, Status

    return Result(run_id=None, status=Status(status), error=message)


@contextmanager
def _unusable_names() -> Iterator[None]:
    """These fail at their first use, wherever that is."""
    try:
        yield
    except OSError as error:
        if not error.filename or error.errno not in (errno.ENAMETOOLONG, errno.ELOOP, errno.EACCES):
            raise
        raise unusable_path(error.filename, error.strerror) from error
    except Exception as error:
        # Python keeps such bytes as surrogates. pydantic wraps the UnicodeEncodeError in one of its own.
        if not isinstance(error, UnicodeEncodeError) and "surrogates not allowed" not in str(error):
            raise
        raise InputError(
            "a file's name or a flag's value is not valid text.", "Rename or retype it, in a UTF-8 locale."
        ) from error


class _Stop:
    """Signals and a closed pipe all end a command as Ctrl-C does."""

    # 128 and SIGPIPE, as a shell reports any other program whose reader has gone.
    _CLOSED_PIPE = 141

    def __init__(self) -> None:
        self.exit_code, self._begun = 128 + signal.SIGINT, False

    def on_signal(self, number: int, _frame: Any) -> None:
        # A terminal that closes sends SIGHUP twice. Only a second Ctrl-C cuts the tidying short.
        if self._begun and number != signal.SIGINT:
            return
        if self.exit_code != self._CLOSED_PIPE:
            self.exit_code = 128 + number
        self._begun = True
        raise KeyboardInterrupt

    def on_stdout_fault(self, error: OSError) -> None:
        if self._begun:
            return
        self._begun = True
        if not isinstance(error, BrokenPipeError):
            raise EdgectxError(
                f"cannot write the output: {error.strerror}.",
                "Send it elsewhere. A run that was measured is kept: see `edgectx runs`.",
            ) from error
        self.exit_code = self._CLOSED_PIPE
        raise Told

    def on_stderr_fault(self, error: OSError) -> None:
        """Progress that can't be logged is no reason to lose a measurement, unless its reader has gone."""
        if isinstance(error, BrokenPipeError) and not self._begun:
            self.exit_code = self._CLOSED_PIPE
            # A bench writes from other threads too.
            _thread.interrupt_main(signal.SIGTERM)

    def ending(self) -> None:
        self._begun = True


@contextmanager
def exit_codes(as_json: bool = False, keep: Callable[["Result"], None] = lambda _: None) -> Iterator[None]:
    """Turns faults and signals into a message, an exit code and, with --json, a document all the same.

    `keep` is given that document's result, to write a command's files from.
    """
    stop = _Stop()

    def tell(result: "Result") -> None:
        stop.ending()
        # The fault may be that these very files can't be written.
        with suppress(EdgectxError):
            keep(result)
        print_result(result, as_json)
        sys.stdout.flush()

    with ExitStack() as stack:
        for number in stop_signals():
            stack.callback(signal.signal, number, signal.signal(number, stop.on_signal))
        stack.enter_context(guarded_streams(stop.on_stdout_fault, stop.on_stderr_fault))
        try:
            with _unusable_names():
                yield
                sys.stdout.flush()
        except EdgectxError as error:
            tell(_without_a_run("error", str(error)))
            raise typer.Exit(error.exit_code) from None
        except KeyboardInterrupt as cancelled:
            if result := getattr(cancelled, "result", None):
                tell(result)
                print(f"Stopped. To go on, repeat the command with --run-id {result.run_id}", file=sys.stderr)
            elif not isinstance(cancelled, Told):
                tell(_without_a_run("cancelled", None))
            raise typer.Exit(stop.exit_code) from None
        except Exception as error:
            # Left alone, Python would exit with 1, which a pipeline reads as "measured, and it fails".
            stop.ending()
            traceback.print_exc()
            tell(_without_a_run("error", f"a fault in edgectx itself: {error!r}.\nPlease report it."))
            raise typer.Exit(EdgectxError.exit_code) from None
