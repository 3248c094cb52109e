"""Finds a data set's file: on disk, in a zip, or on the hub."""

import hashlib
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from edgectx.util.errors import InputError
from edgectx.util.paths import cache_dir, user_path
from edgectx.util.progress import Progress


@dataclass(frozen=True)
class DataFile:
    file_name: str
    repo: str
    # The file itself, or a zip that holds it.
    path_in_repo: str


def _unpacked(archive: Path, name: str) -> Path:
    from filelock import FileLock

    try:
        with zipfile.ZipFile(archive) as opened:
            member = next(
                (item for item in opened.infolist() if PurePosixPath(item.filename).name == name), None
            )
            if member is None:
                raise InputError(f"{archive} does not hold {name}.", "Check the data set's name.")
            key = hashlib.sha256(f"{member.CRC}/{member.file_size}".encode()).hexdigest()[:16]
            path = cache_dir("datasets", key) / name
            # The jobs of a bench come here at the same moment.
            with FileLock(path.with_name("lock")):
                if not path.exists():
                    partial = path.with_suffix(".part")
                    with opened.open(member) as packed, partial.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                    partial.replace(path)
            return path
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"cannot unpack {archive}: {error}.", "Download it again, or check the disk."
        ) from error


def locate_data(source: DataFile, data: str | None, progress: Progress) -> Path:
    if data is None or data.startswith("hf:"):
        # The hub's client loads slowly, and a local file does not need it.
        from edgectx.model.hub import fetch_file

        repo = data.removeprefix("hf:") if data else source.repo
        path = fetch_file(repo, source.path_in_repo, progress, "dataset")
    else:
        path = user_path(data)
    if path.is_dir():
        found = sorted(path.rglob(source.file_name)) or sorted(path.glob(source.path_in_repo))
        if not found:
            raise InputError(f"{path} does not hold {source.file_name}.", "Give --data the file itself.")
        path = found[0]
    return _unpacked(path, source.file_name) if path.suffix.lower() == ".zip" else path
