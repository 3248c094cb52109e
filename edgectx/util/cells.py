"""Values as text, and rows of them as a table."""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from edgectx.util.units import MIB

ABSENT = "-"
_WIDTH = 110
# A model's answer, or a board's name for itself, must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def cell(value: Any, show: Callable[[Any], str] = str) -> str:
    return ABSENT if value is None else show(value)


def mib(size_bytes: int | None) -> str:
    return cell(size_bytes, lambda size: f"{size / MIB:.1f}")


def rate(tokens_per_s: float | None) -> str:
    return cell(tokens_per_s, "{:.1f}".format)


def when(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def table(rows: Sequence[dict[str, str]], left: Iterable[str] = ()) -> str:
    # Imported here, as `--help` would wait for it.
    from tabulate import tabulate

    align = ["left" if name in left else "right" for name in rows[0]]
    return tabulate(rows, headers="keys", disable_numparse=True, colalign=align)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
