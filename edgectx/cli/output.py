"""What every command does with its result, its errors and its signals."""

import errno
import io
import json
import shutil
import signal
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import typer

from edgectx.errors import EdgectxError, InputError, unusable_path

if TYPE_CHECKING:
    from edgectx.results import Result
    from edgectx.trends.bench import BenchResult


def print_document(fields: dict[str, Any]) -> None:
    from edgectx.results import JSON_SCHEMA

    print(json.dumps({"schema": JSON_SCHEMA, **fields}, indent=2, allow_nan=False))


def print_error(message: str) -> None:
    from edgectx.report.cells import printable

    print("error: " + printable(message).replace("\n", "\n       "), file=sys.stderr)


def print_result(result: "Result", as_json: bool) -> None:
    if as_json:
        print_document(result.to_json())
    elif result.model:
        from edgectx.report.text import render

        text, _, verdict = render(result).rpartition("\n")
        # In a log the verdict stays one line, for grep.
        width = min(110, shutil.get_terminal_size().columns)
        print(text, textwrap.fill(verdict, width) if sys.stdout.isatty() else verdict, sep="\n", flush=True)
    if result.error:
        print_error(result.error)


def print_bench(bench: "BenchResult", as_json: bool) -> None:
    from edgectx.report.bench import render_bench_text

    if as_json:
        print_document(bench.to_json())
    else:
        print(render_bench_text(bench), flush=True)


class Told(KeyboardInterrupt):
    """An interrupt whose outcome the command has printed itself."""


def _without_a_run(status: str, message: str | None) -> "Result":
    from edgectx.results import Result
    from edgectx.samples import Status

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


@contextmanager
def exit_codes(as_json: bool = False, keep: Callable[["Result"], None] = lambda _: None) -> Iterator[None]:
    """Turns faults and signals into a message, an exit code and, with --json, a document all the same.

    `keep` is given that document's result, to write a command's files from.
    """
    received = [signal.SIGINT.value]

    def interrupt(number: int, _frame: Any) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def tell(result: "Result") -> None:
        # The fault may be that these very files can't be written.
        with suppress(EdgectxError):
            keep(result)
        print_result(result, as_json)

    earlier = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    # A console's code page may lack the characters of a name or an answer.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with _unusable_names():
            yield
    except EdgectxError as error:
        tell(_without_a_run("error", str(error)))
        raise typer.Exit(error.exit_code) from None
    except KeyboardInterrupt as cancelled:
        if result := getattr(cancelled, "result", None):
            tell(result)
            print(f"Stopped. To go on, repeat the command with --run-id {result.run_id}", file=sys.stderr)
        elif not isinstance(cancelled, Told):
            tell(_without_a_run("cancelled", None))
        raise typer.Exit(128 + received[-1]) from None
    except BrokenPipeError:
        raise
    except Exception as error:
        # Left alone, Python would exit with 1, which a pipeline reads as "measured, and it fails".
        traceback.print_exc()
        tell(_without_a_run("error", f"a fault in edgectx itself: {error!r}.\nPlease report it."))
        raise typer.Exit(EdgectxError.exit_code) from None
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
