"""The engine and its packages as aarch64 wheels."""

import shutil
import sys
import tarfile
from pathlib import Path

from scripts.emulated_board.cache import built, call

VERSION = "0.3.38"
_PIP = (sys.executable, "-m", "pip")
_CROSS = {
    "CMAKE_SYSTEM_NAME": "Linux",
    "CMAKE_SYSTEM_PROCESSOR": "aarch64",
    "CMAKE_C_COMPILER": "aarch64-linux-gnu-gcc",
    "CMAKE_CXX_COMPILER": "aarch64-linux-gnu-g++",
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "CMAKE_INSTALL_RPATH": "$ORIGIN",
    # Plain file names: a wheel can't hold the links of versioned libraries.
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",
    "BUILD_SHARED_LIBS": "ON",
    "GGML_NATIVE": "OFF",
    "LLAMA_BUILD_COMMON": "OFF",
}


def _cross_compile(folder: Path) -> None:
    """Only libllama, in half the time. llama-cpp-python is ctypes over it, so the wheel is packed here."""
    work = folder / "work"
    call(
        *_PIP,
        "download",
        "--no-deps",
        "--no-binary",
        "llama-cpp-python",
        "-d",
        work,
        f"llama-cpp-python=={VERSION}",
    )
    with tarfile.open(next(work.glob("*.tar.gz"))) as archive:
        archive.extractall(work, filter="data")
    source, build, wheel = work / f"llama_cpp_python-{VERSION}", work / "build", work / "wheel"
    call(
        "cmake",
        "-GNinja",
        "-S",
        source / "vendor/llama.cpp",
        "-B",
        build,
        *(f"-D{k}={v}" for k, v in _CROSS.items()),
    )
    call("cmake", "--build", build, "--target", "llama")
    shutil.copytree(source / "llama_cpp", wheel / "llama_cpp")
    shutil.copytree(build / "bin", wheel / "llama_cpp/lib")
    (info := wheel / f"{source.name}.dist-info").mkdir()
    shutil.copy(source / "PKG-INFO", info / "METADATA")
    (info / "WHEEL").write_text("Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-linux_aarch64\n")
    call(sys.executable, "-m", "wheel", "pack", wheel, "-d", folder)
    shutil.rmtree(work)


def engine_wheel() -> Path:
    """The folder that holds it."""
    return built("engine", (VERSION, _CROSS), _cross_compile, "5 to 10 minutes")


def all_wheels() -> Path:
    platforms = [f"--platform={tag}_aarch64" for tag in ("linux", "manylinux_2_28", "manylinux2014")]
    target = ["--python-version=3.11", "--only-binary=:all:", *platforms, "--find-links", engine_wheel()]

    def download(folder: Path) -> None:
        call(*_PIP, "download", *target, "-d", folder, f"llama-cpp-python=={VERSION}", "psutil")

    return built("wheels", target, download, "seconds")
