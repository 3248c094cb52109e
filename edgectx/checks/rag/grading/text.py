"""An answer as graders see it: without its markup, in one spelling, sentence by sentence."""

import re
import unicodedata

from edgectx.checks.questions.reply import without_thinking

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_CJK = re.compile(f"[{CJK}]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_SPACE_BY_CJK = re.compile(f" (?=[{CJK}])|(?<=[{CJK}]) ")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?!\d|,\d)")
_ONE_SPELLING = str.maketrans("‘’“”‐‑–−", "''\"\"----", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_CITATION = re.compile(
    r" ?[\[【]\s*(?:(?:doc(?:ument)?|source|文档)\s?)?\d{1,3}(?:\s*[-,，、]\s*\d{1,3})*\s*[\]】]",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(
    r"^[ \t]*(?:[-*•]|#{1,6}|\(?\d{1,2}[.)])[ \t]+(?=\S)|^[ \t]*\d{1,2}、(?!\d)", re.MULTILINE
)
_EMPHASIS = re.compile(r"\*\*|`")
_SOURCE = r"(?:the )?(?:\w+ )?(?:documents?|context|passages?|text|sources?|evidence)(?: \d+| provided)?"
_ATTRIBUTION = re.compile(
    rf"^(?:(?:according to|based on)(?: {_SOURCE})? ?,|{_SOURCE} (?:says?|states?)(?: that)?"
    r"|(?:the )?answer(?: is|:)|根据[^，,]{0,12}[，,]|答案[是：])\s*",
    re.IGNORECASE,
)
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "st", "vs", "approx", "fig", r"e\.g", r"i\.e", r"a\.m", r"p\.m")
_NOT_ABBREVIATED = "".join(rf"(?<!\b(?i:{word})\.)" for word in _ABBREVIATIONS)
_SENTENCE_END = re.compile(rf"\n|(?<=[。！？])|(?<=[.!?]){_NOT_ABBREVIATED}(?<![a-z] [A-Z]\.)[ \t]+")


def normalised(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text.replace("，", "， ")).casefold().split())
    text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text.translate(_ONE_SPELLING))
    return _SPACE_BY_CJK.sub("", text)


def plain(answer: str) -> str:
    """Without thinking, citation markers and list numbers, any of which could pass for part of the answer."""
    return _EMPHASIS.sub("", _LIST_MARK.sub("", _CITATION.sub("", without_thinking(answer)))).strip()


def without_attribution(sentence: str) -> str:
    """No document says of itself that it says so."""
    return _ATTRIBUTION.sub("", sentence)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if any(map(str.isalnum, part))]


def is_chinese(text: str) -> bool:
    return len(_CJK.findall(text)) > len(_LATIN_WORD.findall(text))
