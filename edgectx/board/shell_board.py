"""A connected board: its facts, its files, its hooks and its job."""

import contextlib
import socket
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from edgectx.board import android
from edgectx.board.after import AfterHook, run_hooks_left_behind
from edgectx.board.bundle import agent_zip
from edgectx.board.digest import find_digest, python_digest
from edgectx.board.facts import Facts, ask_facts, can_execute, find_python, free_bytes
from edgectx.board.hooks import run_on_board, run_on_host, silenced
from edgectx.board.job import Job
from edgectx.board.links.link import quote
from edgectx.board.links.open import make_link
from edgectx.board.profile import Profile
from edgectx.board.shell import Script, Shell, keep_trying
from edgectx.board.staging import Stager
from edgectx.core.sample_data import Json
from edgectx.core.settings import Timeouts
from edgectx.util.errors import BoardError, BusyError, LinkLostError
from edgectx.util.hashing import HashedFile
from edgectx.util.host import user_name
from edgectx.util.paths import cache_dir
from edgectx.util.progress import Progress


class ShellBoard:
    def __init__(self, name: str, profile: Profile, timeouts: Timeouts, progress: Progress) -> None:
        self.name, self.profile, self.timeouts, self.progress = name, profile, timeouts, progress
        self.shell = Shell(make_link(profile), name, timeouts.reconnect, progress, self._power_cycle)
        self._job: Job | None = None
        self.owner = ""
        self._launch: Script | None = None
        self._power_cycled = self._measuring = False

    def connect(self) -> None:
        self._queue_for(lambda: self.shell.connect(self.timeouts.wait or 0))
        self._look()

    def _queue_for(self, action: Callable[[], None]) -> None:
        keep_trying(action, BusyError, self.timeouts.queue or self.timeouts.wait or 0, self.progress)

    def _look(self) -> None:
        link = self.shell.link
        workdir = self.profile.workdir or (
            str(cache_dir("board")) if link.shares_files else link.default_workdir
        )
        self.facts: Facts = ask_facts(self.shell, workdir, self.profile.firmware_command)
        for name in ("python", "stager"):
            self.__dict__.pop(name, None)

    @property
    def environment(self) -> PurePosixPath:
        """Where `provision` installs the engine."""
        return self.facts.workdir / "venv"

    @property
    def trial_environment(self) -> PurePosixPath:
        """Where a new engine is until it has worked."""
        return self.facts.workdir / "edgectx-new-venv"

    @property
    def python_setting(self) -> str:
        return self.profile.python or (sys.executable if self.shell.link.shares_files else "python3")

    def use_python(self, python: str) -> None:
        self.python = find_python(self.shell, python)

    @cached_property
    def python(self) -> str:
        """Shell words that start Python: the provisioned one, if it was made from the profile's."""
        made_from = self.shell.run(f"cat {quote(self.environment / 'edgectx-ready')}").text
        provisioned = made_from == self.python_setting
        return find_python(
            self.shell, str(self.environment / "bin/python") if provisioned else self.python_setting
        )

    @cached_property
    def stager(self) -> Stager:
        digest = python_digest(self.python) if self.profile.uses_agent else find_digest(self.shell)
        return Stager(self.shell, self.facts, digest, self.timeouts.yes, self.progress)

    @property
    def agent(self) -> str:
        """Shell words that start the agent, which is sent if it isn't there."""
        return f"{self.python} {quote(self.stager.small_file(agent_zip(), 'agent', '.pyz'))}"

    def can_execute(self) -> bool:
        """In the work folder."""
        return can_execute(self.shell, self.facts.workdir)

    def free_bytes(self) -> int | None:
        return free_bytes(self.shell, self.facts.workdir)

    def stage(self, files: Sequence[HashedFile]) -> str:
        """Where on the board the first of these files is, once they have all been sent or found."""
        return str(self.stager.model(files, self.profile.model_path, self.profile.allow_ram_workdir))

    def stage_program(self, file: HashedFile) -> str:
        if not self.can_execute():
            raise BoardError(
                f"programs may not run in {self.facts.workdir} on {self.name}.", "Choose another --workdir."
            )
        path = self.facts.workdir / "models" / f"edgectx-{file.sha256}" / file.path.name
        self.stager.large_files({path: file}, self.profile.allow_ram_workdir)
        self.shell.output(f"chmod +x {quote(path)}", f"make {path.name} executable")
        return str(path)

    def log_console_with(self, on_line: Callable[[bytes], None]) -> None:
        self.shell.link.on_console = on_line

    def describe(self) -> Json:
        return {
            "identity": self.facts.identity,
            "firmware": self.facts.firmware,
            "workdir": str(self.facts.workdir),
            "link": self.shell.link.details,
            **self.facts.state,
        }

    def with_evidence(self, data: Json, took_s: float) -> Json:
        return android.with_evidence(self.shell, data, took_s) if self.facts.is_android else data

    def _power_cycle(self) -> bool:
        """False where there is no way to."""
        switch = self._run_power_hook if self.profile.hooks.power_cycle else self.shell.link.power_switch
        if switch:
            self.progress.note(f"Power-cycling {self.name}.")
            self._power_cycled = True
            switch()
        return switch is not None

    def _run_power_hook(self) -> None:
        run_on_host(self.profile.hooks.power_cycle or "", "the power_cycle hook")

    def boot_afresh(self) -> None:
        """What earlier work leaves behind, such as fragmented memory, can move the limit."""
        if not self._power_cycle():
            raise BoardError(f"{self.name} has no power switch.", "Set hooks.power_cycle in the profile.")
        before = self.facts.boot_id
        self.shell.connect(max(self.timeouts.wait or 0, self.timeouts.reconnect))
        self.look_again()
        self._power_cycled = False
        if self.facts.boot_id == before:
            raise BoardError(
                f"the power_cycle hook did not reboot {self.name}.", "Check which outlet it switches."
            )

    def look_again(self) -> None:
        """After a reboot, which may have emptied the work folder or started another image."""
        before = self.facts
        self._look()
        if (before.identity, before.firmware) != (self.facts.identity, self.facts.firmware):
            raise BoardError(
                f"{self.name} came back as another board or firmware: {self.facts.identity['hostname']}, "
                f"{self.facts.firmware}.",
                "Samples of two can't make one verdict. Check the address, and start a new run.",
            )

    def explain_reboot(self) -> Json:
        """Call it once the board is back."""
        record, self._measuring = self.facts.panic_record, False
        self.look_again()
        panic = self.shell.link.take_panic()
        if not panic and self.facts.panic_record != record:
            panic = self.facts.last_panic
        power_cycled, self._power_cycled = self._power_cycled, False
        return {"panic": panic, "power_cycled": power_cycled}

    @property
    def _after_hook(self) -> AfterHook:
        return AfterHook(self.shell, self.job.folder, self.progress)

    def _after_hook_has_run(self) -> bool:
        return bool(self.profile.hooks.after) and not self._after_hook.wait()

    def begin_measuring(self, already_begun: bool = False) -> None:
        """Runs the `before` hook, unless it is in force. From here on the board is owed the `after` hook."""
        if not already_begun or self._after_hook_has_run():
            # Sending the model may have outlasted the lease, and a hook must not run beside another's job.
            if self._launch and not self.job.is_alive():
                self._take_board(self._launch)
            self._run_before_hook()
        self._measuring = True

    def _run_before_hook(self) -> None:
        hooks, folder = self.profile.hooks, self.job.folder
        run_hooks_left_behind(self.shell, folder.parent, folder, self.progress)
        if hooks.after:
            self._after_hook.owe(hooks.after, self.owner)
        if hooks.before:
            run_on_board(self.shell, Script(silenced(hooks.before)), "the before hook")

    def _make_job(self, folder: PurePosixPath) -> Job:
        return Job(self.shell, folder)

    def attach(self, job_key: str, what: str) -> bool:
        """Whether the job under this key is still running."""
        self._job = self._make_job(self.facts.workdir / "jobs" / job_key)
        self.owner = f"{what} of {user_name()}@{socket.gethostname()}"
        return self._job.attach()

    @property
    def job(self) -> Job:
        assert self._job, "attach comes first"
        return self._job

    def agent_command(self, command: str, argument: str) -> Script:
        words = " ".join(map(quote, (self.job.folder, self.owner, argument)))
        return Script(f"{self.agent} {command} {words}")

    def start_job(self, launch: Script) -> None:
        self._take_board(launch)
        # The job had ended, as it does while a host sleeps past its lease, and `after` has undone `before`.
        if self._measuring and self._after_hook_has_run():
            self._run_before_hook()

    def _take_board(self, launch: Script) -> None:
        self._launch = launch
        if self.profile.hooks.after:
            self._after_hook.wait()
        try:
            self.job.start(launch)
        except BusyError:
            self._queue_for(lambda: self.job.start(launch))
            # Whoever had the board may have updated it.
            self.look_again()

    def ask(
        self, step_id: str, line: str, launch: Callable[[], Script], on_progress: Callable[[Json], None]
    ) -> Json:
        """Puts the line in the job's inbox, starting the job if need be, and waits for the step's outcome."""
        if not self.job.send(step_id, line, self.facts.boot_id):
            self.start_job(launch())
            self.job.send(step_id, line, self.facts.boot_id)
        outcome = self.job.follow(step_id, self.timeouts.stall_timeout, self.facts.boot_id, on_progress)
        # A power cycle that brought no reboot was a pulled cable's, and explains no later death.
        self._power_cycled &= outcome.get("failure", {}).get("how") == "reboot"
        return outcome

    def _end_job(self) -> None:
        self.job.stop()
        if self.profile.hooks.after:
            self._after_hook.wait()

    def finish(self) -> None:
        """Stops the job, with one quick try at the link: a job that can't be reached ends with its lease."""
        try:
            with self.shell.briefly(), contextlib.suppress(LinkLostError):
                if self._job:
                    self._end_job()
        except BoardError as error:
            self.progress.note(f"Warning: {error.cause}")
        self._job, self._launch, self._measuring = None, None, False

    def close(self) -> None:
        self.shell.link.close()
