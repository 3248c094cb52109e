"""A vision projector, on llama.cpp's mtmd. It decodes an image's file too, so the board needs no library."""

from __future__ import annotations

import contextlib
import ctypes
import os
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from . import enginelog, logtap
from .errors import EngineError, assign
from .lines import Json

if TYPE_CHECKING:
    from .embeddings import Embeddings
    from .llama import Llama

_TEXT = 0


class Chunk(NamedTuple):
    """A tile of an image, or the model's own tokens between tiles."""

    handle: Any
    is_image: bool
    tokens: int


@contextlib.contextmanager
def split_image(mtmd: Any, context: Any, bitmap: Any) -> Iterator[list[Chunk]]:
    """Takes the bitmap over. There are no chunks if it can't be preprocessed."""
    chunks, marker = mtmd.mtmd_input_chunks_init(), mtmd.mtmd_default_marker()
    text = mtmd.mtmd_input_text(text=marker, text_len=len(marker), add_special=False, parse_special=True)
    try:
        failed = mtmd.mtmd_tokenize(context, chunks, ctypes.byref(text), (ctypes.c_void_p * 1)(bitmap), 1)
        count = 0 if failed else mtmd.mtmd_input_chunks_size(chunks)
        yield [
            Chunk(
                each, mtmd.mtmd_input_chunk_get_type(each) != _TEXT, mtmd.mtmd_input_chunk_get_n_tokens(each)
            )
            for each in (mtmd.mtmd_input_chunks_get(chunks, index) for index in range(count))
        ]
    finally:
        mtmd.mtmd_input_chunks_free(chunks)
        mtmd.mtmd_bitmap_free(bitmap)


class Projector:
    def __init__(self, llama: Llama, path: str, settings: Json) -> None:
        import llama_cpp

        try:
            from llama_cpp import mtmd_cpp
        except (ImportError, OSError, RuntimeError) as error:
            raise EngineError("this llama-cpp-python was built without its vision library") from error
        self._mtmd, self._llama, self._batch = mtmd_cpp, llama, settings["batch"]
        logtap.tap(llama_cpp, mtmd_cpp.mtmd_helper_log_set, echo=True)
        params, offload = mtmd_cpp.mtmd_context_params_default(), settings["mmproj_offload"]
        assign(
            params,
            use_gpu=bool(settings["gpu_layers"]) if offload is None else offload,
            n_threads=settings["threads"],
            flash_attn_type=-1 if settings["flash_attn"] else 0,
            image_min_tokens=settings["image_min_tokens"] or -1,
            image_max_tokens=settings["image_max_tokens"] or -1,
            warmup=True,
        )
        self._context = mtmd_cpp.mtmd_init_from_file(os.fsencode(path), llama.model, params)
        if not self._context:
            raise EngineError("the vision projector did not load")
        log = logtap.take()
        self.buffer_bytes = enginelog.image_buffer_bytes(log)
        self.effective = enginelog.projector_settings(log)
        # Since they were last set to zero: the images encoded, and where the time went.
        self.encoded = 0
        self.seconds = {"preprocess_s": 0.0, "encode_s": 0.0}

    @contextlib.contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[name] += time.perf_counter() - began

    def _bitmap(self, content: bytes) -> Any:
        mtmd, buffer = self._mtmd, (ctypes.c_uint8 * len(content)).from_buffer_copy(content)
        options = mtmd.mtmd_helper_init_opt_default()
        if bitmap := mtmd.mtmd_helper_bitmap_init_from_buf(
            self._context, buffer, len(content), False, options
        ):
            return bitmap
        raise EngineError("the engine can't decode an image's file")

    def _encode(self, chunk: Chunk) -> Any:
        with self._timing("encode_s"):
            if status := self._mtmd.mtmd_encode_chunk(self._context, chunk.handle):
                raise EngineError(f"mtmd_encode_chunk returned {status}")
        return self._mtmd.mtmd_get_output_embd(self._context)

    def _decode(self, chunk: Chunk, embeddings: Any, position: int) -> int:
        mtmd, after = self._mtmd, ctypes.c_int32(position)
        where = (self._context, self._llama.context, chunk.handle)
        if chunk.is_image:
            no_callback = mtmd.mtmd_helper_post_decode_callback()
            status = mtmd.mtmd_helper_decode_image_chunk(
                *where, embeddings, position, 0, self._batch, ctypes.byref(after), no_callback, None
            )
        else:
            status = mtmd.mtmd_helper_eval_chunk_single(
                *where, position, 0, self._batch, False, ctypes.byref(after)
            )
        if status:
            raise EngineError(f"llama_decode returned {status}")
        self._llama.synchronize()
        return after.value

    def evaluate(
        self, content: bytes, tokens: int, position: int, kept: Embeddings, on_chunk: Callable[[], None]
    ) -> int:
        """Appends an image that is to fill `tokens` cells to the cache, and returns the next position."""
        with contextlib.ExitStack() as stack:
            with self._timing("preprocess_s"):
                chunks = stack.enter_context(split_image(self._mtmd, self._context, self._bitmap(content)))
            if (filled := sum(chunk.tokens for chunk in chunks)) != tokens:
                raise EngineError(f"an image takes {filled} tokens here, and {tokens} on the host")
            encoded = False
            for index, chunk in enumerate(chunks):
                size = chunk.tokens * self._llama.input_width
                embeddings = kept.find(index, size) if chunk.is_image else None
                if chunk.is_image and embeddings is None:
                    embeddings, encoded = self._encode(chunk), True
                    kept.keep(index, embeddings, size)
                position = self._decode(chunk, embeddings, position)
                on_chunk()
        self.encoded += encoded
        return position
