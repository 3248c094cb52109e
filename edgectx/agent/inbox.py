"""A detached job: its steps come from the file `inbox`, and what happened goes to the file `journal`."""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

from .lines import Decoder, Json, encode
from .supervisor import TICK_S, Supervisor
from .wakeup import WakeupFifo

_IDLE_TICK_S = 0.01


def work_through(job: Path, lock: int, lease_s: float, wakeup: WakeupFifo) -> None:
    """Until the inbox is removed, or stays silent for the length of the lease."""

    def dismissed() -> bool:
        return not (job / "inbox").exists()

    def write(event: Json) -> None:
        journal.write(encode(event))
        journal.flush()
        if event["event"] != "progress":
            # A step may bring the board down, and with it the last result and the news that it had begun.
            os.fsync(journal.fileno())
        if event["event"] == "ended":
            wakeup.wake()

    # Holding the lock too, an orphaned engine keeps the next job from timing beside it.
    supervisor = Supervisor([sys.executable, sys.argv[0]], job, write, dismissed, inherited=[lock])
    decoder, taken, idle_since = Decoder(), set(), time.monotonic()
    with (job / "inbox").open("rb", buffering=0) as inbox, (job / "journal").open("ab") as journal:
        try:
            while not dismissed() and (idle_s := time.monotonic() - idle_since) < lease_s:
                if news := inbox.read():
                    idle_since = time.monotonic()
                for step in decoder.feed(news):
                    # A host that lost its link sends a step again without knowing whether it arrived.
                    if step["id"] not in taken:
                        taken.add(step["id"])
                        supervisor.take(step)
                        idle_since, idle_s = time.monotonic(), 0
                time.sleep(min(TICK_S, _IDLE_TICK_S + idle_s / 20))
        finally:
            supervisor.end_engine()
