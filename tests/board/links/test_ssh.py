import contextlib
import io
import os
import socket
import subprocess
from pathlib import PurePosixPath

import pytest

from edgectx.board.links.ssh.config import resolve
from edgectx.board.links.ssh.link import SshLink
from edgectx.board.links.ssh.trust import known_keys
from edgectx.board.profile import Profile
from edgectx.util.errors import BoardError, InputError, LinkLostError
from tests.support.sshd import PASSWORD, USER, make_key
from tests.support.system import free_port, program, wait_until


@contextlib.contextmanager
def connected(address, password=None, **profile):
    with contextlib.closing(SshLink(Profile(address=address, **profile), password)) as link:
        link.connect()
        yield link


def says_hello(address, **options):
    with connected(address, **options) as link:
        return link.run("echo hello", timeout_s=30).text == "hello"


@pytest.fixture
def link(server):
    with connected(server.address, identity=str(server.key), host_key="any") as link:
        yield link


def test_status_and_both_streams_come_back_apart(link):
    done = link.run("printf 'a\\0b'; echo \"it's\" >&2; exit 7", timeout_s=30)
    assert (done.status, done.stdout, done.stderr) == (7, b"a\0b", b"it's\n")


def test_ten_mib_on_each_stream_do_not_stall(link):
    done = link.run("head -c 10485760 /dev/zero >&2; head -c 10485760 /dev/zero", timeout_s=120)
    assert len(done.stdout) == len(done.stderr) == 10 * 2**20


def test_a_command_that_never_ends_meets_its_deadline(link):
    with pytest.raises(LinkLostError, match="no answer"):
        link.run("sleep 5", timeout_s=0.2)


def test_a_tunnel_whose_link_breaks_fails_as_a_socket_does(link, server):
    with contextlib.closing(link.open_connection("127.0.0.1", server.port)) as tunnel:
        link._transport.sock.shutdown(socket.SHUT_WR)
        with pytest.raises(OSError, match=r"link broke|closed"):
            tunnel.sendall(b"hello")


def test_ctrl_c_is_not_lost_when_the_link_breaks_with_it(link, monkeypatch):
    def interrupted(channel, timeout_s):
        channel.transport.sock.shutdown(socket.SHUT_WR)
        raise KeyboardInterrupt

    monkeypatch.setattr(link, "_finish", interrupted)
    with pytest.raises(KeyboardInterrupt):
        link.run("sleep 1", timeout_s=30)


def test_a_full_disk_is_named(link):
    with pytest.raises(BoardError, match="disk is full"):
        link.append(io.BytesIO(bytes(2**23)), PurePosixPath("/dev/full"), lambda _: None)


def test_an_upload_comes_through_forced_rekeying(start_server, tmp_path):
    server, content = start_server(options=["RekeyLimit=512K"]), os.urandom(2**23)
    with connected(server.address, identity=str(server.key), host_key="any") as link:
        link.append(io.BytesIO(content), PurePosixPath(tmp_path / "copy"), lambda _: None)
    assert (tmp_path / "copy").read_bytes() == content


def test_a_login_script_s_greeting_is_not_output(start_server, tmp_path):
    (shell := tmp_path / "chatty").write_text('#!/bin/sh\necho Welcome\nexec sh "$@"\n')
    shell.chmod(0o755)
    server = start_server(shell=shell)
    assert says_hello(server.address, identity=str(server.key), host_key="any")


def test_password(server):
    assert says_hello(server.address, password=PASSWORD, host_key="any")


@pytest.mark.parametrize("kind", ["rsa", "ecdsa", "ed25519"])
def test_default_key_files_are_tried(server, home, kind):
    server.authorize(make_key(home / ".ssh" / f"id_{kind}", kind))
    assert says_hello(server.address, host_key="any")


def test_a_locked_key_opens_with_the_password(start_server, tmp_path):
    server = start_server()
    server.authorize(key := make_key(tmp_path / "locked", passphrase="open sesame"))
    assert says_hello(server.address, identity=str(key), password="open sesame", host_key="any")
    with pytest.raises(BoardError, match="none was found"):
        says_hello(server.address, identity=str(key), host_key="any")


def test_agent(server, tmp_path_factory, monkeypatch):
    address = tmp_path_factory.mktemp("a") / "s"
    agent = subprocess.Popen(
        [program("ssh-agent", "openssh-client"), "-Da", address], stdout=subprocess.DEVNULL
    )
    try:
        wait_until(address.exists)
        monkeypatch.setenv("SSH_AUTH_SOCK", str(address))
        subprocess.run(["ssh-add", "-q", server.key], check=True)
        assert says_hello(server.address, host_key="any")
    finally:
        agent.terminate()
        agent.wait()


def test_the_three_host_key_policies_before_and_after_a_flash(server, home):
    def works(policy):
        return says_hello(server.address, identity=str(server.key), host_key=policy)

    with pytest.raises(BoardError, match="is unknown"):
        works(None)
    assert works("accept-new")
    assert works("strict")
    server.stop()
    server.new_host_key()
    server.start()
    for policy in ("strict", "accept-new"):
        with pytest.raises(BoardError, match="has changed"):
            works(policy)
    assert works("any")
    assert not (home / ".ssh/known_hosts").exists()


def test_hashed_and_revoked_entries_of_the_user_s_known_hosts(start_server, home):
    server, known = start_server(), home / ".ssh/known_hosts"
    known.write_text(f"# a comment\n{server.known_hosts_line}pi5.lab {server.public_key}\n")
    subprocess.run(["ssh-keygen", "-q", "-H", "-f", known], check=True, capture_output=True)
    assert says_hello(server.address, identity=str(server.key))
    assert known_keys(resolve("ssh://Pi5.lab"))
    known.write_text(f"@revoked * {server.public_key}\n")
    with pytest.raises(BoardError, match="revoked"):
        says_hello(server.address, identity=str(server.key), host_key="any")


def test_an_alias_in_an_included_file_behind_a_jump_host(start_server, home):
    jump, board = start_server("openssh"), start_server("dropbear")
    (home / ".ssh/known_hosts").write_text(jump.known_hosts_line + board.known_hosts_line)
    (home / ".ssh/config").write_text(f"Include lab/*.conf\nUser {USER}\nHost *\n  HostName 127.0.0.1\n")
    (home / ".ssh/lab").mkdir()
    (home / ".ssh/lab/rack.conf").write_text(
        f"Host Rack-3\n  Port {board.port} # the third shelf\n  IdentityFile {board.key}\n  ProxyJump gate\n"
        f"Host gate\n  Port={jump.port}\n  IdentityFile {jump.key}\n"
    )
    with connected("ssh://Rack-3") as link:
        assert link.run("echo $HOME", timeout_s=30).text == str(board.home)
    assert "Accepted publickey" in (jump.folder / "log").read_text()


def test_proxy_command(start_server, home):
    server = start_server()
    relay = f"head -c 100000 /dev/zero >&2; exec {program('busybox', 'busybox')} nc %h %p"
    (home / ".ssh/config").write_text(f"Host 127.0.0.1\n  Port {free_port()}\n  ProxyCommand {relay}\n")
    assert says_hello(server.address, identity=str(server.key), host_key="any")


def test_a_proxy_command_that_ends_is_seen_at_once(home):
    (home / ".ssh/config").write_text("ProxyCommand true")
    with pytest.raises(LinkLostError, match=r"banner|hung up|Broken pipe"):
        says_hello("ssh://127.0.0.1")


def test_a_config_from_notepad_keeps_its_first_line_and_its_windows_paths(home):
    lines = ["Port 2222", 'UserKnownHostsFile "C:\\Users\\李 雷\\hosts"', "Match tagged other", "User wrong"]
    (home / ".ssh/config").write_text(
        "\n".join([*lines, "Host *", "User right"]), "utf-8-sig", newline="\r\n"
    )
    found = resolve("board")
    assert (found.port, found.user, str(found.known_hosts[0])) == (2222, "right", "C:\\Users\\李 雷\\hosts")


def test_a_host_user_with_no_name_can_log_in(monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.setenv(name, "")
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 2)
    assert resolve("ssh://pi@board").user == "pi"


def test_an_include_under_another_host_does_not_apply(home):
    (home / ".ssh/config").write_text("Host other\n  Include extra\nHost *\n  User me\n")
    (home / ".ssh/extra").write_text("Host *\n  Port 2222\n")
    assert (resolve("board").port, resolve("other").port, resolve("ssh://you@[::1]:23").host) == (
        22,
        2222,
        "::1",
    )


@pytest.mark.parametrize("config", ["Include config", "Host *\n  ProxyJump gate", "Port twenty"])
def test_a_broken_ssh_config_is_named(home, config):
    (home / ".ssh/config").write_text(config)
    with pytest.raises(InputError, match=r"\.ssh/config"):
        resolve("board")


def test_a_board_that_is_off_is_a_lost_link():
    with pytest.raises(LinkLostError, match="Connection refused"):
        says_hello(f"ssh://127.0.0.1:{free_port()}")
