"""What is sent to a server, and how long to wait for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from edgectx.core.sample_data import Json
from edgectx.engines.server.reply import Reply


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    # What stands before /chat/completions.
    base: str
    secure: bool

    @classmethod
    def of(cls, url: str) -> "Endpoint":
        parts = urlsplit(url)
        secure = parts.scheme == "https"
        base = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(parts.hostname or "", parts.port or (443 if secure else 80), base, secure)

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def root(self) -> str:
        """Where a server's own routes begin."""
        return self.base.removesuffix("/v1")


@dataclass(frozen=True)
class HttpRequest:
    """The body is `shared` and then `own`. A document that questions share crosses a slow link once."""

    path: str
    shared: bytes = b""
    own: bytes = b""
    # Give up after this long with no sign of work; or with no first token; or after this many chunks.
    stall_s: float = 60.0
    first_token_s: float | None = None
    max_chunks: int = 1024
    # Set where the reply is worth picking up after the host has been away.
    name: str | None = None
    # True if `shared` is a conversation, which the next request will begin with.
    grows: bool = False

    def head(self, endpoint: Endpoint) -> str:
        """Without the key, and without the empty line that ends it."""
        size = len(self.shared) + len(self.own)
        lines = [f"{'POST' if size else 'GET'} {self.path} HTTP/1.1", f"Host: {endpoint.authority}"]
        lines += ["Content-Type: application/json", f"Content-Length: {size}"] if size else []
        return "".join(f"{line}\r\n" for line in (*lines, "Connection: close"))


class Transport(Protocol):
    def send(self, request: HttpRequest) -> Reply:
        """Raises LinkLostError where it was the way to the board that broke."""

    def send_at_once(self, requests: Sequence[HttpRequest]) -> list[Reply]: ...

    def forget(self) -> None:
        """Is told that the board's job may be a new one."""

    def describe(self) -> Json:
        """Where a request is timed."""
