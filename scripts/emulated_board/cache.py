"""Each part of the board is built once, outside the checkout."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

# Read at import: tests move HOME afterwards.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "edgectx" / "emulated-board"
PROGRAMS = {
    "qemu-system-aarch64": "qemu-system-arm",
    "aarch64-linux-gnu-g++": "g++-aarch64-linux-gnu",
    "cmake": "cmake",
    "ninja": "ninja-build",
    "cpio": "cpio",
    "mke2fs": "e2fsprogs",
    "openssl": "openssl",
    "apt-get": "apt",
}
_ENVIRONMENT = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}


def missing_packages() -> list[str]:
    return [
        package for name, package in PROGRAMS.items() if not shutil.which(name, path=_ENVIRONMENT["PATH"])
    ]


def call(*command: object, cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, input=stdin, capture_output=True, env=_ENVIRONMENT
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{(done.stdout + done.stderr).decode()[-3000:]}")
    return done.stdout


def built(name: str, recipe: object, build: Callable[[Path], None], takes: str) -> Path:
    """The folder that `build` filled. It is built again when `recipe` changes."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            print(f"Building the emulated board's {name}, once ({takes})", file=sys.stderr)
            shutil.rmtree(scratch := folder.with_suffix(".part"), ignore_errors=True)
            scratch.mkdir()
            build(scratch)
            scratch.rename(folder)
    return folder
