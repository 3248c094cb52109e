"""The `after` hook, which is kept on the board so that it runs once however its job ends.

Before `before` runs, the host leaves the command in `jobs/KEY.after/hook`, beside the script `run`. Whoever
ends the job calls that script: the host, `clean`, or the supervisor at the end of its lease. The first to
rename `hook` runs it, in a detached job of its own. That job takes over the board before the first one ends.
"""

import time
from pathlib import PurePosixPath

from edgectx.board.facts import BOOT_ID
from edgectx.board.hooks import HOOK_TIMEOUT_S
from edgectx.board.links.link import quote
from edgectx.board.liveness import OWNS_PID, REAP, RIVAL, STATE
from edgectx.board.shell import Shell
from edgectx.util.progress import Progress

_SUFFIX = ".after"
BEGIN_AFTER_HOOK = f'[ ! -e "$job{_SUFFIX}/hook" ] || sh "$job{_SUFFIX}/run"'
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 1.0
# For the job to end, which comes before the hook's own time.
_JOB_PATIENCE_S = 60

# $1 is the folder of a job that holds the board and waits for the hook, if there is one. Where any other job
# has taken the board, the hook stays owed, and that job or a later one runs it before it measures.
# The script calls itself to detach, and adds the pid of the job whose end it must wait for.
_RUN = f"""here=${{0%/*}}
if [ $# != 2 ]; then
cd "$here" && mv hook begun 2>/dev/null || exit 0
read boot <{BOOT_ID}; echo "$boot" >boot
job=${{here%{_SUFFIX}}}; {STATE}
[ $state = alive ] && {OWNS_PID} || pid=; {REAP}
if command -v setsid >/dev/null; then s=setsid; else s=; set -m 2>/dev/null; fi
trap '' HUP; $s sh "$0" "$1" "$pid" </dev/null >/dev/null 2>&1 &
echo $! >>"$here/pid"; exit 0
fi
cd "$here"; echo $$ >>pid; unset EDGECTX_API_KEY
now() {{ read t _ </proc/uptime; t=${{t%.*}}; }}
await() {{ now; end=$((t + $2)); while read _ _ how _ <"/proc/$1/stat" && [ "$how" != Z ]; do
now; [ $t -lt $end ] || return; sleep 0.05 || sleep 1; done; return 0; }}
look() {{ job=$here; {RIVAL}; }}
[ -z "$2" ] || await "$2" {_JOB_PATIENCE_S}
[ -z "$(look "$1")" ] || {{ rm pid; mv begun hook; exit; }}
(cd "$(cat cwd)" || cd; exec sh "$here/begun") &
hook=$!
await $hook {HOOK_TIMEOUT_S} || {{ echo no end >failure; rm begun; kill -9 -$$ $hook; exit; }}
wait $hook || echo exit status $? >failure
rm begun"""
# The script writes its pid just after it has taken the hook. The hook is renamed, so it is looked for twice.
_PROGRESS = f"""[ -e "$job/hook" ] && echo owed && exit; {STATE}
[ $state = absent ] && exit
[ -e begun ] && [ -z "$pid" ] && echo running && exit
[ $state = alive ] && {OWNS_PID} && echo running && exit
[ -e hook ] && echo owed && exit
cat failure; rm -rf "$job"; exit 0"""


class AfterHook:
    """The `after` hook of the job in one folder."""

    def __init__(self, shell: Shell, job_folder: PurePosixPath, progress: Progress) -> None:
        self._shell, self._progress = shell, progress
        self._folder = job_folder.with_name(job_folder.name + _SUFFIX)

    def owe(self, command: str, owner: str) -> None:
        """Leaves the command on the board. It may hold a secret, so only its user can read it."""
        files = {"run": _RUN, "owner": f"the after hook of {owner}", "new": command}
        writes = " && ".join(f'printf %s {quote(text)} >"$job/{name}"' for name, text in files.items())
        self._shell.output(
            f'job={quote(self._folder)}; mkdir -p "$job" && pwd >"$job/cwd" && rm -f "$job/pid" && '
            f'(umask 77 && : >"$job/new") && {writes} && mv "$job/new" "$job/hook"',
            "keep the after hook",
        )

    def wait(self) -> bool:
        """Waits for the hook if it is running, and warns if it failed. True if it is still owed."""
        give_up, pause_s = time.monotonic() + 2 * _JOB_PATIENCE_S + HOOK_TIMEOUT_S, _FIRST_PAUSE_S
        while (said := self._shell.run(f"job={quote(self._folder)}; {_PROGRESS}").text) == "running":
            if time.monotonic() > give_up:
                self._shell.run(f"rm -rf {quote(self._folder)}")
                said = "no end"
                break
            time.sleep(pause_s)
            pause_s = min(1.5 * pause_s, _LONGEST_PAUSE_S)
        if said not in ("", "owed"):
            self._progress.note(f"Warning: the after hook failed on {self._shell.name} ({said}).")
        return said == "owed"

    def run(self, holder: PurePosixPath | None) -> None:
        """Runs the hook if it is owed. `holder` is the folder of the caller's own job."""
        if self.wait():
            self._shell.run(f"sh {quote(self._folder / 'run')} {quote(holder or '')}")
            self.wait()


def run_hooks_left_behind(
    shell: Shell, jobs: PurePosixPath, holder: PurePosixPath | None, progress: Progress
) -> None:
    """Runs the `after` hooks of jobs that were killed, or lost in a reboot, while their hosts were away."""
    for name in shell.run(f"cd {quote(jobs)} && echo *{_SUFFIX}/run").text.split():
        folder = jobs / name.removesuffix(f"{_SUFFIX}/run")
        if folder.name.isalnum() and folder != holder:
            AfterHook(shell, folder, progress).run(holder)
