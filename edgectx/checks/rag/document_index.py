"""Where each case's evidence comes from: a trace, its own passages, or the documents."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.relevance import figures, names_of, spelling, term_recall
from edgectx.checks.rag.retrieval.chunks import Chunk, cut_into_chunks
from edgectx.checks.rag.retrieval.documents import read_documents
from edgectx.checks.rag.retrieval.lexical import TERMS_VERSION
from edgectx.checks.rag.retrieval.neural import EMBEDDERS, RERANKERS, Embedder, Reranker
from edgectx.checks.rag.retrieval.retriever import Found, Retriever
from edgectx.checks.rag.settings import RetrievalSettings, checked
from edgectx.checks.rag.traces import read_traces
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.progress import Progress
from edgectx.util.units import counted


def fingerprint(values: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(json.dumps(value, sort_keys=True).encode())
    return digest.hexdigest()


def content_hash(chunks: Iterable[Chunk]) -> str:
    return fingerprint((chunk.id, chunk.source, chunk.page, chunk.text) for chunk in chunks)


def _own_chunks(case: Case) -> list[Chunk]:
    chunks, numbers = [], Counter[str]()
    for passage in case.passages:
        numbers[source := passage.source or "passage"] += 1
        chunks.append(
            Chunk(passage.chunk or f"{source}#{numbers[source]}", source, passage.page, passage.text)
        )
    return chunks


def _by_name(chunks: Iterable[Chunk]) -> dict[str, list[Chunk]]:
    named: dict[str, list[Chunk]] = {}
    for chunk in chunks:
        for name in names_of(chunk.source):
            named.setdefault(name, []).append(chunk)
    return named


def has_evidence(options: RetrievalOptions, cases: Sequence[Case], own_docs: Path | None) -> bool:
    """Or ought to have: an option of retrieval is not passed over for want of documents."""
    return options != RetrievalOptions() or bool(own_docs) or all(case.passages for case in cases)


class DocumentIndex:
    def __init__(
        self, options: RetrievalOptions, cases: Sequence[Case], own_docs: Path | None, progress: Progress
    ) -> None:
        """`own_docs` stands in where the options name neither documents nor traces."""
        self.settings = settings = checked(RetrievalSettings, options)
        self.cases, self._progress, self._found = cases, progress, dict[str, Found]()
        docs = user_path(options.docs) if options.docs else None if options.traces else own_docs
        if options.traces and (docs or settings.hybrid or settings.rerank or settings.parents):
            raise InputError(
                "--traces takes the place of edgectx's own retrieval.",
                "Leave out --docs, --hybrid, --rerank and --parents.",
            )
        if not (docs or options.traces) and (bare := [case.id for case in cases if not case.passages]):
            raise InputError(f"the case {bare[0]} has no evidence to draw on.", "Give --docs or --traces.")
        self.traces = read_traces(user_path(options.traces), cases) if options.traces else {}
        if docs:
            progress.stage("Reading the documents")
        sections = read_documents(docs, progress) if docs else []
        self._chunking = cut_into_chunks(sections, settings.chunk_size, settings.chunk_overlap)
        multilingual = any(language_of(case.question) != "en" for case in cases)
        embedder, reranker = settings.embedding_model, settings.rerank_model
        self._embedder = Embedder(embedder or EMBEDDERS[multilingual], progress) if settings.hybrid else None
        self._reranker = Reranker(reranker or RERANKERS[multilingual], progress) if settings.rerank else None

    @property
    def chunks(self) -> Sequence[Chunk]:
        return self._chunking.chunks

    @cached_property
    def _retriever(self) -> Retriever:
        self._progress.stage(f"Indexing {counted(len(self.chunks), 'chunk')}")
        parents = self._chunking.parents if self.settings.parents else None
        return Retriever(self.chunks, self._progress, self._embedder, self._reranker, parents)

    @cached_property
    def _named(self) -> dict[str, list[Chunk]]:
        return _by_name(self.chunks)

    @cached_property
    def _by_id(self) -> dict[str, Chunk]:
        return {chunk.id: chunk for chunk in (*self.chunks, *self._chunking.parents.values())}

    def search(self, case: Case) -> Found:
        if case.id in self.traces:
            return self.traces[case.id].found
        if case.id not in self._found:
            own, count = _own_chunks(case), self.settings.candidates
            retriever = Retriever(own, Progress(), self._embedder, self._reranker) if own else self._retriever
            self._found[case.id] = retriever.search(case.question, max(count, len(own)), bool(own))
        return self._found[case.id]

    def search_all(self) -> None:
        """With a reranker this is the slow part."""
        if self._reranker:
            self._progress.stage(f"Retrieving for {counted(len(self.cases), 'case')}")
        for done, case in enumerate(self.cases, 1):
            self.search(case)
            if self._reranker:
                self._progress.advance(done / len(self.cases), case.id, None)

    def pool(self, case: Case) -> Sequence[Chunk] | None:
        """All that a search for this case could find. None where another pipeline searched."""
        return None if case.id in self.traces else _own_chunks(case) or self.chunks

    def look_up(self, case: Case, ids: Sequence[str]) -> list[Chunk]:
        """The candidates of an earlier search, as far as they still exist."""
        if case.id in self.traces:
            return list(self.traces[case.id].found.candidates)
        known = {chunk.id: chunk for chunk in _own_chunks(case)} or self._by_id
        return [known[name] for name in ids if name in known]

    def expected_chunks(self, case: Case) -> dict[str, list[Chunk]] | None:
        """By each expected source."""
        if case.id in self.traces:
            return None
        named = _by_name(_own_chunks(case)) if case.passages else self._named
        return {one.source: named.get(spelling(one.source), []) for one in case.sources}

    def figures(self, case: Case, chunks: Sequence[Chunk]) -> Json:
        """Keywords count only in a case's sources, so where none of those exists they can't be looked for."""
        found, expected = figures(case, chunks, self.settings.top_k), self.expected_chunks(case)
        if expected and not any(expected.values()):
            found.pop("terms", None)
        return found

    def facts(self, case: Case) -> Json:
        """The part of an item's key that is the same at every length."""
        found = self.search(case)
        retrieval: Json = {
            "candidates": [chunk.id for chunk in found.candidates],
            "sha256": content_hash(found.candidates)[:16],
            "figures": self.figures(case, found.candidates),
        }
        if expected := self.expected_chunks(case):
            if absent := [source for source, chunks in expected.items() if not chunks]:
                retrieval["not_indexed"] = absent
            in_sources = [chunk for chunks in expected.values() for chunk in chunks]
            if in_sources and (terms := term_recall(case, in_sources)) is not None:
                retrieval["terms_in_sources"] = round(terms, 6)
        facts: Json = {"question": case.question, "expect": case.expect, "retrieval": retrieval}
        facts |= case.model_dump(mode="json", include={"ability", "tags"}, exclude_defaults=True)
        if found.before_rerank is not None:
            first = [chunk.id for chunk in found.before_rerank[: self.settings.top_k]]
            facts["before_rerank"] = {"first": first, "figures": self.figures(case, found.before_rerank)}
        if case.id in self.traces:
            facts["orchestration"] = self.traces[case.id].orchestration
        return facts

    def describe(self) -> Json:
        """By content: the same documents in another folder are the same."""
        if self.traces:
            contexts = (content_hash(self.traces[case.id].found.candidates) for case in self.cases)
            return {"retriever": "traces", "top_k": self.settings.top_k, "sha256": fingerprint(contexts)}
        return self.settings.model_dump() | {
            "embedding_model": self._embedder.describe() if self._embedder else None,
            "rerank_model": self._reranker.describe() if self._reranker else None,
            "retriever": "bm25",
            "terms_version": TERMS_VERSION,
            "documents": len({chunk.source for chunk in self.chunks}),
            "chunks": len(self.chunks),
            "sha256": content_hash(self.chunks),
        }
