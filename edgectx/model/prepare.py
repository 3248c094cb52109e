"""Turns a checkpoint into a quantized GGUF, and its vision tower into a projector, once."""

import ctypes
import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import FileLock

from edgectx.model.checkpoint import read_config, read_vision_config
from edgectx.model.convert import convert
from edgectx.model.convert_projector import convert_projector
from edgectx.model.native import last_error, llama
from edgectx.model.weights import weight_files
from edgectx.util.errors import InputError
from edgectx.util.hashing import hash_file
from edgectx.util.paths import cache_dir
from edgectx.util.progress import Progress
from edgectx.util.schema import suggestion

DEFAULT_QUANT = "Q4_0"
# The smaller IQ types are left out: they need an importance matrix.
QUANTS = (
    *("F16", "Q8_0", "Q6_K", "Q5_K_M", "Q5_K_S", "Q5_1", "Q5_0", "Q4_K_M", "Q4_K_S", "Q4_1", "Q4_0"),
    *("IQ4_NL", "IQ4_XS", "Q3_K_L", "Q3_K_M", "Q3_K_S", "Q2_K"),
)
# Raise it when the converter's output changes, so that cached files are made again.
_CONVERTER_VERSION = 2
_QUANTIZER_BUFFER_BYTES = 32 * 2**20


def checked_quant(quant: str | None) -> str:
    name = (quant or DEFAULT_QUANT).upper()
    if name not in QUANTS:
        raise InputError(f"--quant: {quant!r} is not a type that edgectx makes.", suggestion(name, QUANTS))
    return name


def _quantize(source: Path, destination: Path, quant: str) -> None:
    bindings = llama()
    params = bindings.llama_model_quantize_default_params()
    params.ftype = getattr(bindings, f"LLAMA_FTYPE_MOSTLY_{quant}")
    params.max_buf_size = _QUANTIZER_BUFFER_BYTES
    if bindings.llama_model_quantize(os.fsencode(source), os.fsencode(destination), ctypes.byref(params)):
        raise InputError(
            f"llama.cpp cannot quantize this model to {quant}: {last_error()}.",
            f"Check the free space in {destination.parent}, or choose another --quant.",
        )


def _fingerprint(folder: Path) -> str:
    sources = sorted({*folder.glob("*.json"), *folder.glob("*.jinja"), *weight_files(folder)})
    listing = [(path.name, hash_file(path).sha256) for path in sources]
    return hashlib.sha256(repr((_CONVERTER_VERSION, llama().__version__, listing)).encode()).hexdigest()[:16]


def _hash_note(model: Path) -> Path:
    return model.with_name(f"{model.name}.sha256")


def _is_intact(model: Path) -> bool:
    """True if the file has the hash that was noted when it was made."""
    try:
        return _hash_note(model).read_bytes() == hash_file(model).sha256.encode()
    except OSError:
        return False


def _write_model(folder: Path, name: str, quant: str, destination: Path) -> None:
    if quant == "F16":
        convert(folder, destination, name)
    else:
        convert(folder, unquantized := destination.with_name("F16.gguf"), name)
        _quantize(unquantized, destination, quant)


def _make(write: Callable[[Path], None], result: Path) -> None:
    with tempfile.TemporaryDirectory(dir=result.parent) as scratch:
        write(made := Path(scratch, result.name))
        _hash_note(result).write_text(hash_file(made).sha256)
        made.replace(result)


def _cached(folder: Path, file: str, write: Callable[[Path], None], stage: str, progress: Progress) -> Path:
    """The file in the cache, found by the checkpoint's content. One that has changed since is made again."""
    home = cache_dir("models", _fingerprint(folder))
    result = home / file
    if _is_intact(result):
        return result
    try:
        with FileLock(home / "lock"):
            # Another process may have made it while this one waited.
            if not _is_intact(result):
                if result.exists() and _hash_note(result).exists():
                    progress.note(f"{result} is damaged, and is made again.")
                progress.stage(stage)
                _make(write, result)
    except OSError as error:
        raise InputError(
            f"cannot write the converted model in {home}: {error.strerror}.",
            "Free some space, or set EDGECTX_HOME to another folder.",
        ) from error
    return result


def prepare(folder: Path, name: str, quant: str, progress: Progress) -> Path:
    """The checkpoint's language model."""
    read_config(folder / "config.json")
    write = partial(_write_model, folder, name, quant)
    return _cached(folder, f"{name}-{quant}.gguf", write, f"Converting {name} to {quant}", progress)


def prepare_projector(folder: Path, name: str, progress: Progress) -> Path | None:
    """The checkpoint's projector, beside its language model. None if it has no vision tower."""
    if (config := read_vision_config(folder / "config.json")) is None:
        return None
    write = partial(convert_projector, folder, config, name=name)
    return _cached(folder, f"mmproj-{name}-F16.gguf", write, f"Converting the projector of {name}", progress)
