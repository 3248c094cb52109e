"""The host waits for a step's end on the board, where the board lets it."""

import os
import subprocess

import pytest

from edgectx import Options, measure
from edgectx.agent.bell import Bell
from edgectx.board import job
from tests.support.faults import faulty_python
from tests.support.system import program


@pytest.fixture(params=["dash", "bash", "busybox"])
def listen(request, tmp_path):
    (shell := tmp_path / "sh").symlink_to(program(request.param, request.param))
    return lambda seconds: subprocess.run(
        [shell, "-c", job._AWAIT_BELL.format(seconds) + "echo awake"],
        cwd=tmp_path,
        capture_output=True,
        timeout=60,
    )


def test_a_ring_that_came_before_the_listener_ends_its_wait(tmp_path, listen):
    Bell(tmp_path / "bell").ring()
    done = listen(600)
    assert (done.stdout, done.stderr) == (b"awake\n", b"")


def test_the_wait_ends_though_the_supervisor_has_died(tmp_path, listen):
    os.mkfifo(tmp_path / "bell")
    assert listen(0).stdout == b"awake\n"


@pytest.mark.parametrize("has_pipes", [True, False])
def test_the_host_polls_only_a_board_without_named_pipes(tiny, tmp_path, monkeypatch, has_pipes):
    python, pauses = faulty_python(tmp_path), []
    if not has_pipes:
        with python.with_name("sitecustomize.py").open("a") as hook:
            hook.write("def refuse(path):\n    raise PermissionError\nos.mkfifo = refuse\n")
    monkeypatch.setattr(job, "_pause_s", lambda *_: pauses.append(1) or 0.01)
    result = measure(Options(model=tiny, lengths="256", checks="none", python=str(python)))
    assert result.verdict.max_context == 256
    assert bool(pauses) != has_pipes
