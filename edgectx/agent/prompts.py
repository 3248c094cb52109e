"""Token sequences on their way to the board: a file named by its hash, and steps that quote a part of it."""

from __future__ import annotations

import hashlib
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from .lines import Json

# An image stands in a prompt as one token from here up, and then IMAGE_GOES_ON for each further cell.
FIRST_IMAGE_TOKEN = 2**31
IMAGE_GOES_ON = 2**32 - 1


def common_length(one: Sequence[object], other: Sequence[object]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def pack(tokens: Sequence[int]) -> bytes:
    raw = struct.pack(f"<{len(tokens)}I", *tokens)
    # Like bytes side by side compress a quarter better, which a serial link feels.
    return zlib.compress(b"".join(raw[plane::4] for plane in range(4)), 9)


def unpack(packed: bytes) -> list[int]:
    planes = zlib.decompress(packed)
    count = len(planes) // 4
    raw = bytearray(len(planes))
    for plane in range(4):
        raw[plane::4] = planes[plane * count : (plane + 1) * count]
    return list(struct.unpack(f"<{count}I", raw))


class DamagedPromptError(Exception):
    pass


def read_staged(file: str) -> bytes:
    path = Path(file)
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != path.stem:
        path.unlink()
        raise DamagedPromptError(f"{path} did not match its hash, and was removed")
    return content


def resolve(prompt: Json) -> list[int]:
    """The first `keep` tokens of `file`, followed by `then`."""
    return unpack(read_staged(prompt["file"]))[: prompt["keep"]] + list(prompt["then"])
