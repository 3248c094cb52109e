"""From what a user calls a model to a GGUF file on the host."""

import re
from collections.abc import Sequence
from pathlib import Path

from edgectx.model.facts import Model, gguf_on_the_hub, open_model, open_projector
from edgectx.model.mmproj import projector_near
from edgectx.util.errors import InputError
from edgectx.util.hashing import HashedFile, hash_file
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress


def _checkpoint(source: Path | str, progress: Progress) -> tuple[Path, str]:
    """The folder and the model's name. A string names a repository on the hub."""
    if isinstance(source, Path):
        return source, source.resolve().name
    from edgectx.model.hub import fetch_checkpoint

    progress.stage(f"Fetching {source}")
    return fetch_checkpoint(source, progress), source.partition("/")[2]


def _from_checkpoint(source: Path | str, quant: str | None, progress: Progress) -> Path:
    # The converter's and the hub's libraries load slowly, and a GGUF file needs neither.
    from edgectx.model.prepare import checked_quant, prepare

    quant = checked_quant(quant)
    return prepare(*_checkpoint(source, progress), quant, progress)


def _refuse_quant(quant: str | None, spec: str) -> None:
    if quant:
        raise InputError(f"--quant applies to checkpoints, and {spec} is a GGUF already.", "Leave it out.")


def locate_model(spec: str, quant: str | None, progress: Progress) -> Path:
    if spec.startswith("hf:"):
        parts = spec.removeprefix("hf:").strip("/").split("/", 2)
        if len(parts) == 2:
            return _from_checkpoint("/".join(parts), quant, progress)
        if len(parts) < 2 or not parts[2].endswith(".gguf"):
            raise InputError(f"{spec} is not a model's name.", "Write hf:ORG/REPO or hf:ORG/REPO/FILE.gguf.")
        _refuse_quant(quant, spec)
        from edgectx.model.hub import fetch_gguf

        return fetch_gguf("/".join(parts[:2]), parts[2], progress)
    path = user_path(spec)
    if not spec or not path.exists():
        raise InputError(
            f"there is no model at {spec!r}.",
            "Give a GGUF file, a checkpoint folder, or hf:ORG/REPO[/FILE.gguf] for a model on Hugging Face.",
        )
    if not path.is_dir():
        _refuse_quant(quant, spec)
        return path
    if not (path / "config.json").exists():
        raise InputError(f"{path} is a folder with no config.json.", "Name the GGUF file in it.")
    return _from_checkpoint(path, quant, progress)


def _locate_gguf(spec: str, quant: str | None, progress: Progress) -> tuple[Path, Sequence[HashedFile]]:
    """With its files' hashes, where only their headers have been fetched."""
    if not quant and (named := gguf_on_the_hub(spec)):
        from edgectx.model.remote import remote_files

        progress.stage(f"Reading the header of {spec}")
        if files := remote_files(*named, progress):
            return files[0].path, files
    path = locate_model(spec, quant, progress)
    progress.stage(f"Reading {path.name}")
    return path, ()


def _foreign_model(spec: str) -> Model | None:
    """A file in a vendor's format, or a name that only the server knows."""
    path = user_path(spec)
    if (
        not spec
        or spec.startswith("hf:")
        or path.suffix.lower() == ".gguf"
        or (path / "config.json").exists()
    ):
        return None
    if not path.is_file():
        return Model(spec, (), {})
    try:
        with path.open("rb") as file:
            return None if file.read(4) == b"GGUF" else Model(path.name, (hash_file(path),), {})
    except OSError:
        return None


def load_model(spec: str, quant: str | None, progress: Progress, for_a_server: bool = False) -> Model:
    foreign = _foreign_model(spec) if for_a_server and not quant else None
    return foreign or open_model(*_locate_gguf(spec, quant, progress))


def load_projector(spec: str, progress: Progress) -> HashedFile:
    return open_projector(*_locate_gguf(spec, None, progress))


def checkpoint_projector(spec: str, progress: Progress) -> Path | None:
    """The converted projector, if `spec` names a checkpoint with a vision tower."""
    source: Path | str
    if repo := re.fullmatch(r"hf:/*([^/]+/[^/]+)/*", spec):
        source = repo[1]
    elif not spec or not ((source := user_path(spec)) / "config.json").exists():
        return None
    from edgectx.model.prepare import prepare_projector

    return prepare_projector(*_checkpoint(source, progress), progress)


def find_projector(spec: str, progress: Progress) -> HashedFile | None:
    """The projector that comes with the model `spec`: converted from it, beside it, or in its repository."""
    if converted := checkpoint_projector(spec, progress):
        return open_projector(converted)
    found = projector_near(spec)
    return load_projector(found, progress) if found else None
