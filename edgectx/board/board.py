"""What a run asks of any board: one with a shell, or one that is known only by its server's URL."""

from collections.abc import Callable
from typing import Protocol

from edgectx.board.profile import Profile
from edgectx.core.sample_data import Json
from edgectx.core.settings import Timeouts
from edgectx.util.progress import Progress


class Board(Protocol):
    name: str
    profile: Profile
    timeouts: Timeouts
    progress: Progress

    def connect(self) -> None: ...

    def log_console_with(self, on_line: Callable[[bytes], None]) -> None: ...

    def describe(self) -> Json:
        """What is stored with a run. It holds `identity` and `firmware`."""

    def attach(self, job_key: str, what: str) -> bool:
        """Makes this job the board's. True if it is still running there from an earlier call."""

    def boot_afresh(self) -> None: ...

    def begin_measuring(self, already_begun: bool = False) -> None:
        """Runs the profile's hooks."""

    def with_evidence(self, data: Json, took_s: float) -> Json:
        """A step's outcome, with what the board's own services say about that step."""

    def finish(self) -> None:
        """Ends the job, and leaves the board free for another."""

    def close(self) -> None: ...
