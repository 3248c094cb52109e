"""A server's key is never among a process's arguments."""

import base64
import contextlib

import pytest

from edgectx import InputError
from edgectx.board.links.serial.link import SerialLink
from edgectx.board.profile import Profile
from edgectx.engines.server.key import require_out_of_arguments
from edgectx.util.errors import BoardError
from tests.support.cli import run
from tests.support.standin import start_command
from tests.support.system import program

KEY = "s3cret-k3y"


@pytest.fixture
def recorded(tmp_path):
    """A folder of tools that note their arguments. `sh` is mksh, whose printf is a program."""
    (tools := tmp_path / "recorded").mkdir()
    for name in ("sh", "printf", "cat", "curl", "setsid", "base64"):
        real = program("mksh", "mksh") if name == "sh" else program(name, name)
        (tools / name).write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/arguments\nexec {real} "$@"\n')
        (tools / name).chmod(0o755)
    return tools


@pytest.mark.slow
@pytest.mark.parametrize("link", ["local", "ssh"])
def test_the_key_reaches_the_server_and_prepare_in_no_argument(
    tiny, tmp_path, port, write_profile, start_server, recorded, monkeypatch, link
):
    monkeypatch.setenv("LAB_KEY", KEY)
    monkeypatch.setenv("PATH", str(recorded), prepend=":")
    flags = ()
    if link == "ssh":
        (login := tmp_path / "login").write_text(
            f'#!/bin/sh\nunset LAB_KEY; PATH={recorded}:$PATH exec {recorded}/sh "$@"\n'
        )
        login.chmod(0o755)
        flags = ("--address", *start_server(shell=login).flags()[1:])
    server = f'url = "http://127.0.0.1:{port}/v1"\nrequests = "board"\napi_key_env = "LAB_KEY"\n'
    server += f"start = '''{start_command(port, key_env='LAB_KEY')} '''\n"
    prepare = f"prepare = 'echo $LAB_KEY >{tmp_path}/prepared'"
    run(tiny, "512", "--board", write_profile(f'address = "local"\n[server]\n{server}{prepare}'), *flags)
    arguments = (tmp_path / "arguments").read_text()
    assert (tmp_path / "prepared").read_text() == f"{KEY}\n"
    assert "prepared" in arguments
    assert KEY not in arguments


@pytest.mark.parametrize("shell", ["bash", "busybox", "minimal"])
def test_a_secret_crosses_the_console_as_standard_input(start_console, shell):
    secret = "a 'k3y' \\n %s $x " * 80
    with contextlib.closing(SerialLink(Profile(address=start_console(shell).address), None)) as link:
        link.connect()
        done = link.run('cat; cat /proc/$$/cmdline | tr "\\0" " " >&2', timeout_s=30, secret=secret)
        assert (done.stdout.decode(), b"k3y" in done.stderr) == (f"{secret}\n", False)
        assert link.run("cat; echo next", timeout_s=30).text == "next"


def test_a_console_whose_printf_is_a_program_is_sent_no_secret(start_console, recorded, tmp_path):
    console = start_console("bash")
    console.type(f"PATH={recorded}:$PATH\n".encode())
    with contextlib.closing(SerialLink(Profile(address=console.address), None)) as link:
        link.connect()
        with pytest.raises(BoardError, match="would show in the process list"):
            link.run("cat", timeout_s=30, secret=KEY)
    assert base64.b64encode(KEY.encode())[:12] not in (tmp_path / "arguments").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "llama-server --api-key $LAB_KEY",
        "llama-server --api-key=typed-out",
        'cd /opt && A=1 serve \\\n --token "${LAB_KEY}"',
        "env LLAMA_API_KEY=$LAB_KEY llama-server",
        'echo loading\ncurl -H "Authorization: Bearer $LAB_KEY" localhost',
    ],
)
def test_a_command_that_would_show_the_key_is_refused(command):
    with pytest.raises(InputError, match="process list"):
        require_out_of_arguments("LAB_KEY", "server.start", command)


@pytest.mark.parametrize(
    "command",
    [
        'LLAMA_API_KEY="$LAB_KEY" llama-server -m {model}',
        "cd /opt; export LLAMA_API_KEY=$LAB_KEY\nexec llama-server --api-key-file $LAB_KEY_FILE",
        'if [ -n "$LAB_KEY" ]; then echo "Authorization: Bearer $LAB_KEY" | curl -H @- localhost; fi',
    ],
)
def test_a_command_may_pass_the_key_in_the_environment_or_a_pipe(command):
    assert require_out_of_arguments("LAB_KEY", "server.start", command) is None
