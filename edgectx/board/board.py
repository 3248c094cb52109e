"""A connected board, with the agent on it."""

import getpass
import socket
import sys
import time
from collections.abc import Callable

from edgectx.board.bundle import agent_zip
from edgectx.board.facts import Facts, ask_facts, find_python
from edgectx.board.job import BusyError, Job
from edgectx.board.shell import Shell
from edgectx.board.staging import Stager
from edgectx.errors import BoardError
from edgectx.links.link import Link, quote
from edgectx.paths import cache_dir
from edgectx.profile import Profile
from edgectx.progress import Progress
from edgectx.samples import Json
from edgectx.settings import Patience

_DEFAULT_WORKDIR = "~/.edgectx"
_BUSY_PAUSE_S = 2.0


class Board:
    def __init__(
        self, name: str, profile: Profile, link: Link, patience: Patience, progress: Progress
    ) -> None:
        self.name, self.profile, self.patience = name, profile, patience
        self.shell = Shell(link, name, patience.reconnect, progress)
        self._progress = progress
        self._job: Job | None = None
        self._owner = ""

    def connect(self) -> None:
        self.shell.connect(self.patience.wait or 0)
        self._look()

    def _look(self) -> None:
        local = self.shell.link.shares_files
        workdir = self.profile.workdir or (str(cache_dir("board")) if local else _DEFAULT_WORKDIR)
        self.facts: Facts = ask_facts(self.shell, workdir, self.profile.firmware_command)
        self._python = find_python(
            self.shell, self.profile.python or (sys.executable if local else "python3")
        )
        self.stager = Stager(self.shell, self.facts, self._python, self._progress)

    def look_again(self) -> None:
        """After a reboot, which may have emptied the work folder or started another image."""
        before = self.facts
        self._look()
        if (before.identity, before.firmware) != (self.facts.identity, self.facts.firmware):
            raise BoardError(
                f"{self.name} came back as another board or firmware: {self.facts.firmware}.",
                "Samples of two firmwares can't make one verdict. Start a new run.",
            )

    def describe(self) -> Json:
        return {
            "identity": self.facts.identity,
            "firmware": self.facts.firmware,
            "workdir": str(self.facts.workdir),
            "link": self.shell.link.details,
            **self.facts.state,
        }

    def attach(self, job_key: str, run_id: str) -> bool:
        """Whether the job of this run is still running."""
        self._job = Job(self.shell, self.facts.workdir / "jobs" / job_key)
        self._owner = f"run {run_id} of {getpass.getuser()}@{socket.gethostname()}"
        return self._job.attach()

    def _start(self, job: Job) -> None:
        agent = self.stager.small_file(agent_zip(), "agent", ".pyz")
        give_up, said = time.monotonic() + (self.patience.wait or 0), False
        while True:
            try:
                return job.start(f"{self._python} {quote(agent)}", self.patience.lease, self._owner)
            except BusyError as busy:
                if time.monotonic() >= give_up:
                    raise
                if not said:
                    self._progress.note(f"Waiting: {busy.cause}")
                    said = True
                time.sleep(_BUSY_PAUSE_S)

    def outcome(self, step_id: str) -> Json | None:
        """Of a step that ended while no host was looking."""
        return self._job.outcome(step_id) if self._job else None

    def ask(self, step: Json, on_progress: Callable[[Json], None]) -> Json:
        assert self._job
        step = {**step, "stall_s": self.patience.stall_timeout}
        if not self._job.send(step, self.facts.boot_id):
            self._start(self._job)
            self._job.send(step, self.facts.boot_id)
        return self._job.follow(step, self.facts.boot_id, on_progress)

    def stop_job(self) -> None:
        if self._job:
            self._job.stop()
            self._job = None

    def close(self) -> None:
        self.shell.link.close()
