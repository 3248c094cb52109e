import contextlib
import os
import subprocess
from pathlib import Path

import pytest

import edgectx
from edgectx.engines.server import client
from edgectx.util.paths import shipped_dir
from tests.support.busybox import APPLETS, small_busybox
from tests.support.standin import StandIn, start_command
from tests.support.system import conda_program, free_port, listening, wait_until


@pytest.fixture
def stand_in(tiny, monkeypatch):
    monkeypatch.setattr(client, "_PAUSES_S", (0.01,) * 5)
    with contextlib.ExitStack() as stack:
        yield lambda **faults: stack.enter_context(contextlib.closing(StandIn(tiny, **faults)))


@pytest.fixture
def gate(tiny, write_profile, stand_in):
    """512 tokens fit the stand-in's window, and 2k do not."""

    def measure(server="", address=None, options=None, **faults):
        standin = stand_in(**faults)
        profile = write_profile(
            f'address = "{address or standin.url}"\n[server]\nurl = "{standin.url}"\n{server}'
        )
        usual = {"model": tiny, "require": "2k", "lengths": "512", "max_ttft": "none", "checks": "none"}
        measure.requests = standin.faults.requests
        return edgectx.measure(edgectx.GateOptions(board=profile, **usual | (options or {})))

    return measure


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def started_gate(tiny, write_profile, port):
    """A gate on a stand-in that edgectx starts itself."""

    def measure(options, board="", **faults):
        server = f"url = \"http://127.0.0.1:{port}/v1\"\nstart = '''{start_command(port, **faults)} '''"
        profile = write_profile(f'address = "local"\n{board}\n[server]\n{server}\n')
        usual = {"model": tiny, "require": "1k", "max_ttft": "none", "checks": "none"}
        return edgectx.measure(edgectx.GateOptions(board=profile, **usual | options))

    return measure


@pytest.fixture
def llama_server():
    return conda_program("llama-server", "llama.cpp")


@pytest.fixture
def profile(write_profile, port, llama_server):
    """Flags for a board whose profile starts the real llama-server."""

    def write(flags="-c {context}", board='address = "local"', rest="", binary=None):
        command = f"{binary or llama_server} -m {{model}} --port {port} -t 1 {flags}"
        start = f"start = '''{command}'''\n" if flags is not None else ""
        return "--board", write_profile(
            f'{board}\n[server]\nurl = "http://127.0.0.1:{port}/v1"\n{start}{rest}'
        )

    yield write
    assert not listening(port), "a server was left running"


@pytest.fixture
def running(port, llama_server):
    with contextlib.ExitStack() as stack:

        def serve(model, *flags):
            command = [llama_server, "-m", model, "--port", str(port), "-t", "1", *flags]
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            wait_until(lambda: listening(port))
            return process

        yield serve


@pytest.fixture
def over_ssh(start_server, tmp_path):
    def board(applets=APPLETS, **options):
        server = start_server(shell=small_busybox(tmp_path, applets), **options)
        board.server = server
        return f'address = "{server.address}"\nidentity = "{server.key}"\nhost_key = "any"'

    return board


@pytest.fixture
def ollama(write_profile, port, monkeypatch):
    """The shipped profile, on a free port, with one thread and no way out."""
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{Path(conda_program('ollama')).parent}")
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{free_port()}")
    text = (shipped_dir("boards") / "ollama.toml").read_text().replace("18434", str(port))
    text = text.replace(r"FROM %s\\n", r"FROM %s\\nPARAMETER num_thread 1\\n")

    def flags(context="{context}", rest="", checks="none", model="{model}"):
        board = write_profile(text.replace("{context}", context).replace("{model}", str(model)) + rest)
        return "--board", board, "--address", "local", "--max-ttft", "none", "--checks", checks, "--json"

    yield flags
    assert not listening(port)
