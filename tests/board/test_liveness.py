"""A running job is known for what it is, whichever shell and tools the board has."""

import contextlib
import subprocess

import pytest

from edgectx.board.facts import BOOT_ID
from edgectx.board.liveness import RIVAL
from tests.support.busybox import APPLETS, small_busybox
from tests.support.system import program


@pytest.fixture(params=["busybox", "dash", "mksh", "bash"])
def shell(request, tmp_path):
    if request.param == "busybox":
        return small_busybox(tmp_path, APPLETS)
    return program(request.param, request.param)


@contextlib.contextmanager
def job_in(folder, argument):
    folder.mkdir()
    command = ["sh", "-c", "echo; read _", "sh", argument]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        subprocess.run(["cp", BOOT_ID, folder / "boot"], check=True)
        (folder / "pid").write_text(f"{process.pid}\n")
        (folder / "owner").write_text("run night\n")
        yield


def rival_seen(shell, jobs):
    done = subprocess.run(
        [shell, "-c", f"job={jobs}/mine; {RIVAL}"], capture_output=True, text=True, check=True
    )
    return done.stdout + done.stderr


def test_a_running_job_holds_the_board(shell, tmp_path):
    with job_in(tmp_path / "other [1]", tmp_path / "other [1]"):
        assert rival_seen(shell, tmp_path) == "busy:run night\n"


def test_a_stranger_with_a_dead_job_s_pid_does_not(shell, tmp_path):
    with job_in(tmp_path / "other", "something else"):
        assert rival_seen(shell, tmp_path) == ""
