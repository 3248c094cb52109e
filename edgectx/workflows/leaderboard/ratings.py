"""Sets a user's own ratings against the judge's."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from edgectx.checks.rag.grading.superclue_totals import agreement
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import JsonRecord, Row, read_records
from edgectx.util.schema import suggestion
from edgectx.util.textfile import read_text

Level = Annotated[int, Field(ge=1, le=5)] | None
_OTHER_NAMES = {"organization": "organisation", "run": "entry", "case": "id"}
_REMEDY = (
    "Give `id`, and whole levels from 1 to 5 for accuracy, extraction, alignment, organisation or overall."
)


class _Rating(Row):
    entry: str | None = None
    id: str
    organisation: Level = None
    accuracy: Level = None
    extraction: Level = None
    alignment: Level = None
    overall: Level = None


def _name(title: str) -> str:
    return _OTHER_NAMES.get(title.strip().lower(), title.strip().lower())


def _sheet(path: Path) -> Iterator[JsonRecord]:
    text = read_text(path)
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            if header := next((row for row in rows if len(row) > 1 and "id" in map(_name, row)), None):
                for row in (row for row in rows if row != header):
                    if fields := {
                        key: cell.strip() for key, cell in zip(header, row, strict=False) if cell.strip()
                    }:
                        yield JsonRecord(f"{path}, line {rows.line_num}", fields)
                return
        except csv.Error as error:
            raise InputError(f"{path}, line {rows.line_num}: not valid CSV ({error}).", _REMEDY) from None
    raise InputError(f"{path} has no header with a column `id`.", _REMEDY)


def _entry(name: str | None, entries: Sequence[Json], place: str) -> Json:
    found = [entry for entry in entries if name in (None, entry["source"], entry["name"])]
    if len(found) != 1:
        cause = (
            f"{name!r} names {len(found)} of the ranked entries"
            if name
            else "it does not say whose answer it rates"
        )
        sources = ", ".join(entry["source"] for entry in entries[:8])
        raise InputError(f"{place}: {cause}.", f"Set `entry` to one of: {sources}.")
    return found[0]


def compare_ratings(path: Path, entries: Sequence[Json]) -> Json:
    """`overall` is held against the answer's score, rounded. It is no part of `all`."""
    pairs, unrated = defaultdict(list), 0
    for record in _sheet(path) if path.suffix.lower() in (".csv", ".tsv") else read_records(path):
        own = JsonRecord(record.place, {_name(key): value for key, value in record.fields.items()}).read(
            _Rating, _REMEDY
        )
        rubrics = {
            each["id"]: each["with_documents"] for each in _entry(own.entry, entries, record.place)["cases"]
        }
        if own.id not in rubrics:
            raise InputError(
                f"{record.place}: no case {own.id!r} was rated.", suggestion(own.id, list(rubrics)[:200])
            )
        rubric = rubrics[own.id]
        judged = {name: rating["level"] for name, rating in rubric.get("ratings", {}).items()}
        judged |= {"overall": math.floor(rubric["score"] + 0.5)} if rubric["score"] else {}
        for name, level in own.model_dump(exclude={"entry", "id"}, exclude_none=True).items():
            if name in judged:
                pairs[name].append((level, judged[name]))
            else:
                unrated += 1
    if not pairs:
        raise InputError(f"{path} rates nothing that the judge rated.", _REMEDY)
    if len(pairs.keys() - {"overall"}) > 1:
        pairs["all"] = [pair for name, each in pairs.items() if name != "overall" for pair in each]
    return {
        "dimensions": {name: agreement(each) for name, each in pairs.items()},
        "not_rated_by_judge": unrated,
    }
