"""A model on the host: its files, their hashes, and what its header says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from edgectx.model.header import DamagedError, Header, read_header
from edgectx.util.errors import InputError
from edgectx.util.hashing import HashedFile, hash_file
from edgectx.util.units import counted, format_size

_SHARD = re.compile(r"(.+)-\d{5}-of-(\d{5})\.gguf")
MAX_SHARDS = 1000
# Mean, first token, last token, rank.
_POOLINGS = (1, 2, 3, 4)

# Plain attention in every layer, and positions that don't depend on the allocated length. The engine
# ignores the window key of these architectures.
_SHARED_PASS_ARCHITECTURES = frozenset(
    {"llama", "qwen2", "qwen2moe", "qwen2vl", "qwen3", "qwen3moe", "qwen3vl", "qwen3vlmoe", "gemma", "phi2"}
)
# Window layers or recurrent state, which the agent saves on the way up.
_RESTORED_ARCHITECTURES = frozenset({"gemma2", "gemma3", "lfm2", "lfm2moe", "qwen35", "qwen35moe"})
_VISION_ARCHITECTURES = frozenset({"qwen2vl", "qwen3vl", "qwen3vlmoe", "cogvlm", "paddleocr", "hunyuan_vl"})
# These come with and without a vision tower, and the text model's header doesn't always say which.
_VISION_FAMILIES = frozenset({"gemma3", "gemma3n", "gemma4", "llama4", "mistral3", "qwen35", "qwen35moe"})


@dataclass(frozen=True)
class Model:
    """`files` holds every shard of a split model, the one to load first."""

    name: str
    files: tuple[HashedFile, ...]
    metadata: dict[str, Any]
    projector: HashedFile | None = None
    # The user's own server, which is sent along with the model.
    server_binary: HashedFile | None = None

    @property
    def is_gguf(self) -> bool:
        """A server's model may be in a vendor's format, or known only by its name and with no files."""
        return bool(self.metadata)

    @property
    def architecture(self) -> str:
        return str(self.metadata.get("general.architecture", "unknown"))

    def parameter(self, key: str) -> Any:
        return self.metadata.get(f"{self.architecture}.{key}")

    @property
    def claimed_context(self) -> int | None:
        claimed = self.parameter("context_length")
        return claimed if isinstance(claimed, int) and claimed > 0 else None

    @property
    def can_share_a_pass(self) -> bool:
        """Whether a rolled-back or restored cache is exactly what a shorter prompt would have left."""
        long_rope = self.parameter("rope.scaling.type") == "longrope" or (
            self.parameter("rope.scaling.attn_factor") is not None
        )
        return self.architecture in _SHARED_PASS_ARCHITECTURES | _RESTORED_ARCHITECTURES and not long_rope

    @property
    def may_take_images(self) -> bool:
        tags = self.metadata.get("general.tags")
        tagged = isinstance(tags, list) and "image-text-to-text" in tags
        return tagged or self.architecture in _VISION_ARCHITECTURES | _VISION_FAMILIES


def gguf_on_the_hub(spec: str) -> tuple[str, str] | None:
    """The repository and the file's path in it, for hf:ORG/REPO/FILE.gguf."""
    named = re.fullmatch(r"hf:/*([^/]+/[^/]+)/(.+\.gguf)", spec)
    return (named[1], str(PurePosixPath(named[2]))) if named else None


def shard_names(name: str) -> list[str]:
    """The names of all the files of the model that `name` is one of, with its folder if it has one."""
    match = _SHARD.fullmatch(name)
    if not match or not int(match[2]):
        return [name]
    if int(match[2]) > MAX_SHARDS:
        raise InputError(f"{name} is named as one of more than {MAX_SHARDS} shards.", "Check the name.")
    return [f"{match[1]}-{index:05}-of-{match[2]}.gguf" for index in range(1, int(match[2]) + 1)]


def open_gguf(path: Path) -> BinaryIO:
    # Opening a pipe would wait for a writer.
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device.", "Save the model to a file, and name that.")
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}.", "Check the path.") from error


def _checked_header(path: Path) -> Header:
    try:
        with open_gguf(path) as file:
            header = read_header(file)
    except DamagedError as damage:
        raise InputError(f"{path} {damage}.", damage.remedy) from damage
    if (size := path.stat().st_size) < header.end_of_data:
        raise InputError(
            f"{path} is truncated: it has {format_size(size)} of {format_size(header.end_of_data)}.",
            "Download or copy the model again.",
        )
    return header


def require_text_generator(model: Model) -> None:
    remedy = "Give the GGUF of a model that generates text."
    if model.metadata.get("general.type") == "imatrix":
        raise InputError(f"{model.name} is an importance matrix, not a model.", remedy)
    if "general.architecture" not in model.metadata:
        raise InputError(f"{model.name} names no architecture.", remedy)
    if model.architecture == "clip":
        raise InputError(f"{model.name} is a vision projector (mmproj), not a language model.", remedy)
    if model.metadata.get("general.type") == "adapter":
        raise InputError(f"{model.name} is a LoRA adapter, not a whole model.", remedy)
    # One that is built on a decoder, as Qwen3-Embedding is, shows only by its pooling.
    if model.parameter("attention.causal") is False or model.parameter("pooling_type") in _POOLINGS:
        raise InputError(f"{model.name} is an embedding model, or a reranker.", remedy)


def open_model(path: Path, hashed: Sequence[HashedFile] = ()) -> Model:
    """Checks that every file is there and whole, before any board time is spent."""
    paths = [path.with_name(name) for name in shard_names(path.name)]
    if len(paths) > 1 and (missing := [shard.name for shard in paths if not shard.exists()]):
        raise InputError(
            f"the split model lacks {', '.join(missing)}.", f"Put every shard in {path.absolute().parent}."
        )
    metadata = [_checked_header(shard) for shard in paths][0].metadata  # noqa: RUF015 (all are checked)
    if (shards := metadata.get("split.count") or 1) != len(paths):
        raise InputError(
            f"{path} is of a model in {counted(shards, 'shard')}, and its name doesn't say so.",
            "Keep the shards apart, under their own names (NAME-00001-of-0000N.gguf). Do not join them.",
        )
    files = tuple(hashed or map(hash_file, paths))
    model = Model(paths[0].name, files, metadata)
    require_text_generator(model)
    return model


def require_projector(name: str, metadata: dict[str, Any]) -> None:
    if metadata.get("general.architecture") != "clip":
        raise InputError(f"{name} is not a vision projector.", "Give the model's mmproj file as --mmproj.")


def open_projector(path: Path, hashed: Sequence[HashedFile] = ()) -> HashedFile:
    require_projector(path.name, _checked_header(path).metadata)
    return hashed[0] if hashed else hash_file(path)
