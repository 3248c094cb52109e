"""Cases as a YAML list. Every value stays the text that was typed: `no` is no boolean, `1.10` no number."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from edgectx.errors import InputError
from edgectx.samples import Json

MOST_DEPTH = 12
# With every alias written out. Nine short lines of aliases can stand for a billion values.
MOST_VALUES = 1_000_000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BREAKS = "\n\x85\u2028\u2029"
_SHAPE = "Write a list, each of whose items begins `- question: ...`."


@dataclass(frozen=True)
class Entry:
    fields: Json
    # Its lines in the file, counted from 0, and how far its dash is indented.
    lines: range
    indent: int


def lines_of(text: str) -> list[str]:
    """As YAML counts them, each with its end."""
    return re.findall(f"[^{_BREAKS}]*[{_BREAKS}]|[^{_BREAKS}]+", text)


def _fault(path: Path, mark: Any, what: str, remedy: str) -> InputError:
    return InputError(f"{path}, line {mark.line + 1 if mark else 1}: {what}.", remedy)


def _compose(text: str, path: Path) -> Any:
    try:
        # The parser is flat, and the composer recurses: the depth is checked before it starts.
        depth = 0
        for count, event in enumerate(yaml.parse(text, _LOADER)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            _check_size(path, event.start_mark, depth, count)
        return yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        what = f"not valid YAML ({getattr(error, 'problem', None) or getattr(error, 'reason', error)})"
        remedy = "Indent with spaces, and put quotes around text that holds `: ` or begins with a sign."
        raise _fault(path, getattr(error, "problem_mark", None), what, remedy) from None


def _check_size(path: Path, mark: Any, depth: int, count: int) -> None:
    if depth > MOST_DEPTH:
        raise _fault(path, mark, f"nested more than {MOST_DEPTH} deep", _SHAPE)
    if count > MOST_VALUES:
        raise _fault(path, mark, f"more than {MOST_VALUES:,} values, aliases written out", "Give fewer.")


class _Values:
    def __init__(self, path: Path, most_characters: int) -> None:
        self._path, self._count, self._characters_left = path, 0, most_characters

    def of(self, node: Any, depth: int = 0) -> Any:
        self._count += 1
        _check_size(self._path, node.start_mark, depth, self._count)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._table(node, depth + 1)
        self._characters_left -= len(node.value)
        if self._characters_left < 0:
            raise _fault(self._path, node.start_mark, "its aliases repeat too much text", "Use fewer.")
        return None if not node.style and node.value in ("~", "null") else node.value

    def _table(self, node: Any, depth: int) -> Json:
        inherited, own = Json(), Json()
        for key, value in node.value:
            name, content = str(self.of(key, depth)), self.of(value, depth)
            if name in own:
                raise _fault(self._path, key.start_mark, f"{name} is given twice", "Is a `-` missing?")
            if name != "<<":
                own[name] = content
                continue
            for table in reversed(content if isinstance(content, list) else [content]):
                if not isinstance(table, dict):
                    raise _fault(self._path, key.start_mark, "<< takes a table", "Correct its alias.")
                inherited |= table
        return inherited | own


def _last_line(node: Any, lines: list[str]) -> int:
    """A block ends where the next begins, so the comments between them are counted off again."""
    last = min(node.end_mark.line, len(lines) - 1)
    end = last + bool(lines[last][: node.end_mark.column].strip())
    while end > node.start_mark.line + 1 and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    return int(end)


def read_list(text: str, path: Path, most_characters: int) -> Iterator[Entry]:
    """The list is the whole file, or stands under `cases:`."""
    root, values, lines = _compose(text, path), _Values(path, most_characters), [*lines_of(text), ""]
    if isinstance(root, yaml.MappingNode):
        root = next((value for key, value in root.value if str(key.value).lower() == "cases"), root)
    if root is None or not root.value:
        return
    if not isinstance(root, yaml.SequenceNode):
        raise _fault(path, root.start_mark, "not a list of cases", _SHAPE)
    for node in root.value:
        if not isinstance(node, yaml.MappingNode):
            raise _fault(path, node.start_mark, "not a case", _SHAPE)
        span = range(node.start_mark.line, _last_line(node, lines))
        yield Entry(values.of(node), span, root.start_mark.column)


class _Representer(yaml.representer.SafeRepresenter):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # Only double quotes keep every kind of line break as it is.
        return super().represent_scalar(tag, value, '"' if re.search(f"[{_BREAKS}]", value) else style)


def write_entry(fields: Json, indent: int = 0) -> str:
    node = _Representer(sort_keys=False).represent_data([fields])
    for key, value in node.value[0].value:
        value.flow_style = key.value in ("keywords", "sources", "tags")
    return textwrap.indent(yaml.serialize(node, allow_unicode=True, width=110), " " * indent)
