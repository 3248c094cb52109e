"""Renders a chat template, which is a stranger's program.

Jinja's sandbox keeps it from running code, but not from looping or filling memory. So it gets a process
of its own, which is this file run as a script.
"""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date
from functools import lru_cache
from typing import Any, NoReturn

MAX_CPU_S = 3
MAX_MEMORY_BYTES = 256 * 2**20
MAX_CHARACTERS = 2**20
_GLANCE_S, _IDLE_S = 0.25, 4.0
_one_at_a_time = threading.Lock()
# Some templates print the date. A fixed one keeps a prompt the same from one night to the next.
_TODAY = date(2025, 1, 1)
_TOO_HUNGRY = f"it takes more than {MAX_MEMORY_BYTES >> 20} MiB of memory"


class TemplateError(Exception):
    pass


class _Sandbox:
    """It is kept for a while after each use, since a conversation is rendered anew for every turn."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._owner, self._used = os.getpid(), time.monotonic()

    @property
    def is_ready(self) -> bool:
        """Well before it would end by itself."""
        is_fresh = time.monotonic() - self._used < _IDLE_S / 2
        return (
            self._owner == os.getpid()
            and is_fresh
            and self.process.poll() is None
            and self._usage()[0] < MAX_CPU_S
        )

    def _usage(self) -> tuple[float, int]:
        """Processor time, and resident bytes."""
        import psutil

        with contextlib.suppress(psutil.Error):
            # On Windows, a virtual environment's python starts the real one as its child.
            both = (first := psutil.Process(self.process.pid), *first.children())
            return max(sum(each.cpu_times()[:2]) for each in both), max(
                each.memory_info().rss for each in both
            )
        return 0.0, 0

    def _exchange(self, request: bytes) -> bytes:
        assert self.process.stdin
        assert self.process.stdout
        with contextlib.suppress(OSError):
            self.process.stdin.write(request + b"\n")
            self.process.stdin.flush()
        return self.process.stdout.readline()

    def ask(self, request: bytes) -> bytes:
        before_s = self._usage()[0]
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(self._exchange, request)
            try:
                while not wait([answer], _GLANCE_S).done:
                    cpu_s, resident = self._usage()
                    if cpu_s - before_s > MAX_CPU_S:
                        raise TemplateError(f"it runs for more than {MAX_CPU_S} s")
                    if resident > MAX_MEMORY_BYTES:
                        raise TemplateError(_TOO_HUNGRY)
            finally:
                if not answer.done():
                    self.process.kill()
                    self.process.wait()
        self._used = time.monotonic()
        if not answer.result():
            raise TemplateError(f"its process ended with status {self.process.wait()}")
        return answer.result()

    def close(self) -> None:
        if self._owner == os.getpid():
            self.process.kill()
            with contextlib.suppress(OSError):
                self.process.communicate()


_kept: list[_Sandbox] = []


@atexit.register
def end_sandbox() -> None:
    while _kept:
        _kept.pop().close()


@lru_cache(maxsize=16)
def render(template: str, variables_json: str) -> str:
    if len(template) > MAX_CHARACTERS:
        raise TemplateError(f"it has more than {MAX_CHARACTERS} characters")
    with _one_at_a_time:
        if not (_kept and _kept[0].is_ready):
            end_sandbox()
            _kept.append(_Sandbox())
        text, fault = json.loads(_kept[0].ask(json.dumps([template, json.loads(variables_json)]).encode()))
        if fault:
            # It may have filled its memory.
            end_sandbox()
            raise TemplateError(fault)
    return str(text)


def _limit_myself() -> None:
    """Linux then stops it at the very byte, and also where edgectx has been killed and watches no more."""
    if sys.platform == "linux":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MAX_MEMORY_BYTES), (resource.RLIMIT_CPU, 10 * MAX_CPU_S)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


@lru_cache(maxsize=1)
def _compiled(template: str) -> Any:
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = lambda value, **options: json.dumps(
        value, **{"ensure_ascii": False} | options
    )
    # transformers' own tag marks the assistant's turns for training, and prints nothing.
    for tag, plain in (("endgeneration", "endif"), ("generation", "if true")):
        for opening in ("{% ", "{%- "):
            template = template.replace(f"{opening}{tag} ", f"{opening}{plain} ")
    _limit_myself()
    return environment.from_string(template)


def _answer(request: bytes) -> tuple[str | None, str | None]:
    """The text, or else the fault."""
    try:
        template, variables = json.loads(request)
        text = _compiled(template).render(**variables, raise_exception=_refuse, strftime_now=_TODAY.strftime)
        if len(text) > MAX_CHARACTERS:
            _refuse(f"it prints more than {MAX_CHARACTERS} characters")
    except MemoryError:
        return None, _TOO_HUNGRY
    except Exception as error:  # It may raise anything.
        return None, str(error)[:300] or type(error).__name__
    return text, None


def _serve() -> None:
    while True:
        # Where the host is the board, an idle process would take the board's memory.
        (idle := threading.Timer(_IDLE_S, os._exit, (0,))).start()
        request = sys.stdin.buffer.readline()
        idle.cancel()
        if not request:
            return
        print(json.dumps(_answer(request)), flush=True)


if __name__ == "__main__":
    _serve()
