"""The whole search: BM25, then as asked, fusion with vectors, reranking and parent expansion."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.checks.rag.retrieval.lexical import LexicalIndex, Scored, best
from edgectx.checks.rag.retrieval.neural import Embedder, Reranker
from edgectx.util.progress import Progress

# Cormack, Clarke and Buettcher's constant for reciprocal rank fusion.
_FUSION_OFFSET = 60


@dataclass(frozen=True)
class Found:
    # The best first, and the score of each where there are any.
    candidates: tuple[Chunk, ...]
    scores: tuple[float | None, ...]
    before_rerank: tuple[Chunk, ...] | None = None


def fused(rankings: Sequence[Scored], count: int) -> Scored:
    """By rank alone, since BM25's scores and cosines have no common scale."""
    totals = defaultdict[int, float](float)
    for ranking in rankings:
        for rank, (index, _) in enumerate(ranking, 1):
            totals[index] += 1 / (_FUSION_OFFSET + rank)
    return sorted(totals.items(), key=lambda entry: -entry[1])[:count]


class Retriever:
    def __init__(
        self,
        chunks: Sequence[Chunk],
        progress: Progress,
        embedder: Embedder | None = None,
        reranker: Reranker | None = None,
        parents: dict[str, Chunk] | None = None,
    ) -> None:
        self._chunks, self._embedder, self._reranker, self._parents = (
            chunks,
            embedder,
            reranker,
            parents or {},
        )
        texts = [chunk.text for chunk in chunks]
        self._lexical = LexicalIndex(texts)
        self._vectors = embedder.passages(texts, progress) if embedder else None

    def _widened(self, found: Scored) -> dict[Chunk, float]:
        """A parent takes the place of its best chunk."""
        widened: dict[Chunk, float] = {}
        for index, score in found:
            chunk = self._chunks[index]
            widened.setdefault(self._parents.get(chunk.id, chunk), score)
        return widened

    def search(self, question: str, count: int, unmatched_too: bool = False) -> Found:
        found, before = self._lexical.search(question, count), None
        if self._embedder and self._vectors is not None:
            found = fused([found, best(self._vectors @ self._embedder.question(question), count)], count)
        if unmatched_too:
            matched = dict(found)
            found += [(index, 0.0) for index in range(len(self._chunks)) if index not in matched]
            found = found[:count]
        if self._reranker:
            before, texts = tuple(self._widened(found)), [self._chunks[index].text for index, _ in found]
            order = best(self._reranker.scores(question, texts), count) if texts else []
            found = [(found[place][0], score) for place, score in order]
        widened = self._widened(found)
        return Found(tuple(widened), tuple(widened.values()), before)
