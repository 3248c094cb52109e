"""The host's side of a detached job: steps go into its inbox, and outcomes come out of its journal."""

import io
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from edgectx.agent.lines import Decoder
from edgectx.board.after import BEGIN_AFTER_HOOK
from edgectx.board.facts import free_bytes
from edgectx.board.links.link import quote
from edgectx.board.liveness import OWNS_PID, REAP, RIVAL, STATE
from edgectx.board.shell import Script, Shell
from edgectx.core.sample_data import Json
from edgectx.util.errors import BoardError, BusyError, LinkLostError

_SHORTEST_POLL_S, _USUAL_POLL_S, _LONGEST_POLL_S = 0.01, 1.0, 5.0
# On top of a step's own stall limit, which the supervisor enforces.
_SUPERVISOR_GRACE_S = 60
_STOP_PATIENCE_S = 10
_FULL_DISK_BYTES = 64 * 1024
# An old adbd takes a command of 4 kB, and dropbear one of 9 kB. This leaves room for the rest of the command.
_LONGEST_INLINE_BYTES = 2000

# Waits until the job rings, or for so many seconds: a shell's `read` has no time limit, but it ends with the
# pipe's last writer, which is `sleep`. A pipe that is first opened both ways opens without waiting.
# mksh hands a program no file that `exec` opened, unless it is named again.
_AWAIT_WAKEUP = (
    """(exec 3<>wakeup 4<wakeup; sleep {} >&3 & exec 3>&-; read _ <&4; kill -9 $!; wait) >/dev/null 2>&1; """
)
_HAS_WAKEUP = "wakeup=no; [ $state = alive ] && [ -p wakeup ] && wakeup=yes"
# A board with no setsid may have left the job in its starter's group.
_TERMINATE = 'kill -TERM "-$pid" || kill -TERM "$pid"'


def _pause_s(waited_s: float, glance_s: float) -> float:
    """Each look costs the board a shell. A long step is being timed, and gets few; a slow board, fewer."""
    quick_board = min(_USUAL_POLL_S, waited_s / 30)
    return _SHORTEST_POLL_S + min(_LONGEST_POLL_S, max(quick_board, min(waited_s / 2, 20 * glance_s)))


@dataclass(frozen=True)
class _Glance:
    state: str
    boot_id: str
    has_wakeup: bool

    @property
    def alive(self) -> bool:
        return self.state == "alive"


class Job:
    def __init__(self, shell: Shell, folder: PurePosixPath) -> None:
        self._shell, self.folder = shell, folder
        self._oom_kills_before: str | None = None
        self._outcomes: dict[str, Json] = {}
        self._glance_s = 0.0
        self._forget_journal()

    def _forget_journal(self) -> None:
        self._offset, self._decoder = 0, Decoder()
        self._progress: Json | None = None
        self.last_begun: str | None = None

    def _script(self, commands: str) -> str:
        return f"job={quote(self.folder)}; {STATE}\n{commands}"

    def _glance(self, first: str = "") -> _Glance:
        """Reads the journal's news. The state is taken first, so a dead job's last words are seen."""
        read = f"[ $state = absent ] || tail -c +{self._offset + 1} journal 2>/dev/null; exit 0"
        done = self._shell.run(self._script(f'{first}{_HAS_WAKEUP}; echo "$state $wakeup $boot"; {read}'))
        if done.status:
            raise self._shell.failure("send a step to the job", done.complaint)
        head, _, news = done.stdout.partition(b"\n")
        self._offset += len(news)
        for event in self._decoder.feed(news):
            self._progress = event if event.get("event") == "progress" else None
            if event.get("event") == "begun":
                self.last_begun = event["step"]
            if event.get("event") == "ended":
                self._outcomes[event["step"]] = event
        state, wakeup, boot_id = [*head.decode(errors="replace").split(), "", "", ""][:3]
        self._seen = _Glance(state, boot_id, wakeup == "yes")
        return self._seen

    def attach(self) -> bool:
        """Picks up what an earlier host process left, and says whether it still runs."""
        alive, step_id = self._glance().alive, self.last_begun
        unfinished = step_id is not None and step_id not in self._outcomes and not alive
        # Left uncounted, a length that brings the board down would do so again at every resume.
        if step_id and unfinished and self._shell.run(self._script('[ "$boot" != "$born" ]')).status == 0:
            self._outcomes[step_id] = {"failure": {"how": "reboot", "unwatched": True}}
        return alive

    def outcome(self, step_id: str) -> Json | None:
        return self._outcomes.get(step_id)

    def forget(self, step_id: str) -> None:
        self._outcomes.pop(step_id, None)

    def _oom_kills(self) -> str:
        return self._shell.run("grep '^oom_kill ' /proc/vmstat").text

    def start(self, launch: Script) -> None:
        """Does nothing if the job runs already."""
        prepare = 'rm -f "$job/started"; mkdir -p "$job" && cd / && echo "$boot" >"$job/boot"'
        begin = f"{prepare} && {launch.text} || exit"
        # The first look spares a board that is being timed the start of an agent that would be turned away.
        script = f"look() {{ {RIVAL}; }}; {REAP}; [ $state = alive ] || {{ look; {begin}; }}; look"
        said = self._shell.output(self._script(script), "start the agent", secret=launch.secret)
        _, busy, rival = said.rpartition("busy:")
        if busy:
            self.stop()
            raise BusyError(
                f"{self._shell.name} is busy with {rival or 'another job'}.",
                "Use --wait 10m to queue for it. If it is abandoned, `edgectx clean` stops it.",
            )
        self._forget_journal()
        self._oom_kills_before = self._oom_kills()
        self._glance()

    def send(self, step_id: str, text: str, boot_id: str) -> bool:
        """False if a job must be started first. A reboot is left for `follow` to report."""
        # The first line end closes any line left unfinished. `cat` says why a write fails; dash doesn't.
        line = "\n" + text
        # A link may quote its command once more.
        if len(quote(quote(line)).encode()) > _LONGEST_INLINE_BYTES:
            glance = self._send_as_a_file(line.encode())
        else:
            glance = self._glance(f"[ $state != alive ] || printf %s {quote(line)} | cat >>inbox || exit; ")
        return glance.alive or glance.boot_id != boot_id or step_id in self._outcomes

    def _send_as_a_file(self, line: bytes) -> _Glance:
        """The inbox gets the line only once all of it is on the board."""

        def upload() -> None:
            # Each try has a new file, since one that was cut off may still be writing to the old one.
            if self._glance("[ $state != alive ] || rm -f step; ").alive:
                self._shell.link.append(io.BytesIO(line), self.folder / "step", lambda _: None)

        try:
            self._shell.persist(upload)
        except BoardError as error:
            # The job may have ended meanwhile, and its folder with it.
            if isinstance(error, LinkLostError) or self.is_alive():
                raise
        if not self._seen.alive:
            return self._seen
        return self._glance("[ $state != alive ] || cat step >>inbox || exit; ")

    def renew(self) -> None:
        """Any line in the inbox begins the lease again."""
        self._glance("[ $state != alive ] || echo >>inbox; ")

    def _next_glance(self, waited_s: float) -> _Glance:
        # A serial line takes a command's silence for a lost reply, and asks for it again.
        if self._seen.has_wakeup and self._shell.link.bytes_per_s is None:
            timeout_s = int(min(_LONGEST_POLL_S, _USUAL_POLL_S + waited_s / 3))
            offset, asked = self._offset, time.monotonic()
            glance = self._glance(f"[ $state = alive ] && {_AWAIT_WAKEUP.format(timeout_s)}")
            # A shell that can't wait comes back at once, and must not be asked without a pause.
            if self._offset == offset and (took_s := time.monotonic() - asked) < timeout_s:
                time.sleep(_pause_s(waited_s, took_s))
            return glance
        time.sleep(_pause_s(waited_s, self._glance_s))
        asked = time.monotonic()
        glance = self._glance()
        self._glance_s = time.monotonic() - asked
        return glance

    def follow(self, step_id: str, stall_s: float, boot_id: str, on_progress: Callable[[Json], None]) -> Json:
        """Waits for the outcome of the step just sent."""
        began = heard = time.monotonic()
        glance = self._seen
        while step_id not in self._outcomes:
            if not glance.alive:
                return {"failure": self._why_it_died(glance, boot_id)}
            if (silent_s := time.monotonic() - heard) > stall_s + _SUPERVISOR_GRACE_S:
                self.stop()
                return {"failure": {"how": "stall", "silent_s": round(silent_s)}}
            offset = self._offset
            glance = self._next_glance(time.monotonic() - began)
            if self._offset > offset:
                heard = time.monotonic()
                if self._progress:
                    on_progress(self._progress)
        return self._outcomes[step_id]

    def _why_it_died(self, glance: _Glance, boot_id: str) -> Json:
        if glance.boot_id != boot_id:
            return {"how": "reboot"}
        if glance.state == "absent":
            raise BoardError(
                f"the job on {self._shell.name} was removed while it ran.",
                "Repeat the command with the same --run-id to go on.",
            )
        log = self._shell.run(f"tail -c 1000 {quote(self.folder / 'supervisor.log')}").text
        free = free_bytes(self._shell, self.folder)
        if "No space left" in log or (free is not None and free < _FULL_DISK_BYTES):
            raise self._shell.failure("write the job's journal", "no space left")
        if log:
            return {"how": "supervisor", "message": log.splitlines()[-1], "log": log}
        before = self._oom_kills_before
        return {
            "how": "signal",
            "signal": "SIGKILL",
            "kernel_oom": bool(before) and self._oom_kills() != before,
        }

    def reap(self) -> None:
        self._shell.run(self._script(REAP))

    def is_alive(self) -> bool:
        return self._glance().alive

    def owner(self) -> str | None:
        """Whose job this is, if it is running."""
        return self._shell.run(self._script("[ $state = alive ] && cat owner")).text or None

    def stop(self) -> None:
        """Ends the job's processes, and removes its folder. It starts the `after` hook, if that is owed."""
        ours = f"[ $state = alive ] && {OWNS_PID}"
        # The folder goes first, or a host that is watching would take this for a death. The job's first
        # process leads a group, which holds the engine and the load too.
        end = f'{ours} || pid=; cd /; rm -rf "$job"; [ -z "$pid" ] || {{ echo $pid; {_TERMINATE}; }}'
        pid = self._shell.run(self._script(f"{REAP}; {BEGIN_AFTER_HOOK}; {end}")).text
        give_up = time.monotonic() + _STOP_PATIENCE_S
        running = f'read _ _ how _ </proc/{pid}/stat; [ "$how" != Z ] && kill -0 {pid}'
        while pid.isdigit() and self._shell.run(running).status == 0:
            if time.monotonic() > give_up:
                self._shell.run(f"kill -KILL -{pid} || kill -KILL {pid}")
                break
            time.sleep(0.02)
        self._forget_journal()
