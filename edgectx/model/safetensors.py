"""Tensors of a safetensors checkpoint, read a few rows at a time.

The safetensors package maps whole files and has no bfloat16 for numpy; this keeps the host small.
"""

import json
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgectx.util.errors import InputError
from edgectx.util.textfile import refuse_lfs_pointer

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 100 * 2**20


@dataclass(frozen=True)
class Tensor:
    path: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def blocks(self, rows: int) -> Iterator[NDArray[np.float32]]:
        stored = np.dtype(_STORED_AS[self.dtype])
        with self.path.open("rb") as file:
            file.seek(self.offset)
            for start in range(0, self.shape[0], rows):
                shape = (min(rows, self.shape[0] - start), *self.shape[1:])
                block = np.fromfile(file, stored, math.prod(shape)).reshape(shape)
                if self.dtype == "BF16":
                    block = (block.astype(np.uint32) << 16).view(np.float32)
                yield block.astype(np.float32, copy=False)


def read_tensors(path: Path, ignoring: Collection[str] = ()) -> dict[str, Tensor]:
    try:
        with path.open("rb") as file:
            refuse_lfs_pointer(path, file.peek())
            header_bytes = int.from_bytes(file.read(8), "little")
            entries = json.loads(file.read(min(header_bytes, _LONGEST_HEADER)))
        entries.pop("__metadata__", None)
        start = 8 + header_bytes
        end = start + max(entry["data_offsets"][1] for entry in entries.values())
        tensors = {
            name: Tensor(path, start + entry["data_offsets"][0], entry["dtype"], tuple(entry["shape"]))
            for name, entry in entries.items()
            if name not in ignoring
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a safetensors file.", "Download the checkpoint again.") from error
    if path.stat().st_size < end:
        raise InputError(f"{path} is truncated.", "Download the checkpoint again.")
    if unknown := {tensor.dtype for tensor in tensors.values()} - _STORED_AS.keys():
        raise InputError(
            f"{path} holds {', '.join(sorted(unknown))} weights.",
            "Give the checkpoint as it was before quantizing, in F32, F16 or BF16.",
        )
    return tensors
