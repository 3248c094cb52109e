"""The SSH link. It needs only `sh` and `cat` on the board: no SFTP, no scp, no root."""

import contextlib
import dataclasses
import select
import threading
import time
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

import paramiko

from edgectx.board.links.link import (
    BLOCK_BYTES,
    Completed,
    Connection,
    Link,
    NoTunnelError,
    OnBytes,
    quote,
    write_failed,
)
from edgectx.board.links.ssh.config import resolve
from edgectx.board.links.ssh.login import CONNECT_TIMEOUT_S, LINK_FAULTS, LoginRefusedError, open_transport
from edgectx.board.profile import Profile
from edgectx.util.errors import InputError, LinkLostError
from edgectx.util.paths import user_path

# Login scripts may print a greeting before the command's own output.
_START = "edgectx-output:"
_STALLED_TRANSFER_S = 120


class _Tunnel:
    """Where the link breaks, a channel raises EOFError or SSHException, even from `recv` and `close`."""

    def __init__(self, channel: paramiko.Channel) -> None:
        self._channel = channel

    @contextlib.contextmanager
    def _like_a_socket(self) -> Iterator[paramiko.Channel]:
        try:
            yield self._channel
        except (EOFError, paramiko.SSHException) as error:
            raise ConnectionResetError("the link broke") from error

    def settimeout(self, seconds: float) -> None:
        self._channel.settimeout(seconds)

    def sendall(self, data: bytes) -> None:
        with self._like_a_socket() as channel:
            channel.sendall(data)

    def recv(self, most: int) -> bytes:
        with self._like_a_socket() as channel:
            return channel.recv(most)

    def close(self) -> None:
        with contextlib.suppress(*LINK_FAULTS):
            self._channel.close()


class SshLink(Link):
    def __init__(self, profile: Profile, password: str | None) -> None:
        super().__init__()
        endpoint = resolve(profile.address, profile.user)
        if profile.identity:
            identity = user_path(profile.identity)
            if not identity.is_file():
                raise InputError(f"there is no SSH key at {identity}.", "Check --identity, or the profile.")
            if identity.suffix.lower() == ".ppk":
                raise InputError(
                    f"{identity} is a PuTTY key.", "In PuTTYgen: Conversions, Export OpenSSH key."
                )
            endpoint = dataclasses.replace(endpoint, identities=(identity,), identities_only=True)
        self._endpoint = dataclasses.replace(
            endpoint, host_key_policy=profile.host_key or endpoint.host_key_policy
        )
        self._password = password
        self._stack = contextlib.ExitStack()
        self._transport: paramiko.Transport | None = None

    def connect(self) -> None:
        self.close()
        try:
            self._transport = open_transport(self._endpoint, self._password, self._stack)
        except LoginRefusedError as refusal:
            # It worked before, and a board that is still booting turns logins away.
            if self.details:
                raise LinkLostError(refusal.cause, refusal.remedy) from refusal
            raise
        self.details = {
            "host_key": self._transport.get_remote_server_key().fingerprint,
            "server": self._transport.remote_version,
        }

    def close(self) -> None:
        self._transport = None
        self._stack.close()

    def _lost(self, reason: str) -> LinkLostError:
        return LinkLostError(
            f"lost the link to {self._endpoint}: {reason}.", "Check the board and the network."
        )

    @contextlib.contextmanager
    def _watchdog(self, seconds: float) -> Iterator[None]:
        """paramiko waits without limit for the answer to a request, and for a socket that takes no more."""
        assert self._transport
        timer = threading.Timer(seconds, self._transport.close)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    @contextlib.contextmanager
    def _channel(self, command: str) -> Iterator[paramiko.Channel]:
        if self._transport is None:
            raise self._lost("it is not connected")
        # The login shell may be anything, so it only starts `sh`.
        script = f"printf {_START}; LC_ALL=C; export LC_ALL; {command}"
        try:
            channel = self._transport.open_session(timeout=CONNECT_TIMEOUT_S)
            with self._watchdog(CONNECT_TIMEOUT_S):
                channel.exec_command(f"sh -c {quote(script)}")
            try:
                yield channel
            finally:
                # On a link that has just broken this raises, which must not take the place of a Ctrl-C.
                with contextlib.suppress(*LINK_FAULTS):
                    channel.close()
        except LINK_FAULTS as error:
            raise self._lost(str(error) or "it hung up") from error

    def _finish(self, channel: paramiko.Channel, timeout_s: float) -> Completed:
        """Drains both streams together: a full window on either would stall the other."""
        stdout, stderr, give_up = bytearray(), bytearray(), time.monotonic() + timeout_s
        while True:
            ended = channel.eof_received or channel.closed
            while channel.recv_ready():
                stdout += channel.recv(BLOCK_BYTES)
            while channel.recv_stderr_ready():
                stderr += channel.recv_stderr(BLOCK_BYTES)
            if ended:
                break
            if time.monotonic() > give_up:
                raise self._lost(f"no answer in {timeout_s:.0f} s")
            select.select([channel], [], [], 1)
        channel.status_event.wait(max(1, give_up - time.monotonic()))
        if channel.exit_status < 0:
            raise self._lost("a command ended with no exit status")
        greeting, started, output = bytes(stdout).partition(_START.encode())
        return Completed(channel.exit_status, output if started else greeting, bytes(stderr))

    def open_connection(self, host: str, port: int) -> Connection:
        if self._transport is None:
            raise self._lost("it is not connected")
        try:
            channel = self._transport.open_channel(
                "direct-tcpip", (host, port), ("127.0.0.1", 0), timeout=CONNECT_TIMEOUT_S
            )
        except paramiko.ChannelException as refusal:
            if refusal.code == paramiko.common.OPEN_FAILED_CONNECT_FAILED:
                raise ConnectionRefusedError from refusal
            raise NoTunnelError from refusal
        except LINK_FAULTS as error:
            raise self._lost(str(error) or "it hung up") from error
        return _Tunnel(channel)

    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        with self._channel(command) as channel:
            if secret is not None:
                # A command that has no use for it may have ended already. A broken link shows below.
                with contextlib.suppress(OSError), self._watchdog(timeout_s):
                    channel.sendall(f"{secret}\n".encode())
            return self._finish(channel, timeout_s)

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        with self._channel(f"cat >> {quote(path)}") as channel:
            try:
                while not channel.exit_status_ready() and (block := source.read(BLOCK_BYTES)):
                    with self._watchdog(_STALLED_TRANSFER_S):
                        channel.sendall(block)
                    on_bytes(len(block))
                channel.shutdown_write()
            except OSError:
                # `cat` may have quit on a full disk, which its complaint then tells.
                if not channel.closed:
                    raise
            done = self._finish(channel, _STALLED_TRANSFER_S)
        if done.status:
            raise write_failed(path, done.complaint)
