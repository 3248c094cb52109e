"""Has the engine do a step in a child process, watches the board meanwhile, and says what happened.

It imports neither numpy nor the engine, so that it is small enough to outlive the engine's death.
"""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .child import Child
from .conditions import Watch
from .lines import Json

TICK_S = 0.25
_PROGRESS_EVERY_S = 1.0
_TIMED_OPS = ("prefill", "generate", "turn", "soak")


class Supervisor:
    def __init__(
        self,
        agent: list[str],
        job: Path,
        on_event: Callable[[Json], None],
        dismissed: Callable[[], bool] = lambda: False,
        inherited: Sequence[int] = (),
    ) -> None:
        """`agent` is the command that starts the agent. The engine inherits these file descriptors."""
        self._agent, self._job, self._inherited = agent, job, inherited
        self._on_event, self._dismissed = on_event, dismissed
        self._child: Child | None = None
        self.load: subprocess.Popen[bytes] | None = None

    def _write(self, step: Json, event: str, content: Json) -> None:
        self._on_event({"step": step["id"], "event": event, **content})

    def end_engine(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None

    def _start_load(self, command: str | None) -> None:
        """The product's own background work. It runs until the job ends."""
        if command and (self.load is None or self.load.poll() is not None):
            self.load = subprocess.Popen(
                command, shell=True, cwd=Path.home(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

    def take(self, step: Json) -> None:
        if step["engine"] == step["id"]:
            self.end_engine()
            self._start_load(step.get("load"))
            self._child = Child(
                step["id"], self._agent, self._job / "engine.log", self._inherited, step.get("cpus")
            )
        child = self._child
        if child is None or child.name != step["engine"]:
            self._write(step, "ended", {"failure": {"how": "gone"}})
            return
        self._write(step, "begun", {"pid": child.pid})
        watch = Watch(child.pid, child.available_before_bytes, timed=step["op"] in _TIMED_OPS)
        child.send(step)
        outcome = self._follow(step, child, watch)
        if "failure" in outcome:
            self.end_engine()
            outcome["failure"].update(child.evidence())
        elif step["op"] == "load" and (unseen := watch.unseen()):
            outcome["result"]["unchecked"] = unseen
        if "result" in outcome and "memory" in outcome["result"] and child.gpu_pool:
            outcome["result"]["memory"]["gpu_pool"] = child.gpu_pool
        if self.load and self.load.poll() is not None:
            outcome["load_ended"] = self.load.returncode
        self._write(step, "ended", {**outcome, "conditions": watch.summary(), "trace": watch.trace})

    def _follow(self, step: Json, child: Child, watch: Watch) -> Json:
        heard = time.monotonic()
        reported = heard - _PROGRESS_EVERY_S
        while not self._dismissed():
            messages = child.receive(TICK_S)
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
