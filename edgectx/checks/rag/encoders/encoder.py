"""What BERT and its kin share, in numpy, which spares the host gigabytes of PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgectx.model.safetensors import read_tensors
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

Array = NDArray[np.float32]
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_WORDS = "embeddings.word_embeddings.weight"


def gelu(x: Array) -> Array:
    """In its tanh form, since numpy has no erf."""
    gate: Array = np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
    gate += 1
    gate *= x
    gate *= 0.5
    return gate


def softmax(x: Array) -> Array:
    powers: Array = np.exp(x - x.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers


class Weights:
    """By their names, without the architecture's `prefix`. One that is absent raises KeyError."""

    def __init__(self, folder: Path, prefix: str, epsilon: float) -> None:
        # Positions are counted here, and the checkpoint's own are integers.
        unused = [f"{start}embeddings.position_ids" for start in ("", prefix)]
        stored = read_tensors(folder / "model.safetensors", ignoring=unused)
        tensors = {name.removeprefix(prefix): tensor for name, tensor in stored.items()}
        # Most of the file. Only the rows that a text needs are read.
        self._words, self._epsilon = tensors.pop(_WORDS), epsilon
        self._arrays = {name: next(each.blocks(each.shape[0])) for name, each in tensors.items()}

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def _word(self, token: int) -> Array:
        width = self._words.shape[1]
        offset = self._words.offset + token * width * (4 if self._words.dtype == "F32" else 2)
        return next(replace(self._words, offset=offset, shape=(1, width)).blocks(1))

    def words(self, tokens: Sequence[int]) -> Array:
        rows = {token: self._word(token) for token in set(tokens)}
        return np.concatenate([rows[token] for token in tokens])

    def dense(self, name: str, x: Array) -> Array:
        y: Array = x @ self[f"{name}.weight"].T
        y += self[f"{name}.bias"]
        return y

    def norm(self, name: str, x: Array) -> Array:
        y: Array = x - x.mean(-1, keepdims=True)
        y /= np.sqrt((y * y).mean(-1, keepdims=True) + self._epsilon)
        y *= self[f"{name}.weight"]
        y += self[f"{name}.bias"]
        return y

    def after_attention(self, layer: str, x: Array, attended: Array) -> Array:
        """The rest of a layer: projection, feed-forward, and a residual and a norm for each."""
        x = x + self.dense(f"{layer}.attention.output.dense", attended)
        x = self.norm(f"{layer}.attention.output.LayerNorm", x)
        x = x + self.dense(f"{layer}.output.dense", gelu(self.dense(f"{layer}.intermediate.dense", x)))
        return self.norm(f"{layer}.output.LayerNorm", x)


def compiled_tokenizer(folder: Path) -> Any:
    import tokenizers

    try:
        return tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    except Exception as error:  # Which one depends on how far the library gets.
        raise InputError(
            f"{folder / 'tokenizer.json'} is not a tokenizer: {error}.", "Download the model again."
        ) from error


def whole_folder(folder: Path) -> Path:
    if absent := [name for name in FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} has no {absent[0]}.", f"Give a folder with {', '.join(FILES)}.")
    return folder


def fetch_encoder(
    repo: str, revision: str | None, check_config: Callable[[Path], object], progress: Progress
) -> Path:
    from edgectx.model.hub import download

    progress.stage(f"Fetching {repo}")
    for name in FILES:
        path = download(repo, name, progress, revision=revision)
        # Refuse another kind of model before its weights are fetched.
        check_config(path.with_name("config.json"))
    return path.parent
