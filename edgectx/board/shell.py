"""A board's shell that outlasts a dropped link. Every command given to it must be safe to run twice."""

import time
from collections.abc import Callable
from typing import TypeVar

from edgectx.errors import BoardError, LinkLostError
from edgectx.links.link import Completed, Link
from edgectx.progress import Progress
from edgectx.units import format_wait

Outcome = TypeVar("Outcome")

COMMAND_TIMEOUT_S = 60.0
INSTALL_PACKAGES = (
    "Install llama-cpp-python, numpy and psutil there, or point --python at a Python that has them."
)
_MOST_DROPS_IN_ONE_COMMAND = 5
_LONGEST_PAUSE_S = 3.0


class Shell:
    def __init__(self, link: Link, name: str, reconnect_s: float, progress: Progress) -> None:
        self.link, self.name = link, name
        self.reconnect_s = reconnect_s
        self._progress = progress

    def connect(self, patience_s: float) -> None:
        give_up, pause_s, said = time.monotonic() + patience_s, 0.1, False
        while True:
            try:
                self.link.connect()
            except LinkLostError:
                if time.monotonic() >= give_up:
                    raise
                if not said:
                    self._progress.note(f"Waiting up to {format_wait(patience_s)} for {self.name}.")
                    said = True
                time.sleep(pause_s)
                pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
            else:
                return

    def persist(self, action: Callable[[], Outcome]) -> Outcome:
        for _ in range(_MOST_DROPS_IN_ONE_COMMAND):
            try:
                return action()
            except LinkLostError:
                if not self.reconnect_s:
                    raise
                self.connect(self.reconnect_s)
        return action()

    def run(self, command: str, timeout_s: float = COMMAND_TIMEOUT_S) -> Completed:
        return self.persist(lambda: self.link.run(command, timeout_s=timeout_s))

    def output(self, command: str, doing: str, timeout_s: float = COMMAND_TIMEOUT_S) -> str:
        """What the command prints. `doing` completes the sentence "cannot ..." if it fails."""
        done = self.run(command, timeout_s)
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
