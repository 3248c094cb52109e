"""Gets a board ready for the engine. It uses only the standard library: nothing else is there yet."""

from __future__ import annotations

import ctypes
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from .lines import Json, encode

# Compiling one of llama.cpp's larger files takes about this much.
_BYTES_A_COMPILER = 2**30
# CUDA's numbers for the two parts of a GPU's compute capability.
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76


def _nvcc() -> str | None:
    """None also where the toolkit is installed and there is no GPU to build for."""
    if not any(Path("/dev", name).exists() for name in ("nvidia0", "nvgpu", "nvhost-gpu", "dxg")):
        return None
    # JetPack leaves it off the PATH.
    return shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")


def cuda_architectures() -> list[str]:
    """Of each GPU that the driver lets this user open, such as 87 for an Orin."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count, device, major, minor = (ctypes.c_int() for _ in range(4))
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    found = set()
    for number in range(count.value):
        if not (
            driver.cuDeviceGet(ctypes.byref(device), number)
            or driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, device)
            or driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, device)
        ):
            found.add(f"{major.value}{minor.value}")
    return sorted(found)


def describe_platform() -> Json:
    libc, version = platform.libc_ver()
    return {
        "python": ".".join(platform.python_version_tuple()[:2]),
        # A 32-bit system may run on a 64-bit kernel, so the kernel's word is not enough.
        "machine": "armv7l"
        if platform.machine() == "aarch64" and sys.maxsize < 2**32
        else platform.machine(),
        "glibc": version if libc == "glibc" else None,
        "compiler": any(map(shutil.which, (os.environ.get("CXX", "c++"), "g++", "clang++"))),
        "cuda": bool(_nvcc()),
        "cuda_architectures": cuda_architectures() if _nvcc() else [],
        "pip": subprocess.run(
            [sys.executable, "-m", "pip", "-V"], capture_output=True, check=False
        ).returncode
        == 0,
    }


def _build_environment(scratch: Path, cmake_args: str) -> dict[str, str]:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    environment = {
        **os.environ,
        "CMAKE_ARGS": cmake_args,
        "CMAKE_BUILD_PARALLEL_LEVEL": str(max(1, min(os.cpu_count() or 1, memory // _BYTES_A_COMPILER))),
        # /tmp may be in RAM, small, or noexec.
        "TMPDIR": str(scratch),
    }
    nvcc = _nvcc()
    return {**environment, "CUDACXX": nvcc} if nvcc else environment


def build(job: Path, recipe: Json) -> None:
    """Builds every wheel into JOB/wheels, and tells the journal how it goes."""
    (scratch := job / "scratch").mkdir(exist_ok=True)
    pip = [f"{recipe['pip']}/pip"] if recipe["pip"] else ["-m", "pip"]
    options = [
        "-v",
        "--no-cache-dir",
        "--retries",
        "1",
        "--no-binary",
        "llama-cpp-python",
        "-w",
        str(job / "wheels"),
    ]
    process = subprocess.Popen(
        [sys.executable, *pip, "wheel", *options, *recipe["packages"]],
        env=_build_environment(scratch, recipe["cmake_args"]),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert process.stdout
    with (job / "journal").open("ab", buffering=0) as journal, (job / "build.log").open("wb") as log:
        complaint = ""
        for line in process.stdout:
            log.write(line)
            if count := re.match(rb"\s*\[(?:(\d+)/(\d+)| *(\d+)%)\]", line):
                done = int(count[1]) / int(count[2]) if count[1] else int(count[3]) / 100
                journal.write(encode({"step": "build", "event": "progress", "done": round(done, 3)}))
            elif not complaint and re.search(rb"ERROR:|error:|CMake Error|Killed", line):
                complaint = line.decode(errors="replace").strip()[:300]
        shutil.rmtree(scratch, ignore_errors=True)
        wheels = sorted(wheel.name for wheel in job.glob("wheels/*.whl"))
        outcome = (
            {"failure": {"how": "build", "message": complaint}} if process.wait() else {"result": wheels}
        )
        journal.write(encode({"step": "build", "event": "ended", **outcome}))


def install(environment: Path, wheels: list[Path]) -> None:
    """Unpacks the wheels into a new virtual environment. Many images have neither pip nor ensurepip."""
    shutil.rmtree(environment, ignore_errors=True)
    base = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    (environment / "bin").mkdir(parents=True)
    (environment / "edgectx-made").touch()
    (environment / "pyvenv.cfg").write_text(f"home = {base.parent}\ninclude-system-site-packages = false\n")
    (environment / "bin/python").symlink_to(base)
    packages = environment / "lib" / f"python{sysconfig.get_python_version()}" / "site-packages"
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            # llama-cpp-python's wheel holds its headers and libraries a second time, outside the package.
            wanted = [
                name
                for name in archive.namelist()
                if not name.startswith(("lib/", "lib64/", "include/", "bin/"))
            ]
            archive.extractall(packages, wanted)
    os.sync()
