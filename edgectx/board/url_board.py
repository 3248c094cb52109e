"""A server that is known only by its URL. There is no shell, so nothing is known of the board behind it."""

import hashlib
from collections.abc import Callable

from filelock import FileLock, Timeout

from edgectx.board.profile import Profile
from edgectx.board.shell import keep_trying
from edgectx.core.sample_data import Json
from edgectx.core.settings import Timeouts
from edgectx.util.errors import BoardError, BusyError
from edgectx.util.paths import data_dir
from edgectx.util.progress import Progress


class UrlBoard:
    def __init__(self, name: str, profile: Profile, timeouts: Timeouts, progress: Progress) -> None:
        self.name, self.profile, self.timeouts, self.progress = name, profile, timeouts, progress
        self._lock = FileLock(
            data_dir("locks") / f"url-{hashlib.sha256(profile.address.encode()).hexdigest()[:32]}"
        )

    def connect(self) -> None:
        pass

    def log_console_with(self, on_line: Callable[[bytes], None]) -> None:
        pass

    def describe(self) -> Json:
        identity = {"hostname": self.profile.address, "model": None, "machine": None, "serial": None}
        return {"identity": identity, "firmware": "unknown: there is no shell"}

    def _take_lock(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise BusyError(f"{self.name} is busy with another run.", "Use --queue 10m to wait.") from error

    def attach(self, job_key: str, what: str) -> bool:
        """The lock is this host's alone: there is nowhere to keep one that other hosts would see."""
        keep_trying(self._take_lock, BusyError, self.timeouts.queue or self.timeouts.wait or 0, self.progress)
        return False

    def boot_afresh(self) -> None:
        raise BoardError(
            f"{self.name} has no shell, so a reboot could not be seen.", "Leave out --fresh-boot."
        )

    def begin_measuring(self, already_begun: bool = False) -> None:
        pass

    def with_evidence(self, data: Json, took_s: float) -> Json:
        return data

    def finish(self) -> None:
        self._lock.release()

    close = finish
