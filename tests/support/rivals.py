"""Other processes that take one processor from the engine."""

import contextlib
import os
import shutil
import subprocess

CPU = min(os.sched_getaffinity(0))
SPIN = "while :; do :; done"


@contextlib.contextmanager
def rivals(folder, name, count=3):
    program = shutil.copy(shutil.which("sh"), folder / name)
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([program, "-c", SPIN]))
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, [CPU])
        yield


def until_named(name, measure, reason):
    """A test that runs beside this one may be the busiest for a moment, and is then named instead."""
    for _ in range(5):
        if name in reason(found := measure()):
            return found
    raise AssertionError(f"{name} is never named: {reason(found)}")


def load_hook(count=7):
    """The same work, as a profile's own load."""
    spin = f"taskset {1 << CPU:x} sh -c '{SPIN}' &"
    return f'[hooks]\nload = "{spin * count} wait"'
