"""Cases from a BEIR data set. Its corpus.jsonl serves as the documents, as it is."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.files import checked_cases
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import Row, read_records
from edgectx.util.textfile import read_text

_GRADE = re.compile(r"(-?\d{1,2})(?:\.0+)?")
_LAYOUT = "Give a folder with corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."


class _Query(Row):
    id: str = Field(alias="_id")
    text: str
    metadata: Json | None = None


def _grades(path: Path) -> dict[str, dict[str, int]]:
    """By query and document. TREC's form has a column more, which says nothing."""
    grades: dict[str, dict[str, int]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        cells = [cell.strip('" ') for cell in line.strip().split("\t" if "\t" in line else None)]
        if not cells or not cells[0] or (not grades and cells[0].lower().startswith("query")):
            continue
        if len(cells) not in (3, 4) or not all(cells) or not (grade := _GRADE.fullmatch(cells[-1])):
            raise InputError(
                f"{path}, line {number}: not a query, a document and a whole grade.", "Part them with tabs."
            )
        grades.setdefault(cells[0], {})[cells[-2]] = int(grade[1])
    return grades


def _entries(folder: Path, split: str) -> Iterator[tuple[str, Json]]:
    qrels = folder / "qrels" / f"{split}.tsv"
    if not qrels.is_file():
        splits = sorted(path.stem for path in folder.glob("qrels/*.tsv"))
        raise InputError(
            f"there is no {qrels}.", f"Give --split {' or '.join(splits)}." if splits else _LAYOUT
        )
    grades = _grades(qrels)
    for record in read_records(folder / "queries.jsonl"):
        query = record.read(_Query, _LAYOUT)
        if relevant := {name: grade for name, grade in grades.pop(query.id, {}).items() if grade > 0}:
            fields: Json = {"id": query.id, "question": query.text}
            fields["sources"] = [{"source": name} for name in relevant]
            fields["chunks"] = [{"source": name, "grade": grade} for name, grade in relevant.items()]
            if isinstance(answer := (query.metadata or {}).get("answer"), str):
                fields["keywords"] = answer
            yield record.place, fields
    if grades:
        raise InputError(
            f"{qrels} grades the query {next(iter(grades))}, which queries.jsonl lacks.", _LAYOUT
        )


def import_beir(folder: Path, split: str) -> list[Case]:
    """Only the queries to which that split gives a relevant document."""
    if not (cases := checked_cases(_entries(folder, split))):
        raise InputError(f"no query of {folder} has a relevant document.", "Try another --split.")
    return cases
