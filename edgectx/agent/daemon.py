"""Takes the board's lock and detaches a job from the link that started it."""

from __future__ import annotations

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

# Long enough for a job that was just told to stop to let go.
_LOCK_PATIENCE_S = 2.0
_LAST_WORDS_S = 1.5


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


def _begin_after_hook(job: Path) -> None:
    """Starts the profile's `after` hook if it is still owed. It holds the board on from here."""
    folder = job.with_name(job.name + ".after")
    if (folder / "hook").exists():
        # What the hook starts would inherit an ignored signal, but not a handler.
        signal.signal(signal.SIGTERM, lambda *_: None)
        with contextlib.suppress(OSError):
            subprocess.call(["sh", str(folder / "run")], start_new_session=True)


def _end_the_job(job: Path) -> None:
    """Whatever the job started is in its process group, and must not outlive it."""
    sys.stderr.flush()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    give_up = time.monotonic() + _LAST_WORDS_S
    with contextlib.suppress(ChildProcessError):
        while time.monotonic() < give_up:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.02)
    _begin_after_hook(job)
    # In time the number goes to another process, which must not be taken for this job.
    with contextlib.suppress(OSError):
        (job / "pid").unlink()
    os.killpg(0, signal.SIGKILL)


def detach(job: Path, owner: str, work: Callable[[int], None]) -> None:
    """Prints `started`, or `busy:` and who holds the board. The kernel frees the lock of a dead job."""
    lock = os.open(job.parent.parent / "edgectx.lock", os.O_RDWR | os.O_CREAT, 0o666)
    if not _acquire(lock):
        print("busy:" + os.read(lock, 500).decode(errors="replace"))
        return
    os.ftruncate(lock, 0)
    os.write(lock, owner.encode())
    job.mkdir(parents=True, exist_ok=True)
    for name in ("inbox", "journal"):
        (job / name).write_bytes(b"")
    (job / "owner").write_text(owner)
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
    try:
        work(lock)
    except Exception:
        traceback.print_exc()
    finally:
        _end_the_job(job)
