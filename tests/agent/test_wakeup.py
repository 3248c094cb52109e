"""The host waits for a step's end on the board, where the board lets it."""

import os
import subprocess

import pytest

from edgectx import Options, measure
from edgectx.agent.wakeup import WakeupFifo
from edgectx.board import job
from edgectx.board.links.link import quote
from tests.support.faults import faulty_python
from tests.support.system import program


@pytest.fixture(params=["dash", "bash", "busybox", "mksh"])
def shell(request, tmp_path):
    (tmp_path / "sh").symlink_to(program(request.param, request.param))
    return tmp_path / "sh"


@pytest.fixture
def listen(shell, tmp_path):
    return lambda seconds: subprocess.run(
        [shell, "-c", job._AWAIT_WAKEUP.format(seconds) + "echo awake"],
        cwd=tmp_path,
        capture_output=True,
        timeout=60,
    )


def test_a_ring_that_came_before_the_listener_ends_its_wait(tmp_path, listen):
    WakeupFifo(tmp_path / "wakeup").wake()
    done = listen(600)
    assert (done.stdout, done.stderr) == (b"awake\n", b"")


def test_the_wait_ends_though_the_supervisor_has_died(tmp_path, listen):
    os.mkfifo(tmp_path / "wakeup")
    assert listen(0).stdout == b"awake\n"


def test_the_wait_lasts_until_the_ring(tmp_path, shell):
    wakeup = WakeupFifo(tmp_path / "wakeup")
    with subprocess.Popen([shell, "-c", job._AWAIT_WAKEUP.format(60)], cwd=tmp_path) as listener:
        with pytest.raises(subprocess.TimeoutExpired):
            listener.wait(0.3)
        wakeup.wake()
        assert listener.wait(30) == 0


def test_a_board_that_cannot_wait_is_not_asked_without_a_pause(tiny, monkeypatch):
    pauses = []
    monkeypatch.setattr(job, "_AWAIT_WAKEUP", ": {}; ")
    monkeypatch.setattr(job, "_pause_s", lambda *_: pauses.append(1) or 0.01)
    assert measure(Options(model=tiny, lengths="256", checks="none")).verdict.max_context == 256
    assert pauses


@pytest.mark.parametrize("has_pipes", [True, False])
def test_the_host_polls_only_a_board_without_named_pipes(tiny, tmp_path, monkeypatch, has_pipes):
    python = faulty_python(tmp_path)
    if not has_pipes:
        with python.with_name("sitecustomize.py").open("a") as hook:
            hook.write("def refuse(path):\n    raise PermissionError\nos.mkfifo = refuse\n")
    monkeypatch.setattr(job, "_AWAIT_WAKEUP", f": >{quote(tmp_path / 'waited')}; {job._AWAIT_WAKEUP}")
    result = measure(Options(model=tiny, lengths="256", checks="none", python=str(python)))
    assert result.verdict.max_context == 256
    assert (tmp_path / "waited").exists() == has_pipes
