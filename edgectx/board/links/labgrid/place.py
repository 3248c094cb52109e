"""A labgrid place, through `labgrid-client`. Its Python client keeps one event loop for a whole process."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import sysconfig
from typing import Any

import yaml

from edgectx.util.errors import BoardError, BusyError, InputError, LinkLostError
from edgectx.util.host import shielded_from_ctrl_c, user_name

_TIMEOUT_S = 120
# Its input ends when edgectx does, however that happens, and it then releases the place.
_KEEPER = "import subprocess, sys; sys.stdin.read(); sys.exit(subprocess.call(sys.argv[1:], timeout=120))"


def _client() -> str:
    found = shutil.which("labgrid-client", path=sysconfig.get_path("scripts")) or shutil.which(
        "labgrid-client"
    )
    if found is None:
        raise InputError(
            "labgrid:// needs labgrid, which is not installed.",
            'In a clone of edgectx: pip install ".[labgrid]"',
        )
    return found


class Place:
    def __init__(self, name: str, coordinator: str | None) -> None:
        self.name = name
        self._command = [
            _client(),
            *(("--coordinator", coordinator) if coordinator else ()),
            f"--place={name}",
        ]
        # With LG_ENV, `acquire` would take every place of that file.
        self._environment = {key: value for key, value in os.environ.items() if key != "LG_ENV"}
        self._keeper: subprocess.Popen[bytes] | None = None

    def _ask(self, *words: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [*self._command, *words],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_TIMEOUT_S,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise LinkLostError(
                f"labgrid did not answer `{words[0]}` in {_TIMEOUT_S} s.", "Check the coordinator."
            ) from error

    def _require(self, *words: str) -> str:
        done = self._ask(*words)
        if not done.returncode:
            return done.stdout
        lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
        said = next((line for line in lines if "error: " in line), lines[-1]).rpartition("error: ")[2]
        if held := re.search(
            r"already acquired( by \S+[^.\s])?|Failed to acquire|not reserved for", done.stderr
        ):
            raise BusyError(
                f"the place {self.name} is taken{held[1] or ''}.", "Use --queue 10m to wait for it."
            )
        # A power switch's address may hold its password.
        said = re.sub(r"//[^/\s]*@", "//", said)
        raise BoardError(
            f"labgrid cannot {' '.join(words)} {self.name}: {said.rstrip('.')}.",
            "Check LG_COORDINATOR, and that `labgrid-client places` lists the place.",
        )

    def acquire(self) -> None:
        """A place that this user holds already, as after flashing, is borrowed and stays theirs."""
        if self._keeper or self._ask("env").returncode == 0:
            return
        # Under a name of its own, so that another edgectx of the same user sees the place as taken.
        user = os.environ.get("LG_USERNAME") or user_name()
        self._environment["LG_USERNAME"] = f"{user}-edgectx-{secrets.token_hex(4)}"
        self._keeper = subprocess.Popen(
            [sys.executable, "-c", _KEEPER, *self._command, "release"],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **shielded_from_ctrl_c(),
        )
        try:
            self._require("acquire")
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        supervisor, self._keeper = self._keeper, None
        if supervisor:
            supervisor.communicate()

    def resources(self) -> dict[str, dict[str, Any]]:
        """The first resource of each class."""
        ((name, target),) = yaml.safe_load(self._require("env"))["targets"].items()
        # labgrid takes any part of a name, and pi5-1 must not turn out to be pi5-12.
        if self.name in str(name) and self.name != str(name):
            raise InputError(f"there is no labgrid place {self.name}.", f"Did you mean {name}?")
        return {kind: values for each in reversed(target["resources"]) for kind, values in each.items()}

    def power(self, action: str) -> None:
        self._require("power", action)
