"""Profiles and suites: TOML as people type it, with errors that show the line."""

import re
import tomllib
from pathlib import Path
from typing import Any

from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

Table = dict[str, Any]

MAX_TOML_BYTES = 2**20
MAX_TOML_DEPTH = 16
# tomllib takes memory by the square of a dotted key's length, so this one is looked for beforehand.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{4 * MAX_TOML_DEPTH}}}""")
_BACKSLASHES = (
    "In double quotes \\ begins an escape. Put a Windows path in 'single quotes', or write / in it."
)
_REMEDIES = (
    (r"[“”‘’＂＝]", 'It has curly quotes or full-width signs. Type plain ones: key = "text".'),
    (r"[\xa0\u2000-\u200f\u202f\u3000\ufeff]", "It has an unusual space, as pasted text may. Type it again."),
    (r'"[^"]*\\', _BACKSLASHES),
    (r"^\s*;|;\s*$", "A comment begins with #, and a line ends with no semicolon."),
    (r"^[^=\[]*$", "Write key = value, or [section]. A title or a note needs # before it."),
    (r"=\s*(?:True|TRUE|False|FALSE)\b", "Write true and false in small letters."),
    (r"=\s*(?:#|$)", "Give the key a value, or leave the line out."),
)
# What \t, \b, \f and \r in "D:\boards\rack.toml" turn into; and \n, after a drive's letter.
_MISREAD_PATH = re.compile(r"[\b\f\r]|^(?:[A-Za-z]:|[.~]+)[\t\n]")


def _syntax_error(path: Path, text: str, error: ValueError) -> InputError:
    """The line itself is not shown: it may hold a hook's secret."""
    lines = text.rstrip().split("\n")
    number = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else len(lines)
    line = lines[min(number, len(lines)) - 1]
    remedy = next((remedy for sign, remedy in _REMEDIES if re.search(sign, line[:1000])), None)
    if re.search("overwrite|twice", str(error)):
        remedy = "A key or a section may stand only once."
    return InputError(f"{path} is not valid TOML: {error}.", remedy or "Text needs quotes around it.")


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path} nests more than {MAX_TOML_DEPTH} deep.", "Check that it is the right file.")


def _check(value: Any, path: Path, keys: tuple[str, ...]) -> None:
    if len(keys) > MAX_TOML_DEPTH:
        raise _too_deep(path)
    if isinstance(value, str) and _MISREAD_PATH.search(value):
        raise InputError(f"{path}: {'.'.join(keys)} holds a control character.", _BACKSLASHES)
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            _check(inner, path, (*keys, str(key)))


def read_toml(path: Path) -> Table:
    text = read_text(path, MAX_TOML_BYTES)
    if _LONG_KEY.search(text):
        raise _too_deep(path)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        raise _syntax_error(path, text, error) from error
    _check(table, path, ())
    return table


def fold_keys(table: Table, path: Path) -> Table:
    """`Max-TTFT` is `max_ttft`. Tables within are left alone, since their keys may be the user's names."""
    written: dict[str, str] = {}
    for key in table:
        if (earlier := written.setdefault(key.lower().replace("-", "_"), key)) != key:
            raise InputError(f"{path}: {earlier} and {key} are the same key.", "Keep one of them.")
    return {folded: table[key] for folded, key in written.items()}
