"""Shell text that tells whether the job in the folder $job is alive. A living job holds the board."""

from edgectx.board.facts import BOOT_ID

# Sets $state. A pid file from before a reboot names some other process, and a zombie still takes signals.
# Built-ins only: it runs beside a timing, and each process would take its share of a core.
STATE = f"""boot= pid= born= how= state=absent; {{ read boot <{BOOT_ID}
if cd "$job"; then state=dead; read pid <pid; read born <boot; read _ _ how _ </proc/$pid/stat
[ "$boot" = "$born" ] && [ "$how" != Z ] && kill -0 "$pid" && state=alive; fi; }} 2>/dev/null"""
# A pid may have been given to another process since. The job's own has the folder in its command.
# A shell drops the NULs between the arguments, where BusyBox's grep stops at the first.
OWNS_PID = """{ [ ! -d /proc/$pid ] ||
case $(cat /proc/$pid/cmdline) in *"$job"*) ;; *) false ;; esac; } 2>/dev/null"""
# A supervisor that was killed leaves its server running, and in `reap` the way to end it.
REAP = """{ [ $state = dead ] && [ "$boot" = "$born" ] && [ -s reap ] && sh reap; } >/dev/null 2>&1"""
# Prints who else has a living job here, that in the folder $1 aside. Each job writes its pid before it looks,
# so of two that start together at least one sees the other; and a dead job leaves nothing to be cleared away.
RIVAL = f"""mine=$job; for job in "${{mine%/*}}"/*; do case $job in "$mine" | "$1") continue; esac; {STATE}
if [ $state = alive ] && {OWNS_PID}; then read -r who <owner; echo "busy:$who"; exit; fi; done; job=$mine"""
