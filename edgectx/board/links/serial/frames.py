"""The frames between the host and receiver.sh. No I/O here.

To the board, a line: `echo edgectx''-shell # NUMBER VERB COUNT =PAYLOAD SUM`. Should it reach a shell in
place of the receiver, it is harmless, and says so. The verbs:

    b   keep COUNT characters of the buffer, and add the payload
    x   the same, then run the buffer as a command
    s   as b, then move the buffer aside as a secret
    i   as x, with that secret as the command's standard input
    w   append the payload to the file that the buffer names
    p   say page COUNT of the reply to NUMBER again, or all pages for `-`
    q   quit

A NUMBER is acted on once, however often it arrives. From the board, pages:
`<TAG NUMBER INDEX PLACE>PAYLOAD<TAG SUM>`, where PLACE is `+` if more follow, `.` on the last, and `?` for
a line that was not understood.
"""

import base64
import hashlib
import re
from dataclasses import dataclass

DIGESTS = ("md5", "sha1", "sha256")
SHELL_MARK = b"edgectx-shell"
# The console echoes what we type. Typed in two halves, the mark appears whole only as output.
_PREFIX = b"echo edgectx''-shell #"
_PLAIN = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789=,./:_+@-")
_KERNEL_LINE = re.compile(rb"(?:<\d>)?\[ *\d+\.\d+\][^\n]*\n")
_ESCAPE = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[0-Z])")
_LONGEST_PAGE = 8192


def digest(name: str, content: bytes) -> bytes:
    return hashlib.new(name, content, usedforsecurity=False).hexdigest()[:8].encode()


def escape(content: bytes) -> bytes:
    """For `printf`, with nothing left in it that a shell would act on."""
    return b"".join(bytes([byte]) if byte in _PLAIN else b"\\%03o" % byte for byte in content)


def without_noise(text: bytes) -> bytes:
    """Kernel messages land anywhere, even in mid-line, but each is unbroken."""
    return _ESCAPE.sub(b"", _KERNEL_LINE.sub(b"", text))


@dataclass(frozen=True)
class Dialect:
    """What this board's tools can do."""

    digest: str
    has_base64: bool

    def encode(self, content: bytes) -> bytes:
        return base64.b64encode(content) if self.has_base64 else escape(content)

    def decode(self, payload: bytes) -> bytes:
        return base64.b64decode(payload) if self.has_base64 else payload

    def request(self, number: int, verb: str, count: int | str = 0, payload: bytes = b"") -> bytes:
        body = f"{number} {verb} {count} =".encode() + payload
        return b"%s %s %s\n" % (_PREFIX, body, digest(self.digest, body))


@dataclass(frozen=True)
class Page:
    number: int
    index: int
    place: str
    payload: bytes
    digest: str


class Parser:
    """Splits what the console prints into sound pages and other text. A damaged page comes out as text."""

    def __init__(self, tag: str) -> None:
        self._opening = b"<" + tag.encode() + b" "
        self._head = re.compile(re.escape(self._opening) + rb"((\d{1,12}) (\d{1,6}) ([+.?]))>")
        self._foot = re.compile(re.escape(self._opening) + rb"([0-9a-f]{8})>")
        self._held = b""

    def _page(self, text: bytes, checksum: bytes) -> tuple[bytes, Page] | None:
        """The page that `text` ends in, and the text before it."""
        for head in self._head.finditer(text):
            raw = text[head.end() :]
            # The terminal turns each line end into two characters, and may wrap long lines.
            for payload in (
                raw.replace(b"\r\n", b"\n"),
                raw,
                re.sub(rb" ?\r(?!\n)", b"", raw).replace(b"\r", b""),
            ):
                for name in DIGESTS:
                    if digest(name, head[1] + b">" + payload) == checksum:
                        page = Page(int(head[2]), int(head[3]), head[4].decode(), payload, name)
                        return text[: head.start()], page
        return None

    def _events(self, text: bytes, checksum: bytes) -> list[Page | bytes]:
        if found := self._page(text, checksum):
            return list(found)
        if found := self._page(without_noise(text), checksum):
            return [found[0] + b"".join(_KERNEL_LINE.findall(text)), found[1]]
        return [text]

    def feed(self, data: bytes) -> list[Page | bytes]:
        self._held += data
        events: list[Page | bytes] = []
        while foot := self._foot.search(self._held):
            events += self._events(self._held[: foot.start()], foot[1])
            self._held = self._held[foot.end() :]
        # Anything from a "<" on may be the start of a page.
        start = self._held.find(b"<", max(0, len(self._held) - _LONGEST_PAGE))
        cut = len(self._held) if start < 0 else start
        events.append(self._held[:cut])
        self._held = self._held[cut:]
        return [event for event in events if event]

    def flush(self) -> bytes:
        """What was held back, once the line has gone quiet."""
        held, self._held = self._held, b""
        return held
