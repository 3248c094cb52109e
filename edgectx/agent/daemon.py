"""Takes the board's lock and detaches the supervisor from the link that started it."""

from __future__ import annotations

import fcntl
import os
import signal
import sys
import time
from pathlib import Path

from .supervisor import Supervisor

# Long enough for a job that was just told to stop to let go.
_LOCK_PATIENCE_S = 2.0


def _acquire(lock: int) -> bool:
    give_up = time.monotonic() + _LOCK_PATIENCE_S
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > give_up:
                return False
            time.sleep(0.05)
        else:
            return True


def _leave_the_link(log: Path) -> None:
    os.setsid()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    os.dup2(output, 1)
    os.dup2(output, 2)


def start(job: Path, lease_s: float, owner: str) -> None:
    """Prints `started`, or `busy` and who holds the board. The kernel frees the lock of a dead job."""
    lock = os.open(job.parent.parent / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    if not _acquire(lock):
        print("busy", os.read(lock, 500).decode(errors="replace"))
        return
    os.ftruncate(lock, 0)
    os.write(lock, owner.encode())
    job.mkdir(parents=True, exist_ok=True)
    for name in ("inbox", "journal"):
        (job / name).write_bytes(b"")
    ready, detached = os.pipe()
    if child := os.fork():
        # Leaving sooner could hang up on a child that is still in the link's session.
        os.close(detached)
        os.read(ready, 1)
        (job / "pid").write_text(f"{child}\n")
        print("started")
        return
    _leave_the_link(job / "supervisor.log")
    os.close(detached)
    Supervisor(job, lock, lease_s).run()
