"""Reads a case file in any of its formats, and changes one case in it without losing the rest."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edgectx.cases.case import Case, make_case
from edgectx.cases.sheet import Layout, read_sheet, write_sheet
from edgectx.cases.unsupported import refuse_unsupported
from edgectx.cases.yaml_list import MOST_DEPTH, lines_of, read_list, write_entry
from edgectx.errors import InputError
from edgectx.paths import shipped_dir, user_path
from edgectx.samples import Json
from edgectx.schema import suggestion
from edgectx.tasks.benchmarks.records import read_records
from edgectx.textfile import MAX_TEXT_BYTES, read_text, write_file

STARTER = "starter"
MOST_CASES = 100_000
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


def _format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            f"{path.name or path} is not named as a case file is.",
            f"End it in .jsonl, .csv or .yaml (from a spreadsheet, save as CSV), or say `{STARTER}`.",
        )
    return _FORMATS[path.suffix.lower()]


def _too_deep(value: Any, room: int = MOST_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_too_deep(item, room - 1) for item in inner)


def _entries(path: Path) -> Iterator[tuple[str, Json]]:
    kind, text = _format(path), read_text(path)
    if not text.strip(" \t\n[]"):
        return
    if kind == "yaml":
        for entry in read_list(text, path, MAX_TEXT_BYTES):
            yield f"{path}, line {entry.lines.start + 1}", entry.fields
    elif kind == "csv":
        yield from ((f"{path}, line {line}", fields) for line, fields in read_sheet(text, path)[1])
    else:
        yield from ((record.place, record.fields) for record in read_records(path))


def checked_cases(entries: Iterable[tuple[str, Json]]) -> list[Case]:
    """Each entry is a place, for messages, and the fields written there."""
    cases, places = list[Case](), dict[str, str]()
    for place, fields in entries:
        if len(cases) == MOST_CASES:
            raise InputError(f"{place}: more than {MOST_CASES:,} cases.", "Give a part of them.")
        if _too_deep(fields):
            raise InputError(f"{place}: nested more than {MOST_DEPTH} deep.", "Flatten it.")
        refuse_unsupported(fields, place)
        case = make_case(fields, place)
        if case.id in places:
            raise InputError(
                f"{place}: the case {case.id} is already at {places[case.id].rpartition(', ')[2]}.",
                "Give each case an id of its own.",
            )
        places[case.id] = place
        cases.append(case)
    return cases


def read_cases(path: Path) -> list[Case]:
    if not (cases := checked_cases(_entries(path))):
        raise InputError(f"{path} holds no cases.", f"Add one with `edgectx cases add {path} QUESTION`.")
    return cases


def find_case(cases: Sequence[Case], case_id: str) -> Case:
    for case in cases:
        if case.id == case_id:
            return case
    ids = [case.id for case in cases]
    hint = suggestion(case_id, ids)
    raise InputError(f"there is no case {case_id}.", hint if len(hint) < 200 else "See `edgectx cases list`.")


def _save(path: Path, text: str) -> None:
    # Without the byte-order mark, Excel reads Chinese as nonsense.
    content = text.encode("utf-8-sig" if _format(path) == "csv" else "utf-8", errors="replace")
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"{path} would be larger than {MAX_TEXT_BYTES >> 20} MiB.", "Give fewer cases.")
    write_file(path, content)


def write_cases(path: Path, cases: Sequence[Case], layout: Layout | None = None) -> None:
    kind, entries = _format(path), [case.fields() for case in cases]
    if kind == "csv":
        _save(
            path,
            write_sheet(cases, layout or Layout(delimiter="\t" if path.suffix.lower() == ".tsv" else ",")),
        )
    elif kind == "yaml":
        _save(path, "".join(map(write_entry, entries)))
    elif kind == "json":
        _save(path, json.dumps(entries, ensure_ascii=False, indent=2) + "\n")
    else:
        _save(path, "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries))


def _spliced_yaml(path: Path, text: str, index: int, case: Case | None, wanted: Sequence[Case]) -> str:
    """Only that case's lines change, so the file's comments stay."""
    entries, lines = list(read_list(text, path, MAX_TEXT_BYTES)), lines_of(text.removesuffix("\n") + "\n")
    end = entries[-1].lines.stop if entries else len(lines)
    span = entries[index].lines if index < len(entries) else range(end, end)
    written = write_entry(case.fields(), entries[0].indent if entries else 0) if case else ""
    lines[span.start : span.stop] = [written]
    spliced = "".join(lines)
    with suppress(InputError):
        if [make_case(entry.fields, "") for entry in read_list(spliced, path, MAX_TEXT_BYTES)] == wanted:
            return spliced
    raise InputError(
        f"{path} is laid out so that this case can't be changed alone.",
        "Change it in an editor, or write the file anew with `edgectx cases export`.",
    )


def _put(path: Path, cases: Sequence[Case], index: int, case: Case | None) -> None:
    wanted = [*cases[:index], *filter(None, [case]), *cases[index + 1 :]]
    if case and sum(other.id == case.id for other in wanted) > 1:
        raise InputError(f"{path} already has a case {case.id}.", "Give another --id, or use `cases edit`.")
    kind, text = _format(path), read_text(path) if path.exists() else ""
    if kind == "yaml" and text.strip(" \t\n[]"):
        _save(path, _spliced_yaml(path, text, index, case, wanted))
    else:
        write_cases(path, wanted, read_sheet(text, path)[0] if kind == "csv" and text.strip() else None)


def add_case(path: Path, fields: Json) -> Case:
    refuse_unsupported(fields, "the new case")
    cases = checked_cases(_entries(path)) if path.exists() else []
    _put(path, cases, len(cases), case := make_case(fields, "the new case"))
    return case


def edit_case(path: Path, case_id: str, changes: Json | None) -> None:
    """A field that is set to None is taken away. Without changes, the case itself is."""
    cases = read_cases(path)
    old = find_case(cases, case_id)
    new = None if changes is None else make_case(old.fields() | changes, f"the case {case_id}")
    _put(path, cases, cases.index(old), new)
