"""Match lines in ~/.ssh/config, held against what OpenSSH makes of them."""

import subprocess

import pytest

from edgectx.board.links.ssh.config import resolve
from tests.board.links.test_ssh import says_hello
from tests.support.sshd import USER
from tests.support.system import program


@pytest.mark.parametrize(
    "condition",
    [
        "host=ci-*",
        "host=127.*",
        "host = 127.0.0.1 originalhost=rack",
        'Host="127.*,other"',
        "!host=ci-*",
        "ORIGINALHOST other",
        "final all",
        "Final host 127.*",
        "!all",
        "all # every board",
        "originalhost rack # not version 2",
        "user version",
    ],
)
def test_a_match_applies_where_openssh_applies_it(home, condition):
    (config := home / ".ssh/config").write_text(
        f"Host rack\n  HostName 127.0.0.1\n  User version\nMatch {condition}\n  Port 2201\n"
    )
    # With -G it prints its settings, and connects to nothing.
    printed = subprocess.check_output(
        [program("ssh", "openssh-client"), "-G", "-F", config, "rack"], text=True
    )
    assert f"port {resolve('rack').port}" in printed.splitlines()


def test_a_board_is_reached_through_such_a_config(start_server, home):
    server = start_server()
    (home / ".ssh/config").write_text(
        f"Match originalhost=ci-*\n  Port 1\nHost rack\n  HostName 127.0.0.1\n  Port {server.port}\n"
        f"Match final all\n  User {USER}\n"
    )
    assert says_hello("ssh://rack", identity=str(server.key), host_key="any")
