"""What the tests need from the machine."""

import os
import shutil
import socket
import time
from pathlib import Path

import psutil
import pytest

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"


def missing(what, install):
    """A user may skip what they haven't installed. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing. Install it: {install}")


def program(name, package):
    found = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin:/sbin")
    return found or missing(name, f"sudo apt-get install {package}")


def conda_program(name, package=None):
    """Not put on the PATH, where conda's libraries and tools would stand in for the system's."""
    found = shutil.which(name, path=os.environ.get("EDGECTX_TEST_BIN", "") + os.pathsep + os.environ["PATH"])
    install = f"micromamba create -p DIR -c conda-forge {package or name}, then set EDGECTX_TEST_BIN=DIR/bin"
    return found or missing(name, install)


def shared_file(name):
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"the outside data file {name} is not beside this checkout")
    return SHARED_DATA / name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, timeout_s=60):
    give_up = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < give_up, "timed out waiting"
        time.sleep(0.02)
    return value


def listening(port):
    try:
        socket.create_connection(("127.0.0.1", port), 1).close()
    except OSError:
        return False
    return True


def agent_processes(folder):
    """The living supervisors and engines that were started from under this folder."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if any(
            word.startswith(str(folder)) and word.endswith(".pyz") for word in process.info["cmdline"] or ()
        )
    ]
