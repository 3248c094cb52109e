"""What fills a length once the candidates run out: a short prompt would show nothing about a long one."""

from collections.abc import Iterator, Sequence
from itertools import count

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.grading.keywords import match_keywords
from edgectx.checks.rag.relevance import is_expected, satisfies
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.prompting.corpus import Corpus, load_corpus
from edgectx.util.seeded import Seeded

# A keyword such as "the" is in all prose. After this many in a row, a passage is taken all the same.
_MAX_SKIPPED = 50


def _could_answer(chunk: Chunk, case: Case) -> bool:
    match = match_keywords(chunk.text, case.keywords)
    return bool(match and match.recall) or any(satisfies(chunk, label) for label in case.chunks)


class Padding:
    """The other documents, then prose. None of it may make up for evidence that retrieval missed."""

    def __init__(self, documents: Sequence[Chunk], chunk_size: int, seed: int) -> None:
        self._documents = Seeded(seed, "padding").shuffled(documents)
        self._size, self._seed, self._corpora = chunk_size, seed, dict[str, Corpus]()

    def _prose(self, language: str) -> Iterator[Chunk]:
        if language not in self._corpora:
            self._corpora[language] = load_corpus(None, language)
        text, numbers = "", count(1)
        while True:
            for sentence in self._corpora[language].sentences(self._seed):
                if text and len((text + sentence).encode()) > self._size:
                    yield Chunk(f"(padding)#{next(numbers)}", "(padding)", None, " ".join(text.split()))
                    text = ""
                text += sentence

    def for_case(self, case: Case, candidates: Sequence[Chunk]) -> Iterator[Chunk]:
        taken = {name for chunk in candidates for name in (chunk.id, *chunk.holds)}
        # Only keywords and labels tell which documents are safe. A case with its own passages has no others.
        if not case.passages and (case.sources or case.keywords or not case.answerable):
            others = (chunk for chunk in self._documents if chunk.id not in taken)
            yield from (c for c in others if not is_expected(c, case) and not _could_answer(c, case))
        skipped = 0
        for chunk in self._prose(language_of(case.question)):
            skipped += 1
            if skipped > _MAX_SKIPPED or not _could_answer(chunk, case):
                skipped = 0
                yield chunk
