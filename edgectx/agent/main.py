"""The agent's commands.

start JOB OWNER LEASE           detach a supervisor, which runs `engine` as its child
build JOB OWNER RECIPE          detach a build of the engine's wheels
platform                        say which wheels this board needs, and whether it can build them
install VENV WHEEL...           make a virtual environment of these wheels
"""

from __future__ import annotations

import json
import sys
from pathlib import Path


def main() -> None:
    command, *arguments = sys.argv[1:]
    # Each command imports only its own part: a board being provisioned has none of the packages yet, and
    # the supervisor's memory is taken from the board too. Windows has an engine, and nothing to detach with.
    if command == "engine":
        from .engine import serve

        serve()
    elif command == "start":
        from .daemon import detach
        from .inbox import work_through
        from .wakeup import WakeupFifo

        job, owner, lease_s = arguments
        wakeup = WakeupFifo(Path(job, "wakeup"))
        detach(Path(job), owner, lambda lock: work_through(Path(job), lock, float(lease_s), wakeup))
    else:
        from . import provision
        from .daemon import detach

        if command == "build":
            job, owner, recipe = arguments
            detach(Path(job), owner, lambda _: provision.build(Path(job), json.loads(recipe)))
        elif command == "platform":
            print(json.dumps(provision.describe_platform()))
        else:
            provision.install(Path(arguments[0]), [Path(wheel) for wheel in arguments[1:]])
