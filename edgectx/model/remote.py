"""A GGUF on the hub, known by its header and hash. Its weights are fetched only if a board lacks them."""

import hashlib
import io
import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import huggingface_hub
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

from edgectx.model.facts import shard_names
from edgectx.model.header import MAX_HEADER_BYTES, DamagedError, read_header
from edgectx.model.hub import explained, fetch_file
from edgectx.util.errors import BoardError
from edgectx.util.hashing import HashedFile
from edgectx.util.progress import Progress

_FIRST_BYTES = 2**16
_TIMEOUT_S = 60


@dataclass(frozen=True)
class _RemoteFile(HashedFile):
    """`path` has the header, and a hole for the rest: enough for the facts and the tokenizer."""

    fetch: Callable[[], Path]
    # Removed along with the last of the model's files.
    folder: "tempfile.TemporaryDirectory[str]" = field(repr=False)

    def whole(self) -> Path:
        with (path := self.fetch()).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                # The cache's name for it is only a link, which the hub's client would make again.
                cause = f"{path.resolve()} does not match the hub's hash."
                raise BoardError(cause, "Delete it, and run again.")
        return path


def _is_whole_header(head: bytes) -> bool:
    try:
        read_header(io.BytesIO(head))
    except DamagedError as damage:
        return "truncated" not in str(damage)
    return True


def _fetch_header(url: str, size: int) -> bytes | None:
    """None from a server that can't send a part of a file."""
    head = b""
    while len(head) < min(size, MAX_HEADER_BYTES) and not (head and _is_whole_header(head)):
        end = min(size, MAX_HEADER_BYTES, max(_FIRST_BYTES, 4 * len(head)))
        headers = build_hf_headers() | {
            "Range": f"bytes={len(head)}-{end - 1}",
            "Accept-Encoding": "identity",
        }
        session = huggingface_hub.get_session()
        with session.stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_S) as reply:
            if reply.status_code != 206:
                hf_raise_for_status(reply)
                return None
            head += reply.read()
        if len(head) != end:
            return None
    return head


def _remote_file(
    repo: str, name: str, folder: "tempfile.TemporaryDirectory[str]", progress: Progress
) -> HashedFile | None:
    facts = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(repo, name))
    revision, size, sha256 = facts.commit_hash, facts.size, facts.etag or ""
    # Only a file in the hub's large-file storage is named by its SHA-256.
    if not (size and re.fullmatch(r"[0-9a-f]{64}", sha256)):
        return None
    if isinstance(huggingface_hub.try_to_load_from_cache(repo, name, revision=revision), str):
        return None
    if (head := _fetch_header(huggingface_hub.hf_hub_url(repo, name), size)) is None:
        return None
    (path := Path(folder.name, PurePosixPath(name).name)).write_bytes(head)
    os.truncate(path, size)
    return _RemoteFile(path, size, sha256, lambda: fetch_file(repo, name, progress), folder)


def remote_files(repo: str, file: str, progress: Progress) -> list[HashedFile] | None:
    """Every shard. None where fetching the whole is the only way, or has been done, or the hub is away."""
    folder, files = tempfile.TemporaryDirectory(prefix="edgectx-"), []
    try:
        with explained(f"{repo}/{file}"):
            for name in shard_names(file):
                if (remote := _remote_file(repo, name, folder, progress)) is None:
                    return None
                files.append(remote)
    except BoardError:
        return None
    return files


def open_header(repo: str, name: str) -> BinaryIO:
    """A stream that holds at least the file's header. Weights are never fetched for it."""
    try:
        with explained(f"{repo}/{name}"):
            facts = huggingface_hub.get_hf_file_metadata(url := huggingface_hub.hf_hub_url(repo, name))
            cached = huggingface_hub.try_to_load_from_cache(repo, name, revision=facts.commit_hash)
            head = None if isinstance(cached, str) else _fetch_header(url, facts.size or 0)
    except BoardError:
        if not isinstance(cached := huggingface_hub.try_to_load_from_cache(repo, name), str):
            raise
    if isinstance(cached, str):
        return open(cached, "rb")
    if head is None:
        raise BoardError(
            f"the hub does not send a part of {repo}/{name}.", "Download the file, and give its path."
        )
    return io.BytesIO(head)
