"""The model's own tokenizer, loaded without the weights."""

import ctypes
import os
import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from edgectx.agent import logtap
from edgectx.agent.enginelog import quality_warnings
from edgectx.core.image import CountedImage, Image
from edgectx.core.prompt import Tokens
from edgectx.model.native import last_error, llama
from edgectx.util.errors import InputError


class Tokenizer(ABC):
    size: int
    bos: int | None = None
    eos: int | None = None
    adds_bos = False
    # What llama.cpp said of the model's quality while it loaded this.
    warnings: tuple[str, ...] = ()
    # By its first token, each image that a text may hold.
    images: Mapping[int, CountedImage] = {}

    @abstractmethod
    def encode(self, text: str, *, special: bool = False) -> Tokens:
        """Adds no BOS. Unless `special`, the text of a control token stays text."""

    @abstractmethod
    def piece(self, token: int) -> bytes: ...

    def tag(self, image: Image) -> str:
        """What stands for the image in a text."""
        raise InputError(f"{image.name} is an image, and this command writes text alone.", "Leave it out.")

    def parts(self, text: str) -> list[str | CountedImage]:
        """The text's images, and what lies between them."""
        return [text]

    def images_in(self, tokens: Tokens) -> dict[int, CountedImage]:
        return {token: self.images[token] for token in sorted(self.images.keys() & set(tokens))}

    def encode_after_word(self, text: str) -> Tokens:
        """For text that starts on a new line in mid-prompt, where SentencePiece must add no space."""
        return self.encode("a" + text)[len(self.encode("a")) :]

    def raw(self, tokens: Sequence[int]) -> bytes:
        return b"".join(map(self.piece, tokens))

    def decode(self, tokens: Sequence[int]) -> str:
        return self.raw(tokens).decode(errors="replace")

    def ends(self, tokens: Sequence[int]) -> list[int]:
        """Where in `raw(tokens)` each token ends."""
        return list(accumulate(len(self.piece(token)) for token in tokens))

    def begins_character(self, token: int) -> bool:
        piece = self.piece(token)
        return not piece or piece[0] & 0xC0 != 0x80

    def is_control(self, token: int) -> bool:
        return False

    def swallows_following_space(self, token: int) -> bool:
        return False


class GgufTokenizer(Tokenizer):
    def __init__(self, path: Path) -> None:
        self._llama = llama()
        params = self._llama.llama_model_default_params()
        params.vocab_only = True
        self.model = model = self._llama.llama_model_load_from_file(os.fsencode(path), params)
        if not model:
            raise InputError(
                f"llama.cpp cannot load {path.name}: {last_error()}.",
                "Check that the file is whole, and that this llama-cpp-python knows its architecture.",
            )
        self.warnings = tuple(quality_warnings(logtap.take()))
        weakref.finalize(self, self._llama.llama_model_free, model)
        self._vocab = self._llama.llama_model_get_vocab(model)
        if self._llama.llama_vocab_type(self._vocab) == self._llama.LLAMA_VOCAB_TYPE_NONE:
            raise InputError(f"{path.name} has no tokenizer.", "Convert the model again, with its tokenizer.")
        self.size = self._llama.llama_vocab_n_tokens(self._vocab)
        self.bos = self._present(self._llama.llama_vocab_bos(self._vocab))
        self.eos = self._present(self._llama.llama_vocab_eos(self._vocab))
        self.adds_bos = self._llama.llama_vocab_get_add_bos(self._vocab) and self.bos is not None
        self._pieces: dict[int, bytes] = {}

    @staticmethod
    def _present(token: int) -> int | None:
        return token if token >= 0 else None

    def encode(self, text: str, *, special: bool = False) -> Tokens:
        raw = text.encode(errors="replace")
        # SentencePiece may spell a space in three bytes.
        buffer = (self._llama.llama_token * (3 * len(raw) + 8))()
        count = self._llama.llama_tokenize(self._vocab, raw, len(raw), buffer, len(buffer), False, special)
        return tuple(buffer[:count])

    def piece(self, token: int) -> bytes:
        if token not in self._pieces:
            size = -self._llama.llama_token_to_piece(self._vocab, token, None, 0, 0, True)
            buffer = ctypes.create_string_buffer(size)
            self._llama.llama_token_to_piece(self._vocab, token, buffer, size, 0, True)
            self._pieces[token] = buffer.raw
        return self._pieces[token]

    def ends_answer(self, token: int) -> bool:
        return bool(self._llama.llama_vocab_is_eog(self._vocab, token))

    def is_control(self, token: int) -> bool:
        return bool(self._llama.llama_vocab_is_control(self._vocab, token))

    def swallows_following_space(self, token: int) -> bool:
        attributes = self._llama.llama_vocab_get_attr(self._vocab, token)
        return bool(attributes & self._llama.LLAMA_TOKEN_ATTR_RSTRIP)
