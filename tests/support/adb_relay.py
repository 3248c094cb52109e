"""Stands between the adb server and the real adbd, to make adbd old or unwilling, or to time a fault."""

import contextlib
import socket
import struct
import threading

from tests.support.adbd_init import ADBD_PORT

_FIRST_VERSION, _OLD_PAYLOAD_BYTES = 0x01000000, 4096
_TOKEN, _PUBLIC_KEY = 1, 3


def _packets(connection):
    with connection.makefile("rb") as stream:
        while len(head := stream.read(24)) == 24:
            kind, first, second, size = struct.unpack("<4sIII8x", head)
            yield kind, first, second, stream.read(size)


def _packed(kind, first, second, payload):
    head = struct.pack("<4sIIII", kind, first, second, len(payload), sum(payload))
    return head + bytes(byte ^ 0xFF for byte in kind) + payload


def _aged(kind, first, second, payload):
    """As with the adbd of Android 4: no features, 4 kB a packet, and a terminal that echoes and adds CRs."""
    if len(payload) > _OLD_PAYLOAD_BYTES:
        raise ConnectionResetError
    if kind == b"CNXN":
        return kind, _FIRST_VERSION, _OLD_PAYLOAD_BYTES, payload.partition(b":")[0] + b"::\0"
    if kind == b"OPEN" and payload.startswith((b"shell,", b"exec:")):
        raise ConnectionResetError
    return kind, first, second, payload.replace(b"shell:", b"shell,pty:", kind == b"OPEN")


class AdbRelay:
    """`manner` is current, old, unauthorized or silent. `on_payload` sees each one after it was passed on."""

    def __init__(self, manner, on_payload=lambda _: None):
        self._manner, self._on_payload = manner, on_payload
        self._sockets = [listener := socket.create_server(("127.0.0.1", 0))]
        self.port = listener.getsockname()[1]
        self.address = f"adb://127.0.0.1:{self.port}"
        self._in_a_thread(self._accept, listener)

    def _in_a_thread(self, work, *sockets):
        def run():
            with contextlib.suppress(OSError):
                work(*sockets)
            self._shut(sockets)

        threading.Thread(target=run, daemon=True).start()

    def _accept(self, listener):
        while True:
            self._sockets.append(host := listener.accept()[0])
            if self._manner == "unauthorized":
                self._in_a_thread(self._challenge, host)
            elif self._manner != "silent":
                self._in_a_thread(self._join, host)

    def _challenge(self, host):
        for kind, first, _, _ in _packets(host):
            if (kind, first) != (b"AUTH", _PUBLIC_KEY):
                host.sendall(_packed(b"AUTH", _TOKEN, 0, bytes(20)))

    def _join(self, host):
        self._sockets.append(board := socket.create_connection(("127.0.0.1", ADBD_PORT)))
        for each in (host, board):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._in_a_thread(self._carry, board, host)
        self._carry(host, board)

    def _carry(self, source, sink):
        for packet in _packets(source):
            sink.sendall(_packed(*(_aged(*packet) if self._manner == "old" else packet)))
            self._on_payload(packet[3])

    def _shut(self, sockets):
        for each in sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._shut(self._sockets)
        for each in self._sockets:
            each.close()
