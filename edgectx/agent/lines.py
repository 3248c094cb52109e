"""The inbox, the journal and the engine's pipe all hold one JSON object a line. No I/O here."""

from __future__ import annotations

import json
from typing import Any

Json = dict[str, Any]


def encode(message: Json) -> bytes:
    return json.dumps(message, separators=(",", ":"), allow_nan=False).encode() + b"\n"


class Decoder:
    """Takes bytes in pieces of any size. A line torn by a full disk or a reset is passed over."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Json]:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        messages = []
        for line in lines:
            try:
                message = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(message, dict):
                messages.append(message)
        return messages
