"""The engine's process: steps come in on standard input, and outcomes go out on standard output."""

from __future__ import annotations

import json
import os
import sys
import traceback

from .lines import Json, encode


def serve() -> None:
    # Libraries print to standard output too, and must not get between the outcomes.
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Json) -> None:
        pipe.write(encode(message))
        pipe.flush()

    try:
        # Imported here so that a missing or broken library is reported like any other failure.
        from .steps import Steps

        steps = Steps(lambda progress: send({"progress": progress}))
        for line in sys.stdin.buffer:
            step = json.loads(line)
            send({"result": getattr(steps, step["op"])(step)})
    except Exception as error:
        traceback.print_exc(limit=-1)
        sys.stderr.flush()
        send({"failure": {"how": "error", "type": type(error).__name__, "message": str(error)}})
