"""Opens an authenticated SSH transport: through jump hosts, with keys, the agent or a password."""

import contextlib
import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import paramiko
from cryptography.exceptions import UnsupportedAlgorithm
from paramiko.pkey import UnknownKeyType

from edgectx.board.links.ssh import trust
from edgectx.board.links.ssh.config import Endpoint
from edgectx.board.links.ssh.proxy import through_command
from edgectx.util.errors import BoardError, LinkLostError

CONNECT_TIMEOUT_S = 20
_KEEPALIVE_S = 5
_MIN_TRIES_ALLOWED = 3
_DEFAULT_KEYS = ("id_ed25519", "id_ecdsa", "id_rsa")
LINK_FAULTS = (OSError, EOFError, paramiko.SSHException)

# With no handler, logging prints the tracebacks of paramiko's thread. Each is also raised, and explained.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


class LoginRefusedError(BoardError):
    pass


def _load_key(path: Path, password: str | None) -> paramiko.PKey | None:
    """None if it is no private key, or is locked with a passphrase that we lack."""
    # paramiko declares text here, but hands it to cryptography, which takes only bytes.
    passphrases: list[Any] = [None, password.encode()] if password else [None]
    for passphrase in passphrases:
        with contextlib.suppress(
            OSError,
            ValueError,
            TypeError,
            paramiko.SSHException,
            UnknownKeyType,
            UnsupportedAlgorithm,
        ):
            return paramiko.PKey.from_path(path, passphrase)
    return None


def _keys(endpoint: Endpoint, password: str | None, stack: ExitStack) -> Iterator[paramiko.PKey]:
    files = endpoint.identities or tuple(Path.home() / ".ssh" / name for name in _DEFAULT_KEYS)
    loaded = [_load_key(path, password) for path in files if os.path.exists(path)]
    yield from filter(None, loaded)
    # A locked identity may be in the agent.
    if not endpoint.identities_only or not all(loaded):
        with contextlib.suppress(paramiko.SSHException, OSError):
            agent = paramiko.Agent()
            stack.callback(agent.close)
            yield from agent.get_keys()


def _log_in(
    transport: paramiko.Transport, endpoint: Endpoint, password: str | None, stack: ExitStack
) -> None:
    def attempts() -> Iterator[tuple[str, Callable[[], Any]]]:
        # Development images often let root in with no password at all.
        yield "", partial(transport.auth_none, endpoint.user)
        # Before the keys: servers hang up after a few refusals, and an agent may hold many.
        if password is not None:
            yield "the password", partial(transport.auth_password, endpoint.user, password)
        for key in _keys(endpoint, password, stack):
            yield "the keys", partial(transport.auth_publickey, endpoint.user, key)

    refused: list[str] = []
    for what, attempt in attempts():
        try:
            attempt()
        except paramiko.SSHException as error:
            # Only after several refusals is hanging up the server's way to refuse.
            if "timeout" in str(error) or (not transport.is_active() and len(refused) < _MIN_TRIES_ALLOWED):
                raise
        if transport.is_authenticated():
            return
        refused.append(what)
        if not transport.is_active():
            break
    tried = " and ".join(filter(None, dict.fromkeys(refused)))
    raise LoginRefusedError(
        f"{endpoint} refused {tried}."
        if tried
        else f"{endpoint} wants a key or a password, and none was found.",
        "Check the user's name, and give the right --identity or --password-env, or use ssh-agent.",
    )


def _reach(endpoint: Endpoint, stack: ExitStack) -> Any:
    if endpoint.jump:
        # The board's password is not offered to the hosts on the way.
        jump = open_transport(endpoint.jump, None, stack)
        return jump.open_channel(
            "direct-tcpip", (endpoint.host, endpoint.port), ("", 0), timeout=CONNECT_TIMEOUT_S
        )
    if endpoint.proxy_command:
        return through_command(endpoint.proxy_command, stack)
    connection = stack.enter_context(
        socket.create_connection((endpoint.host, endpoint.port), CONNECT_TIMEOUT_S)
    )
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def _prefer_known_kinds(transport: paramiko.Transport, known: list[trust.KnownKey]) -> None:
    """A server has several host keys, and known_hosts may have only one of them."""
    kinds = {entry.kind for entry in known if not entry.revoked}
    if "ssh-rsa" in kinds:
        kinds |= {"rsa-sha2-512", "rsa-sha2-256"}
    options = transport.get_security_options()
    options.key_types = sorted(options.key_types, key=lambda kind: kind not in kinds)


def open_transport(endpoint: Endpoint, password: str | None, stack: ExitStack) -> paramiko.Transport:
    """Closing `stack` closes it, and whatever it runs through."""
    known = trust.known_keys(endpoint)
    try:
        transport = paramiko.Transport(_reach(endpoint, stack))
        stack.callback(transport.close)
        _prefer_known_kinds(transport, known)
        transport.start_client(timeout=CONNECT_TIMEOUT_S)
        trust.verify(endpoint, transport.get_remote_server_key(), known)
        _log_in(transport, endpoint, password, stack)
    except paramiko.ssh_exception.IncompatiblePeer as error:
        raise BoardError(
            f"{endpoint} offers only SSH algorithms that paramiko has dropped: {error}.",
            "Update the board's SSH server, or give it an ed25519 or ECDSA host key.",
        ) from error
    except (*LINK_FAULTS, UnicodeError) as error:  # The last is for a name that DNS can't hold.
        reason = getattr(error, "strerror", None) or str(error) or "it hung up"
        raise LinkLostError(
            f"cannot reach {endpoint}: {reason}.", "Check that the board is on, and its address right."
        ) from error
    # Without this, paramiko waits for ever on a board that has panicked.
    transport.set_keepalive(_KEEPALIVE_S)
    return transport
