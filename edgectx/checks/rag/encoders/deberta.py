"""A DeBERTa-v3 classifier, run from its checkpoint."""

import json
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgectx.checks.rag.encoders.encoder import Array, Weights, gelu, softmax
from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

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
        try:
            self._weights = Weights(folder, "deberta.", config["layer_norm_eps"])
            self._heads = config["num_attention_heads"]
            self.longest: int = config["max_position_embeddings"]
            self._layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
            relative = self._weights.norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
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

    def _project(self, layer: str, part: str, x: Array) -> Array:
        """Head, position, channel."""
        return (
            self._weights.dense(f"{layer}.attention.self.{part}_proj", x)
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
        mixed: Array = softmax(scores) @ value
        return mixed.swapaxes(0, 1).reshape(size, -1)

    def _batch(self, texts: Sequence[Sequence[int]]) -> Array:
        """The texts are laid end to end, so that nothing is spent on padding."""
        edges = [0, *accumulate(map(len, texts))]
        x = self._weights.norm(
            "embeddings.LayerNorm", self._weights.words([t for text in texts for t in text])
        )
        for layer in self._layers:
            parts = [self._project(layer, part, x) for part in ("query", "key", "value")]
            mixed = np.concatenate(
                [self._attend(layer, *(p[:, a:b] for p in parts)) for a, b in pairwise(edges)]
            )
            if layer == self._layers[-1]:
                # The class is read off each text's first token.
                x, mixed = x[edges[:-1]], mixed[edges[:-1]]
            x = self._weights.after_attention(layer, x, mixed)
        pooled = gelu(self._weights.dense("pooler.dense", x))
        return softmax(self._weights.dense("classifier", pooled))[:, self._order]

    def classify(self, texts: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each text's tokens, the probabilities of CLASSES."""
        step = max(1, _BATCH_TOKENS // max(map(len, texts), default=1))
        return [
            row for at in range(0, len(texts), step) for row in self._batch(texts[at : at + step]).tolist()
        ]
