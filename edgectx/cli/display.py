"""Progress on standard error: a live bar on a terminal, and plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console
from rich.prompt import Confirm
from rich.text import Text

from edgectx.util.cells import printable
from edgectx.util.progress import Progress
from edgectx.util.units import format_wait

_LOG_EVERY_S = 10


def _status(detail: str, seconds_left: float | None) -> str:
    left = f"about {format_wait(seconds_left)} left" if seconds_left else ""
    return ", ".join(filter(None, (detail, left)))


class _Lines(Progress):
    def __init__(self) -> None:
        self._said_at = 0.0

    def note(self, message: str) -> None:
        print(printable(message), file=sys.stderr, flush=True)

    def stage(self, title: str) -> None:
        self.note(title)

    def advance(self, fraction: float, detail: str, seconds_left: float | None) -> None:
        if time.monotonic() - self._said_at >= _LOG_EVERY_S:
            self._said_at = time.monotonic()
            self.note(f"  {fraction:.0%}, {_status(detail, seconds_left)}")


class _Bar(Progress):
    def __init__(self, bar: rich.progress.Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("", total=1, status="")

    def note(self, message: str) -> None:
        self._bar.console.print(printable(message), markup=False, highlight=False)

    def confirm(self, question: str) -> bool:
        if not sys.stdin.isatty():
            return False
        self._bar.stop()
        try:
            return Confirm.ask(Text(printable(question)), console=self._bar.console, default=False)
        except EOFError:
            return False
        finally:
            self._bar.start()

    def stage(self, title: str) -> None:
        self._bar.update(self._task, description=printable(title), status="", refresh=True)

    def advance(self, fraction: float, detail: str, seconds_left: float | None) -> None:
        self._bar.update(self._task, completed=fraction, status=_status(detail, seconds_left))


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(20),
        rich.progress.TextColumn("{task.fields[status]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        # On a local run, drawing takes its time from the engine.
        refresh_per_second=1,
    ) as bar:
        yield _Bar(bar)
