"""Asks the host's llama.cpp what it would allocate for a model. No weights are read, and nothing is filled.

The engine aborts on what it doesn't like, so it runs in a process of its own: this module, as a program.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from edgectx.agent import enginelog, logtap
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.native import last_error, llama
from edgectx.model.outline import write_without_weights
from edgectx.util.errors import BoardError
from edgectx.util.host import shielded_from_ctrl_c


@dataclass(frozen=True)
class Allocation:
    kv_bytes: int
    recurrent_bytes: int
    compute_bytes: int


class DryRun:
    """The model's outline must have all its tensors."""

    def __init__(self, spec: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="edgectx-")
        self._path = write_without_weights(spec, Path(self._folder.name))
        self._process: subprocess.Popen[str] | None = None
        self._known: dict[str, Allocation | Unmeasured] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            with contextlib.suppress(OSError):
                process.communicate()
        self._process = None

    def _start(self) -> "subprocess.Popen[str]":
        root = str(Path(__file__).parents[2])
        program = f"import sys; sys.path.insert(0, {root!r}); from {__name__} import serve; serve()"
        return subprocess.Popen(
            [sys.executable, "-c", program, str(self._path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"GGML_NO_BACKTRACE": "1"},
            **shielded_from_ctrl_c(),
        )

    def _ask(self, question: str) -> Allocation | Unmeasured:
        self._process = process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        with contextlib.suppress(OSError):
            print(question, file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            self._stop()
            return Unmeasured("llama.cpp crashed in a dry run")
        answer = json.loads(line)
        return Unmeasured(answer["refused"]) if "refused" in answer else Allocation(**answer)

    def allocation(self, length: int, runtime: Runtime) -> Allocation | Unmeasured:
        if (question := json.dumps([length, runtime.model_dump()])) not in self._known:
            self._known[question] = self._ask(question)
        return self._known[question]


def _load(path: str) -> Any:
    bindings = llama()
    params = bindings.llama_model_default_params()
    if not (hasattr(params, "no_alloc") and hasattr(params, "load_mode")):
        raise BoardError("this host's llama-cpp-python is too old for a dry run.", "")
    params.no_alloc, params.load_mode, params.n_gpu_layers = True, bindings.LLAMA_LOAD_MODE_NONE, 0
    if not (model := bindings.llama_model_load_from_file(os.fsencode(path), params)):
        raise BoardError(f"this host's llama.cpp cannot load it either ({last_error()}).", "")
    return model


def _allocate(model: Any, length: int, runtime: Runtime) -> Json:
    from gguf import GGMLQuantizationType

    bindings = llama()
    params = bindings.llama_context_default_params()
    params.n_ctx, params.n_seq_max = length, 1
    params.n_batch, params.n_ubatch = runtime.batch, runtime.ubatch
    params.flash_attn_type, params.swa_full = int(runtime.flash_attn), runtime.swa_full
    params.type_k = GGMLQuantizationType[runtime.cache_type_k.upper()]
    params.type_v = GGMLQuantizationType[runtime.cache_type_v.upper()]
    params.offload_kqv = params.op_offload = False
    if not (context := bindings.llama_init_from_model(model, params)):
        return {"refused": f"llama.cpp refuses these settings ({last_error()})"}
    log = logtap.take()
    bindings.llama_free(context)
    # A dry run logs each buffer as empty, and each cache with its true size.
    if not (kv_bytes := enginelog.kv_bytes(log)):
        return {"refused": "llama.cpp's dry run does not give the cache's size"}
    of_the_state = "\n".join(line for line in log.splitlines() if "memory_recurrent" in line)
    return {
        "kv_bytes": kv_bytes,
        "recurrent_bytes": enginelog.kv_bytes(of_the_state) or 0,
        "compute_bytes": sum(enginelog.buffers(log).get("compute", {}).values()),
    }


def serve() -> None:
    """Answers each line of standard input, which holds a length and the engine's settings."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        model, refused = _load(sys.argv[1]), None
    except BoardError as error:
        model, refused = None, {"refused": error.cause.rstrip(".")}
    for length, settings in map(json.loads, sys.stdin):
        print(json.dumps(refused or _allocate(model, length, Runtime(**settings))), file=answers, flush=True)
