"""Reads a GGUF header as a stream.

The gguf package's reader keeps an array for every token and merge, which takes seconds and hundreds of
MiB on a current vocabulary. This one skips long arrays.
"""

import math
import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

_SCALARS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9
# Values and bytes in a block of each tensor type. The gguf package has this too, but takes 0.2 s to import.
TENSOR_BLOCKS = {
    kind: (values, size)
    for values, sizes in {
        1: {0: 4, 1: 2, 24: 1, 25: 2, 26: 4, 27: 8, 28: 8, 30: 2},
        32: {2: 18, 3: 20, 6: 22, 7: 24, 8: 34, 9: 40, 20: 18, 39: 17},
        64: {40: 36},
        128: {41: 18},
        256: {10: 84, 11: 110, 12: 144, 13: 176, 14: 210, 15: 292, 16: 66, 17: 74, 18: 98, 19: 50}
        | {21: 110, 22: 82, 23: 136, 29: 56, 34: 54, 35: 66},
    }.items()
    for kind, size in sizes.items()
}

# Per-layer arrays are kept; vocabularies are only counted.
_LONGEST_KEPT_ARRAY = 1024
_MOST_ENTRIES = 2**20
_LONGEST_ARRAY = 2**24
_LONGEST_STRING = 2**26
_TRUNCATED = "is truncated inside its header"
_CHUNK_BYTES = 2**16
_STRING_LENGTH = struct.Struct("<Q")


class DamagedError(Exception):
    """The bytes are no whole GGUF. The text completes the sentence "FILE ..."."""


@dataclass(frozen=True)
class SkippedArray:
    length: int

    def __len__(self) -> int:
        return self.length


@dataclass(frozen=True)
class Header:
    metadata: dict[str, Any]
    tensor_count: int
    # Where the last tensor ends, which is the least size of a whole file.
    end_of_data: int
    data_bytes: int


class _Reader:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def take(self, size: int) -> bytes:
        raw = self._file.read(size)
        if len(raw) < size:
            raise DamagedError(_TRUNCATED)
        return raw

    def scalar(self, code: str) -> Any:
        return struct.unpack("<" + code, self.take(struct.calcsize(code)))[0]

    def count(self, most: int, code: str = "Q") -> int:
        count: int = self.scalar(code)
        if count > most:
            raise DamagedError(f"has a damaged header (a count of {count})")
        return count

    def string(self) -> str:
        return self.take(self.count(_LONGEST_STRING)).decode("utf-8", errors="replace")

    def skip_strings(self, count: int) -> None:
        """A chunk at a time: a read for each of a million tokens and merges would take a second."""
        length_at = _STRING_LENGTH.unpack_from
        while count:
            chunk, at = self._file.read(_CHUNK_BYTES), 0
            if len(chunk) < _STRING_LENGTH.size:
                raise DamagedError(_TRUNCATED)
            skipped = 0
            # Running off the chunk ends the loop, which is faster than a test for each string.
            with suppress(struct.error, OverflowError):
                while skipped < count:
                    at += 8 + length_at(chunk, at)[0]
                    skipped += 1
            if at > len(chunk) + _LONGEST_STRING:
                raise DamagedError("has a damaged header (a string longer than any can be)")
            count -= skipped
            self._file.seek(at - len(chunk), 1)

    def value(self, kind: int) -> Any:
        if kind == _STRING:
            return self.string()
        if kind not in _SCALARS:
            raise DamagedError(f"has a damaged header (a value of type {kind})")
        return self.scalar(_SCALARS[kind])

    def array(self) -> list[Any] | SkippedArray:
        kind, length = self.scalar("I"), self.count(_LONGEST_ARRAY)
        if length <= _LONGEST_KEPT_ARRAY:
            return [self.value(kind) for _ in range(length)]
        if kind in _SCALARS:
            self._file.seek(length * struct.calcsize(_SCALARS[kind]), 1)
        elif kind == _STRING:
            self.skip_strings(length)
        else:
            raise DamagedError(f"has a damaged header (a value of type {kind})")
        return SkippedArray(length)

    def tensor_end(self) -> int:
        self.string()
        elements = math.prod(self.scalar("Q") for _ in range(self.count(4, "I")))
        # A newer type counts as empty; the engine still checks its bounds.
        block_elements, block_bytes = TENSOR_BLOCKS.get(self.scalar("I"), (1, 0))
        return int(self.scalar("Q") + elements // block_elements * block_bytes)


def _what_it_is(head: bytes) -> str:
    if not head:
        return "is empty"
    if head.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer, not the model itself"
    if head.lstrip().lower().startswith((b"<!doctype", b"<html")):
        return "is a web page, not a model"
    return "is not a GGUF file"


def read_metadata(file: BinaryIO) -> tuple[dict[str, Any], int]:
    """With the number of tensors, at whose table the file is left."""
    magic = file.read(4)
    if magic != b"GGUF":
        raise DamagedError(_what_it_is(magic + file.read(60)))
    reader = _Reader(file)
    if (version := reader.scalar("I")) not in (2, 3):
        raise DamagedError(f"has GGUF version {version}, where the engine reads 2 and 3")
    tensor_count, entries = reader.count(_MOST_ENTRIES), reader.count(_MOST_ENTRIES)
    metadata = {}
    for _ in range(entries):
        key, kind = reader.string(), reader.scalar("I")
        metadata[key] = reader.array() if kind == _ARRAY else reader.value(kind)
    return metadata, tensor_count


def read_tensor_table(file: BinaryIO, metadata: dict[str, Any], tensor_count: int) -> Header:
    reader = _Reader(file)
    data_bytes = max((reader.tensor_end() for _ in range(tensor_count)), default=0)
    alignment = metadata.get("general.alignment", 32)
    if not isinstance(alignment, int) or alignment < 1:
        raise DamagedError(f"has a damaged header (an alignment of {alignment!r})")
    padding = -file.tell() % alignment if tensor_count else 0
    return Header(metadata, tensor_count, file.tell() + padding + data_bytes, data_bytes)


def read_header(file: BinaryIO) -> Header:
    return read_tensor_table(file, *read_metadata(file))
