"""Wheels for boards, kept on the host: a reflashed board, or its sibling, needs no second build."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from edgectx.core.sample_data import Json
from edgectx.engines.llamacpp.engine import TESTED_LLAMA_CPP_PYTHON
from edgectx.util.paths import cache_dir

PACKAGES = (f"llama-cpp-python=={TESTED_LLAMA_CPP_PYTHON}", "psutil")
ENGINE_WHEEL = "llama_cpp_python-*.whl"
_OLDEST_MANYLINUX = 17
_PIP_TIMEOUT_S = 900


def _platform_tags(platform: Json) -> list[str]:
    """pip takes a tag for itself alone, so each older one that the board can run is named too."""
    if platform["glibc"]:
        newest = int(platform["glibc"].split(".")[1])
        kinds = [f"manylinux_2_{minor}" for minor in range(newest, _OLDEST_MANYLINUX - 1, -1)] + [
            "manylinux2014"
        ]
    else:
        kinds = ["musllinux_1_2", "musllinux_1_1"]
    return [f"{kind}_{platform['machine']}" for kind in ("linux", *kinds)]


class Wheelhouse:
    def __init__(self, platform: Json, cpu_features: str) -> None:
        self._platform = platform
        # The engine is built for one CPU, and dies on a lesser one.
        kind = (*(platform[name] for name in ("python", "glibc", "cuda")), sorted(cpu_features.split()))
        name = f"{platform['machine']}-{hashlib.sha256(repr(kind).encode()).hexdigest()[:12]}"
        self.folder = cache_dir("board-wheels", name)
        self.complaint = ""

    def keep(self, wheels: Sequence[Path]) -> None:
        """For wheels that have worked on a board. The set counts as whole once the engine is in it."""
        for earlier in self.folder.glob(ENGINE_WHEEL):
            earlier.unlink()
        for wheel in sorted(wheels, key=lambda wheel: wheel.match(ENGINE_WHEEL)):
            partial = self.folder / f"{wheel.name}.part"
            shutil.copy(wheel, partial)
            partial.replace(self.folder / wheel.name)

    def resolve(self, packages: Sequence[str], sources: Sequence[Path], destination: Path) -> list[Path]:
        """The wheels of these packages and all they need: from `sources`, then from the host's index.

        Empty if some are not to be had, and `complaint` then says which.
        """
        command = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--dest", str(destination)]
        command += [f"--python-version={self._platform['python']}", "--disable-pip-version-check"]
        command += [f"--platform={tag}" for tag in _platform_tags(self._platform)]
        command += [f"--find-links={source.absolute().as_uri()}" for source in sources]
        for index in (["--no-index"], ["--retries=1"]):
            try:
                done = subprocess.run(
                    [*command, *index, *packages],
                    capture_output=True,
                    text=True,
                    errors="replace",
                    timeout=_PIP_TIMEOUT_S,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                self.complaint = "pip did not finish"
                break
            if not done.returncode:
                return sorted(destination.glob("*.whl"))
            self.complaint = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
        return []
