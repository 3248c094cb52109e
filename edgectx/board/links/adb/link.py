"""The adb link. It needs only `sh` and a few of toybox's or BusyBox's tools on the board, and no root."""

import contextlib
import secrets
import select
import socket
import struct
import subprocess
import time
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

from adbutils import AdbClient, AdbConnection, AdbError

from edgectx.board.links.adb.devices import CONNECT_TIMEOUT_S, ready_device, serial_in
from edgectx.board.links.adb.framing import framed, has_ended, unframed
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
from edgectx.util.errors import BoardError, LinkLostError
from edgectx.util.units import KIB, MIB

# An old adbd takes 4096 bytes, with the service's name.
_LONGEST_COMMAND_BYTES = 4000
_PACKET_BYTES = 64 * KIB
_PIECE_BYTES = 16 * MIB
_STALLED_TRANSFER_S = 120
_FAULTS = (AdbError, OSError, EOFError)
_ANDROID_S_FOLDER = "/data/local/tmp"
# adbd answers long before Android has started its services, which would then compete with a timing.
# A system that has been up for three minutes and says that it is booting has had them stopped.
_LOOK = f"""read up _ </proc/uptime
[ -n "$(getprop ro.build.fingerprint)" ] && [ "$(getprop sys.boot_completed)" != 1 ] &&
[ "${{up%.*}}" -lt 180 ] && echo booting && exit
for d in {_ANDROID_S_FOLDER} /tmp /dev/shm "$HOME"; do [ -w "$d" ] && echo "$d" && exit; done; echo /tmp"""


def _hang_up(stream: AdbConnection) -> None:
    # The stream's own `close` sleeps for 10 ms.
    stream.conn.close()


class AdbLink(Link):
    def __init__(self, address: str) -> None:
        super().__init__()
        self._serial = serial_in(address)
        self._client = AdbClient(socket_timeout=CONNECT_TIMEOUT_S)
        # An idle stream, which ends when the device is lost. The adb server reconnects without a word, and
        # a request that was cut off meanwhile would be blamed on the engine.
        self._sentinel: AdbConnection | None = None
        self._temporary = PurePosixPath("/tmp")

    def connect(self) -> None:
        self.close()
        try:
            self._client.server_version()
        except (*_FAULTS, subprocess.SubprocessError) as error:
            raise LinkLostError(
                f"cannot start the adb server: {error}.",
                "Install adb (Android's platform tools), and try `adb start-server`.",
            ) from error
        with self._losing_the_link():
            # From here on the address means this device, whatever else is plugged in.
            self._serial = ready_device(self._client, self._serial)
            self._sentinel = self._open("sync:")
        said = self.run(_LOOK, timeout_s=CONNECT_TIMEOUT_S).text
        if said == "booting":
            self.close()
            raise LinkLostError(f"{self._serial} is still booting.", "--wait 2m waits for it.")
        self._temporary = PurePosixPath(said)
        if said == _ANDROID_S_FOLDER:
            self.default_workdir = f"{_ANDROID_S_FOLDER}/edgectx"
        self.details = {"adb_serial": self._serial}

    def close(self) -> None:
        if self._sentinel:
            _hang_up(self._sentinel)
        self._sentinel = None

    def _lost(self, reason: str) -> LinkLostError:
        return LinkLostError(
            f"lost the adb link to {self._serial}: {reason}.", "Check the board, and its cable or network."
        )

    @contextlib.contextmanager
    def _losing_the_link(self) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            raise self._lost(str(error).partition("\n")[0].rstrip(".") or "it hung up") from error

    def _require_connected(self) -> None:
        if self._sentinel is None or select.select([self._sentinel.conn], [], [], 0)[0]:
            raise self._lost("it was disconnected")

    def _open(self, service: str) -> AdbConnection:
        stream = self._client.make_connection()
        try:
            stream.conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for request in (f"host:transport:{self._serial}", service):
                stream.send_command(request)
                stream.check_okay()
        except BaseException:
            _hang_up(stream)
            raise
        return stream

    @contextlib.contextmanager
    def _stream(self, service: str) -> Iterator[AdbConnection]:
        self._require_connected()
        with self._losing_the_link():
            stream = self._open(service)
            try:
                yield stream
            finally:
                _hang_up(stream)

    def open_connection(self, host: str, port: int) -> Connection:
        """As `adb forward` does, but with no port on the host that others could use."""
        if host not in ("127.0.0.1", "localhost"):
            raise NoTunnelError
        self._require_connected()
        try:
            connection: Connection = self._open(f"tcp:{port}").conn
        except _FAULTS as refusal:
            # A closed port and a dying adbd look alike.
            self.run(":", timeout_s=CONNECT_TIMEOUT_S)
            raise ConnectionRefusedError from refusal
        return connection

    def _exchange(self, text: str, mark: str, timeout_s: float, secret: str | None) -> Completed:
        reply, unsent, give_up = bytearray(), secret, time.monotonic() + timeout_s
        with self._stream(f"shell:{text}") as stream:
            while not has_ended(reply, mark):
                if not select.select([stream.conn], [], [], max(0, give_up - time.monotonic()))[0]:
                    raise self._lost(f"no answer in {timeout_s:.0f} s")
                if not (block := stream.recv(BLOCK_BYTES)):
                    break
                reply += block
                # After the first mark's line, so that its echo is where `unframed` looks for it.
                if unsent is not None and b"\n" in reply.partition(mark.encode())[2]:
                    stream.conn.sendall(f"{unsent}\n".encode())
                    unsent = None
        if done := unframed(bytes(reply), mark, secret):
            return done
        raise self._lost("a command ended with no exit status")

    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        mark = f"edgectx-{secrets.token_hex(8)}:"
        text = framed(command, mark, reads_input=secret is not None)
        if len(text.encode()) > _LONGEST_COMMAND_BYTES:
            text = framed(self._as_a_file(command), mark, reads_input=secret is not None)
        return self._exchange(text, mark, timeout_s, secret)

    def _as_a_file(self, command: str) -> str:
        """A short command that runs this one, and then removes it from the board."""
        # A hook may hold a secret, and adbd lets everybody read a file that is pushed.
        folder = self._temporary / f"edgectx-{secrets.token_hex(8)}"
        made = self.run(f"mkdir -m 700 {quote(folder)}", timeout_s=CONNECT_TIMEOUT_S)
        if made.status:
            raise BoardError(
                f"cannot write in {self._temporary} on {self._serial}: {made.complaint}.",
                "A long command is kept there while it runs. Make room, or mount a tmpfs on /tmp.",
            )
        self._push(command.encode(), folder / "command", lambda _: None)
        return f"sh {quote(folder / 'command')}; s=$?; rm -rf {quote(folder)}; exit $s"

    def _push(self, content: bytes, path: PurePosixPath, on_bytes: OnBytes) -> None:
        """adbutils's own push has no time limit, and drops the reason for a failure."""
        name = f"{path},{0o100600}".encode()
        with self._stream("sync:") as stream:
            stream.conn.settimeout(_STALLED_TRANSFER_S)
            # adbd may refuse the file and hang up before the end. Its answer then says why.
            with contextlib.suppress(ConnectionError):
                stream.conn.sendall(b"SEND" + struct.pack("<I", len(name)) + name)
                for start in range(0, len(content), _PACKET_BYTES):
                    packet = content[start : start + _PACKET_BYTES]
                    stream.conn.sendall(b"DATA" + struct.pack("<I", len(packet)) + packet)
                    on_bytes(len(packet))
                stream.conn.sendall(b"DONE" + struct.pack("<I", int(time.time())))
            outcome, size = struct.unpack("<4sI", stream.read_exact(8))
            if outcome != b"OKAY":
                raise write_failed(path, stream.read_string(size))

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        """A push can't append, and one that is cut off leaves nothing. So a file crosses in pieces."""
        piece = path.with_name(f"{path.name}.piece")
        add = f"cat {quote(piece)} >>{quote(path)}; s=$?; rm -f {quote(piece)}; exit $s"
        while True:
            content = source.read(_PIECE_BYTES)
            self._push(content, piece, on_bytes)
            if (done := self.run(add, timeout_s=_STALLED_TRANSFER_S)).status:
                raise write_failed(path, done.complaint)
            if len(content) < _PIECE_BYTES:
                return
