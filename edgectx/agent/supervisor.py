"""Takes steps from the inbox, has the engine do them, and writes what happened to the journal.

It imports neither numpy nor the engine, so that it is small enough to outlive the engine's death.
"""

from __future__ import annotations

import os
import subprocess
import time
from pathlib import Path

from .child import Child
from .conditions import Watch
from .lines import Decoder, Json, encode

_TICK_S = 0.25
_IDLE_TICK_S = 0.01
_PROGRESS_EVERY_S = 1.0


class Supervisor:
    def __init__(self, job: Path, lock: int, lease_s: float) -> None:
        self._job = job
        self._lock = lock
        self._lease_s = lease_s
        self._inbox = (job / "inbox").open("rb", buffering=0)
        self._journal = (job / "journal").open("ab")
        self._child: Child | None = None
        self._load: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        """Until the inbox is removed, or stays silent for the length of the lease."""
        decoder, taken = Decoder(), set()
        idle_since = time.monotonic()
        try:
            while not self._dismissed() and (idle_s := time.monotonic() - idle_since) < self._lease_s:
                for step in decoder.feed(self._inbox.read()):
                    # A host that lost its link sends a step again without knowing whether it arrived.
                    if step["id"] not in taken:
                        taken.add(step["id"])
                        self._take(step)
                        idle_since, idle_s = time.monotonic(), 0
                time.sleep(min(_TICK_S, _IDLE_TICK_S + idle_s / 20))
        finally:
            self._end_child()

    def _dismissed(self) -> bool:
        return not (self._job / "inbox").exists()

    def _write(self, step: Json, event: str, content: Json) -> None:
        self._journal.write(encode({"step": step["id"], "event": event, **content}))
        self._journal.flush()
        if event != "progress":
            # A step may bring the board down, and with it the last result and the news that it had begun.
            os.fsync(self._journal.fileno())

    def _end_child(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None

    def _start_load(self, command: str | None) -> None:
        """The product's own background work. It runs until the job ends."""
        if command and (self._load is None or self._load.poll() is not None):
            self._load = subprocess.Popen(
                ["sh", "-c", command], cwd=Path.home(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

    def _take(self, step: Json) -> None:
        if step["engine"] == step["id"]:
            self._end_child()
            self._start_load(step.get("load"))
            self._child = Child(step["id"], self._job / "engine.log", self._lock, step.get("cpus"))
        child = self._child
        if child is None or child.name != step["engine"]:
            self._write(step, "ended", {"failure": {"how": "gone"}})
            return
        self._write(step, "begun", {"pid": child.pid})
        watch = Watch(child.pid, child.available_before_bytes)
        child.send(step)
        outcome = self._follow(step, child, watch)
        if "failure" in outcome:
            self._end_child()
            outcome["failure"].update(child.evidence())
        if self._load and self._load.poll() is not None:
            outcome["load_ended"] = self._load.returncode
        self._write(step, "ended", {**outcome, "conditions": watch.summary(), "trace": watch.trace})

    def _follow(self, step: Json, child: Child, watch: Watch) -> Json:
        heard = time.monotonic()
        reported = heard - _PROGRESS_EVERY_S
        while not self._dismissed():
            messages = child.receive(_TICK_S)
            now = time.monotonic()
            if messages is None:
                return {"failure": child.how_it_ended()}
            watch.sample()
            for message in messages:
                heard = now
                if "progress" not in message:
                    return message
                if message["progress"].get("timing_begins"):
                    watch.begin()
                elif now - reported >= _PROGRESS_EVERY_S:
                    reported = now
                    self._write(step, "progress", message["progress"])
            if now - heard > step["stall_s"]:
                return {"failure": {"how": "stall", "silent_s": round(now - heard, 1)}}
        raise SystemExit
