"""Where edgectx keeps its own files on the host."""

import os
from pathlib import Path

import platformdirs

from edgectx.errors import InputError


def _folder(default: Path, *parts: str) -> Path:
    home = os.environ.get("EDGECTX_HOME")
    folder = (Path(home).expanduser().absolute() if home else default).joinpath(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot create {folder}: {error.strerror}.", "Set EDGECTX_HOME to a folder that you can write."
        ) from error
    return folder


def data_dir(*parts: str) -> Path:
    """For what can't be made again: runs and accepted host keys."""
    return _folder(platformdirs.user_data_path("edgectx", appauthor=False), *parts)


def cache_dir(*parts: str) -> Path:
    return _folder(platformdirs.user_cache_path("edgectx", appauthor=False), *parts)


def shipped_dir(name: str) -> Path:
    """boards/ or prompts/: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "shipped" / name
    return installed if installed.is_dir() else package.parent / name
