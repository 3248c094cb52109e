"""Fetches `hf:ORG/REPO[/FILE.gguf]` through huggingface-hub, and into its cache."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import huggingface_hub
from huggingface_hub import errors
from tqdm import tqdm

from edgectx.model.checkpoint import read_config, read_vision_config
from edgectx.model.facts import shard_names
from edgectx.util.errors import BoardError, EdgectxError, InputError
from edgectx.util.progress import Progress, Transfer

_CHECKPOINT_FILES = ["*.json", "*.jinja", "model*.safetensors"]


def _not_a_name(what: str) -> InputError:
    return InputError(f"hf:{what} is not a model's name.", "Write hf:ORG/REPO[/FILE.gguf].")


@contextmanager
def explained(what: str) -> Iterator[None]:
    if re.search(r"(^|/)\.{0,2}(/|$)|\\", what):
        raise _not_a_name(what)
    try:
        yield
    except EdgectxError:
        raise
    except errors.HFValidationError as error:
        raise _not_a_name(what) from error
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if (status := getattr(response, "status_code", None)) in (401, 403, 404):
            raise InputError(
                f"Hugging Face does not give out {what} (HTTP {status}).",
                "Check the name. For a gated or private model, set HF_TOKEN.",
            ) from error
        if status == 429:
            raise BoardError(
                f"Hugging Face limits this host's downloads, and turned away {what}.",
                "Try again later, or set HF_TOKEN.",
            ) from error
        # Not the error's own text, which may hold a signed address.
        reason = f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__
        raise BoardError(
            f"cannot download {what} ({reason}).",
            "Check the network and the free disk space, or give a local file.",
        ) from error


def progress_bar(progress: Progress) -> Any:
    """The client's own bars would draw over edgectx's, so they are hidden and their news passed on."""

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options["disable"] = True
            super().__init__(*arguments, **options)
            # Beside the bytes written, other bars count files, and bytes on the wire.
            on_the_wire = str(options.get("desc")).lower().endswith("downloading bytes")
            counts_bytes = options.get("unit") == "B" and not on_the_wire
            self._transfer = Transfer(progress if counts_bytes else Progress(), options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            self._transfer.add(int(n or 0), int(self.total or 0))

    return Bar


def _is_intact(path: Path) -> bool:
    """The hub's cache links each file to a blob named by its SHA-256 or, for a small file, its Git hash."""
    name = path.readlink().name if path.is_symlink() else ""
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name):
        return True
    start = hashlib.sha256() if len(name) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == name


def download(
    repo: str, file: str, progress: Progress, *, revision: str | None = None, repo_type: str | None = None
) -> Path:
    """The file in the hub's cache. One that no longer has its hash is fetched again."""
    fetch = partial(
        huggingface_hub.hf_hub_download,
        repo,
        file,
        revision=revision,
        repo_type=repo_type,
        tqdm_class=progress_bar(progress),
    )
    with explained(f"{repo}/{file}"):
        if _is_intact(path := Path(fetch())):
            return path
        progress.note(f"{path} is damaged, and is fetched again.")
        if _is_intact(path := Path(fetch(force_download=True))):
            return path
    raise BoardError(
        f"{repo}/{file} does not match the hub's hash, even when fetched again.",
        "Check this host's disk and any proxy, or give a local file.",
    )


def fetch_file(repo: str, file: str, progress: Progress, repo_type: str | None = None) -> Path:
    progress.stage(f"Fetching hf:{repo}/{file}")
    return download(repo, file, progress, repo_type=repo_type)


def fetch_gguf(repo: str, file: str, progress: Progress) -> Path:
    """Every shard is fetched. The path is the first one's."""
    paths = [fetch_file(repo, name, progress) for name in shard_names(str(PurePosixPath(file)))]
    return paths[0]


def list_ggufs(repo: str, known: str) -> list[str]:
    """The repository's GGUF files. With the hub away, those that are in the cache along with `known`."""
    try:
        with explained(repo):
            return sorted(name for name in huggingface_hub.list_repo_files(repo) if name.endswith(".gguf"))
    except BoardError:
        if not isinstance(cached := huggingface_hub.try_to_load_from_cache(repo, known), str):
            raise
    snapshot = Path(cached).parents[known.count("/")]
    return sorted(path.relative_to(snapshot).as_posix() for path in snapshot.rglob("*.gguf"))


def fetch_checkpoint(repo: str, progress: Progress) -> Path:
    with explained(repo):
        try:
            config = Path(
                huggingface_hub.hf_hub_download(repo, "config.json", tqdm_class=progress_bar(progress))
            )
        except errors.RemoteEntryNotFoundError:
            files = [name for name in huggingface_hub.list_repo_files(repo) if name.endswith(".gguf")]
            raise InputError(
                f"{repo} is not a checkpoint: it has no config.json.",
                f"Name a file, as in hf:{repo}/FILE.gguf. It has: {', '.join(files) or 'no GGUF'}.",
            ) from None
        # Refuse another architecture before gigabytes of its weights are fetched.
        read_config(checked := config if _is_intact(config) else download(repo, config.name, progress))
        read_vision_config(checked)
        folder = Path(
            huggingface_hub.snapshot_download(
                repo,
                # The commit whose config was checked. A mirror's index may name another, which it lacks.
                revision=Path(config).parent.name,
                allow_patterns=_CHECKPOINT_FILES,
                tqdm_class=progress_bar(progress),
            )
        )
        for path in (path for pattern in _CHECKPOINT_FILES for path in folder.glob(pattern)):
            if not _is_intact(path):
                download(repo, path.name, progress, revision=folder.name)
    return folder
