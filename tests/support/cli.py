"""The command line, run as a user runs it."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @cached_property
    def json(self):
        return json.loads(self.stdout)

    @property
    def verdict(self):
        return self.json["verdict"]

    @property
    def verdict_on_any_link(self):
        """Without the advice's commands, which name the board."""
        return self.verdict | {"advice": [each | {"command": None} for each in self.verdict["advice"]]}

    @property
    def rows(self):
        return {row["context"]: row for row in self.json["lengths"]}


def start(*arguments):
    command = [sys.executable, "-m", "edgectx", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, **pipes)


def finish(process, code=None):
    try:
        stdout, stderr = process.communicate(timeout=1500)
    finally:
        process.kill()
    assert "Traceback" not in stderr, stderr
    assert code in (None, process.returncode), f"exit {process.returncode}\n{stderr}\n{stdout[:3000]}"
    return Outcome(process.returncode, stdout, stderr)


def edgectx(*arguments, code=0):
    return finish(start(*arguments), code)


def run_flags(model, lengths, *flags):
    """Without quality checks unless asked, since a random-weight model fails them."""
    checks = () if "--checks" in flags else ("--checks", "none")
    return ["run", "--model", model, "--lengths", lengths, "--json", *checks, *flags]


def run(model, lengths, *flags, code=0):
    return edgectx(*run_flags(model, lengths, *flags), code=code)
