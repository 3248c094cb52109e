"""`start JOB LEASE OWNER` detaches a supervisor, which runs `engine` as its child."""

from __future__ import annotations

import sys
from pathlib import Path


def main() -> None:
    command, *arguments = sys.argv[1:]
    # Each process imports only its own part: the supervisor's memory is taken from the board too.
    if command == "start":
        from .daemon import start

        job, lease_s, owner = arguments
        start(Path(job), float(lease_s), owner)
    else:
        from .engine import serve

        serve()
