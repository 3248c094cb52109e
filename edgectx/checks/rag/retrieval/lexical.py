"""BM25 over stemmed English and segmented Chinese."""

import logging
import re
import unicodedata
from collections.abc import Sequence

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN
from numpy.typing import NDArray

# Part of a run's settings. Raise it when the same text would give other terms.
TERMS_VERSION = 1
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"\d+(?:\.\d+)+|[^\W_{_HAN}]+")
_HAN_RUN = re.compile(rf"[{_HAN}]+")
_ASKING = "what which who whom when where why how do does did can i my 什么 多少 哪 哪些 哪个 怎么 如何 吗 呢"
_STOP_WORDS = frozenset((*STOPWORDS_EN, *_ASKING.split(), *"s的了是在和"))
_STEMMER = Stemmer.Stemmer("english", 100_000)

# On import it sets its own level to DEBUG, which would fill the log of a program that uses edgectx.
logging.getLogger("bm25s").setLevel(logging.WARNING)

Scored = list[tuple[int, float]]


def terms(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    found: list[str] = _STEMMER.stemWords([word for word in _WORD.findall(text) if word not in _STOP_WORDS])
    if runs := _HAN_RUN.findall(text):
        # Imported here, as that loads its dictionary.
        import rjieba

        # Guessing at unknown words would cut a name one way in the question and another in the text.
        words = rjieba.cut_for_search(" ".join(runs), False)
        found += [word for word in words if word != " " and word not in _STOP_WORDS]
    return found


def best(scores: NDArray[np.float32], count: int) -> Scored:
    """Equal scores keep the documents' order, so a ranking is the same on every machine."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    kept = np.flatnonzero(scores >= least)
    order = kept[np.argsort(-scores[kept], kind="stable")][:count]
    return [(int(index), float(scores[index])) for index in order]


class LexicalIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._numbers = numbers = dict[str, int]()
        documents = [[numbers.setdefault(term, len(numbers)) for term in terms(text)] for text in texts]
        self._bm25 = bm25s.BM25(method="lucene")
        if numbers:
            self._bm25.index((documents, dict(numbers)), show_progress=False)

    def search(self, question: str, count: int) -> Scored:
        """Only texts that share a term with the question."""
        known = [self._numbers[term] for term in terms(question) if term in self._numbers]
        found = best(self._bm25.get_scores(known), count) if known else []
        return [(index, score) for index, score in found if score > 0]
