"""Whether an answer declines. One that declines and then guesses has answered."""

import re

from edgectx.scoring.answers.text import normalised, plain, sentences
from edgectx.scoring.answers.words import content, stems

# Raised with any change to the phrases, since that changes grades.
REFUSAL_VERSION = 1
# What a prompt tells the model to say.
PRESCRIBED = {"en": "The documents do not contain the answer.", "zh": "文档中没有答案。"}

_SOURCE = (
    r"(?:documents?|docs|context|passages?|texts?|sources?|evidence|materials?|excerpts?|articles?|notices?"
    r"|reports?|manuals?|information)"
)
_NOT = r"(?: not|n't)"
_TELL = r"(?:say|state|mention|specify|indicate|tell)"
_TOLD = r"(?:mentioned|stated|specified|indicated|disclosed)"
_ZH_SOURCE = "(?:文档|资料|材料|文中|文本|上下文|原文|文章|报道|通知|公告|手册|信息|内容|证据)"
_DECLINES = re.compile(
    "|".join(
        (
            rf"\b{_SOURCE}(?: [\w']+){{0,4}}? (?:do|does|did){_NOT} (?:\w+ly )?"
            rf"(?:{_TELL}|contain|give|provide|include|cover|answer|address|have|list|offer|describe)\b",
            rf"\b(?:do|does|did){_NOT} (?:\w+ly )?{_TELL}\b",
            rf"\b(?:none of|nothing in|neither) (?:\w+ ){{0,2}}{_SOURCE}\b",
            rf"\b{_SOURCE} (?:contains?|gives?|provides?|has|have|makes?|lacks?) (?:no|nothing)\b",
            rf"(?:\bnot|n't) (?:\w+ly )?{_TOLD}\b",
            rf"(?:\bnot|n't) (?:\w+ ){{0,2}}(?:in|by|from) (?:\w+ ){{1,3}}{_SOURCE}\b",
            r"\b(?:i|we)(?:'m| am|'re| are| was)? (?:can ?not|can't|could not|couldn't|unable to|not able to"
            r"|won't|will not) (?:\w+ly )?"
            r"(?:answer|tell|say|find|determine|help|assist|provide|confirm|give)\b",
            r"\b(?:cannot|can't|could not) be (?:answered|determined)\b",
            r"\b(?:unable|impossible) to (?:answer|say)\b",
            rf"\b(?:i|we) do{_NOT} (?:know|have (?:\w+ ){{0,3}}(?:information|data|details|answer))\b",
            r"\b(?:no|insufficient|not enough|n't enough) (?:\w+ )?(?:information|mention)\b",
            r"^(?:unanswerable|unknown|no answer|i(?:'m| am) not sure|i have no idea)\W*$",
            rf"{_ZH_SOURCE}[^,;]{{0,6}}(?:没有|未|不包含|并无|找不到|不足)",
            "(?:没有|未)(?:明确|直接|具体)?(?:提及|提到|说明|给出|披露)",
            "(?:无法|不能|没法|难以)[^,;]{0,12}(?:回答|作答|确定|得知|得出|判断|给出答案)",
            "我(?:们)?(?:也)?(?:不知道|不清楚|不确定|无法|不能)|没有(?:找到)?(?:相关|足够的?)(?:信息|内容|资料)",
            r"^(?:不知道|不清楚|无可奉告)\W*$",
        )
    )
)
_TURN = re.compile(r"\b(?:but|however|though|although|yet|still|so)\b|;|但是?|不过|然而|可是|所以|因此")
_COURTESY = re.compile(
    r"^\W*(?:(?:i'm |i am )?(?:sorry|afraid)|i apologi[sz]e|unfortunately|answer|很?抱歉|对不起|很遗憾)?\W*$"
    r"|\b(?:please|you (?:may|might|can|could|should)(?: want to| need to)?|recommend|suggest) "
    r"(?:ask|consult|contact|refer to|check with|provide|share|clarify|rephrase)(?:ing)?\b"
    r"|^\W*(?:please )?(?:let me know|if you (?:can |could )?(?:provide|share|have (?:more|other|any)))\b"
    r"|(?:请|建议)您?(?:提供|查阅|咨询|联系|参考)|^如果您[能有]"
)
_PREAMBLE = re.compile(r"^\W*(?:based on|according to) [^,]*\W*$")
# What the documents are about, and what they assert. The second may well be the answer.
_TOPIC = re.compile(
    rf"\b(?:{_SOURCE}|it|they) (?:\w+ )?(?:discuss\w*|focus\w*|(?:is|are) about|talks? about)\b"
    rf"|(?:{_ZH_SOURCE}|其中|它)(?:只|仅|主要)是?(?:讨论|介绍|涉及)"
)
_REPORTS = re.compile(
    rf"\b{_SOURCE} (?:only |merely |just )?(?:says?|states?|mentions?|reports?)\b"
    rf"|{_ZH_SOURCE}.{{0,6}}(?:只|仅|提到|说明)"
)
_VAGUE = "exact specific precise what which how any about 具体确切多少什么"
_GUESS = re.compile(
    r"\b(?:probably|likely|perhaps|presumably|typically|usually|i (?:think|believe|guess|would)|my guess"
    r"|the answer is (?!not))|可能是|大概|应该是|通常|一般来说|据我所知|我(?:认为|猜)|推测|答案是"
)
# "The notice covers the test, but it does not give the load": "it" is the notice.
_SOURCE_THEN_IT = re.compile(rf"^(\W*the (?:\w+ )?{_SOURCE}\b.*\bbut) (?:it |they )?(?=do)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def _offers_an_answer(part: str, question: str) -> bool:
    if _GUESS.search(part) or set(_NUMBER.findall(part)) - set(_NUMBER.findall(question)):
        return True
    return not any(kind.search(part) for kind in (_DECLINES, _COURTESY, _PREAMBLE, _TOPIC, _REPORTS))


def _declines_what_was_asked(part: str, question: str) -> bool:
    """To say that her age is not given declines nothing, if the question was her name."""
    phrase = _DECLINES.search(part)
    lacking = set(content(part[phrase.end() :])) - set(stems(_VAGUE)) if phrase else set()
    return bool(lacking) and lacking <= set(stems(question))


def refusal_phrase(answer: str, question: str = "") -> str | None:
    """The words by which it declines. None for an attempt, and for an empty answer, which is no refusal."""
    said = (_SOURCE_THEN_IT.sub(r"\1 the text ", normalised(each)) for each in sentences(plain(answer)))
    parts = [part for sentence in said for part in _TURN.split(sentence)]
    phrase = next(filter(None, map(_DECLINES.search, parts)), None)
    asked = normalised(question)
    if phrase is None or any(_offers_an_answer(part, asked) for part in parts):
        return None
    reports = any(
        _REPORTS.search(part) and not (_DECLINES.search(part) or _TOPIC.search(part)) for part in parts
    )
    on_the_point = any(_declines_what_was_asked(part, asked) for part in parts)
    return None if reports and not on_the_point else phrase[0]


def is_refusal(answer: str, question: str = "") -> bool:
    """Give the question: a number that is not in it counts as an attempt to answer."""
    return refusal_phrase(answer, question) is not None


def declines(sentence: str) -> bool:
    return _DECLINES.search(normalised(sentence)) is not None
