"""The models of hybrid search and of reranking, with what they have computed kept on disk."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from edgectx.checks.rag.encoders.bert import Bert, read_config
from edgectx.checks.rag.encoders.encoder import FILES, Array, fetch_encoder, whole_folder
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.hashing import hash_file
from edgectx.util.paths import cache_dir, user_path
from edgectx.util.progress import Progress

# Each pair is for English, and for Chinese among other languages.
EMBEDDERS = (
    "hf:sentence-transformers/all-MiniLM-L6-v2",
    "hf:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
RERANKERS = ("hf:cross-encoder/ms-marco-MiniLM-L6-v2", "hf:cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
_SAVED_AT_ONCE = 64


class _Model:
    def __init__(self, name: str, for_pairs: bool, progress: Progress) -> None:
        if name.startswith("hf:"):
            self._folder = fetch_encoder(name[3:], None, lambda path: read_config(path, for_pairs), progress)
        elif (folder := user_path(name)).is_dir():
            self._folder, name = whole_folder(folder), folder.resolve().name
        else:
            raise InputError(f"there is no folder {name}.", "Give a model's folder, or hf:ORG/REPO.")
        self._name, self._for_pairs = name, for_pairs
        hashes = "".join(hash_file(self._folder / file).sha256 for file in FILES)
        self._sha256 = hashlib.sha256(hashes.encode()).hexdigest()

    def describe(self) -> Json:
        return {"model": self._name, "sha256": self._sha256}

    @cached_property
    def _bert(self) -> Bert:
        return Bert(self._folder, self._for_pairs)

    def _open_cache(self) -> sqlite3.Connection:
        """One that is damaged, or can't be written, only makes the search slower."""
        path: Path | str
        for path in (cache_dir("retrieval") / f"{self._sha256[:32]}.sqlite", ":memory:"):
            with suppress(sqlite3.Error):
                cache = sqlite3.connect(path, timeout=30)
                cache.execute("CREATE TABLE IF NOT EXISTS computed (key BLOB PRIMARY KEY, value BLOB)")
                break
        return cache

    def _each(
        self, inputs: Sequence[tuple[str, ...]], compute: Callable[..., Array], progress: Progress
    ) -> Array:
        """By content, so that a changed document costs only its own chunks."""
        rows = []
        with closing(self._open_cache()) as cache:
            for start in range(0, len(inputs), _SAVED_AT_ONCE):
                fresh = []
                for texts in inputs[start : start + _SAVED_AT_ONCE]:
                    key, known = hashlib.sha256(json.dumps(texts).encode()).digest(), None
                    with suppress(sqlite3.Error):
                        known = cache.execute("SELECT value FROM computed WHERE key = ?", (key,)).fetchone()
                    rows.append(np.frombuffer(known[0], "<f4") if known else compute(*texts).astype("<f4"))
                    fresh += [] if known else [(key, rows[-1].tobytes())]
                with suppress(sqlite3.Error), cache:
                    cache.executemany("INSERT OR REPLACE INTO computed VALUES (?, ?)", fresh)
                progress.advance(len(rows) / len(inputs), f"{len(rows)} of {len(inputs)} chunks", None)
        return np.stack(rows)


class Embedder(_Model):
    """Takes the mean of a text's tokens, as most sentence-transformers models are trained to."""

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, False, progress)
        # The E5 models are trained with these words in front.
        is_e5 = "e5" in self._name.lower().replace("/", "-").split("-")
        self._before_question, self._before_passage = ("query: ", "passage: ") if is_e5 else ("", "")

    def _vectors(self, texts: Sequence[str], progress: Progress) -> Array:
        return self._each([(text,) for text in texts], lambda text: self._bert.vector(text), progress)

    def passages(self, texts: Sequence[str], progress: Progress) -> Array:
        return self._vectors([self._before_passage + text for text in texts], progress)

    def question(self, text: str) -> Array:
        return self._vectors([self._before_question + text], Progress()).ravel()


class Reranker(_Model):
    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, True, progress)

    def scores(self, question: str, texts: Sequence[str]) -> Array:
        pairs = [(question, text) for text in texts]
        return self._each(pairs, lambda *pair: self._bert.relevance(*pair), Progress()).ravel()
