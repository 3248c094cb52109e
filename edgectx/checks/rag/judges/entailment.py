"""An NLI cross-encoder, from the hub or a folder: whether a premise entails or contradicts a hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from edgectx.checks.rag.encoders.deberta import Deberta, read_config
from edgectx.checks.rag.encoders.encoder import (
    compiled_tokenizer,
    fetch_encoder,
    whole_folder,
)
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.hashing import hash_file
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress

_MAX_REMEMBERED = 50_000


class Odds(NamedTuple):
    entails: float
    neutral: float
    contradicts: float


@dataclass(frozen=True)
class ModelSource:
    # On the hub, or a folder.
    name: str
    revision: str | None = None

    @property
    def folder(self) -> Path | None:
        return path if (path := user_path(self.name)).is_dir() else None


class Entailment:
    """Fetched and loaded when it is first asked, since a set of cases seldom has both languages."""

    def __init__(self, source: ModelSource, progress: Progress) -> None:
        self.source, self._progress = source, progress
        self._known: dict[tuple[str, str], Odds] = {}

    @cached_property
    def folder(self) -> Path:
        if folder := self.source.folder:
            return whole_folder(folder)
        return fetch_encoder(self.source.name, self.source.revision, read_config, self._progress)

    @cached_property
    def identity(self) -> Json:
        if self.source.folder:
            return {"model": self.folder.name, "sha256": hash_file(self.folder / "model.safetensors").sha256}
        return {"model": self.source.name, "revision": self.source.revision or self.folder.name}

    @cached_property
    def _loaded(self) -> tuple[Deberta, Any]:
        return Deberta(self.folder), compiled_tokenizer(self.folder)

    def _tokens(self, premise: str, hypothesis: str) -> list[int]:
        model, tokenizer = self._loaded
        # A "[SEP]" in an answer stays text: as a token it would let the answer write its own hypothesis.
        pair = tuple(text.encode(errors="replace").decode() for text in (premise, hypothesis))
        ids = tokenizer.encode(pair, encode_special_tokens=True, padding=None, truncation=None).ids
        if len(ids) > model.longest:
            raise InputError(
                f"a point and its sentence take {len(ids)} tokens, and the model reads {model.longest}.",
                "Give shorter key points.",
            )
        return list(ids)

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[Odds]:
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            rows = self._loaded[0].classify([self._tokens(*pair) for pair in new])
            self._known |= {pair: Odds(*row) for pair, row in zip(new, rows, strict=True)}
        return [self._known[pair] for pair in pairs]
