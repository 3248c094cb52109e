"""What llama.cpp says only in its log: the buffers it allocated, and the settings it chose. No I/O here."""

from __future__ import annotations

import re

from .lines import Json

_MIB = 2**20
# Some locales print a decimal comma.
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_BUFFER = re.compile(rf"(\S+) +(model|KV|RS|compute|output|state) buffer size = +{_NUMBER} MiB")
_CACHE = re.compile(rf": size = +{_NUMBER} MiB \( *(\d+) cells, +(\d+) layers(.*)")
# Each release logs it from another function.
_PROJECTOR_BUFFER = re.compile(
    r"(compute_meta|warmup|reserve_compute\w*|mtmd\w*|clip\w*): +\S+ compute buffer size"
)
# The setting, and later what `auto` came to.
_FLASH_ATTN = r"(?:flash_attn += |Flash Attention (?:(?:was auto|not supported), set to )?(?=\w+abled))(\w+)"
_CACHE_PART = re.compile(rf"\((\w+)\): +{_NUMBER} MiB")
_BLOCK_BYTES = {
    "f32": 128,
    "f16": 64,
    "bf16": 64,
    "q8_0": 34,
    "q5_1": 24,
    "q5_0": 22,
    "q4_1": 20,
    "q4_0": 18,
    "iq4_nl": 18,
}
# What llama.cpp logs when it doubts the quality of its own output, and what that means to a user.
QUALITY_WARNINGS = {
    "missing pre-tokenizer type": (
        "llama.cpp warns that the GGUF names no pre-tokenizer, so generation quality will be degraded; "
        "convert the model again"
    ),
    "special_eo[stm]_id is not in special_eog_ids": (
        "llama.cpp warns that the GGUF's end token is not one that it knows, so the tokenizer's "
        "configuration may be wrong"
    ),
    "bad special token|out of vocab range": "llama.cpp warns that a special token is outside the vocabulary",
    "possible training context overflow": "llama.cpp warns that a context exceeds the model's training",
    "the output is not valid": "llama.cpp warns that with these settings its output is not valid",
}
_CACHE_KINDS = ("KV", "RS", "state")
_LOG_ROUNDING_BYTES = 0.00501 * _MIB


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _exact_bytes(mib: float, rows: int, cache_type: str) -> int:
    """Undoes the log's rounding to 0.01 MiB: each cell of each layer holds whole blocks of 32 values."""
    logged, granule = mib * _MIB, rows * _BLOCK_BYTES.get(cache_type, 1)
    exact: int = round(logged / granule) * granule if granule else 0
    return exact if abs(exact - logged) <= _LOG_ROUNDING_BYTES else round(logged)


def _last(pattern: str, log: str) -> str | None:
    found = re.findall(pattern, log)
    return str(found[-1]) if found else None


def buffers(log: str) -> dict[str, dict[str, int]]:
    """Bytes by kind of buffer, then by device."""
    sizes: dict[str, dict[str, int]] = {}
    # The pattern is slow, and a load logs thousands of other lines.
    lines = "\n".join(line for line in log.splitlines() if " buffer size = " in line)
    for device, kind, mib in _BUFFER.findall(lines):
        devices = sizes.setdefault(kind, {})
        # The compute buffer is logged again each time it is reserved.
        earlier = 0 if kind == "compute" else devices.get(device, 0)
        devices[device] = earlier + round(_number(mib) * _MIB)
    return sizes


def kv_bytes(log: str) -> int | None:
    """All caches together: window layers and recurrent state have lines of their own."""
    caches = _CACHE.findall(log)
    allocated = buffers(log)
    if not caches:
        sizes = [size for kind in _CACHE_KINDS for size in allocated.get(kind, {}).values()]
        return sum(sizes) if sizes else None
    exact = sum(
        _exact_bytes(_number(mib), int(cells) * int(layers), cache_type)
        for whole_mib, cells, layers, parts in caches
        for cache_type, mib in _CACHE_PART.findall(parts) or [("", whole_mib)]
    )
    return exact + sum(allocated.get("state", {}).values())


def is_host_memory(device: str) -> bool:
    return device.startswith(("CPU", "AMX", "BLAS")) or device.endswith("_Host")


def device_bytes(allocated: Json) -> int:
    """Of these buffers, those that a GPU or an NPU holds."""
    sizes = (each for devices in allocated.values() for each in devices.items())
    return sum(size for device, size in sizes if not is_host_memory(device))


def repacked_bytes(log: str) -> int:
    weights = buffers(log).get("model", {})
    return sum(size for name, size in weights.items() if re.match("CPU_(REPACK|AARCH64|KLEIDIAI)|AMX", name))


def settings(log: str) -> Json:
    """None where the log is silent."""
    weights = buffers(log).get("model", {})
    devices = sorted(name for name, size in weights.items() if size and not is_host_memory(name))
    flash_attn = _last(_FLASH_ATTN, log)
    rope_base = _last(rf"freq_base += {_NUMBER}", log)
    window_cells = _last(r"creating +SWA KV cache, size = (\d+)", log)
    return {
        "backend": ",".join(devices) or "CPU",
        # A build with a GPU back end but no device still claims to have offloaded.
        "gpu_layers": int(_last(r"offloaded (\d+)/", log) or 0) if devices else 0,
        "flash_attn": None if flash_attn in (None, "auto") else flash_attn in ("enabled", "1", "true"),
        "rope_freq_base": None if rope_base is None else _number(rope_base),
        "cache_type_k": _last(r"K \((\w+)\):", log),
        "cache_type_v": _last(r"V \((\w+)\):", log),
        "mmap": any(name.endswith("_Mapped") for name in weights),
        "window_cells": None if window_cells is None else int(window_cells),
    }


def quality_warnings(log: str) -> list[str]:
    return [warning for pattern, warning in QUALITY_WARNINGS.items() if re.search(pattern, log)]


def split_off_projector(log: str) -> tuple[str, str]:
    """The vision projector's compute buffer is logged like the model's, and would be taken for it."""
    lines = log.splitlines()
    own = [line for line in lines if _PROJECTOR_BUFFER.search(line)]
    return "\n".join(line for line in lines if line not in own), "\n".join(own)


def image_buffer_bytes(projector_log: str) -> int:
    """Reserved for the largest image. It is not resident until an image has been encoded."""
    devices = buffers(projector_log).get("compute", {})
    return sum(size for device, size in devices.items() if is_host_memory(device))


def projector_settings(projector_log: str) -> Json:
    backend = re.search(r"CLIP using (\S+) backend", projector_log)
    return {"mmproj_offload": backend[1] != "CPU"} if backend else {}
