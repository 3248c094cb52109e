"""A model and its context, on llama-cpp-python's C bindings.

The `Llama` class is not used: it keeps a batch-by-vocabulary array, reuses prompt prefixes unasked, and
ignores a refused rollback.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from . import enginelog, logtap, ropelog
from .errors import CacheFullError, EngineError, assign
from .lines import Json
from .projector import Projector

_GGML_TYPES = {
    "f32": 0,
    "f16": 1,
    "q4_0": 2,
    "q4_1": 3,
    "q5_0": 6,
    "q5_1": 7,
    "q8_0": 8,
    "iq4_nl": 20,
    "bf16": 30,
}
_ROPE_SCALING_TYPES = {None: -1, "none": 0, "linear": 1, "yarn": 2}
_ALL_LAYERS = 2**20
_PARTIAL_STATE = 1


class Llama:
    def __init__(self, path: str, settings: Json) -> None:
        self._settings = settings
        # On disk too, where the supervisor finds it after a crash.
        logtap.tap(llama_cpp, llama_cpp.llama_log_set, echo=True)
        logtap.take()
        llama_cpp.llama_backend_init()
        params = llama_cpp.llama_model_default_params()
        assign(params, n_gpu_layers=_ALL_LAYERS if settings["gpu_layers"] < 0 else settings["gpu_layers"])
        # None leaves it to llama.cpp, which maps the file except on an integrated GPU.
        if settings["mmap"] is not None and hasattr(params, "load_mode"):
            mapped, copied = llama_cpp.LLAMA_LOAD_MODE_MMAP, llama_cpp.LLAMA_LOAD_MODE_NONE
            assign(params, load_mode=mapped if settings["mmap"] else copied)
        elif settings["mmap"] is not None:
            assign(params, use_mmap=settings["mmap"], use_mlock=False)
        if not settings.get("repack", True):
            assign(params, use_extra_bufts=False)
        self.model = llama_cpp.llama_model_load_from_file(os.fsencode(path), params)
        if not self.model:
            raise EngineError("the model did not load")
        if llama_cpp.llama_model_has_encoder(self.model) or llama_cpp.llama_model_is_diffusion(self.model):
            raise EngineError("encoder and diffusion models have no context to fill token by token")
        self.model_log = logtap.take()
        self.weights_bytes: int = llama_cpp.llama_model_size(self.model)
        self.window: int = llama_cpp.llama_model_n_swa(self.model)
        self.has_state: bool = llama_cpp.llama_model_is_recurrent(self.model) or (
            llama_cpp.llama_model_is_hybrid(self.model)
        )
        self._vocab = llama_cpp.llama_model_get_vocab(self.model)
        self._vocab_size: int = llama_cpp.llama_vocab_n_tokens(self._vocab)
        self.input_width: int = llama_cpp.llama_model_n_embd_inp(self.model)
        self.projector: Projector | None = None
        self.context: Any = None
        self.ubatch = 0

    def free_context(self) -> None:
        if self.context:
            llama_cpp.llama_free(self.context)
            self.context = None

    def allocate(self, length: int) -> Json:
        """Makes the context, and returns what the engine says that it did."""
        settings = self._settings
        params = llama_cpp.llama_context_default_params()
        assign(
            params,
            n_ctx=length,
            n_seq_max=1,
            n_batch=settings["batch"],
            n_ubatch=settings["ubatch"],
            n_threads=settings["threads"],
            n_threads_batch=settings["threads_batch"],
            flash_attn_type=int(settings["flash_attn"]),
            type_k=_GGML_TYPES[settings["cache_type_k"]],
            type_v=_GGML_TYPES[settings["cache_type_v"]],
            rope_freq_base=settings["rope_freq_base"] or 0.0,
            # YaRN's other factors keep llama.cpp's defaults, which are the model's own. The `Llama` class
            # would put 1, 32 and 1 in their place.
            rope_scaling_type=_ROPE_SCALING_TYPES[settings.get("rope_scaling")],
            rope_freq_scale=1 / scale if (scale := settings.get("rope_scale")) else 0.0,
            yarn_orig_ctx=settings.get("yarn_orig_ctx") or 0,
            swa_full=settings["swa_full"],
            # Left on, a GPU build would use the GPU for large batches even with no layers there.
            offload_kqv=bool(settings["gpu_layers"]),
            op_offload=bool(settings["gpu_layers"]),
            embeddings=False,
        )
        logtap.take()
        self.context = llama_cpp.llama_init_from_model(self.model, params)
        if not self.context:
            raise EngineError("the context could not be made")
        self._memory = llama_cpp.llama_get_memory(self.context)
        if not self._memory:
            raise EngineError("the model has no cache, so it does not generate text")
        self.ubatch = llama_cpp.llama_n_ubatch(self.context)
        log = self.model_log + logtap.take()
        effective = {
            **enginelog.settings(log),
            **ropelog.settings(log),
            **(self.projector.effective if self.projector else {}),
            "context": llama_cpp.llama_n_ctx(self.context),
            "slots": llama_cpp.llama_n_seq_max(self.context),
            "batch": llama_cpp.llama_n_batch(self.context),
            "ubatch": self.ubatch,
            "threads": llama_cpp.llama_n_threads(self.context),
            "threads_batch": llama_cpp.llama_n_threads_batch(self.context),
        }
        doubt = ropelog.doubt(settings, effective)
        return {
            "effective": effective,
            "kv_bytes": enginelog.kv_bytes(log),
            "buffers": enginelog.buffers(log),
            "warnings": enginelog.quality_warnings(log) + ([doubt] if doubt else []),
        }

    def decode(self, tokens: Sequence[int], outputs: Sequence[int] = ()) -> None:
        """Appends at most one ubatch to the cache, with logits for the tokens at these indexes."""
        ids, wanted = (llama_cpp.llama_token * len(tokens))(*tokens), (ctypes.c_int8 * len(tokens))()
        for index in outputs:
            wanted[index] = 1
        batch = llama_cpp.llama_batch_get_one(ids, len(tokens))
        batch.logits = wanted
        if status := llama_cpp.llama_decode(self.context, batch):
            raise (CacheFullError if status == 1 else EngineError)(f"llama_decode returned {status}")
        self.synchronize()

    def synchronize(self) -> None:
        """A GPU returns before it has finished."""
        llama_cpp.llama_synchronize(self.context)

    def logits(self, index: int = -1) -> NDArray[np.float32]:
        """A view that the next `decode` overwrites."""
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.context, index), (self._vocab_size,))

    def cached_range(self) -> tuple[int, int]:
        """The first position still in the cache, and one past the last."""
        first = llama_cpp.llama_memory_seq_pos_min(self._memory, 0)
        return first, llama_cpp.llama_memory_seq_pos_max(self._memory, 0) + 1

    def drop_from(self, position: int) -> bool:
        return bool(llama_cpp.llama_memory_seq_rm(self._memory, 0, position, -1))

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)

    @property
    def forgets(self) -> bool:
        """Whether a part of the cache can't be rolled back."""
        return self.has_state or bool(self.window and not self._settings["swa_full"])

    def state_size(self) -> int:
        """Of that part: recurrent state and window layers."""
        return int(llama_cpp.llama_state_seq_get_size_ext(self.context, 0, _PARTIAL_STATE))

    def save_state(self, state: Any) -> bool:
        saved = llama_cpp.llama_state_seq_get_data_ext(self.context, state, len(state), 0, _PARTIAL_STATE)
        return bool(saved == len(state))

    def restore_state(self, state: Any) -> bool:
        read = llama_cpp.llama_state_seq_set_data_ext(self.context, state, len(state), 0, _PARTIAL_STATE)
        return bool(read == len(state))

    def ends_answer(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocab, token))

    def text_of(self, tokens: Sequence[int]) -> bytes:
        ids = (llama_cpp.llama_token * len(tokens))(*tokens)
        size = -llama_cpp.llama_detokenize(self._vocab, ids, len(ids), None, 0, False, True)
        text = ctypes.create_string_buffer(size)
        size = llama_cpp.llama_detokenize(self._vocab, ids, len(ids), text, size, False, True)
        return text.raw[:size]

    def tokenize(self, text: bytes) -> None:
        """For the time it takes; the host's tokens are the ones evaluated."""
        ids = (llama_cpp.llama_token * (len(text) + 8))()
        llama_cpp.llama_tokenize(self._vocab, text, len(text), ids, len(ids), False, True)
