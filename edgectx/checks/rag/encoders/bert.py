"""Runs a BERT or XLM-RoBERTa checkpoint: for a text's vector, or for a pair's relevance."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers

from edgectx.checks.rag.encoders.encoder import Array, Weights, compiled_tokenizer, softmax
from edgectx.model.checkpoint import read_json
from edgectx.util.errors import InputError

_PREFIXES = {"bert": "bert.", "xlm-roberta": "roberta."}
_LONGEST_TOKENS = 512
_REMEDY = "Give a BERT or XLM-RoBERTa model as safetensors, such as those of sentence-transformers."


def read_config(path: Path, for_pairs: bool) -> dict[str, Any]:
    config = read_json(path)
    positions = config.get("position_embedding_type", "absolute")
    if config.get("model_type") not in list(_PREFIXES) or (config.get("hidden_act"), positions) != (
        "gelu",
        "absolute",
    ):
        raise InputError(f"{path} describes neither BERT nor XLM-RoBERTa.", _REMEDY)
    classifies = "ForSequenceClassification" in str(config.get("architectures"))
    if classifies != for_pairs or (for_pairs and len(config.get("id2label") or ()) != 1):
        wanted = "a cross-encoder with one score" if for_pairs else "an embedding model"
        raise InputError(f"{path} does not describe {wanted}.", _REMEDY)
    return config


class Bert:
    def __init__(self, folder: Path, for_pairs: bool) -> None:
        config = read_config(folder / "config.json", for_pairs)
        self._roberta, self._tokenizer = (
            config["model_type"] != "bert",
            compiled_tokenizer(folder),
        )
        try:
            self._weights = Weights(folder, _PREFIXES[config["model_type"]], config["layer_norm_eps"])
            self._heads = config["num_attention_heads"]
            self._layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
            # RoBERTa counts positions from behind its padding token.
            first = config["pad_token_id"] + 1 if self._roberta else 0
            self._positions = self._weights["embeddings.position_embeddings.weight"][first:]
            self._truncation = tokenizers.Truncation(min(_LONGEST_TOKENS, len(self._positions)))
            self.relevance("a", "b") if for_pairs else self.vector("a")
        except (KeyError, ValueError, TypeError) as error:
            raise InputError(
                f"the weights in {folder} don't fit its config.json ({error}).", _REMEDY
            ) from None

    def _attended(self, layer: str, x: Array) -> Array:
        query, key, value = (
            self._weights.dense(f"{layer}.attention.self.{part}", x)
            .reshape(len(x), self._heads, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        shares = softmax(query @ key.swapaxes(1, 2) / math.sqrt(query.shape[2]))
        return (shares @ value).swapaxes(0, 1).reshape(len(x), -1)

    def _states(self, *texts: str) -> Array:
        """A row for each token."""
        sound = tuple(text.encode(errors="replace").decode() for text in texts)
        encoding = self._tokenizer.encode(
            sound if len(sound) > 1 else sound[0],
            encode_special_tokens=True,
            padding=None,
            truncation=self._truncation,
        )
        weights, tokens = self._weights, list(encoding.ids)
        kinds = [0] * len(tokens) if self._roberta else list(encoding.type_ids)
        x = weights.words(tokens) + self._positions[: len(tokens)]
        x = weights.norm(
            "embeddings.LayerNorm", x + weights["embeddings.token_type_embeddings.weight"][kinds]
        )
        for layer in self._layers:
            x = weights.after_attention(layer, x, self._attended(layer, x))
        return x

    def vector(self, text: str) -> Array:
        mean: Array = self._states(text).mean(0)
        return mean / np.linalg.norm(mean)

    def relevance(self, question: str, text: str) -> Array:
        hidden, out = (
            ("classifier.dense", "classifier.out_proj") if self._roberta else ("pooler.dense", "classifier")
        )
        return self._weights.dense(out, np.tanh(self._weights.dense(hidden, self._states(question, text)[0])))
