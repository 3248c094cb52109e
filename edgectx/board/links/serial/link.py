"""Commands and files over the console, a checked frame at a time."""

import contextlib
import os
import secrets
import time
from pathlib import PurePosixPath
from typing import BinaryIO

from edgectx.board.links.link import Completed, Link, OnBytes, write_failed
from edgectx.board.links.serial.frames import SHELL_MARK, Dialect, Page, Parser
from edgectx.board.links.serial.login import Login
from edgectx.board.links.serial.port import Port
from edgectx.board.links.serial.transcript import Transcript
from edgectx.board.profile import Profile
from edgectx.util.errors import BoardError, LinkLostError

# Far below a terminal's 4096 a line, and short enough that most frames cross a noisy line whole.
_PAYLOAD_BYTES = 900
# A frame's own words, and its acknowledgement.
_FRAME_OVERHEAD_BYTES = 90
# `printf` needs four characters for three bytes in four.
_PRINTF_GROWTH = 3.2
_SHORTEST_WAIT_S, _LONGEST_WAIT_S = 0.15, 5.0
_FRAME_TIMEOUT_S = 30


class SerialLink(Link):
    def __init__(self, profile: Profile, password: str | None) -> None:
        super().__init__()
        self._port, self._transcript = (
            Port(profile.address),
            Transcript(password, lambda line: self.on_console(line)),
        )
        self._login = Login(self._port, self._transcript, profile.user, password)
        self._dialect: Dialect | None = None
        self._number = 0
        self._buffer = b""
        self._round_trip_s = 0.1

    @property
    def bytes_per_s(self) -> float:
        growth = _PRINTF_GROWTH if self._dialect and not self._dialect.has_base64 else 4 / 3
        return self._port.bytes_per_s / growth * _PAYLOAD_BYTES / (_PAYLOAD_BYTES + _FRAME_OVERHEAD_BYTES)

    def take_panic(self) -> str | None:
        panic, self._transcript.panic = self._transcript.panic, None
        return panic

    def connect(self) -> None:
        self._dialect, self._buffer = None, b""
        self._tag = secrets.token_hex(3)
        self._parser = Parser(self._tag)
        self._port.open()
        self._dialect = dialect = self._login.connect(self._parser, self._tag)
        self.details = {"checksum": dialect.digest, "encoding": "base64" if dialect.has_base64 else "printf"}

    def close(self) -> None:
        with contextlib.suppress(LinkLostError):
            if self._dialect:
                self._login.leave(self._dialect)
        self._dialect = None
        self._port.close()

    def _lost(self, reason: str) -> LinkLostError:
        self._dialect = None
        return LinkLostError(
            f"lost the console on {self._port.name}: {reason}.", "Check the board and the cable."
        )

    @property
    def _spoken(self) -> Dialect:
        if self._dialect is None:
            raise self._lost("it is not connected")
        return self._dialect

    def _hear(self, data: bytes) -> list[Page]:
        events = self._parser.feed(data)
        for event in events:
            if isinstance(event, bytes):
                self._transcript.add(event)
        if self._transcript.rebooting or self._transcript.prompt == "login":
            raise self._lost(self._transcript.panic or "the board is rebooting, or has logged out")
        if self._transcript.shows(SHELL_MARK):
            raise self._lost("the receiver has ended")
        return [event for event in events if isinstance(event, Page)]

    def _exchange(self, verb: str, count: int, payload: bytes, timeout_s: float) -> bytes:
        """Sends one frame, and gathers the reply. What is damaged either way is asked for again."""
        self._number += 1
        dialect, number = self._spoken, self._number
        request = dialect.request(number, verb, count, payload)
        pages: dict[int, bytes] = {}
        total = None
        began = sent = time.monotonic()
        wait_s = max(_SHORTEST_WAIT_S, 3 * self._round_trip_s)
        # Typing at a board that is booting can stop its bootloader, so first hear what it has said.
        while self._port.has_news:
            self._hear(self._port.read())
        self._port.write(request)
        while total is None or len(pages) < total:
            now = time.monotonic()
            for page in self._hear(self._port.read()):
                if page.place == "?" and page.number != number:
                    self._port.write(b"\n" + request)
                elif page.place != "?" and page.number == number:
                    pages[page.index] = page.payload
                    total = page.index + 1 if page.place == "." else total
                    timeout_s = max(timeout_s, now - began + _FRAME_TIMEOUT_S)
                    wait_s = max(_SHORTEST_WAIT_S, 3 * self._round_trip_s)
                sent = now
            if now - began > timeout_s:
                raise self._lost(f"no answer in {timeout_s:.0f} s")
            if now - sent > wait_s + (len(request) + _PAYLOAD_BYTES) / self._port.bytes_per_s:
                self._transcript.add(self._parser.flush())
                self._hear(b"")
                for index in [index for index in range(total or len(pages) + 1) if index not in pages][:8]:
                    self._port.write(b"\n" + dialect.request(number, "p", index))
                sent, wait_s = now, min(2 * wait_s, _LONGEST_WAIT_S)
        # Drawn toward the quickest exchanges: a slow one is a slow command, not a slow line.
        self._round_trip_s = min(time.monotonic() - began, self._round_trip_s * 1.2)
        return dialect.decode(b"".join(pages[index] for index in range(total)))

    def _fill(self, content: str, last_verb: str, timeout_s: float) -> bytes:
        """Sends only what differs from the buffer's last content, which makes a repeated poll a few bytes."""
        text = self._spoken.encode(content.encode(errors="surrogateescape"))
        # Characters are what is meant here, not the parts of a path.
        kept, self._buffer = len(os.path.commonprefix([text, self._buffer])), b""  # noqa: RUF071
        while len(text) - kept > _PAYLOAD_BYTES:
            self._exchange("b", kept, text[kept : kept + _PAYLOAD_BYTES], _FRAME_TIMEOUT_S)
            kept += _PAYLOAD_BYTES
        reply = self._exchange(last_verb, kept, text[kept:], timeout_s)
        self._buffer = text
        return reply

    def _completed(self, reply: bytes) -> Completed:
        stdout, _, rest = reply.rpartition(self._tag.encode())
        stderr, _, status = rest.rpartition(b" ")
        if not status.isdigit():
            raise self._lost("a command ended with no exit status")
        return Completed(int(status), stdout, stderr)

    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        if secret is None:
            return self._completed(self._fill(command, "x", timeout_s))
        # The receiver hands every frame to printf.
        if self.run("command -v printf", timeout_s=_FRAME_TIMEOUT_S).text.startswith("/"):
            raise BoardError(
                f"the shell on {self._port.name} has no printf of its own, so a key sent over the console "
                "would show in the process list.",
                "Reach the board over SSH, or make its sh one that has printf built in.",
            )
        self._fill(f"{secret}\n", "s", _FRAME_TIMEOUT_S)
        self._buffer = b""
        return self._completed(self._fill(command, "i", timeout_s))

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        self._fill(str(path), "b", _FRAME_TIMEOUT_S)
        growth = 4 / 3 if self._spoken.has_base64 else _PRINTF_GROWTH
        while block := source.read(int(_PAYLOAD_BYTES / growth)):
            done = self._completed(self._exchange("w", 0, self._spoken.encode(block), _FRAME_TIMEOUT_S))
            if done.status:
                raise write_failed(path, done.complaint)
            on_bytes(len(block))
