"""What runtime this board has."""

from __future__ import annotations

import hashlib
import os
import platform
from pathlib import Path

import llama_cpp
import numpy
import psutil

from .lines import Json

# Of those that the agent makes, the ones that llama-cpp-python gained last.
_NEWEST_CALLS = (
    *("llama_get_memory", "llama_model_n_swa", "llama_model_is_hybrid", "llama_model_is_diffusion"),
    *("llama_state_seq_get_size_ext", "llama_state_seq_get_data_ext", "llama_state_seq_set_data_ext"),
)


def allowed_cpus() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def _cores(cpus: list[int]) -> int:
    """Two threads on one core only slow each other down."""
    siblings = [Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") for cpu in cpus]
    try:
        return len({path.read_text() for path in siblings})
    except OSError:
        return min(len(cpus), psutil.cpu_count(logical=False) or len(cpus))


def _libraries_sha256() -> str:
    """One version number covers many builds, which differ severalfold in speed."""
    folder = Path(os.environ.get("LLAMA_CPP_LIB_PATH") or Path(llama_cpp.__file__).parent / "lib")
    digest = hashlib.sha256()
    libraries = sorted({*folder.glob("lib*.*"), *folder.glob("*.dll")})
    # A wheel holds each library three times, under its versioned names.
    for library in {path.name.split(".")[0]: path for path in libraries}.values():
        with library.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()


def describe() -> Json:
    # Now, and not halfway through a run, where it would look like a crash at some length.
    if lacking := [name for name in _NEWEST_CALLS if not hasattr(llama_cpp, name)]:
        raise ImportError(f"its llama-cpp-python {llama_cpp.__version__} lacks {lacking[0]}")
    llama_cpp.llama_backend_init()
    cpus = allowed_cpus()
    return {
        "python": platform.python_version(),
        "llama_cpp_python": llama_cpp.__version__,
        "numpy": numpy.__version__,
        "psutil": psutil.__version__,
        "libraries_sha256": _libraries_sha256(),
        "build": llama_cpp.llama_print_system_info().decode(errors="replace").strip(" |"),
        "gpu_offload": bool(llama_cpp.llama_supports_gpu_offload()),
        "cpus": cpus,
        "cores": _cores(cpus),
    }
