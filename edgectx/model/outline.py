"""A model known by its headers alone. Its weights need not be there, and nothing is hashed."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from edgectx.core.samples import Unmeasured
from edgectx.model.facts import (
    Model,
    gguf_on_the_hub,
    open_gguf,
    require_projector,
    require_text_generator,
    shard_names,
)
from edgectx.model.header import DamagedError, Header, TensorInfo, read_metadata, read_tensor_table
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.units import counted

_Opener = Callable[[], BinaryIO]


@dataclass(frozen=True)
class Outline:
    # With no files.
    model: Model
    weights_bytes: int | Unmeasured
    tensors: tuple[TensorInfo, ...] = ()


def _not_a_gguf(spec: str, what: str) -> InputError:
    return InputError(
        f"{spec} is {what}, and a plan is made from a GGUF's header.",
        f"Name a GGUF file. For a checkpoint, `edgectx model prepare {spec}` makes one and prints its path.",
    )


def _shards(spec: str) -> dict[str, _Opener | None]:
    """By name, with None for one that is missing."""
    if named := gguf_on_the_hub(spec):
        # The hub's client loads slowly.
        from edgectx.model.remote import open_header

        repo, file = named
        return {PurePosixPath(name).name: partial(open_header, repo, name) for name in shard_names(file)}
    if re.fullmatch(r"hf:/*[^/]+/[^/]+/*", spec):
        raise _not_a_gguf(spec, "a repository")
    path = user_path(spec)
    if not spec or not path.exists():
        raise InputError(f"there is no model at {spec!r}.", "Give a GGUF file, or hf:ORG/REPO/FILE.gguf.")
    if path.is_dir():
        raise _not_a_gguf(spec, "a folder")
    paths = map(path.with_name, shard_names(path.name))
    return {shard.name: partial(open_gguf, shard) if shard.exists() else None for shard in paths}


def _read(name: str, opener: _Opener) -> tuple[dict[str, Any], Header | None]:
    """The metadata, and the whole header if its table of tensors is there."""
    with opener() as file:
        try:
            metadata, tensor_count = read_metadata(file)
        except DamagedError as damage:
            raise InputError(f"{name} {damage}.", damage.remedy) from damage
        try:
            return metadata, read_tensor_table(file, metadata, tensor_count)
        except DamagedError:
            return metadata, None


def _read_shards(spec: str) -> Outline:
    shards = _shards(spec)
    headers = {name: _read(name, opener) for name, opener in shards.items() if opener}
    if (first := next(iter(shards))) not in headers:
        raise InputError(
            f"the split model lacks {first}, which holds its header.", "Put that shard beside the others."
        )
    model, whole = Model(first, (), headers[first][0]), [each for _, each in headers.values() if each]
    if (count := model.metadata.get("split.count") or 1) != len(headers):
        reason = f"the model has {counted(count, 'shard')}, and {len(headers)} could be found"
        return Outline(model, Unmeasured(reason))
    if len(whole) < len(headers) or not (size := sum(header.data_bytes for header in whole)):
        return Outline(model, Unmeasured("the header has no whole table of tensors"))
    return Outline(model, size, tuple(tensor for header in whole for tensor in header.tensors))


def read_first_metadata(spec: str) -> dict[str, Any]:
    """The metadata of any GGUF. Of a split one, only the first shard is read."""
    name, opener = next(iter(_shards(spec).items()))
    return _read(name, opener)[0] if opener else {}


def read_outline(spec: str) -> Outline:
    outline = _read_shards(spec)
    require_text_generator(outline.model)
    return outline


def write_without_weights(spec: str, folder: Path) -> Path:
    """Copies each shard's header, with a hole for its weights. Its outline must have all its tensors."""
    paths = []
    for name, opener in _shards(spec).items():
        assert opener
        with opener() as file:
            size, header_bytes = read_tensor_table(file, *read_metadata(file)).end_of_data, file.tell()
            file.seek(0)
            paths.append(path := folder / name)
            path.write_bytes(file.read(header_bytes))
        os.truncate(path, size)
    return paths[0]


def read_projector_bytes(spec: str) -> int | Unmeasured:
    outline = _read_shards(spec)
    name, weights_bytes = outline.model.name, outline.weights_bytes
    require_projector(name, outline.model.metadata)
    return (
        Unmeasured(f"{name}: {weights_bytes.reason}")
        if isinstance(weights_bytes, Unmeasured)
        else weights_bytes
    )
