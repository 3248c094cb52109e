"""Runs a DeBERTa-v3 classifier from its checkpoint with numpy, which spares the host gigabytes of PyTorch."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgectx.errors import InputError
from edgectx.model.safetensors import read_tensors
from edgectx.textfile import read_text

Array = NDArray[np.float32]
FILES = ("config.json", "tokenizer.json", "model.safetensors")
CLASSES = ("entailment", "neutral", "contradiction")
_ARCHITECTURE = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}
_WORDS = "embeddings.word_embeddings.weight"
_BATCH_TOKENS = 1024
_REMEDY = "Give a DeBERTa-v3 model trained on entailment, neutral and contradiction, as safetensors."


def read_config(path: Path) -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads(read_text(path))
        labels = sorted(label.lower() for label in config["id2label"].values())
        known = all(config.get(key) == value for key, value in _ARCHITECTURE.items())
        known = known and not config.get("conv_kernel_size") and config["position_buckets"] > 0
    except (ValueError, KeyError, TypeError, AttributeError):
        known = False
    if not known or labels != sorted(CLASSES):
        raise InputError(f"{path} does not describe a DeBERTa-v3 model for NLI.", _REMEDY)
    return config


def _gelu(x: Array) -> Array:
    """In its tanh form, since numpy has no erf."""
    gate: Array = np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
    gate += 1
    gate *= x
    gate *= 0.5
    return gate


def _softmax(x: Array) -> Array:
    powers: Array = np.exp(x - x.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers


def _buckets(count: int, longest: int) -> NDArray[np.intp]:
    """For each pair of positions. Near distances have a bucket each, and far ones share them by logarithm."""
    distance, near = np.subtract.outer(np.arange(longest), np.arange(longest)), count // 2
    scaled = np.log(np.maximum(abs(distance), near) / near) / math.log((longest - 1) / near)
    far = np.sign(distance) * (np.ceil(scaled * (near - 1)) + near)
    bucket = np.where(abs(distance) <= near, distance, far) + count
    return np.asarray(np.clip(bucket, 0, 2 * count - 1), np.intp)


class Deberta:
    def __init__(self, folder: Path) -> None:
        config = read_config(folder / "config.json")
        # The checkpoint's integer position ids are not needed.
        tensors = read_tensors(folder / "model.safetensors", ignoring=("deberta.embeddings.position_ids",))
        tensors = {name.removeprefix("deberta."): tensor for name, tensor in tensors.items()}
        try:
            # Most of the file. Only the rows that a text needs are read.
            self._words = tensors.pop(_WORDS)
            self._weights = {name: next(each.blocks(each.shape[0])) for name, each in tensors.items()}
            self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
            self.longest: int = config["max_position_embeddings"]
            self._layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
            relative = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
            self._relative = {
                (layer, part): self._project(layer, part, relative)
                for layer in self._layers
                for part in ("query", "key")
            }
        except (KeyError, ValueError) as error:
            raise InputError(
                f"the weights in {folder} don't fit its config.json ({error}).", _REMEDY
            ) from None
        self._buckets = _buckets(config["position_buckets"], self.longest)
        numbers = {label.lower(): int(number) for number, label in config["id2label"].items()}
        self._order = [numbers[name] for name in CLASSES]

    def _dense(self, name: str, x: Array) -> Array:
        y: Array = x @ self._weights[f"{name}.weight"].T
        y += self._weights[f"{name}.bias"]
        return y

    def _norm(self, name: str, x: Array) -> Array:
        y: Array = x - x.mean(-1, keepdims=True)
        y /= np.sqrt((y * y).mean(-1, keepdims=True) + self._epsilon)
        y *= self._weights[f"{name}.weight"]
        y += self._weights[f"{name}.bias"]
        return y

    def _project(self, layer: str, part: str, x: Array) -> Array:
        """Head, position, channel."""
        return (
            self._dense(f"{layer}.attention.self.{part}_proj", x)
            .reshape(len(x), self._heads, -1)
            .swapaxes(0, 1)
        )

    def _attend(self, layer: str, query: Array, key: Array, value: Array) -> Array:
        """Over one text: content to content, content to distance, and distance to content."""
        size = query.shape[1]
        buckets, rows = self._buckets[:size, :size], np.arange(size)
        used = slice(buckets.min(), buckets.max() + 1)
        buckets = buckets - used.start
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ self._relative[layer, "key"][:, used].swapaxes(1, 2))[:, rows[:, None], buckets]
        scores += (key @ self._relative[layer, "query"][:, used].swapaxes(1, 2))[:, rows[None, :], buckets]
        scores /= math.sqrt(3 * query.shape[2])
        mixed: Array = _softmax(scores) @ value
        return mixed.swapaxes(0, 1).reshape(size, -1)

    def _embedding(self, token: int) -> Array:
        width = self._words.shape[1]
        offset = self._words.offset + token * width * (4 if self._words.dtype == "F32" else 2)
        return next(replace(self._words, offset=offset, shape=(1, width)).blocks(1))

    def _batch(self, texts: Sequence[Sequence[int]]) -> Array:
        """The texts are laid end to end, so that nothing is spent on padding."""
        edges = [0, *accumulate(map(len, texts))]
        rows = {token: self._embedding(token) for token in {token for text in texts for token in text}}
        x = self._norm("embeddings.LayerNorm", np.concatenate([rows[t] for text in texts for t in text]))
        for layer in self._layers:
            parts = [self._project(layer, part, x) for part in ("query", "key", "value")]
            mixed = np.concatenate(
                [self._attend(layer, *(p[:, a:b] for p in parts)) for a, b in pairwise(edges)]
            )
            if layer == self._layers[-1]:
                # The class is read off each text's first token.
                x, mixed = x[edges[:-1]], mixed[edges[:-1]]
            x = x + self._dense(f"{layer}.attention.output.dense", mixed)
            x = self._norm(f"{layer}.attention.output.LayerNorm", x)
            x = x + self._dense(f"{layer}.output.dense", _gelu(self._dense(f"{layer}.intermediate.dense", x)))
            x = self._norm(f"{layer}.output.LayerNorm", x)
        return _softmax(self._dense("classifier", _gelu(self._dense("pooler.dense", x))))[:, self._order]

    def classify(self, texts: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each text's tokens, the probabilities of CLASSES."""
        step = max(1, _BATCH_TOKENS // max(map(len, texts), default=1))
        return [
            row for at in range(0, len(texts), step) for row in self._batch(texts[at : at + step]).tolist()
        ]
