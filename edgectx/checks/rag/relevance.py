"""How well a list of chunks meets a case's labels."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from edgectx.checks.rag.cases.case import Case, Label
from edgectx.checks.rag.grading.keywords import match_keywords
from edgectx.checks.rag.grading.ranking import score_ranking
from edgectx.checks.rag.grading.text import normalised
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.core.sample_data import Json

_ENDING = re.compile(r"\.(?:txt|text|rst|md|markdown|pdf|docx|x?html?)(?=$|#)")


def spelling(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


@lru_cache(maxsize=2**16)
def names_of(path: str) -> frozenset[str]:
    """A case may leave out a source's folders and its ending, and use any letter case."""
    parts = spelling(path).split("/")
    tails = ["/".join(parts[first:]) for first in range(len(parts))]
    return frozenset((*tails, *(_ENDING.sub("", tail) for tail in tails)))


def is_from(chunk: Chunk, source: str) -> bool:
    return spelling(source) in names_of(chunk.source)


def is_expected(chunk: Chunk, case: Case) -> bool:
    return any(is_from(chunk, expected.source) for expected in case.sources)


def satisfies(chunk: Chunk, label: Label) -> bool:
    return (
        (not label.chunk or any(spelling(label.chunk) in names_of(one) for one in (chunk.id, *chunk.holds)))
        and (not label.source or is_from(chunk, label.source))
        and label.page in (None, chunk.page)
        and (not label.quote or normalised(label.quote) in normalised(chunk.text))
    )


def term_recall(case: Case, chunks: Sequence[Chunk]) -> float | None:
    """Of the keywords in the evidence. A lookalike in another source is no evidence."""
    texts = [chunk.text for chunk in chunks if not case.sources or is_expected(chunk, case)]
    match = match_keywords("\n".join(texts), case.keywords)
    return None if match is None else match.recall


def figures(case: Case, chunks: Sequence[Chunk], k: int) -> Json:
    """Only those that the case has labels for."""
    found: Json = {}
    if hits := [any(is_from(chunk, expected.source) for chunk in chunks) for expected in case.sources]:
        enough = all(hits) if case.ability == "integration" else any(hits)
        found |= {"source_hit": any(hits), "source_share": sum(hits) / len(hits), "source_check": enough}
    if paged := [expected for expected in case.sources if expected.pages]:
        pages = (is_from(chunk, one.source) and chunk.page in one.pages for one in paged for chunk in chunks)
        found["page_hit"] = any(pages)
    ranking = [[label for label in case.chunks if satisfies(chunk, label)] for chunk in chunks]
    if ranked := score_ranking(ranking, {label: label.grade for label in case.chunks}, k):
        found |= {"recall": ranked.recall, "mrr": ranked.reciprocal_rank, "ndcg": ranked.ndcg}
        found["chunk_hit"] = ranked.reciprocal_rank > 0
    if (terms := term_recall(case, chunks)) is not None:
        found["terms"] = terms
    return {name: round(value, 6) if isinstance(value, float) else value for name, value in found.items()}
