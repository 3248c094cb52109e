"""Requests that the host makes and times: straight to the server, or through the link's tunnel."""

import contextlib
import ssl
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from edgectx.board.links.link import Connection
from edgectx.core.sample_data import Json
from edgectx.engines.server.reply import Ending, Reader, Reply
from edgectx.engines.server.request import Endpoint, HttpRequest
from edgectx.util.errors import BoardError

_SLICE_S = 0.1


class FromHost:
    def __init__(
        self,
        endpoint: Endpoint,
        key: str | None,
        connect: Callable[[str, int], Connection],
        on_board: bool,
        while_waiting: Callable[[Reply], None],
    ) -> None:
        """`on_board` is for a host that is itself the board."""
        self._endpoint, self._key, self._connect = endpoint, key, connect
        self._on_board, self._while_waiting = on_board, while_waiting
        self._round_trip_s: float | None = None

    def describe(self) -> Json:
        return (
            {"timed_on": "board"}
            if self._on_board
            else {"timed_on": "host", "round_trip_s": self._round_trip_s}
        )

    def _open(self) -> Connection:
        began = time.perf_counter()
        connection = self._connect(self._endpoint.host, self._endpoint.port)
        self._round_trip_s = round(time.perf_counter() - began, 6)
        if not self._endpoint.secure:
            return connection
        try:
            return ssl.create_default_context().wrap_socket(connection, server_hostname=self._endpoint.host)  # type: ignore[arg-type]
        except ssl.SSLError as error:
            raise BoardError(
                f"cannot speak TLS with {self._endpoint.authority}: {error.reason}.",
                "Check the address. SSL_CERT_FILE names a lab's own authority.",
            ) from error

    def forget(self) -> None:
        pass

    def send(self, request: HttpRequest) -> Reply:
        try:
            connection = self._open()
        except OSError:
            return Reply(ending=Ending.UNREACHED)
        return self._exchange(connection, request, self._while_waiting)

    def send_at_once(self, requests: Sequence[HttpRequest]) -> list[Reply]:
        """Only this thread may use the link, so it opens the connections and does what is due meanwhile."""
        with ThreadPoolExecutor(len(requests)) as pool, contextlib.ExitStack() as opened:
            try:
                connections = [opened.enter_context(contextlib.closing(self._open())) for _ in requests]
            except OSError:
                return [Reply(ending=Ending.UNREACHED) for _ in requests]
            pairs = zip(connections, requests, strict=True)
            exchanges = [pool.submit(self._exchange, *pair, lambda _: None) for pair in pairs]
            while wait(exchanges, timeout=1).not_done:
                self._while_waiting(Reply())
            return [exchange.result() for exchange in exchanges]

    def _exchange(self, connection: Connection, request: HttpRequest, idle: Callable[[Reply], None]) -> Reply:
        key = f"Authorization: Bearer {self._key}\r\n" if self._key else ""
        message = f"{request.head(self._endpoint)}{key}\r\n".encode() + request.shared + request.own
        with contextlib.closing(connection):
            connection.settimeout(request.stall_s)
            began = time.perf_counter()
            # A server may refuse a request before it has read it all, and its reply then says why.
            with contextlib.suppress(OSError):
                connection.sendall(message)
            return self._receive(connection, request, began, idle)

    def _receive(
        self, connection: Connection, request: HttpRequest, began: float, idle: Callable[[Reply], None]
    ) -> Reply:
        reader = Reader(request.max_chunks)
        reply = reader.reply
        reply.sent_at = "host", time.monotonic() - (time.perf_counter() - began)
        connection.settimeout(_SLICE_S)
        while not reply.ending:
            try:
                reader.feed(connection.recv(65536), time.perf_counter() - began)
            except TimeoutError:
                reply.elapsed_s = time.perf_counter() - began
            except OSError:
                reply.ending = Ending.BROKEN
            if reply.ending:
                break
            if request.first_token_s and not reply.token_times_s and reply.elapsed_s > request.first_token_s:
                reply.ending = Ending.TOO_SLOW
            elif reply.elapsed_s - reply.worked_s > request.stall_s:
                reply.ending = Ending.STALLED
            elif not reply.token_times_s or reply.elapsed_s - reply.worked_s > 1:
                idle(reply)
        return reply
