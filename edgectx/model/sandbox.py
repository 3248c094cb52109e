"""Renders a chat template, which is a stranger's program.

Jinja's sandbox keeps it from running code, but not from looping or filling memory. So it gets a process
of its own, which is this file run as a script.
"""

import contextlib
import json
import subprocess
import sys
from datetime import date
from functools import lru_cache
from typing import Any, NoReturn

MAX_CPU_S = 3
MAX_MEMORY_BYTES = 256 * 2**20
MAX_CHARACTERS = 2**20
_GLANCE_S = 0.25
# Some templates print the date. A fixed one keeps a prompt the same from one night to the next.
_TODAY = date(2025, 1, 1)
_TOO_HUNGRY = f"it takes more than {MAX_MEMORY_BYTES >> 20} MiB of memory"


class TemplateError(Exception):
    pass


def _excess(pid: int) -> str | None:
    import psutil

    with contextlib.suppress(psutil.Error):
        # On Windows, a virtual environment's python starts the real one as its child.
        for process in (first := psutil.Process(pid), *first.children()):
            if sum(process.cpu_times()[:2]) > MAX_CPU_S:
                return f"it runs for more than {MAX_CPU_S} s"
            if process.memory_info().rss > MAX_MEMORY_BYTES:
                return _TOO_HUNGRY
    return None


def _answer(process: "subprocess.Popen[bytes]", request: bytes) -> bytes:
    assert process.stdin
    with contextlib.suppress(OSError), process.stdin:
        process.stdin.write(request)
    process.stdin = None
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_GLANCE_S)[0]
        if excess := _excess(process.pid):
            raise TemplateError(excess)


@lru_cache(maxsize=16)
def render(template: str, variables_json: str) -> str:
    if len(template) > MAX_CHARACTERS:
        raise TemplateError(f"it has more than {MAX_CHARACTERS} characters")
    with subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            answer = _answer(process, json.dumps([template, json.loads(variables_json)]).encode())
        finally:
            process.kill()
    if process.returncode or not answer:
        raise TemplateError(f"its process ended with status {process.returncode}")
    text, fault = json.loads(answer)
    if fault:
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


def _render_here(template: str, variables: dict[str, Any]) -> str:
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
    text = environment.from_string(template).render(
        **variables, raise_exception=_refuse, strftime_now=_TODAY.strftime
    )
    if len(text) > MAX_CHARACTERS:
        _refuse(f"it prints more than {MAX_CHARACTERS} characters")
    return text


def _serve() -> None:
    text = fault = None
    try:
        text = _render_here(*json.load(sys.stdin))
    except MemoryError:
        fault = _TOO_HUNGRY
    except Exception as error:  # It may raise anything.
        fault = str(error)[:300] or type(error).__name__
    json.dump([text, fault], sys.stdout)


if __name__ == "__main__":
    _serve()
