"""Lengths, sizes and times, as people write and read them."""

import math
import re
from collections.abc import Mapping, Sequence

LENGTH_STEP = 256
MAX_LENGTH = 2**24
KIB, MIB, GIB = 2**10, 2**20, 2**30
# Windows can't wait longer than 49 days.
_LONGEST_TIME_S = 30 * 24 * 3600

_QUANTITY = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*([a-z]*)\s*", re.IGNORECASE | re.ASCII)
_TOKENS = {"": 1, "k": 1024, "m": 2**20}
_BYTES = {"b": 1, "kib": KIB, "mib": MIB, "gib": GIB, "tib": 2**40}
_BYTES |= {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12}
_SECONDS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600}
_JOULES = {"": 1, "j": 1, "kj": 1000, "mwh": 3.6, "wh": 3600}


def _parse(value: object, units: Mapping[str, float], expected: str, most: float = 2**53) -> float:
    amount = math.nan
    if isinstance(value, int | float) and not isinstance(value, bool):
        amount = value
    elif isinstance(value, str) and (match := _QUANTITY.fullmatch(value)):
        amount = float(match[1]) * units.get(match[2].lower(), math.nan)
    if not 0 < amount <= most:
        raise ValueError(f"{value!r} is not {expected}")
    return amount


def round_up_length(tokens: float) -> int:
    return math.ceil(tokens / LENGTH_STEP) * LENGTH_STEP


def round_down_length(tokens: float) -> int:
    return math.floor(tokens / LENGTH_STEP) * LENGTH_STEP


def parse_length(value: object) -> int:
    """A context length, rounded up as the engine rounds it."""
    length = round_up_length(_parse(value, _TOKENS, "a length such as 2k or 2048"))
    if length > MAX_LENGTH:
        raise ValueError(f"{value!r} is above the longest length, {MAX_LENGTH} tokens")
    return length


def parse_size(value: object) -> int:
    # "512" and "2G" are refused: a limit that is read with the wrong unit passes the wrong boards.
    return math.ceil(_parse(value, _BYTES, "a size such as 512MiB, 2GiB or 2GB"))


def parse_time(value: object) -> float:
    return _parse(value, _SECONDS, "a time such as 800ms, 30s or 2m, of up to 30 days", _LONGEST_TIME_S)


def parse_rate(value: object) -> float:
    return _parse(value, {"": 1}, "a number of tokens a second")


def parse_energy(value: object) -> float:
    return _parse(value, _JOULES, "an energy such as 200J, 1.5kJ or 50mWh")


def format_size(size_bytes: float) -> str:
    if size_bytes >= 10 * GIB:
        return f"{size_bytes / GIB:.1f} GiB"
    if size_bytes >= MIB:
        return f"{size_bytes / MIB:.1f} MiB"
    return f"{size_bytes / KIB:.0f} KiB"


def format_time(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"


def format_wait(seconds: float) -> str:
    """A duration to wait for, no more exact than an estimate deserves."""
    minutes, rest = divmod(max(1, round(seconds)), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {rest} s" if rest else f"{minutes} min"
    return f"{rest} s"


def middle_length(low: int, high: int) -> int:
    return round_down_length((low + high) / 2)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def first_few(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
