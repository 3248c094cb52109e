"""Who used a server's processors during a timed request, from the supervisor's two counts. No I/O here."""

import re

from edgectx.agent.census import Census, Process, cpu_usage, parse_cpus
from edgectx.core.sample_data import Json

# User and system time are added here: a busy process's would overflow mksh's 32 bits.
_TICKS = r"(\d{1,18})\+(\d{1,18})"
_PROCESS = re.compile(rf"^process (\d{{1,9}}) (\d{{1,9}}) {_TICKS} {_TICKS} (\d{{1,5}}) (.*)$", re.MULTILINE)
_JOB = re.compile(r"^job (\d{1,9})$", re.MULTILINE)
_ALLOWED = re.compile(r"^/proc/(\d{1,9})/status:Cpus_allowed:\s+([\da-f,]+)$", re.MULTILINE)


def _census(text: str) -> Census:
    processes = {
        int(pid): Process(
            int(parent), int(user) + int(system), int(reaped) + int(reaped_system), int(cpu), name
        )
        for pid, parent, user, system, reaped, reaped_system, cpu, name in _PROCESS.findall(text)
    }
    return Census(parse_cpus(text), processes)


def server_cpu_usage(text: str, pids: list[str]) -> Json | None:
    """`text` is the two counts, and then the `Cpus_allowed` line of each of the server's processes."""
    parts = _JOB.split(text)
    masks = {int(pid): int(mask.replace(",", ""), 16) for pid, mask in _ALLOWED.findall(text)}
    if len(parts) != 5:
        return None
    before, after = _census(parts[2]), _census(parts[4])
    if not (known := masks.keys() & after.processes.keys()):
        return None
    # A wrapper may pin the server to fewer processors than the shell that started it has.
    worker = max(known, key=lambda pid: after.processes[pid].ticks)
    allowed = [cpu for cpu in after.cpus if masks[worker] >> cpu & 1]
    # The load hook and the board's HTTP client are the job's children, and so are excused with it.
    return cpu_usage(before, after, list(map(int, pids)), [int(parts[3])], allowed)
