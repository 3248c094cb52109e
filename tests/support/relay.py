"""A TCP relay on loopback, which counts bytes and can be cut like a cable."""

import contextlib
import socket
import threading


class Relay:
    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.port = self._listener.getsockname()[1]
        self.sent = 0
        self.cut_after_bytes = None
        self.unplugged = False
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self.unplugged:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets += [near, far]
                for source, sink in ((near, far), (far, near)):
                    threading.Thread(
                        target=self._pump, args=(source, sink, source is near), daemon=True
                    ).start()

    def _pump(self, source, sink, outward):
        with contextlib.suppress(OSError), source:
            while data := source.recv(65536):
                sink.sendall(data)
                self.sent += len(data) if outward else 0
                if self.cut_after_bytes is not None and self.sent >= self.cut_after_bytes:
                    self.cut_after_bytes = None
                    self.cut()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        while self._sockets:
            with contextlib.suppress(OSError, IndexError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()
