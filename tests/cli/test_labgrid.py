"""A real coordinator and exporter, with real SSH, a real ser2net and a power switch, all on loopback."""

import contextlib
import http.server
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

from tests.support.cli import finish, run, run_flags, start
from tests.support.faults import faulty_python
from tests.support.sshd import PASSWORD, USER
from tests.support.system import free_port, listening, program, wait_until

pytestmark = pytest.mark.slow
BIN = Path(sys.executable).parent


class Lab:
    def __init__(self, folder, stack):
        self._folder, self._stack, self.power = folder, stack, []
        self.coordinator = f"127.0.0.1:{(port := free_port())}"
        self.serve(BIN / "labgrid-coordinator", "-l", self.coordinator)
        wait_until(lambda: listening(port))

    def serve(self, *command):
        process = subprocess.Popen(
            command, cwd=self._folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)

    def client(self, *words):
        command = [BIN / "labgrid-client", "-x", self.coordinator, "-p", "board-1", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def switch(self, on_change=lambda _: None):
        lab = self

        class Switch(http.server.BaseHTTPRequestHandler):
            def do_PUT(self):
                lab.power.append(self.rfile.read(int(self.headers["Content-Length"])) == b"1")
                on_change(lab.power[-1])
                self.send_response(200)
                self.end_headers()

        server = self._stack.enter_context(http.server.HTTPServer(("127.0.0.1", 0), Switch))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self._stack.callback(server.shutdown)
        host = f"http://127.0.0.1:{server.server_port}/{{index}}"
        return {"NetworkPowerPort": {"model": "rest", "host": host, "index": 1}}

    def export(self, resources):
        (self._folder / "exporter.yaml").write_text(yaml.safe_dump({"board": resources}))
        self.serve(
            BIN / "labgrid-exporter",
            "-c",
            self.coordinator,
            "-n",
            "rack",
            "--hostname",
            "127.0.0.1",
            "exporter.yaml",
        )
        self.client("create")
        self.client("add-match", "rack/board/*")
        wait_until(lambda: len(self.client("resources").split()) == len(resources))

    @property
    def held(self):
        return "board-1" in self.client("who")

    def flags(self, query="", python=sys.executable):
        address = f"labgrid://board-1?coordinator={self.coordinator}{query}"
        return ["--board", address, "--host-key", "any", "--python", python]


@pytest.fixture
def lab(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Lab(tmp_path, stack)


def service(server):
    login = {"username": USER, "password": PASSWORD}
    return {"NetworkService": {"address": "127.0.0.1", "port": server.port, **login}}


def test_a_place_is_held_while_it_is_measured_and_freed_even_if_the_host_is_killed(
    lab, tiny, start_server, tmp_path
):
    lab.export(service(start_server()))
    python = faulty_python(tmp_path, "if size > 100 and once(): time.sleep(600)")
    process = start(*run_flags(tiny, "512", *lab.flags(python=python)))
    wait_until(python.with_name("once").exists)
    assert "the place board-1 is taken by " in run(tiny, "256", *lab.flags(), code=3).json["error"]
    assert lab.held
    process.send_signal(signal.SIGKILL)
    finish(process)
    wait_until(lambda: not lab.held)


def test_a_board_that_hangs_is_power_cycled_through_the_place(lab, tiny, start_server, tmp_path, home):
    server = start_server()
    lab.export(service(server) | lab.switch(lambda on: on and False in lab.power and server.start()))
    python = faulty_python(tmp_path, "if size > 100 and once(): time.sleep(3)")
    process = start(*run_flags(tiny, "512", *lab.flags(python=python), "--reconnect", "2s"))
    wait_until(python.with_name("once").exists)
    server.stop()
    outcome = finish(process, 0)
    assert (lab.power, outcome.json["board"]["link"]["place"], lab.held) == (
        [True, False, True],
        "board-1",
        False,
    )
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert PASSWORD not in outcome.stdout + outcome.stderr + kept.decode(errors="replace")


def test_the_console_of_a_place_that_the_user_holds_is_borrowed(lab, tiny, start_console, write_profile):
    console, port = start_console("busybox"), free_port()
    shutil.copy(tiny, console.home)
    accepter = f"connection: &c#  accepter: telnet(rfc2217,mode=server),tcp,127.0.0.1,{port}"
    connector = f"  connector: serialdev(nouucplock=true),{console.device},115200n81,local"
    lab.serve(program("ser2net", "ser2net"), "-d", "-n", "-Y", accepter, "-Y", connector)
    lab.export({"NetworkSerialPort": {"host": "127.0.0.1", "port": port}})
    assert "has no ssh" in run(tiny, "256", *lab.flags("&use=ssh"), code=3).json["error"]
    assert not lab.held
    lab.client("acquire")
    profile = write_profile('model_path = "~"')
    assert run(tiny, "256", "--board", profile, "--address", *lab.flags()[1:]).verdict["max_context"] == 256
    assert lab.held
