"""The functions of supervisor.sh, called directly in a real shell."""

import json
import shlex
import subprocess
import sys

import psutil
import pytest

from edgectx.engines.server import census, on_board, readings
from edgectx.engines.server import supervisor as supervisor
from edgectx.engines.server.reply import Ending
from tests.support.system import listening, program

KEY = 's3cret "k3y" #1'


@pytest.fixture(params=["dash", "mksh"])
def call(tmp_path, request):
    def run(calls, real_memory=False, uptime="/proc/uptime", **environment):
        functions = supervisor._script().decode().partition('if [ "$lease" = reap ]')[0]
        functions = functions.replace("/proc/uptime", uptime)
        script = (functions if real_memory else functions.replace("/proc/$p/status", "status")) + calls
        command = [program(request.param, request.param), "-c", script, "sh", tmp_path, "60"]
        return subprocess.check_output(command, env=environment or None, text=True)

    return run


def test_a_peak_between_two_samples_is_kept_though_the_second_is_lower(call):
    status = "printf 'VmHWM: %s kB\\nVmRSS: %s kB\\n' >status"
    calls = f"roots=$$; {status} 100 100; watch; {status} 500 500; sample; {status} 900 400; look"
    assert (
        readings.memory(readings.parse_readings(call(f"{calls}; cat readings")), 0, 0)["peak_bytes"]
        == 900 * 1024
    )


def test_a_process_that_has_ended_is_seen_to_be_gone_from_within_a_trap(call):
    assert call(": & wait; trap 'about $! && echo alive || echo gone' TERM; kill $$; :") == "gone\n"


def test_the_available_memory_is_read_by_a_shell_that_counts_in_32_bits(call):
    first = readings.parse_readings(call("roots=$$; watch; cat readings"))[0]
    assert first.available * 1024 == pytest.approx(psutil.virtual_memory().available, rel=0.5)


def test_time_goes_forward_on_a_board_that_has_been_up_for_248_days(call, tmp_path):
    (tmp_path / "uptime").write_text("21474836.08 0\n")
    calls = "now; then=$t; echo 21474837.09 0 >uptime; now; [ $t -gt $then ] && echo $((t - then))"
    assert call(calls, uptime="uptime") == "101\n"


def test_a_request_s_start_is_told_in_the_board_s_uptime(call, tmp_path):
    (tmp_path / "uptime").write_text("21474840.25 0\n")
    calls = (
        'by_none() { echo 1 >ended; }; : >inbox; fetch none - - - - /dev/null "" 0 6000 9; echo "{$result}"'
    )
    how = json.loads(call(f"short='sleep 0.02' long=$short; {calls}", uptime="uptime"))
    assert how["epoch"] + how["began"] / 100 == 21474840.25


def test_a_process_s_time_beyond_32_bits_is_counted(call, tmp_path):
    fields = ["S", "1", *["0"] * 9, "2147483000", "1000", "3", "4", *["0"] * 30]
    (tmp_path / "stat").write_text(f"7 (a) b) {' '.join(fields)}\n")
    body = supervisor._script().decode().partition("census() {")[2].partition("\n}\n")[0]
    text = call(f"census() {{{body.replace('/proc/[0-9]*/stat', 'stat')}\n}}; census out; cat out")
    process = census._census(text).processes[7]
    assert (process.ticks, process.name) == (2147484000, "a) b")


@pytest.mark.parametrize(
    ("wget", "then", "status", "ending", "error"),
    [
        ("gnu", "", 200, Ending.WHOLE, None),
        ("gnu", "cut", 200, Ending.BROKEN, None),
        ("gnu", "fail", 500, Ending.WHOLE, "context deadline exceeded"),
        ("busybox", "", 200, Ending.WHOLE, None),
    ],
)
def test_wget_asks_once_and_does_not_show_the_key(
    call, stand_in, tmp_path, wget, then, status, ending, error
):
    key = KEY if wget == "gnu" else ""
    server = stand_in(key=key, window=0, then=then)
    real = program("wget", "wget") if wget == "gnu" else f"{program('busybox', 'busybox')} wget"
    (tmp_path / "wget").write_text(f'#!/bin/sh\necho "$@" >arguments\nexec {real} "$@"\n')
    (tmp_path / "wget").chmod(0o755)
    for name in ("cat", "mktemp", "printf", "rm", "sleep"):
        (tmp_path / name).symlink_to(program(name, "coreutils"))
    body = json.dumps({"messages": [{"role": "user", "content": "Hello."}]})
    url = shlex.quote(f"{server.url}/chat/completions")
    calls = f": >inbox; fetch $({on_board._FIND_CLIENT}) - - {url} - /dev/null {shlex.quote(body)} 0 6000 999"
    call(calls, PATH=str(tmp_path), EDGECTX_API_KEY=key)
    reply = on_board.read_stamped(
        (tmp_path / "reply").read_bytes(), (tmp_path / "complaints").read_text(), 99, 1
    )
    assert (reply.status, reply.ending, reply.error) == (status, ending, error)
    assert len(server.faults.requests) == 1
    assert KEY not in (tmp_path / "arguments").read_text()


# Its main thread ends, and another thread keeps the port and the memory.
THREADED = """
import ctypes, socket, sys, threading, time
listener, held = socket.create_server(("127.0.0.1", int(sys.argv[1]))), b"x" * 50_000_000
threading.Thread(target=time.sleep, args=(30,)).start()
ctypes.CDLL(None).pthread_exit(None)
"""


def test_a_server_whose_main_thread_has_ended_is_measured_and_stopped(call, port):
    command = shlex.quote(f"exec {shlex.join([sys.executable, '-c', THREADED, str(port)])}")
    zombie = "until read _ _ how _ </proc/$server/stat && [ $how = Z ]; do sleep 0.02; done"
    calls = f"lister=children_by_scan short='sleep 0.02'; serve a {command}; {zombie}; watch; halt"
    lines = call(f"{calls}; cat readings", real_memory=True)
    assert not listening(port)
    assert readings.memory(readings.parse_readings(lines), 0, 0)["peak_bytes"] > 50_000_000
