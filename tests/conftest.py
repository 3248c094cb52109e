import contextlib
import os
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

from tests.support.adb_relay import AdbRelay
from tests.support.adbd import adb_board
from tests.support.console import Console
from tests.support.relay import Relay
from tests.support.sshd import SshServer
from tests.support.system import agent_processes
from tests.support.tiny import write_tiny

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

REAL_MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
# The tests move HOME, and the downloads should stay where they are.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
# Tests run side by side, and an engine's idle threads would spin on the cores that the others need.
os.environ["OMP_WAIT_POLICY"] = "passive"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test is a new user: no runs, no SSH settings, no agent."""
    home = tmp_path / "user"
    (home / ".ssh").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("EDGECTX_HOME", str(home / "edgectx"))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    # Tests run side by side, and would disturb each other's timings. With no /proc/stat none is retaken.
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(home))
    yield home
    for process in agent_processes(tmp_path):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return write_tiny(tmp_path_factory.mktemp("models") / "tiny.gguf")


@pytest.fixture(scope="session")
def smol(tmp_path_factory):
    """SmolLM2-135M-Instruct, which edgectx fetches, converts and quantizes."""
    import edgectx

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGECTX_HOME", str(tmp_path_factory.mktemp("smol")))
        return edgectx.prepare_model(REAL_MODEL, "Q4_0")


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(kind="openssh", **options):
        folder = tmp_path / f"server{len(servers)}"
        folder.mkdir()
        servers.append(SshServer(kind, folder, **options).start())
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(params=["openssh", "dropbear"])
def server(request, start_server):
    return start_server(request.param)


@pytest.fixture
def relay_to():
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(contextlib.closing(Relay(server.port)))


@pytest.fixture
def start_console(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda *shell, **options: stack.enter_context(
            contextlib.closing(Console(tmp_path / "console", *shell, **options))
        )


@pytest.fixture
def adbd(tmp_path, monkeypatch):
    """Nothing may speak adb without it: it moves the test into a private network."""
    for name in ("ANDROID_ADB_SERVER_HOST", "ANDROID_ADB_SERVER_PORT"):
        monkeypatch.delenv(name, raising=False)
    # Or adbutils would start a server of its own, if the board's had died.
    monkeypatch.setenv("ADBUTILS_ADB_PATH", "/bin/false")
    with adb_board(tmp_path / "adb") as board:
        yield board


@pytest.fixture
def adb_relay(adbd):
    with contextlib.ExitStack() as stack:
        yield lambda *manner: stack.enter_context(contextlib.closing(AdbRelay(*manner)))


@pytest.fixture
def write_profile(tmp_path):
    def write(text):
        (tmp_path / "lab.toml").write_text(text)
        return tmp_path / "lab.toml"

    return write


def pytest_collection_modifyitems(items):
    # For scripts/check_gate.py, which reads them from the JUnit file.
    for item in items:
        item.user_properties += [("planted", mark.args[0]) for mark in item.iter_markers("planted")]
