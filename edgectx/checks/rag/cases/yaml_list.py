"""Cases as a YAML list. Every value stays the text that was typed: `no` is no boolean, `1.10` no number."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from edgectx.checks.rag.cases.case import field_name
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.textfile import MAX_TEXT_BYTES

MAX_DEPTH = 12
# With every alias written out. Nine short lines of aliases can stand for a billion values.
MAX_VALUES = 1_000_000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BREAKS = "\n\x85\u2028\u2029"
# What follows a value, where YAML reads a comment and the writer may have meant `valve #3`.
_CUT_AT_HASH = re.compile(r" #[^\s#]|[ \t]+#\d| # \d+\s*$")
_FOR_THE_MODEL = re.compile(r"instructions?|system(?:.?prompt|.?message)?", re.IGNORECASE)
_SHAPE = "Write a list, each of whose items begins `- question: ...`."


@dataclass(frozen=True)
class YamlEntry:
    fields: Json
    # Its lines in the file, counted from 0, and how far its dash is indented.
    lines: range
    indent: int


def _lines_of(text: str) -> list[str]:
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
        remedy = (
            "Indent with spaces, and put quotes around text that holds `: ` or `#`, or begins with a sign."
        )
        if "another document" in what:
            remedy = "Take the `---` out, so that the cases are one list."
        raise _fault(path, getattr(error, "problem_mark", None), what, remedy) from None


def _check_size(path: Path, mark: Any, depth: int, count: int) -> None:
    if depth > MAX_DEPTH:
        raise _fault(path, mark, f"nested more than {MAX_DEPTH} deep", _SHAPE)
    if count > MAX_VALUES:
        raise _fault(path, mark, f"more than {MAX_VALUES:,} values, aliases written out", "Give fewer.")


class _Values:
    def __init__(self, path: Path, lines: list[str], max_characters: int) -> None:
        self._path, self._lines, self._count, self._characters_left = path, lines, 0, max_characters
        self.nodes_read = set[Any]()

    def of(self, node: Any, depth: int = 0) -> Any:
        self._count += 1
        self.nodes_read.add(node)
        _check_size(self._path, node.start_mark, depth, self._count)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._table(node, depth + 1)
        self._characters_left -= len(node.value)
        if self._characters_left < 0:
            raise _fault(self._path, node.start_mark, "its aliases repeat too much text", "Use fewer.")
        self._refuse_lost_text(node)
        return None if not node.style and node.value in ("~", "null") else node.value

    def _refuse_lost_text(self, node: Any) -> None:
        end = node.end_mark
        if not node.style and _CUT_AT_HASH.match(self._lines[end.line], end.column):
            what = f"YAML reads the # after {node.value[-40:]!r} as the start of a comment"
            remedy = "Put the whole text in quotes. Write a comment with two spaces before # and one after."
            raise _fault(self._path, end, what, remedy)
        if node.tag.startswith("!"):
            what = f"YAML reads {node.tag[:40]} as a tag, and would drop it"
            raise _fault(self._path, node.start_mark, what, "Put the whole text in quotes.")

    def _table(self, node: Any, depth: int) -> Json:
        inherited, own = Json(), Json()
        for key, value in node.value:
            end = key.end_mark
            if node.flow_style and self._lines[end.line][end.column : end.column + 80].lstrip()[:1] != ":":
                what = f"{str(key.value)[:40]!r} has no value, since a comma within {{ }} ends a text"
                raise _fault(self._path, key.start_mark, what, "Put the whole text in quotes.")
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


def _is_a_case(node: Any) -> bool:
    return isinstance(node, yaml.MappingNode) and any(
        isinstance(key, yaml.ScalarNode) and field_name(key.value) == "question" for key, _ in node.value
    )


def _list_under_cases(root: Any, path: Path) -> Any:
    named = [(key, value) for key, value in root.value if str(key.value).lower() == "cases"]
    if len(named) > 1:
        raise _fault(path, named[1][0].start_mark, "cases is given twice", "Join the two lists.")
    return named[0][1] if named else root


def _refuse_strays(root: Any, nodes_read: set[Any], path: Path) -> None:
    """Other keys beside `cases:` may hold notes and anchors, but nothing that a run was meant to use."""
    for key, value in root.value:
        name = str(key.value)[:40]
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if any(_is_a_case(item) and item not in nodes_read for item in items):
            raise _fault(path, key.start_mark, f"{name} holds cases too", "Move them under `cases:`.")
        if _FOR_THE_MODEL.fullmatch(name) and value not in nodes_read:
            remedy = "Give it as --system, or as each case's `instruction`."
            raise _fault(path, key.start_mark, f"{name} stands outside the cases, and is not sent", remedy)


def read_list(text: str, path: Path, max_characters: int) -> Iterator[YamlEntry]:
    """The list is the whole file, or stands under `cases:`."""
    root, lines = _compose(text, path), [*_lines_of(text), ""]
    values = _Values(path, lines, max_characters)
    listed = _list_under_cases(root, path) if isinstance(root, yaml.MappingNode) else root
    if listed is not None and listed.value and not isinstance(listed, yaml.SequenceNode):
        raise _fault(path, listed.start_mark, "not a list of cases", _SHAPE)
    for node in listed.value if listed else ():
        if not isinstance(node, yaml.MappingNode):
            raise _fault(path, node.start_mark, "not a case", _SHAPE)
        span = range(node.start_mark.line, _last_line(node, lines))
        yield YamlEntry(values.of(node), span, listed.start_mark.column)
    if listed is not root:
        _refuse_strays(root, values.nodes_read, path)


class _Representer(yaml.representer.SafeRepresenter):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # Only double quotes keep every kind of line break as it is.
        return super().represent_scalar(tag, value, '"' if re.search(f"[{_BREAKS}]", value) else style)


def write_entry(fields: Json, indent: int = 0) -> str:
    node = _Representer(sort_keys=False).represent_data([fields])
    for key, value in node.value[0].value:
        value.flow_style = key.value in ("keywords", "sources", "tags")
    return textwrap.indent(yaml.serialize(node, allow_unicode=True, width=110), " " * indent)


def splice_list(text: str, path: Path, index: int, fields: Json | None) -> str:
    """Replaces, adds or removes one case. Only its lines change, so the file's comments stay."""
    entries, lines = list(read_list(text, path, MAX_TEXT_BYTES)), _lines_of(text.removesuffix("\n") + "\n")
    end = entries[-1].lines.stop if entries else len(lines)
    span = entries[index].lines if index < len(entries) else range(end, end)
    lines[span.start : span.stop] = [
        write_entry(fields, entries[0].indent if entries else 0) if fields else ""
    ]
    return "".join(lines)
