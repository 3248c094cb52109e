"""Paths on the host: those that a user names, and where edgectx keeps its own files."""

import os
from pathlib import Path

import platformdirs

from edgectx.util.errors import InputError, unusable_path
from edgectx.util.flag import FilePath

# Said of any name with a colon in it, such as an address or hf:ORG/REPO. There is just no such file.
_NO_SUCH_NAME_ON_WINDOWS = 123


def user_path(name: str | os.PathLike[str], within: Path = Path()) -> Path:
    """With ~ expanded. It need not exist, but asking whether it does will raise nothing."""
    # Path.expanduser raises on an unknown user; a shell leaves such a name as it is.
    path = within / os.path.expanduser(name)
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError) as error:
        if getattr(error, "winerror", None) != _NO_SUCH_NAME_ON_WINDOWS:
            raise unusable_path(path, getattr(error, "strerror", None)) from error
    return path


def unwritable_home(path: Path, reason: str | None) -> InputError:
    """The error for one of edgectx's own files or folders that can't be written."""
    return InputError(
        f"cannot write {path}: {reason}.", "Set EDGECTX_HOME to a folder that you can write, with free space."
    )


def _folder(default: Path, *parts: str) -> Path:
    home = os.environ.get("EDGECTX_HOME")
    folder = (user_path(home).absolute() if home else default).joinpath(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable_home(folder, error.strerror) from error
    return folder


def data_dir(*parts: str) -> Path:
    """For what can't be made again: runs and accepted host keys."""
    return _folder(platformdirs.user_data_path("edgectx", appauthor=False), *parts)


def cache_dir(*parts: str) -> Path:
    return _folder(platformdirs.user_cache_path("edgectx", appauthor=False), *parts)


def shipped_dir(name: str) -> Path:
    """boards/ or prompts/: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "shipped" / name
    return installed if installed.is_dir() else package.parent / name


def optional_path(path: FilePath | None) -> Path | None:
    return None if path is None else user_path(path)
