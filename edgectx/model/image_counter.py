"""How many KV cells an image fills, by the engine's own preprocessing. Nothing is encoded."""

import ctypes
import os
import weakref
from functools import cache
from pathlib import Path

from edgectx.agent import logtap
from edgectx.agent.projector import split_image
from edgectx.core.settings import Runtime
from edgectx.model.native import last_error, llama
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.util.errors import ImagesDoNotFitError, InputError


@cache
def _tap() -> None:
    from llama_cpp import mtmd_cpp

    logtap.tap(llama(), mtmd_cpp.mtmd_helper_log_set)


class ImageCounter:
    def __init__(self, model: Path, projector: Path, runtime: Runtime) -> None:
        self._tokenizer, self._runtime = GgufTokenizer(model), runtime
        from llama_cpp import mtmd_cpp

        _tap()
        self._mtmd, params = mtmd_cpp, mtmd_cpp.mtmd_context_params_default()
        params.use_gpu = params.warmup = False
        params.image_min_tokens = runtime.image_min_tokens or -1
        params.image_max_tokens = runtime.image_max_tokens or -1
        self._context = mtmd_cpp.mtmd_init_from_file(os.fsencode(projector), self._tokenizer.model, params)
        if not self._context:
            raise InputError(
                f"llama.cpp cannot load the projector {projector.name}: {last_error()}.",
                "Check --mmproj, and any --image-min-tokens and --image-max-tokens.",
            )
        weakref.finalize(self, mtmd_cpp.mtmd_free, self._context)
        if not mtmd_cpp.mtmd_support_vision(self._context):
            raise InputError(f"{projector.name} takes no images.", "Give the model's vision projector.")

    def count(self, width: int, height: int) -> int:
        mtmd = self._mtmd
        placeholder = mtmd.mtmd_bitmap_init(width, height, ctypes.POINTER(ctypes.c_uint8)())
        with split_image(mtmd, self._context, placeholder) as chunks:
            if not chunks:
                raise InputError(
                    f"the projector can't take an image of {width}x{height}: {last_error()}.",
                    "Give one of another size.",
                )
            for chunk in (each for each in chunks if each.is_image):
                whole = mtmd.mtmd_decode_use_non_causal(self._context, chunk.handle)
                if whole and chunk.tokens > min(self._runtime.ubatch, self._runtime.batch):
                    raise ImagesDoNotFitError(
                        f"this model reads an image's {chunk.tokens} tokens in one batch.",
                        f"Give a --ubatch and a --batch of at least {chunk.tokens}.",
                    )
            return sum(chunk.tokens for chunk in chunks)
