"""How long work tells a person where it stands."""

import time

from edgectx.util.units import format_size


class Progress:
    """Receives news of a run. This one says nothing; override what you want to show."""

    def note(self, message: str) -> None:
        """Something the user should know."""

    def stage(self, title: str) -> None:
        """A new piece of work begins."""

    def confirm(self, question: str) -> bool:
        """Asks for consent. With nobody there to give it, the answer is no."""
        return False

    def advance(self, fraction: float, detail: str, seconds_left: float | None) -> None:
        """The current stage has got this far."""


class Transfer:
    """Tells how far a copy has got, how fast, and how long is left."""

    def __init__(self, progress: Progress, already_done: int = 0) -> None:
        self._progress, self._first, self._done = progress, already_done, already_done
        self._began = time.monotonic()

    def add(self, count: int, total: int) -> None:
        self._done += count
        rate = (self._done - self._first) / max(time.monotonic() - self._began, 1e-3)
        if rate > 0 and total:
            detail = f"{format_size(self._done)} of {format_size(total)}, {format_size(rate)}/s"
            self._progress.advance(self._done / total, detail, (total - self._done) / rate)
