"""Partial credit for free text: F1, two kinds of ROUGE, and the likeness of a line of code."""

import difflib
import importlib
import logging
import re
import string
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import pairwise
from types import ModuleType

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
# LongBench's own set, which has the closing book-title mark and not the opening one.
_CHINESE_PUNCTUATION = re.compile(
    rf"[\s{re.escape(string.punctuation)}\uff01-\uff0d\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff64"
    r"\u3001-\u3003\u300b-\u3011\u3014-\u301f\u3030\u303e\u303f\u2013\u2014\u2018\u2019\u201b-\u201f"
    r"\u2026\u2027\ufe4f]"
)


def _library(module: str) -> ModuleType:
    """Loaded on use, since few metrics need it. jieba warns of its own old-fashioned code as it loads."""
    with warnings.catch_warnings(action="ignore"):
        return importlib.import_module(module)


@cache
def _segmenter() -> Callable[[str], list[str]]:
    jieba = _library("jieba")
    jieba.setLogLevel(logging.ERROR)
    segmenter = jieba.Tokenizer()
    # Left to itself, it loads its dictionary from a file in the shared temporary folder.
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return lambda text: list(segmenter.cut(text))


def _f_measure(shared: int, reply: Sequence[Hashable], gold: Sequence[Hashable]) -> float:
    return 2 * shared / (len(reply) + len(gold)) if shared else 0.0


def _bag_f1(reply: Sequence[Hashable], gold: Sequence[Hashable]) -> float:
    return _f_measure((Counter(reply) & Counter(gold)).total(), reply, gold)


def _english_words(text: str) -> list[str]:
    return re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


def _chinese_words(text: str) -> list[str]:
    return list(filter(None, (_CHINESE_PUNCTUATION.sub("", word.lower()) for word in _segmenter()(text))))


def f1(reply: str, gold: str) -> float:
    return _bag_f1(_english_words(reply), _english_words(gold))


def f1_chinese(reply: str, gold: str) -> float:
    return _bag_f1(_chinese_words(reply), _chinese_words(gold))


def longbench_rouge(reply: str, gold: str) -> float:
    """The `rouge` package's ROUGE-L, which counts distinct words and so differs from the textbook's."""
    scorer = _library("rouge").Rouge(metrics=["rouge-l"])
    try:
        return float(scorer.get_scores(reply, gold)[0]["rouge-l"]["f"])
    except (ValueError, RecursionError):
        # An empty reply, or a sentence of a thousand words. LongBench gives both nothing.
        return 0.0


def longbench_rouge_chinese(reply: str, gold: str) -> float:
    return longbench_rouge(" ".join(_segmenter()(reply)), " ".join(_segmenter()(gold)))


def _rouge_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def rouge_1(reply: str, gold: str) -> float:
    return _bag_f1(_rouge_words(reply), _rouge_words(gold))


def rouge_2(reply: str, gold: str) -> float:
    return _bag_f1(list(pairwise(_rouge_words(reply))), list(pairwise(_rouge_words(gold))))


def rouge_l(reply: str, gold: str) -> float:
    one, other = _rouge_words(reply), _rouge_words(gold)
    return _f_measure(_library("rapidfuzz.distance").LCSseq.similarity(one, other), one, other)


def code_likeness(reply: str, gold: str) -> float:
    lines = reply.lstrip("\n").split("\n")
    line = next((line for line in lines if not any(mark in line for mark in ("`", "#", "//"))), "")
    # The published figures come from difflib. An edit distance gives about two points more.
    return round(100 * difflib.SequenceMatcher(None, line, gold).ratio()) / 100
