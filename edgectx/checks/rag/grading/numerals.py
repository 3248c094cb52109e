"""Numbers that are spelt out in English or Chinese, and their values."""

import re

from edgectx.checks.rag.grading.text import CJK
from edgectx.checks.rag.grading.words import listed

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), 3)}
    | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
    | {"a": 1, "an": 1, "两": 2, "〇": 0}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
NUMBER_WORD = "|".join(word for word in (*_VALUES, *_SCALES) if word.isascii() and len(word) > 2)
NUMERALS = "".join(word for word in (*_VALUES, *_SCALES) if not word.isascii())
_PART = re.compile(rf"-?[\d.]+(?<![a-z])|[a-z]+|[{NUMERALS}]")
_UNDER_TWENTY = _SMALL.replace(" ", "|")
_UNDER_A_HUNDRED = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{'|'.join(_SMALL.split()[1:10])}))?|{_UNDER_TWENTY})\b"
)
_UNDER_A_THOUSAND = (
    rf"(?:(?:a|{_UNDER_A_HUNDRED}) hundred\b(?:(?: and)? {_UNDER_A_HUNDRED})?|{_UNDER_A_HUNDRED})"
)
_SPELT = re.compile(
    rf"\b(?:(?:a|{_UNDER_A_THOUSAND}) thousand\b(?:(?: and)? {_UNDER_A_THOUSAND})?|{_UNDER_A_THOUSAND})"
    rf"(?P<point>(?: point(?: (?:{_UNDER_TWENTY})\b)+)?)"
    rf"|(?<![\d.])(?:百分之)?(?:(?!千[克米瓦帕])[{NUMERALS}]){{1,16}}(?P<dian>(?:点[零一二三四五六七八九]+(?![十刻分]))?)"
)
_CJK = re.compile(f"[{CJK}]")
# What makes a pronoun of "one": "no one", "the red one", "one of them".
_BEFORE_A_PRONOUN = re.compile(r"\b(?:no|the|this|that|which|any|each|every|a)(?: \w+)? $")


def value_of(number: str) -> float | str:
    if clock := re.fullmatch(r"(\d\d?):(\d\d)", number):
        return int(clock[1]) + int(clock[2]) / 60
    if ":" in number or number.count(".") > 1:
        return number
    total, group, last = 0.0, 0.0, 0.0
    for part in _PART.findall(number.replace(" and ", " ")):
        if (scale := _SCALES.get(part)) is None:
            # 二〇二四 is read digit by digit, twenty-four as a sum.
            last = last * (1 if part.isascii() else 10) + (_VALUES[part] if part in _VALUES else float(part))
        elif scale > 1000 or part == "thousand":
            total, group, last = total + ((group + last) or 1) * scale, 0, 0
        else:
            group, last = group + (last or 1) * scale, 0
    return total + group + last


def _counts(spelt: str, before: str, after: str) -> bool:
    """Whether it is a number here. 三 is none in 三星, nor 一 in 一般."""
    if spelt.isascii():
        return spelt != "one" or not (_BEFORE_A_PRONOUN.search(before) or after.startswith(" of "))
    if spelt in ("万一", "千万") or (spelt + after).startswith(tuple(listed("no_numbers"))):
        return False
    if len(spelt) > 1 or before.endswith("第") or after.startswith(tuple(listed("measures"))):
        return True
    # As often as not, 一个 is an article.
    return (spelt != "一" and after.startswith(("个", "或", "到", "至"))) or (
        not _CJK.match(after) and (not _CJK.match(before[-1:]) or before[-1] in "是为有或到至")
    )


def _digits(match: re.Match[str]) -> str:
    decimals, text = match["point"] or match["dian"] or "", match.string
    spelt = match[0].removesuffix(decimals)
    before, after = text[max(0, match.start() - 24) : match.start()], text[match.end() : match.end() + 4]
    if not (decimals or _counts(spelt, before, after)):
        return match[0]
    whole = spelt.removeprefix("百分之")
    places = "".join(str(_VALUES[digit]) for digit in _PART.findall(decimals) if digit in _VALUES)
    return f"{value_of(whole):.0f}{'.' * bool(places)}{places}{'%' * (whole != spelt)}"


def in_digits(text: str) -> str:
    """Rewrites "three" and "三" as 3, in text that is `normalised`."""
    return _SPELT.sub(_digits, text).replace("minus ", "-").replace("零下", "-")
