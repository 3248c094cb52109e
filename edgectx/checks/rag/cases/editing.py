"""Adds, changes or removes one case in a file, and leaves the rest as it was typed."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from edgectx.checks.rag.cases.case import Case, has_own_id, make_case
from edgectx.checks.rag.cases.files import (
    MAX_CASES,
    checked_cases,
    entries_of,
    find_case,
    format_of,
    is_empty,
    json_line,
    read_cases,
    save_text,
    text_of,
    told_apart,
)
from edgectx.checks.rag.cases.sheet import splice_sheet
from edgectx.checks.rag.cases.unsupported import refuse_unsupported
from edgectx.checks.rag.cases.yaml_list import splice_list
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.paths import data_dir
from edgectx.util.textfile import read_text, require_writable


def _spliced(path: Path, text: str, count: int, index: int, case: Case | None) -> str | None:
    """The text with only that case changed. None where the file has to be written anew."""
    kind = format_of(path)
    if is_empty(text) or kind == "json":
        return None
    if kind == "yaml":
        return splice_list(text, path, index, case.fields() if case else None)
    if kind == "csv":
        return splice_sheet(text, path, index, case)
    lines = [line + "\n" for line in text.split("\n") if line.strip()]
    if len(lines) != count or not all(line.rstrip().endswith("}") for line in lines):
        return None
    lines[index : index + 1] = [json_line(case)] if case else []
    return "".join(lines)


def _put(path: Path, text: str, cases: Sequence[Case], index: int, case: Case | None) -> None:
    wanted = [*cases[:index], *filter(None, [case]), *cases[index + 1 :]]
    if case and sum(other.id == case.id for other in wanted) > 1:
        raise InputError(f"{path} already has a case {case.id}.", "Give another --id, or use `cases edit`.")
    if len(wanted) > MAX_CASES:
        raise InputError(f"{path} would hold more than {MAX_CASES:,} cases.", "Begin another file.")
    changed = _spliced(path, text, len(cases), index, case)
    changed = text_of(path, wanted) if changed is None else changed
    try:
        read_back = checked_cases(entries_of(path, changed))
    except InputError:
        read_back = None
    # A long automatic id becomes short again once the case that shared it is gone.
    if read_back is None or list(map(_without_id, read_back)) != list(map(_without_id, wanted)):
        raise InputError(
            f"{path} is laid out so that this case can't be changed alone.",
            "Change it in an editor, or write the file anew with `edgectx cases export`.",
        )
    save_text(path, changed)


def _without_id(case: Case) -> str:
    return json.dumps(case.fields() | {"id": None}, sort_keys=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Without it, two commands at once would each write the file without the other's change."""
    format_of(path)
    require_writable(path)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only.", "Make it writable, or change a copy.")
    key = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    with FileLock(data_dir("locks") / f"cases-{key}"):
        yield


def add_case(path: Path, fields: Json) -> Case:
    refuse_unsupported(fields, "the new case")
    case = make_case(fields, "the new case")
    with _locked(path):
        text = read_text(path) if path.exists() else ""
        cases = checked_cases(entries_of(path, text))
        if not has_own_id(fields):
            case = told_apart([*cases, case], [len(cases)])[-1]
        _put(path, text, cases, len(cases), case)
    return case


def edit_case(path: Path, case_id: str, changes: Json | None) -> None:
    """A field that is set to None is taken away. Without changes, the case itself is."""
    refuse_unsupported(changes or {}, f"the case {case_id}")
    with _locked(path):
        cases = read_cases(path)
        old = find_case(cases, case_id)
        new = None if changes is None else make_case(old.fields() | changes, f"the case {case_id}")
        _put(path, read_text(path), cases, cases.index(old), new)
