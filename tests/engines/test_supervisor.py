"""The functions of supervisor.sh, called directly in a real shell."""

import json
import shlex
import subprocess

import pytest

from edgectx.engines.server import keeper, on_board, readings
from edgectx.engines.server.reply import Ending
from tests.support.system import program

KEY = 's3cret "k3y" #1'


@pytest.fixture
def call(tmp_path):
    def run(calls, **environment):
        functions = keeper._script().decode().partition('if [ "$lease" = reap ]')[0]
        script = functions.replace("/proc/$p/status", "status") + calls
        command = [program("sh", "dash"), "-c", script, "sh", tmp_path, "60"]
        return subprocess.check_output(command, env=environment or None, text=True)

    return run


def test_a_peak_between_two_samples_is_kept_though_the_second_is_lower(call):
    status = "printf 'VmHWM: %s kB\\nVmRSS: %s kB\\n' >status"
    calls = f"roots=$$; {status} 100 100; watch; {status} 500 500; sample; {status} 900 400; look"
    assert (
        readings.memory(readings.parse_readings(call(f"{calls}; cat readings")), 0, 0)["peak_bytes"]
        == 900 * 1024
    )


@pytest.mark.parametrize(
    ("wget", "then", "status", "ending", "error"),
    [
        ("gnu", "", 200, Ending.WHOLE, None),
        ("gnu", "cut", 200, Ending.BROKEN, None),
        ("gnu", "fail", 500, Ending.WHOLE, "context deadline exceeded"),
        ("busybox", "", 200, Ending.WHOLE, None),
    ],
)
def test_wget_asks_once_and_only_busybox_s_shows_the_key(
    call, stand_in, tmp_path, wget, then, status, ending, error
):
    server = stand_in(key=KEY, window=0, then=then)
    real = program("wget", "wget") if wget == "gnu" else f"{program('busybox', 'busybox')} wget"
    (tmp_path / "wget").write_text(f'#!/bin/sh\necho "$@" >arguments\nexec {real} "$@"\n')
    (tmp_path / "wget").chmod(0o755)
    for name in ("cat", "mktemp", "rm", "sleep"):
        (tmp_path / name).symlink_to(program(name, "coreutils"))
    body = json.dumps({"messages": [{"role": "user", "content": "Hello."}]})
    url = shlex.quote(f"{server.url}/chat/completions")
    calls = f": >inbox; fetch $({on_board._FIND_CLIENT}) - - {url} - /dev/null {shlex.quote(body)} 0 6000 999"
    call(calls, PATH=str(tmp_path), EDGECTX_API_KEY=KEY)
    reply = on_board.read_stamped(
        (tmp_path / "reply").read_bytes(), (tmp_path / "complaints").read_text(), 99, 1
    )
    assert (reply.status, reply.ending, reply.error) == (status, ending, error)
    assert len(server.faults.requests) == 1
    assert (KEY in (tmp_path / "arguments").read_text()) == (wget == "busybox")
