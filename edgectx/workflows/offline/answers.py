"""Reads cases that come with their answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from edgectx.checks.rag.cases.case import Case, Many, field_name, make_case
from edgectx.checks.rag.cases.cells import parse_cell
from edgectx.checks.rag.cases.sheet import read_sheet
from edgectx.checks.rag.cases.yaml_list import read_list
from edgectx.checks.rag.grading.gses import Point
from edgectx.util.errors import InputError
from edgectx.util.records import JsonRecord, Row, read_records
from edgectx.util.textfile import MAX_TEXT_BYTES, read_text

_OTHER_NAMES = {"response": "answer", "pred": "answer", "回答": "answer"}


def _items(value: Any) -> Any:
    return parse_cell("points", value) if isinstance(value, str) else value or ()


class Reply(Row):
    # None where the call failed.
    answer: str | None = None
    answer_without_documents: str | None = None
    checklist: Annotated[tuple[Point, ...], Many, BeforeValidator(_items)] = ()


@dataclass(frozen=True)
class Answered:
    # As the file has it, so that a script finds its own numbers again.
    id: str | int
    case: Case
    reply: Reply
    # Whether the line says to answer or to refuse.
    has_behaviour: bool


def _records(path: Path) -> Iterator[JsonRecord]:
    if path.suffix.lower() in (".csv", ".tsv"):
        layout, rows = read_sheet(read_text(path), path)
        # An empty cell is an empty answer.
        blank = {title: "" for title in layout.columns if _own_name(title) == "answer"}
        return (JsonRecord(f"{path}, line {line}", blank | fields) for line, fields in rows)
    if path.suffix.lower() in (".yaml", ".yml"):
        entries = read_list(read_text(path), path, MAX_TEXT_BYTES)
        return (JsonRecord(f"{path}, line {entry.lines.start + 1}", entry.fields) for entry in entries)
    return read_records(path)


def _own_name(key: str) -> str | None:
    name = "_".join(key.lower().split())
    return name if name in Reply.model_fields else _OTHER_NAMES.get(name)


def _answered(record: JsonRecord) -> Answered:
    # The field's own name goes before another tool's.
    keys = sorted(filter(_own_name, record.fields), key=lambda key: _own_name(key) == key.strip().lower())
    own = {str(_own_name(key)): record.fields[key] for key in keys}
    rest = {key: value for key, value in record.fields.items() if key not in keys}
    reply = JsonRecord(record.place, own).read(Reply, "Give the answer as text, and a checklist as a list.")
    case = make_case(rest, record.place)
    has_behaviour = case.ability == "refusal" or any(
        field_name(key) == "expect" and rest[key] for key in rest
    )
    return Answered(rest["id"] if type(rest.get("id")) is int else case.id, case, reply, has_behaviour)


def read_answers(path: Path) -> list[Answered]:
    records = list(_records(path))
    if not any(_own_name(key) == "answer" for record in records for key in record.fields):
        raise InputError(f"{path} has no field `answer`.", "Add the model's reply to each case, as `answer`.")
    return list(map(_answered, records))
