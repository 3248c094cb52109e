"""The host as its own board, where it is not Linux or has no POSIX shell.

psutil gives its facts, and edgectx's own process supervises the engine, so the job ends with the command.
"""

import contextlib
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

import psutil
from filelock import FileLock, Timeout

from edgectx.agent.supervisor import Supervisor
from edgectx.board.bundle import agent_zip
from edgectx.board.digest import python_digest
from edgectx.board.facts import Facts
from edgectx.board.hooks import run_on_host
from edgectx.board.job import Job
from edgectx.board.profile import LOCAL, Profile
from edgectx.board.shell import Script
from edgectx.board.shell_board import ShellBoard
from edgectx.board.staging import Stager
from edgectx.core.sample_data import Json
from edgectx.util.errors import BoardError, BusyError
from edgectx.util.hashing import HashedFile
from edgectx.util.paths import cache_dir, user_path
from edgectx.util.textfile import write_file


def is_own_machine(profile: Profile) -> bool:
    """A server or a program is kept by a shell script, wherever it runs."""
    like_a_board = sys.platform == "linux" and shutil.which("sh")
    return profile.address == LOCAL and profile.uses_agent and not like_a_board


def _firmware(command: str | None) -> str:
    if command is None:
        return platform.platform()
    if not (named := run_on_host(command, "firmware_command").strip()):
        raise BoardError("firmware_command printed nothing.", "Correct it in the profile.")
    return named


def _facts(workdir: Path, firmware_command: str | None) -> Facts:
    memory = psutil.virtual_memory()
    disks = [disk for disk in psutil.disk_partitions(all=True) if workdir.is_relative_to(disk.mountpoint)]
    disks.sort(key=lambda disk: len(disk.mountpoint))
    swap_bytes = None
    # Windows raises where its performance counters are turned off.
    with contextlib.suppress(RuntimeError, OSError):
        swap_bytes = psutil.swap_memory().total
    return Facts(
        workdir=PurePosixPath(workdir.as_posix()),
        identity={"hostname": platform.node(), "model": None, "machine": platform.machine(), "serial": None},
        firmware=_firmware(firmware_command),
        boot_id="",
        filesystem=disks[-1].fstype if disks else "unknown",
        cpu_features="",
        panic_record="",
        state={
            "kernel": f"{platform.system()} {platform.release()}",
            "l4t": None,
            "uptime_s": round(time.time() - psutil.boot_time()),
            "memory_total_bytes": memory.total,
            "memory_available_bytes": memory.available,
            "swap_total_bytes": swap_bytes,
        },
    )


class _OwnFiles(Stager):
    def small_file(self, content: bytes, folder: str, suffix: str = "") -> PurePosixPath:
        path = self._facts.workdir / folder / (hashlib.sha256(content).hexdigest() + suffix)
        if not Path(path).is_file() or Path(path).read_bytes() != content:
            write_file(Path(path), content)
        return path

    def model(self, files: Sequence[HashedFile], model_path: str | None, allow_ram: bool) -> PurePosixPath:
        return super().model(files, None, allow_ram)

    def bytes_to_send(self, files: Sequence[HashedFile], model_path: str | None) -> int:
        return 0


class _OwnJob(Job):
    def __init__(self, board: "OwnMachine", folder: PurePosixPath) -> None:
        super().__init__(board.shell, folder)
        self._board = board
        self._lock = FileLock(Path(board.facts.workdir, "edgectx.lock"))
        self._supervisor: Supervisor | None = None
        self._on_progress: Callable[[Json], None] = lambda _: None

    def attach(self) -> bool:
        return False

    def start(self, launch: Script | None = None) -> None:
        if self._supervisor:
            return
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise BusyError("this machine is busy with another run.", "Use --queue 10m to wait.") from error
        Path(self.folder).mkdir(parents=True, exist_ok=True)
        agent = self._board.stager.small_file(agent_zip(), "agent", ".pyz")
        self._supervisor = Supervisor([self._board.python, str(agent)], Path(self.folder), self._hear)

    def _hear(self, event: Json) -> None:
        if event["event"] == "progress":
            self._on_progress(event)
        elif event["event"] == "ended":
            self._outcomes[event["step"]] = event

    def take(self, step: Json, on_progress: Callable[[Json], None]) -> Json:
        assert self._supervisor
        self._on_progress = on_progress
        self._supervisor.take(step)
        return self._outcomes[step["id"]]

    def end_processes(self) -> None:
        if self._supervisor:
            self._supervisor.end_engine()
            _end_with_its_children(self._supervisor.load)

    def stop(self) -> None:
        if self._supervisor:
            self.end_processes()
            shutil.rmtree(self.folder, ignore_errors=True)
            self._lock.release()
        self._supervisor = None


def _end_with_its_children(process: "subprocess.Popen[bytes] | None") -> None:
    if process and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for each in (first := psutil.Process(process.pid), *first.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    each.kill()
        process.wait()


class OwnMachine(ShellBoard):
    def _look(self) -> None:
        workdir = user_path(self.profile.workdir or cache_dir("board")).resolve()
        try:
            workdir.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BoardError(
                f"cannot use the folder {workdir}: {error.strerror}.", "Choose another --workdir."
            ) from error
        self.facts = _facts(workdir, self.profile.firmware_command)

    @cached_property
    def python(self) -> str:
        if not (found := shutil.which(str(user_path(self.python_setting)))):
            raise BoardError(f"cannot run {self.python_setting} on {self.name}.", "Check --python.")
        return os.path.abspath(found)

    @cached_property
    def stager(self) -> Stager:
        return _OwnFiles(self.shell, self.facts, python_digest(self.python), True, self.progress)

    def can_execute(self) -> bool:
        """Nothing is run from the work folder."""
        return True

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.facts.workdir).free

    def begin_measuring(self, already_begun: bool = False) -> None:
        self._measuring = True
        if command := self.profile.hooks.before:
            run_on_host(command, "the before hook")

    def _end_job(self) -> None:
        """The lock is held until the `after` hook has ended."""
        assert isinstance(self.job, _OwnJob)
        try:
            self.job.end_processes()
            if self._measuring and (command := self.profile.hooks.after):
                run_on_host(command, "the after hook")
        finally:
            self.job.stop()

    def _make_job(self, folder: PurePosixPath) -> Job:
        return _OwnJob(self, folder)

    def ask(
        self, step_id: str, line: str, launch: Callable[[], Script], on_progress: Callable[[Json], None]
    ) -> Json:
        assert isinstance(self.job, _OwnJob)
        self._queue_for(self.job.start)
        return self.job.take(json.loads(line), on_progress)
