"""Cases as a spreadsheet saves them: a row a case, and lists within a cell."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from edgectx.checks.rag.cases.case import FIELDS, Case, field_name, make_case
from edgectx.checks.rag.cases.cells import TYPED_LISTS, parse_cell
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.textfile import MAX_TEXT_BYTES

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_LONGEST_TITLE = 40
# A spreadsheet runs a cell that begins like a formula, even in quotes. An apostrophe keeps it text.
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


@dataclass(frozen=True)
class SheetLayout:
    # The lines above the header.
    title: str
    delimiter: str
    columns: tuple[str, ...]

    def is_row_number(self, cell: str) -> bool:
        """Of a row's first cell. pandas numbers the rows there, in a column with no title."""
        return not self.columns[0].strip() and cell.strip().isdecimal()


def _layout(text: str, path: Path) -> SheetLayout:
    lines = text.split("\n", _HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES]
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if "question" in map(field_name, cells):
                return SheetLayout("".join(above + "\n" for above in lines[:number]), delimiter, tuple(cells))
    raise InputError(
        f"{path}: none of the first {_HEADER_WITHIN_LINES} lines is a header with a column `question`.",
        "Add one, such as: id,question,keywords,sources,expect",
    )


def _fields(layout: SheetLayout, cells: list[str], place: str) -> Json:
    titles = [*layout.columns, *[""] * len(cells)]
    # The end of a Markdown code block, as pasted from a chat. Its start counts as the sheet's title.
    if cells == ["```"]:
        return {}
    if cells and layout.is_row_number(cells[0]):
        cells = ["", *cells[1:]]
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
                fields[title] = parse_cell(field_name(title), cell[1:] if guarded else cell, place)
            except ValueError as error:
                raise InputError(f"{place}: {error}.", "Correct it, or write it as: a | b; c") from None
    return fields


def _rows(text: str, layout: SheetLayout, path: Path) -> Iterator[tuple[int, list[str], Json]]:
    """Every row from the header on: its line, its cells, and its fields if it is a case."""
    above = layout.title.count("\n")
    # A cell in quotes that is never closed would otherwise swallow the rows below it.
    body = io.StringIO(text[len(layout.title) :])
    rows = csv.reader(body, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in rows:
            place = f"{path}, line {line}"
            yield line, cells, {} if _is_header(layout, cells, place) else _fields(layout, cells, place)
            line = above + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: not valid CSV ({error}).",
            'Close its quotes, and write a quote within as "".',
        ) from None


def _is_header(layout: SheetLayout, cells: list[str], place: str) -> bool:
    """Files that were joined repeat their header."""
    if all(cell.strip() == title.strip() for cell, title in zip_longest(cells, layout.columns, fillvalue="")):
        return True
    names = [field_name(cell) for cell in cells if cell.strip() and len(cell) < _LONGEST_TITLE]
    if "question" in names and len(set(names) & set(FIELDS)) > 1:
        raise InputError(f"{place}: a second header, with other columns.", "Give all rows the same columns.")
    return False


def read_sheet(text: str, path: Path) -> tuple[SheetLayout, Iterator[tuple[int, Json]]]:
    """Each row comes with the line that it starts on."""
    csv.field_size_limit(MAX_TEXT_BYTES)
    layout = _layout(text, path)
    return layout, ((line, fields) for line, _, fields in _rows(text, layout, path) if fields)


def _short_form(name: str, items: list[Any]) -> str:
    def written(item: Any) -> str:
        if name == "sources" and isinstance(item, dict):
            return f"{item['source']}:{','.join(map(str, item.get('pages', ())))}"
        return " | ".join(item) if name == "keywords" and isinstance(item, list) else str(item)

    return "; ".join(map(written, items))


def _cell(case: Case, name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if name in TYPED_LISTS:
        short = _short_form(name, value)
        try:
            read_back = make_case({"question": "?", name: parse_cell(name, short)}, "")
            text = short if getattr(read_back, name) == getattr(case, name) else text
        except (ValueError, InputError):
            pass
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def _cells(case: Case) -> dict[str, str]:
    return {name: _cell(case, name, value) for name, value in case.fields().items()}


def _joined(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def write_sheet(cases: Sequence[Case], delimiter: str) -> str:
    rows = list(map(_cells, cases))
    used = dict.fromkeys(name for row in rows for name in row)
    names = list(dict.fromkeys((*(name for name in FIELDS if name in used), *used)))
    return _joined([names, *([row.get(name, "") for name in names] for row in rows)], delimiter)


def splice_sheet(text: str, path: Path, index: int, case: Case | None) -> str:
    """Replaces, adds or removes one case. The other rows keep their cells as they were typed."""
    layout = read_sheet(text, path)[0]
    read = list(_rows(text, layout, path))
    rows, own = [cells for _, cells, _ in read], _cells(case) if case else {}
    place = [*(number for number, (_, _, fields) in enumerate(read) if fields), len(rows)][index]
    names = list(map(field_name, layout.columns))
    added = [name for name in own if name not in names]
    row = [own.pop(name, "") for name in (*names, *added)]
    if any(layout.is_row_number(cells[0]) for cells in rows if cells):
        row[0] = rows[place][0] if place < len(rows) else str(index)
    header = rows[0]
    rows = [
        [*cells, *added] if cells == header else [*cells, *[""] * (len(row) - len(cells))] for cells in rows
    ]
    rows[place : place + 1] = [row] if case else []
    return layout.title + _joined(rows, layout.delimiter)
