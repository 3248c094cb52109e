"""Cases as a spreadsheet saves them: a row a case, and lists within a cell."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edgectx.cases.case import FIELDS, Case, field_name, make_case
from edgectx.errors import InputError
from edgectx.samples import Json
from edgectx.textfile import MAX_TEXT_BYTES

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_LISTS = ("sources", "keywords", "points", "chunks", "tags")
_BETWEEN_ITEMS = re.compile(r"[;；\n]")
# A spreadsheet runs a cell that begins like a formula, even in quotes. An apostrophe keeps it text.
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


@dataclass(frozen=True)
class Layout:
    """What a rewritten file keeps of the user's own."""

    title: str = ""
    delimiter: str = ","
    columns: tuple[str, ...] = ()


def any_of(group: str) -> list[str]:
    return [word.strip() for word in re.split("[|｜]", group) if word.strip()]


def parse_cell(name: str, cell: str) -> Any:
    """`a | b; c` is two items, the first with alternatives. What that can't express is written as JSON."""
    text = cell.strip()
    if name in (*_LISTS, "alternatives", "passages") and re.match(r'\[\s*["\[{\d]', text):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise ValueError(f"{name} begins like a JSON list, and is not one") from None
    if name not in _LISTS:
        return text
    items = [item.strip() for item in _BETWEEN_ITEMS.split(text) if item.strip()]
    return list(map(any_of, items)) if name == "keywords" else items


def _layout(text: str, path: Path) -> Layout:
    lines = text.split("\n", _HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES]
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if "question" in map(field_name, cells):
                return Layout("".join(above + "\n" for above in lines[:number]), delimiter, tuple(cells))
    raise InputError(
        f"{path}: none of the first {_HEADER_WITHIN_LINES} lines is a header with a column `question`.",
        "Add one, such as: id,question,keywords,sources,expect",
    )


def _fields(layout: Layout, cells: list[str], place: str) -> Json:
    titles = [*layout.columns, *[""] * len(cells)]
    fields = {}
    for title, cell in zip(titles, map(str.strip, cells), strict=False):
        if cell and not title.strip():
            raise InputError(
                f"{place}: {cell[:40]!r} stands under no column's title.",
                f"Put a cell that holds {layout.delimiter!r} in double quotes, or give the column a title.",
            )
        if cell and title in fields:
            raise InputError(f"{place}: two columns are called {title!r}.", "Keep one of them.")
        if cell:
            guarded = cell.startswith("'") and _LIKE_A_FORMULA.match(cell)
            try:
                fields[title] = parse_cell(field_name(title), cell[1:] if guarded else cell)
            except ValueError as error:
                raise InputError(f"{place}: {error}.", "Correct it, or write it as: a | b; c") from None
    return fields


def _rows(text: str, layout: Layout, path: Path) -> Iterator[tuple[int, Json]]:
    above = layout.title.count("\n")
    # A cell in quotes that is never closed would otherwise swallow the rows below it.
    body = io.StringIO(text[len(layout.title) :])
    rows = csv.reader(body, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in rows:
            is_header = [cell.strip() for cell in cells] == [title.strip() for title in layout.columns]
            if not is_header and (fields := _fields(layout, cells, f"{path}, line {line}")):
                yield line, fields
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: not valid CSV ({error}).",
            'Close its quotes, and write a quote within as "".',
        ) from None


def read_sheet(text: str, path: Path) -> tuple[Layout, Iterator[tuple[int, Json]]]:
    """Each row comes with the line that it starts on."""
    csv.field_size_limit(MAX_TEXT_BYTES)
    layout = _layout(text, path)
    return layout, _rows(text, layout, path)


def _short_form(name: str, items: list[Any]) -> str:
    def written(item: Any) -> str:
        if name == "sources" and isinstance(item, dict):
            return f"{item['source']}:{','.join(map(str, item.get('pages', ())))}"
        return " | ".join(item) if name == "keywords" and isinstance(item, list) else str(item)

    return "; ".join(map(written, items))


def _cell(case: Case, name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if name in _LISTS:
        short = _short_form(name, value)
        try:
            read_back = make_case({"question": "?", name: parse_cell(name, short)}, "")
            text = short if getattr(read_back, name) == getattr(case, name) else text
        except (ValueError, InputError):
            pass
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def write_sheet(cases: Sequence[Case], layout: Layout) -> str:
    rows = [{name: _cell(case, name, value) for name, value in case.fields().items()} for case in cases]
    titles = {field_name(title): title for title in layout.columns if title.strip()}
    # Pages are written with their source.
    titles.pop("pages", None)
    used = dict.fromkeys(name for row in rows for name in row)
    for name in (*(name for name in FIELDS if name in used), *used):
        titles.setdefault(name, name)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=layout.delimiter, lineterminator="\n")
    writer.writerows([list(titles.values()), *([row.get(name, "") for name in titles] for row in rows)])
    return layout.title + text.getvalue()
