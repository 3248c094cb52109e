"""What differs between Linux, macOS and Windows as the host."""

import getpass
import os
import signal
import subprocess
import sys
from typing import Any


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        # As in a CI container that runs under a bare number. paramiko asks too, and looks here first.
        os.environ["LOGNAME"] = "unknown"
        return "unknown"


def stop_signals() -> list[signal.Signals]:
    """Those that ask edgectx to stop. Under nohup, a terminal that closes does not."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    return numbers


def shielded_from_ctrl_c() -> dict[str, Any]:
    """For Popen. Ctrl-C is for edgectx, which then stops what it started in good order."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}
