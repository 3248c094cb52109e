"""The host's side of supervisor.sh."""

import hashlib
import math
import re
import secrets
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from edgectx.agent.sensors import POWER_MODE_FILES
from edgectx.board.facts import board_path
from edgectx.board.links.link import quote
from edgectx.board.shell import Script
from edgectx.board.shell_board import ShellBoard
from edgectx.core.sample_data import Json
from edgectx.engines.server.census import server_cpu_usage
from edgectx.engines.server.key import ApiKey
from edgectx.engines.server.readings import Reading, parse_readings
from edgectx.engines.server.serverlog import LINES_OF_INTEREST
from edgectx.util.units import KIB

_LONGEST_RENEWAL_S = 30
# Ctrl-C at the console, which a host sends to get it back, must not reach the server.
_DETACH = """if command -v setsid >/dev/null; then s=setsid; else s=; set -m 2>/dev/null; fi
trap '' HUP; $s sh {script} "$job" {lease} </dev/null >"$job/supervisor.log" 2>&1 &
echo $! >"$job/pid"; set +m"""
_LISTENERS = """for f in /proc/net/tcp /proc/net/tcp6; do while read -r _ at _ state _ _ _ _ _ inode _; do
[ "${{at##*:}}$state" != {port:04X}0A ] || ls -l /proc/[0-9]*/fd | grep -F -e /fd: -e "socket:[$inode]" |
while read -r l; do case $l in /proc/*/fd:) p=${{l#/proc/}} ;; *"socket:[$inode]") echo ${{p%/*}}; esac; done
done <$f; done 2>/dev/null"""
_NAMED = """for p in /proc/[0-9]*; do
read -r c <$p/comm && [ "$c" = {name} ] && echo ${{p#/proc/}}; done 2>/dev/null"""


@cache
def _script() -> bytes:
    lines = Path(__file__).with_name("supervisor.sh").read_text(encoding="ascii").splitlines()
    return "".join(f"{line.strip()}\n" for line in lines if line.strip() and line.strip()[0] != "#").encode()


def supervisor_sha256() -> str:
    return hashlib.sha256(_script()).hexdigest()


class JobDiedError(Exception):
    """The supervisor is gone, or the board with it. `failure` is as in a journal."""

    def __init__(self, failure: Json) -> None:
        super().__init__(failure)
        self.failure = failure


@dataclass(frozen=True)
class ProcessSnapshot:
    # The step that started or found the server; empty once it has been stopped.
    engine: str
    # Of the command that started it, if that has ended.
    exit_status: int | None
    pids: list[str]
    # Since the watch began: how many of its processes have gone, and how many the kernel killed anywhere.
    lost: int
    ooms: int
    readings: list[Reading]
    governor: str | None
    # Whether hooks.load was started, and is no longer running.
    background_load_ended: bool
    power_mode: str | None


class SupervisorClient:
    def __init__(self, board: ShellBoard, key: ApiKey | None) -> None:
        self._board, self.key = board, key
        self._renewed = time.monotonic()

    def _in_folder(self, command: str) -> str:
        return self._board.shell.run(f"cd {quote(self._board.job.folder)} && {{ {command}; }}").text

    @property
    def _supervisor(self) -> str:
        return quote(self._board.stager.small_file(_script(), "agent", ".sh"))

    def with_key(self, command: str) -> Script:
        return self.key.exported_to(command) if self.key else Script(command)

    def _launch(self) -> Script:
        detach = _DETACH.format(script=self._supervisor, lease=math.ceil(self._board.timeouts.lease))
        files = f': >"$job/inbox" && : >"$job/journal" && printf %s {quote(self._board.owner)} >"$job/owner"'
        reaper = f"sh {self._supervisor} . reap"
        files += f' && printf %s {quote(reaper)} >"$job/reap"'
        return self.with_key(f"{files} && {{ {detach}; }}")

    def step(self, op: str, *arguments: object, name: str | None = None) -> Json:
        step_id = name or f"{op}-{secrets.token_hex(4)}"
        outcome = self._board.job.outcome(step_id)
        if outcome is None:
            # A line end would cut the step in two; the shell is given it back by the variable.
            words = " ".join(quote(word) for word in (step_id, op, *arguments)).replace("\n", "'\"$nl\"'")
            outcome = self._board.ask(step_id, f"step {words} #end\n", self._launch, lambda _: None)
        self._renewed = time.monotonic()
        if name is None:
            # Nobody will ask for it again, and a soak takes such steps without end.
            self._board.job.forget(step_id)
        if "failure" in outcome:
            self._board.job.reap()
            raise JobDiedError(outcome["failure"])
        return dict(outcome["result"])

    def renew_if_due(self) -> None:
        """While the host waits for a reply of its own, the job hears nothing of it."""
        if time.monotonic() - self._renewed > min(_LONGEST_RENEWAL_S, self._board.timeouts.lease / 3):
            self.step("renew")

    def look(self) -> ProcessSnapshot:
        seen = self.step("look")
        governors = '"$EDGECTX_SYSTEM_ROOT"/sys/devices/system/cpu/cpufreq/policy*/scaling_governor'
        modes = " ".join(f'"$EDGECTX_SYSTEM_ROOT"/{path}' for path in POWER_MODE_FILES)
        said = self._in_folder(f"cat readings; echo =; cat {governors}; echo =; cat {modes}")
        text, governor, mode = (part.strip() for part in [*re.split(r"(?m)^=$", said), "", ""][:3])
        return ProcessSnapshot(
            *(seen["engine"], seen["status"], seen["tree"].split(), seen["lost"], seen["ooms"]),
            *(parse_readings(text), ",".join(sorted(set(governor.split()))) or None, seen["load_ended"]),
            power_mode=mode.partition("\n")[0] or None,
        )

    def begin_census(self, step_id: str) -> None:
        """Named, so that a host which picks a timing up again does not count from its middle."""
        self.step("census", "census-before", name=f"{step_id}-census")

    def end_census(self) -> Json | None:
        pids = self.step("census", "census-after")["tree"].split()
        masks = "grep Cpus_allowed: /dev/null " + " ".join(f"/proc/{pid}/status" for pid in pids)
        return server_cpu_usage(self._in_folder(f"cat census-before census-after; {masks}"), pids)

    def find_processes(self, name: str | None, port: int) -> list[str]:
        """By name, which the kernel cuts to 15 bytes; or else whatever listens on the port."""
        command = _NAMED.format(name=quote(name[:15])) if name else _LISTENERS.format(port=port)
        return [word for word in self._board.shell.run(command).text.split() if word.isdigit()]

    def mapped_bytes(self, pids: list[str], path: str) -> int:
        """How much of this file is resident in these processes."""
        files = " ".join(f"/proc/{pid}/smaps" for pid in pids)
        found = self._in_folder(f"grep -hF -A 4 -e {quote(path)} /dev/null {files}")
        return sum(map(int, re.findall(r"^Rss: +(\d+) kB", found, re.MULTILINE))) * KIB

    def log(self, path: str | None) -> str:
        file = board_path(path) if path else "server.log"
        return self._in_folder(f"grep -aE -e {quote(LINES_OF_INTEREST)} {file} | tail -c 30000")

    def prompt_cache_lines(self, path: str | None) -> str:
        file = board_path(path) if path else "server.log"
        return self._in_folder(f"tail -c 1000000 {file} | grep -aF -e 'cache state: ' | tail -n 1")

    def log_tail(self, path: str | None) -> str:
        return self._in_folder(f"tail -c 3000 {board_path(path) if path else 'server.log'}")
