"""Who used the processors between two moments: the engine, the product's own load, or someone else."""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from .lines import Json

# Linux reports processor time in these units on every architecture that a board has.
_TICKS_A_SECOND = 100
_CPU_LINE = re.compile(r"^cpu(\d{1,5})((?: \d{1,18}){8})", re.MULTILINE)
_IDLE, _IOWAIT, _STEAL = 3, 4, 7


class Process(NamedTuple):
    parent: int
    ticks: int
    # Of its children that have ended.
    reaped_ticks: int
    # The processor that it last ran on.
    cpu: int
    name: str


class Census(NamedTuple):
    # By processor, the first eight columns of /proc/stat.
    cpus: dict[int, list[int]]
    processes: dict[int, Process]


def parse_cpus(stat: str) -> dict[int, list[int]]:
    return {int(number): list(map(int, ticks.split())) for number, ticks in _CPU_LINE.findall(stat)}


def take_census() -> Census:
    """Empty on a system without /proc."""
    census = Census({}, {})
    with contextlib.suppress(OSError):
        census.cpus.update(
            parse_cpus(Path(os.environ.get("EDGECTX_SYSTEM_ROOT", "/"), "proc/stat").read_text())
        )
    for pid in filter(str.isdigit, os.listdir("/proc")) if census.cpus else ():
        with contextlib.suppress(OSError, ValueError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:
            head, _, rest = stat.read().decode(errors="replace").rpartition(")")
            fields = rest.split()
            user, system, reaped_user, reaped_system = map(int, fields[11:15])
            name = head.partition("(")[2]
            census.processes[int(pid)] = Process(
                int(fields[1]), user + system, reaped_user + reaped_system, int(fields[36]), name
            )
    return census


def _with_descendants(census: Census, roots: Iterable[int]) -> set[int]:
    tree = set(roots) & census.processes.keys()
    while children := {pid for pid, each in census.processes.items() if each.parent in tree} - tree:
        tree |= children
    return tree


def _tree_ticks(census: Census, roots: Iterable[int]) -> int:
    tree = (census.processes[pid] for pid in _with_descendants(census, roots))
    return sum(process.ticks + process.reaped_ticks for process in tree)


def cpu_usage(
    before: Census, after: Census, engine: Collection[int], excused: Collection[int], allowed: Collection[int]
) -> Json | None:
    """Over the `allowed` processors. `engine` and `excused` are process ids, each with its descendants."""
    cpus = [cpu for cpu in before.cpus if cpu in after.cpus and cpu in allowed]
    if not cpus:
        return None
    spent = [sum(after.cpus[cpu][column] - before.cpus[cpu][column] for cpu in cpus) for column in range(8)]
    ours = [*engine, *excused]
    engine_ticks, our_ticks = (
        _tree_ticks(after, roots) - _tree_ticks(before, roots) for roots in (engine, ours)
    )
    rivals: Counter[str] = Counter()
    for pid in after.processes.keys() - _with_descendants(after, ours):
        process, earlier = after.processes[pid], before.processes.get(pid)
        if process.cpu in cpus:
            rivals[process.name] += process.ticks - (earlier.ticks if earlier else 0)
    rival, rival_ticks = max(rivals.items(), key=lambda pair: pair[1], default=(None, 0))
    return {
        "processors": len(cpus),
        "elapsed_s": sum(spent) / len(cpus) / _TICKS_A_SECOND,
        "busy_s": (sum(spent) - spent[_IDLE] - spent[_IOWAIT] - spent[_STEAL]) / _TICKS_A_SECOND,
        "steal_s": spent[_STEAL] / _TICKS_A_SECOND,
        "engine_s": engine_ticks / _TICKS_A_SECOND,
        "excused_s": (our_ticks - engine_ticks) / _TICKS_A_SECOND,
        "rival": rival,
        "rival_s": rival_ticks / _TICKS_A_SECOND,
    }
