"""Reads and writes a case file in any of its formats."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edgectx.checks.rag.cases.case import Case, automatic_id, has_own_id, make_case
from edgectx.checks.rag.cases.sheet import read_sheet, write_sheet
from edgectx.checks.rag.cases.unsupported import refuse_unsupported
from edgectx.checks.rag.cases.yaml_list import MAX_DEPTH, read_list, write_entry
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.paths import shipped_dir, user_path
from edgectx.util.records import parse_records
from edgectx.util.schema import suggestion
from edgectx.util.textfile import MAX_TEXT_BYTES, read_text, write_file

STARTER = "starter"
MAX_CASES = 100_000
_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".tsv": "csv"}
_FORMATS |= {".yaml": "yaml", ".yml": "yaml"}


@dataclass(frozen=True)
class Located:
    path: Path
    # Where the cases come with documents of their own.
    docs: Path | None = None


def locate(name: str, language: str | None = None) -> Located:
    """`starter` is the shipped set in the run's language; `starter-en` and `starter-zh` name theirs."""
    if name == STARTER:
        name += f"-{language or 'en'}"
    if name not in (f"{STARTER}-en", f"{STARTER}-zh"):
        return Located(user_path(name))
    folder = shipped_dir("prompts") / STARTER / name[-2:]
    return Located(folder / "cases.yaml", folder / "docs")


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"{path.name or path} is not named as a case file is.",
            f"End it in .jsonl, .csv or .yaml (from a spreadsheet, save as CSV), or say `{STARTER}`.",
        )
    return _FORMATS[path.suffix.lower()]


def _too_deep(value: Any, room: int = MAX_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_too_deep(item, room - 1) for item in inner)


def is_empty(text: str) -> bool:
    return not text.strip(" \t\n[]")


def entries_of(path: Path, text: str) -> Iterator[tuple[str, Json]]:
    kind = format_of(path)
    if is_empty(text):
        return
    if kind == "yaml":
        for entry in read_list(text, path, MAX_TEXT_BYTES):
            yield f"{path}, line {entry.lines.start + 1}", entry.fields
    elif kind == "csv":
        yield from ((f"{path}, line {line}", fields) for line, fields in read_sheet(text, path)[1])
    else:
        yield from ((record.place, record.fields) for record in parse_records([text], path))


def told_apart(cases: Sequence[Case], automatic: Collection[int]) -> list[Case]:
    """Lengthens an automatic id that two questions share. All others stay as stored runs have them."""
    sharing = defaultdict[str, list[Case]](list)
    for case in cases:
        sharing[case.id].append(case)
    shared = {
        case_id
        for case_id, group in sharing.items()
        if len(group) > 1 and len({automatic_id(case.question, long=True) for case in group}) > 1
    }
    return [
        case.model_copy(update={"id": automatic_id(case.question, long=True)})
        if index in automatic and case.id in shared
        else case
        for index, case in enumerate(cases)
    ]


def checked_cases(entries: Iterable[tuple[str, Json]]) -> list[Case]:
    """Each entry is a place, for messages, and the fields written there."""
    cases, places, automatic = list[Case](), list[str](), set[int]()
    for index, (place, fields) in enumerate(entries):
        if index == MAX_CASES:
            raise InputError(f"{place}: more than {MAX_CASES:,} cases.", "Give a part of them.")
        if _too_deep(fields):
            raise InputError(f"{place}: nested more than {MAX_DEPTH} deep.", "Flatten it.")
        refuse_unsupported(fields, place)
        cases.append(make_case(fields, place))
        places.append(place)
        if not has_own_id(fields):
            automatic.add(index)
    cases, first = told_apart(cases, automatic), dict[str, int]()
    for index, case in enumerate(cases):
        if (earlier := first.setdefault(case.id, index)) != index:
            raise InputError(
                f"{places[index]}: the case {case.id} is already at {places[earlier].rpartition(', ')[2]}.",
                "Give each case an id of its own.",
            )
    return cases


def _text(path: Path) -> str:
    # A wrong ending has the more useful remedy, so it is checked first.
    format_of(path)
    return read_text(path)


def read_cases(path: Path) -> list[Case]:
    if not (cases := checked_cases(entries_of(path, _text(path)))):
        raise InputError(f"{path} holds no cases.", f"Add one with `edgectx cases add {path} QUESTION`.")
    return cases


def find_case(cases: Sequence[Case], case_id: str) -> Case:
    for case in cases:
        if case.id == case_id:
            return case
    ids = [case.id for case in cases]
    hint = suggestion(case_id, ids)
    raise InputError(f"there is no case {case_id}.", hint if len(hint) < 200 else "See `edgectx cases list`.")


def save_text(path: Path, text: str) -> None:
    # Without the byte-order mark, Excel reads Chinese as nonsense.
    content = text.encode("utf-8-sig" if format_of(path) == "csv" else "utf-8", errors="replace")
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"{path} would be larger than {MAX_TEXT_BYTES >> 20} MiB.", "Give fewer cases.")
    write_file(path, content)


def json_line(case: Case) -> str:
    return json.dumps(case.fields(), ensure_ascii=False) + "\n"


def text_of(path: Path, cases: Sequence[Case]) -> str:
    kind = format_of(path)
    if kind == "csv":
        return write_sheet(cases, "\t" if path.suffix.lower() == ".tsv" else ",")
    if kind == "yaml":
        return "".join(write_entry(case.fields()) for case in cases)
    if kind == "json":
        return json.dumps([case.fields() for case in cases], ensure_ascii=False, indent=2) + "\n"
    return "".join(map(json_line, cases))


def write_cases(path: Path, cases: Sequence[Case]) -> None:
    save_text(path, text_of(path, cases))
