"""The numbers in a text, however they are written. Models of meaning take 170 for 70, so rules check them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from edgectx.scoring.answers.text import CJK, normalised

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
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ms millisecond 毫秒": 0.001,
        "s sec second 秒": 1,
        "min minute 分钟": 60,
        "h hr hour 小时 个小时": 3600,
        "day 天": 86400,
        "week 周 星期 个星期": 604800,
    },
    "months": {"month 个月": 1, "year 年": 12, "decade": 120},
    "length": {
        "mm millimetre millimeter 毫米": 0.001,
        "cm centimetre centimeter 厘米": 0.01,
        "m metre meter 米": 1,
        "km kilometre kilometer 公里 千米": 1000,
    },
    "mass": {
        "mg milligram 毫克": 1e-6,
        "g gram 克": 0.001,
        "kg kilo kilogram 公斤 千克": 1,
        "tonne 吨": 1000,
    },
    "volume": {"ml millilitre milliliter 毫升": 0.001, "l litre liter 升": 1},
    "voltage": {"mv millivolt": 0.001, "v volt 伏": 1, "kv kilovolt": 1000},
    "current": {"ma milliamp 毫安": 0.001, "amp ampere 安": 1},
    "power": {"w watt 瓦": 1, "kw kilowatt 千瓦": 1000},
    "frequency": {"hz hertz": 1, "khz kilohertz": 1e3, "mhz megahertz": 1e6, "ghz gigahertz": 1e9},
    "size": {
        "kb kib kilobyte": 1,
        "mb mib megabyte": 2**10,
        "gb gib gigabyte": 2**20,
        "tb tib terabyte": 2**30,
    },
}
_UNIT = {
    name: (kind, size)
    for kind, units in _UNITS.items()
    for names, size in units.items()
    for name in names.split()
}
_IN_FIGURES = {
    r"\b(?:noon|midday)\b": "12:00",
    r"\bmidnight\b": "0:00",
    r"\bhalf an hour\b|半个?小时": "30 min",
    r"\b(?:a )?quarter of an hour\b": "15 min",
    r"\bhalf a year\b|半年": "6 month",
    r"\bhalf\b|一半": "50%",
    r"\bfortnight(?:ly)?\b": "14 day",
    r"\btwice\b|\b(?:a )?(?:pair|couple) of\b": "2",
    "百分之": "",
}
_ENGLISH = "|".join(word for word in (*_VALUES, *_SCALES) if word.isascii() and len(word) > 2)
_CHINESE = "".join(word for word in (*_VALUES, *_SCALES) if not word.isascii())
_FIGURE = rf"(?:(?<![^\W{CJK}])-)?\d{{1,30}}(?:[.:]\d{{1,30}})*"
_UNIT_NAME = "|".join(sorted(_UNIT, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(?P<number>{_FIGURE}(?: (?:thousand|million|billion)\b|[百万亿]+)?"
    rf"|\b(?:{_ENGLISH})\b(?:(?:[ -]|(?<=hundred) and )(?:{_ENGLISH})\b){{0,8}}"
    r"|\ban?(?= (?:minute|hour|day|week|month|year|decade|kilo|lit(?:re|er)|metre|tonne)\b)"
    rf"|(?:(?!千[克米瓦])[{_CHINESE}]){{1,16}})"
    rf"(?:[ -]?(?P<half>[ap])\.?m\b|[ -]?(?P<unit>{_UNIT_NAME})s?(?![a-z]))?"
)
_PART = re.compile(rf"-?[\d.]+(?<![a-z])|[a-z]+|[{_CHINESE}]")


@dataclass(frozen=True)
class Quantity:
    written: str
    # A version, such as 2.4.1, stays text. A time of day is in hours.
    value: float | str
    kind: str | None = None
    # Of its unit, in its kind's own.
    size: float = 1

    @property
    def binding(self) -> bool:
        """Whether it must be matched. These are more often an article, a pronoun or a rate than a count."""
        return self.written not in ("one", "一") and not self.written.startswith(("a ", "an "))

    def equals(self, other: "Quantity") -> bool:
        if isinstance(self.value, str) or isinstance(other.value, str):
            return self.value == other.value
        if self.kind and other.kind:
            return self.kind == other.kind and math.isclose(self.value * self.size, other.value * other.size)
        if "clock" in (self.kind, other.kind):
            return self.value % 12 == other.value % 12
        return math.isclose(self.value, other.value)

    def among(self, others: Iterable["Quantity"]) -> bool:
        return any(map(self.equals, others))


def _value(number: str) -> float | str:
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


def _in_figures(text: str) -> str:
    text = normalised(text)
    for words, figures in _IN_FIGURES.items():
        text = re.sub(words, figures, text)
    return text


def quantities(text: str) -> list[Quantity]:
    found = []
    for match in _NUMBER.finditer(_in_figures(text)):
        value = _value(match["number"])
        if isinstance(value, float) and match["half"]:
            found.append(Quantity(match[0], value % 12 + 12 * (match["half"] == "p"), "clock"))
        elif ":" in match["number"]:
            found.append(
                Quantity(match[0], value, "clock" if match[0][0] == "0" or _is_late(value) else None)
            )
        else:
            found.append(Quantity(match[0], value, *_UNIT.get(match["unit"], (None, 1))))
    return found


def _is_late(hours: float | str) -> bool:
    return isinstance(hours, float) and hours >= 12


def absent_numbers(statement: str, text: str) -> list[Quantity]:
    given = quantities(text)
    return [wanted for wanted in quantities(statement) if wanted.binding and not wanted.among(given)]


def in_the_same_units(text: str, statement: str) -> str:
    """Rewrites "two weeks" as the statement's "14 days": a model of meaning can't be trusted to convert."""
    wanted, given = quantities(statement), quantities(text)
    swaps = {
        each.written: other.written
        for each in given
        for other in wanted
        if each.kind and each.kind == other.kind and each.equals(other) and each.written != other.written
    }
    return _NUMBER.sub(lambda match: swaps.get(match[0], match[0]), _in_figures(text)) if swaps else text
