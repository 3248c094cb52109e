"""Tokenizers for a model that is no GGUF. They count and cut text; their ids mean nothing to an engine."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from edgectx.core.prompt import Tokens
from edgectx.model.facts import gguf_on_the_hub
from edgectx.model.source import load_model
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.textfile import read_text


class PieceTokenizer(Tokenizer):
    def __init__(self, split: Callable[[str], list[bytes]], size: int) -> None:
        self._split, self.size = lru_cache(maxsize=4096)(split), size
        self._pieces: dict[int, bytes] = {}

    def encode(self, text: str, *, special: bool = False) -> Tokens:
        # By content, so that a prompt's hash doesn't depend on what was tokenized before it.
        pieces = self._split(text) if text else []
        tokens = tuple(int.from_bytes(hashlib.blake2s(piece, digest_size=7).digest()) for piece in pieces)
        self._pieces.update(zip(tokens, pieces, strict=True))
        return tokens

    def piece(self, token: int) -> bytes:
        return self._pieces[token]

    def begins_character(self, token: int) -> bool:
        return bool(self.piece(token)) and super().begins_character(token)


def _from_json(path: Path) -> Tokenizer:
    # It brings numpy, which the other tokenizers can do without.
    import tokenizers

    text = read_text(path)
    try:
        compiled = tokenizers.Tokenizer.from_str(text).compile()
    except Exception as error:  # Which one depends on how far the library gets.
        raise InputError(
            f"{path} is not a tokenizer: {error}.", "Give the model's tokenizer.json."
        ) from error

    def split(text: str) -> list[bytes]:
        """Of the tokens that spell one character, the first gets it and the others are empty."""
        stream, pieces, unfinished = compiled.decode_stream(skip_special_tokens=False), [], 0
        for token in compiled.encode(text, add_special_tokens=False, padding=None, truncation=None).ids:
            if (piece := stream.step(token)) is None:
                unfinished += 1
            else:
                pieces += [piece.encode(), *[b""] * unfinished]
                unfinished = 0
        return pieces + [b""] * unfinished

    return PieceTokenizer(split, compiled.get_vocab_size())


def load_tokenizer(spec: str, progress: Progress) -> Tokenizer:
    """A GGUF, a tokenizer.json or its folder, or a name on the hub."""
    if gguf_on_the_hub(spec):
        # Only its header is fetched, into a file that lasts as long as `model` does.
        model = load_model(spec, None, progress)
        return GgufTokenizer(model.files[0].path)
    path = user_path(spec)
    if spec.startswith("hf:") or (
        not path.exists() and spec.count("/") == 1 and not spec.endswith((".json", ".gguf"))
    ):
        from edgectx.model.hub import fetch_file

        owner, _, rest = spec.removeprefix("hf:").partition("/")
        repo, _, file = rest.partition("/")
        path = fetch_file(f"{owner}/{repo}", file or "tokenizer.json", progress)
    path = path / "tokenizer.json" if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"there is no tokenizer at {path}.", "Give a GGUF, a tokenizer.json or hf:ORG/REPO.")
    return GgufTokenizer(path) if path.suffix.lower() == ".gguf" else _from_json(path)
