"""A list within one cell of a sheet: as people type it, as JSON, or as pandas writes it."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

from edgectx.util.records import decode_value

TYPED_LISTS = ("sources", "keywords", "points", "chunks", "tags", "images")
_BETWEEN_ITEMS = re.compile(r"[;；\n]")
_PRINTED_LIST = re.compile(
    r"""\[\s*(?:["'\[{(\d]|-\d|np\.|array\(|\]\Z)|\(\s*'.*,.*\)\Z|\{\s*'.*\}\Z""", re.DOTALL
)
_TEXT_OR_NUMBER = re.compile(
    r"""(?:('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(-?\d[\d.e+-]*+))(\s+(?=['"\d-]))?"""
)
# Python's parser takes several hundred times a list's size in memory.
_MAX_ITEMS = 100_000


def any_of(group: str) -> list[str]:
    return [word.strip() for word in re.split("[|｜]", group) if word.strip()]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_plain, sorted(value) if isinstance(value, set) else value))
    # Such as the `...` with which numpy shortens a long array.
    if not isinstance(value, str | bool | None):
        raise ValueError(value)
    return value


def _python_list(text: str) -> Any:
    # Numbers stay as written. numpy prints no commas, and Python would join its texts into one.
    source = _TEXT_OR_NUMBER.sub(lambda item: (item[1] or repr(item[2])) + ("," if item[3] else ""), text)
    if source.count(",") > _MAX_ITEMS:
        raise ValueError("too long")
    with warnings.catch_warnings(action="error"):
        return _plain(ast.literal_eval(source))


def _printed_list(name: str, text: str, place: str) -> Any:
    with suppress(ValueError, RecursionError):
        value, end = decode_value(text, 0, place)
        if end == len(text):
            return value
    try:
        return _python_list(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{name} begins like a list in JSON or Python, and is not one") from None


def parse_cell(name: str, cell: str, place: str = "a cell") -> Any:
    """`a | b; c` is two items, the first with alternatives. What that can't express is written as JSON."""
    text = cell.strip()
    if name in (*TYPED_LISTS, "alternatives", "passages", "history") and _PRINTED_LIST.match(text):
        return _printed_list(name, text, place)
    if name not in TYPED_LISTS:
        return text
    items = [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]
    return list(map(any_of, items)) if name == "keywords" else items
