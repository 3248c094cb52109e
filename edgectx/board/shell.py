"""A board's shell that outlasts a dropped link. Every command given to it must be safe to run twice."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from edgectx.board.links.link import Completed, Link
from edgectx.util.errors import BoardError, LinkLostError
from edgectx.util.progress import Progress
from edgectx.util.units import format_wait

Outcome = TypeVar("Outcome")

COMMAND_TIMEOUT_S = 60.0
INSTALL_PACKAGES = (
    "Run `edgectx provision` for this board, or point --python at a Python that has llama-cpp-python, "
    "numpy and psutil."
)
_MAX_DROPS_IN_ONE_COMMAND = 5
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.1, 3.0


@dataclass(frozen=True)
class Script:
    """Shell text, and a secret that it reads as a line of its standard input."""

    text: str
    secret: str | None = field(default=None, repr=False)


def keep_trying(
    action: Callable[[], None], passing: type[BoardError], timeout_s: float, progress: Progress
) -> None:
    """Waits out one kind of fault, and says so once."""
    give_up, pause_s = time.monotonic() + timeout_s, _FIRST_PAUSE_S
    while True:
        try:
            return action()
        except passing as fault:
            if time.monotonic() >= give_up:
                raise
            if pause_s == _FIRST_PAUSE_S:
                progress.note(f"Waiting up to {format_wait(timeout_s)}: {fault.cause}")
            # Two hosts that turned each other away must not come back in step.
            time.sleep(pause_s * random.uniform(0.5, 1))
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)


class Shell:
    def __init__(
        self,
        link: Link,
        name: str,
        reconnect_s: float,
        progress: Progress,
        last_resort: Callable[[], bool],
    ) -> None:
        """`last_resort` is tried once on a board that was there, and does not come back. It says
        whether it did anything."""
        self.link, self.name = link, name
        self.reconnections = 0
        self._reconnect_s, self._progress, self._last_resort = reconnect_s, progress, last_resort

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """A lost link gets one try, with no waiting."""
        usual = self._reconnect_s, self._last_resort
        self._reconnect_s, self._last_resort = 0, lambda: False
        try:
            yield
        finally:
            self._reconnect_s, self._last_resort = usual

    def connect(self, timeout_s: float) -> None:
        keep_trying(self.link.connect, LinkLostError, timeout_s, self._progress)

    def _reconnect(self) -> None:
        self.reconnections += 1
        try:
            self.connect(self._reconnect_s)
        except LinkLostError:
            if not self._last_resort():
                raise
            self.connect(self._reconnect_s)

    def persist(self, action: Callable[[], Outcome]) -> Outcome:
        for _ in range(_MAX_DROPS_IN_ONE_COMMAND):
            try:
                return action()
            except LinkLostError:
                self._reconnect()
        return action()

    def run(self, command: str, timeout_s: float = COMMAND_TIMEOUT_S, secret: str | None = None) -> Completed:
        return self.persist(lambda: self.link.run(command, timeout_s=timeout_s, secret=secret))

    def output(
        self, command: str, doing: str, timeout_s: float = COMMAND_TIMEOUT_S, secret: str | None = None
    ) -> str:
        """What the command prints. `doing` completes the sentence "cannot ..." if it fails."""
        done = self.run(command, timeout_s, secret)
        if done.status:
            raise self.failure(doing, done.complaint)
        return done.text

    def failure(self, doing: str, complaint: str) -> BoardError:
        if "no space left" in complaint.lower():
            return BoardError(
                f"cannot {doing} on {self.name}: the disk is full.",
                "Free some space there, or choose another --workdir.",
            )
        remedy = INSTALL_PACKAGES if "No module named" in complaint else "Check --workdir and --python."
        return BoardError(f"cannot {doing} on {self.name}: {complaint.rstrip('.')}.", remedy)
