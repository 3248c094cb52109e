"""The numbers in a text, however they are written. Models of meaning take 170 for 70, so rules check them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from edgectx.checks.rag.grading.numerals import NUMBER_WORD, NUMERALS, value_of
from edgectx.checks.rag.grading.text import CJK, normalised
from edgectx.checks.rag.grading.words import listed

# By kind, the names of each unit and its size. In a name, "_" is a space or a hyphen.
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
        "km kph kilometre kilometer 公里 千米": 1000,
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
    "energy": {"wh watt_hour 瓦时": 1, "kwh kw_h kilowatt_hour 千瓦时": 1000},
    "charge": {"mah milliamp_hour 毫安时": 0.001, "ah amp_hour ampere_hour 安时": 1},
    "frequency": {"hz hertz": 1, "khz kilohertz": 1e3, "mhz megahertz": 1e6, "ghz gigahertz": 1e9},
    "size": {
        "kb kib kilobyte": 1,
        "mb mib megabyte": 2**10,
        "gb gib gigabyte": 2**20,
        "tb tib terabyte": 2**30,
    },
}
# Each is a kind of its own: what it is in another unit is rounded, or changes by the day or the country.
_UNCONVERTED = (
    "% percent per_cent",
    "°c °_c celsius degree_celsius degrees_celsius degrees_c degrees_centigrade 摄氏度",
    "°f °_f fahrenheit degree_fahrenheit degrees_fahrenheit degrees_f 华氏度",
    "inch inches 英寸",
    "ft foot feet 英尺",
    "yd yard",
    "mile mph 英里",
    "oz ounce 盎司",
    # The word is a weight and a currency alike.
    "lb pound £ gbp 磅 英镑",
    "gal gallon 加仑",
    "bar",
    "psi pounds_per_square_inch",
    "kpa kilopascal 千帕",
    "mpa megapascal 兆帕",
    "ohm ω 欧姆",
    "rpm",
    "kbit kbps kilobit",
    "mbit mbps megabit",
    "gbit gbps gigabit",
    "$ usd dollar 美元",
    "€ eur euro 欧元",
    "¥ yuan yen rmb 元 日元",
)
_UNIT = {
    name: (kind, size)
    for kind, units in (_UNITS | {names: {names: 1} for names in _UNCONVERTED}).items()
    for names, size in units.items()
    for name in names.split()
}
_IN_FIGURES = {
    r"\b(?:noon|midday)\b": "12:00",
    r"\bmidnight\b": "0:00",
    "一个半小时": "90 min",
    r"\bhalf an hour\b|半个?小时": "30 min",
    r"\b(?:a )?quarter of an hour\b": "15 min",
    r"\bhalf a year\b|半年": "6 month",
    r"\bhalf\b|一半": "50%",
    r"\bfortnight(?:ly)?\b": "14 day",
    r"\btwice\b|\b(?:a )?(?:pair|couple) of\b": "2",
    "百分之": "",
    r"零下|\bminus (?=\d)": "-",
}
_FIGURE = rf"(?:(?<![^\W{CJK}])-)?\d{{1,30}}(?:[.:]\d{{1,30}})*"
_UNIT_NAME = "|".join(map(re.escape, sorted(_UNIT, key=len, reverse=True))).replace("_", "[ -]")
_NUMBER = re.compile(
    r"(?P<currency>[$€£¥])?"
    rf"(?P<number>{_FIGURE}(?: (?:thousand|million|billion)\b|[百万亿]+)?"
    rf"|\b(?:{NUMBER_WORD})\b(?:(?:[ -]|(?<=hundred) and )(?:{NUMBER_WORD})\b){{0,8}}"
    r"|\ban?(?= (?:minute|hour|day|week|month|year|decade|kilo|lit(?:re|er)|metre|tonne"
    r"|inch|foot|yard|mile|ounce|pound|gallon|dollar|euro)\b)"
    rf"|(?:(?!千[克米瓦])[{NUMERALS}]){{1,16}})"
    rf"(?:[ -]?(?P<half>[ap])\.?m\b|[ -]?(?P<unit>{_UNIT_NAME})s?(?![a-z]))?"
)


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

    def differs_only_in_unit(self, other: "Quantity") -> bool:
        """As 120 litres and 120 kilograms do. Of two other numbers, one might convert into the other."""
        return self.value == other.value and "clock" not in (self.kind, other.kind) and not self.equals(other)


def _in_figures(text: str) -> str:
    text = normalised(text)
    for words, figures in _IN_FIGURES.items():
        text = re.sub(words, figures, text)
    return text


def quantities(text: str) -> list[Quantity]:
    found = []
    for match in _NUMBER.finditer(_in_figures(text)):
        if match.string.startswith(tuple(listed("no_numbers")), match.start()) and not match["unit"]:
            continue
        value = value_of(match["number"])
        if isinstance(value, float) and match["half"]:
            found.append(Quantity(match[0], value % 12 + 12 * (match["half"] == "p"), "clock"))
        elif ":" in match["number"]:
            found.append(
                Quantity(match[0], value, "clock" if match[0][0] == "0" or _is_late(value) else None)
            )
        else:
            unit = re.sub("[ -]", "_", match["currency"] or match["unit"] or "")
            found.append(Quantity(match[0], value, *_UNIT.get(unit, (None, 1))))
    return found


def _is_late(hours: float | str) -> bool:
    return isinstance(hours, float) and hours >= 12


def without_spelt_numbers(text: str) -> str:
    """Their units stay."""

    def rest(match: re.Match[str]) -> str:
        spelt = match[0][0].isalpha() and any(each.binding for each in quantities(match[0]))
        return " " + match[0].removeprefix(match["number"]) if spelt else match[0]

    return _NUMBER.sub(rest, normalised(text))


def with_numbers_as_words(text: str, numbers: Sequence[Quantity]) -> str:
    """Each of these becomes a word of its own, however it is written, so that its place can be compared."""

    def word(match: re.Match[str]) -> str:
        places = (at for at, number in enumerate(numbers) if number.among(quantities(match[0])))
        return next((f" number{at}x " for at in places), match[0])

    return _NUMBER.sub(word, _in_figures(text))


def absent_numbers(statement: str, text: str) -> list[Quantity]:
    given = quantities(text)
    return [wanted for wanted in quantities(statement) if wanted.binding and not wanted.among(given)]


def with_units_corrected(text: str, statement: str) -> str | None:
    """Rewrites "120 kg" as the statement's "120 litres". None where no unit is wrong."""
    swaps = {
        given.written: wanted.written
        for wanted in absent_numbers(statement, text)
        for given in absent_numbers(text, statement)
        if wanted.differs_only_in_unit(given)
    }
    return _swapped(normalised(text), swaps) if swaps else None


def _swapped(text: str, swaps: dict[str, str]) -> str:
    return _NUMBER.sub(lambda match: swaps.get(match[0], match[0]), text)


def in_the_same_units(text: str, statement: str) -> str:
    """Rewrites "two weeks" as the statement's "14 days": a model of meaning can't be trusted to convert."""
    wanted, given = quantities(statement), quantities(text)
    swaps = {
        each.written: other.written
        for each in given
        for other in wanted
        if each.kind == other.kind and each.equals(other) and each.written != other.written
        if each.kind or (each.binding and not each.written.isascii())
    }
    return _swapped(_in_figures(text), swaps) if swaps else text
