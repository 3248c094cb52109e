"""Reads a GGUF header as a stream.

The gguf package's reader keeps an array for every token and merge, which takes seconds and hundreds of
MiB on a current vocabulary. This one skips long arrays.
"""

import math
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

from edgectx.util.textfile import LFS_POINTER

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
_LONGEST_KEPT_ARRAY, _MAX_KEPT_VALUES = 1024, 2**17
MAX_HEADER_BYTES = 2**27
MAX_KEYS = 2**11
MAX_TENSORS = 2**16
MAX_ARRAY = 2**24
# The engine's own bound.
_LONGEST_TENSOR_NAME = 64
_TRUNCATED = "is truncated inside its header"
_CHUNK_BYTES = 2**16
_STRING_LENGTH = struct.Struct("<Q")
_DOWNLOAD = "Download it again: the link must have /resolve/ for /blob/, and a gated model needs a token."
_OTHER_FILES = (
    (rb"\Z", "is empty", "Download or copy the model again."),
    (LFS_POINTER, "is a Git LFS pointer, not the model itself", "Run `git lfs pull` in its repository."),
    (rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|body)", "is a web page, not a model", _DOWNLOAD),
    (
        rb'<\?xml|\s*{\s*"(error|message)|(entry|repository) not found|invalid username|access to model',
        "is a server's error message, not a model",
        _DOWNLOAD,
    ),
    (rb'.{4}\0{4}{"', "is a safetensors file, not a GGUF", "Give its folder, with config.json in it."),
    (rb"PK\x03\x04|\x1f\x8b", "is an archive or a PyTorch file, not a GGUF", "Unpack it, or convert it."),
    (rb"lmgg|fmgg|tjgg", "is in GGML, the format before GGUF", "Get the model as a GGUF."),
)


class DamagedError(Exception):
    """The bytes are no whole GGUF. The text completes the sentence "FILE ..."."""

    def __init__(self, text: str, remedy: str = "Download or copy the model again.") -> None:
        super().__init__(text)
        self.remedy = remedy


@dataclass(frozen=True)
class SkippedArray:
    length: int

    def __len__(self) -> int:
        return self.length


@dataclass(frozen=True, slots=True)
class TensorInfo:
    name: str
    # The length of a row comes first.
    shape: tuple[int, ...]
    kind: int
    # From the start of the file's data.
    offset: int

    def size_as(self, kind: int) -> int:
        # A newer type counts as empty; the engine still checks its bounds.
        block_values, block_bytes = TENSOR_BLOCKS.get(kind, (1, 0))
        return math.prod(self.shape) // block_values * block_bytes

    @property
    def size(self) -> int:
        return self.size_as(self.kind)


@dataclass(frozen=True)
class Header:
    metadata: dict[str, Any]
    tensor_count: int
    # Where the last tensor ends, which is the least size of a whole file.
    end_of_data: int
    data_bytes: int
    tensors: tuple[TensorInfo, ...]


class _Reader:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._kept = file, 0

    def _require_room(self, size: int) -> None:
        if self._file.tell() + size > MAX_HEADER_BYTES:
            raise DamagedError(f"has a damaged header (one of more than {MAX_HEADER_BYTES >> 20} MiB)")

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
        self._require_room(size := self.scalar("Q"))
        return self.take(size).decode("utf-8", errors="replace")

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
            self._require_room(at - len(chunk))
            count -= skipped
            self._file.seek(at - len(chunk), 1)

    def value(self, kind: int) -> Any:
        if kind == _STRING:
            return self.string()
        if kind not in _SCALARS:
            raise DamagedError(f"has a damaged header (a value of type {kind})")
        return self.scalar(_SCALARS[kind])

    def array(self) -> list[Any] | SkippedArray:
        kind, length = self.scalar("I"), self.count(MAX_ARRAY)
        if length <= _LONGEST_KEPT_ARRAY:
            if (kept := self._kept + length) > _MAX_KEPT_VALUES:
                raise DamagedError(
                    f"has a damaged header (more than {_MAX_KEPT_VALUES} values in short arrays)"
                )
            self._kept = kept
            return [self.value(kind) for _ in range(length)]
        if kind in _SCALARS:
            self._file.seek(length * struct.calcsize(_SCALARS[kind]), 1)
        elif kind == _STRING:
            self.skip_strings(length)
        else:
            raise DamagedError(f"has a damaged header (a value of type {kind})")
        return SkippedArray(length)

    def tensor(self) -> TensorInfo:
        name = self.string()[:_LONGEST_TENSOR_NAME]
        shape = tuple(self.scalar("Q") for _ in range(self.count(4, "I")))
        return TensorInfo(name, shape, self.scalar("I"), self.scalar("Q"))


def _what_it_is(head: bytes) -> DamagedError:
    known = (words for sign, *words in _OTHER_FILES if re.match(sign, head, re.IGNORECASE | re.DOTALL))
    return DamagedError(*next(known, ["is not a GGUF file", "Give a GGUF file, or a checkpoint's folder."]))


def read_metadata(file: BinaryIO) -> tuple[dict[str, Any], int]:
    """With the number of tensors, at whose table the file is left."""
    magic = file.read(4)
    if magic != b"GGUF":
        raise _what_it_is(magic + file.read(200))
    reader = _Reader(file)
    if (version := reader.scalar("I")) not in (2, 3):
        raise DamagedError(f"has GGUF version {version}, where the engine reads 2 and 3")
    tensor_count, entries = reader.count(MAX_TENSORS), reader.count(MAX_KEYS)
    metadata = {}
    for _ in range(entries):
        key, kind = reader.string(), reader.scalar("I")
        metadata[key] = reader.array() if kind == _ARRAY else reader.value(kind)
    return metadata, tensor_count


def read_tensor_table(file: BinaryIO, metadata: dict[str, Any], tensor_count: int) -> Header:
    reader = _Reader(file)
    tensors = tuple(reader.tensor() for _ in range(tensor_count))
    data_bytes = max((tensor.offset + tensor.size for tensor in tensors), default=0)
    alignment = metadata.get("general.alignment", 32)
    if not isinstance(alignment, int) or alignment < 1:
        raise DamagedError(f"has a damaged header (an alignment of {alignment!r})")
    padding = -file.tell() % alignment if tensor_count else 0
    return Header(metadata, tensor_count, file.tell() + padding + data_bytes, data_bytes, tensors)


def read_header(file: BinaryIO) -> Header:
    return read_tensor_table(file, *read_metadata(file))
