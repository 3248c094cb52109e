"""~/.ssh/config, held against what OpenSSH makes of it."""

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


CONFIGS = {
    "no domains to try": "CanonicalizeHostname yes\nPort 2201",
    "a second reading": "CanonicalizeHostname yes\nHost rack\nHostName 127.0.0.1\nHost 127.*\nPort 2201",
    "canonical": "CanonicalizeHostname yes\nHostName 127.0.0.1\nMatch canonical all\nPort 2201",
    "a service's name": "Port http",
    "a folder among the included": "Include lab/*\nUser me",
    "an Include that finds nothing": "Include nothing/* ~/none\nUser me",
    "an Include under a Match": "HostName 127.0.0.1\nMatch host 127.*\nInclude lab/port",
    "an Include that ends in another host": "Host rack\nInclude lab/port\nUser me",
    "an apostrophe in a comment": "Host rack # Ann's\nUser me # it's mine\nMatch all # it's all\nPort 2201",
    "a hash in a name": "Host rack\nUser me#2",
    "quotes": 'Host "rack" \'other\'\n"Port" "2201"\nUser \'me too\'\nHostName 127."0".0.1',
    "an escaped space": "User me\\ too",
    "equals signs and tabs": "Host=rack\n\tPort\t=\t2201\nUSER=me",
    "a negated host": "Host * !rack\nPort 1\nHost !other\nPort 2\nHost r?ck\nPort 2201",
    "brackets": "Host [r]ack\nPort 1",
    "tokens": "HostName %h.lab\nMatch host rack.lab\nPort 2201",
    "a scope": "HostName fe80::1%%lo",
    "capitals": "Match host RACK\nPort 2201",
    "a command that succeeds": 'Match exec "test %h:%p = rack:22"\nPort 2201',
    "a command that fails": 'Match exec "exit 1"\nPort 1\nMatch !exec false\nPort 2201',
    "a missing command": "Match exec no-such-program-here\nPort 1",
    "two finals": "Match !final\nUser me\nMatch final\nUser other\nPort 2201",
    "unknown keywords": 'IgnoreUnknown UseKeychain\nUseKeychain yes\nSetEnv A="b c"\nSendEnv -LC_*\nUser me',
    "no proxy": "ProxyJump None\nProxyCommand false",
    "no command": "ProxyCommand none\nProxyJump gate",
    "a jump before a command": "Host rack\nProxyJump gate\nProxyCommand false",
    "a command before a jump": "ProxyCommand echo 100%% ~\nProxyJump gate",
    "an empty section": "Host other\nHost rack\nMatch all\nHost *\nPort 2201",
}


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_that_openssh_takes_gives_its_settings(home, name):
    (home / ".ssh/lab/old").mkdir(parents=True)
    (home / ".ssh/lab/port").write_text("Port 2202\nHost other\nUser wrong\n")
    (config := home / ".ssh/config").write_text(CONFIGS[name].replace("lab/", f"{home}/.ssh/lab/") + "\n")
    command = [program("ssh", "openssh-client"), "-G", "-F", config, "rack"]
    printed = subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL)
    theirs, ours = dict(line.partition(" ")[::2] for line in printed.splitlines()), resolve("rack")
    assert (ours.host, str(ours.port), ours.user) == (theirs["hostname"], theirs["port"], theirs["user"])
    assert (ours.proxy_command or "").replace("%", "%%") == theirs.get("proxycommand", "")
    assert (ours.jump is not None) == ("proxyjump" in theirs)


def test_a_key_s_name_may_hold_tokens_and_variables(home, monkeypatch):
    monkeypatch.setenv("KEYS", "/keys")
    (home / ".ssh/config").write_text('User me\nIdentityFile "${KEYS}/%r at %h"\nIdentityFile %d/other\n')
    assert list(map(str, resolve("rack").identities)) == ["/keys/me at rack", f"{home}/other"]


def test_a_board_is_reached_through_such_a_config(start_server, home):
    server = start_server()
    (home / ".ssh/config").write_text(
        f"Match originalhost=ci-*\n  Port 1\nHost rack\n  HostName 127.0.0.1\n  Port {server.port}\n"
        f"Match final all\n  User {USER}\n"
    )
    assert says_hello("ssh://rack", identity=str(server.key), host_key="any")
