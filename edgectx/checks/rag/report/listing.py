"""A file's cases as a table."""

from collections.abc import Sequence

from edgectx.checks.rag.cases.case import Case
from edgectx.util.cells import printable, table

_LABELS = ("keywords", "points", "reference", "sources", "chunks")


def shortened(text: str, characters: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= characters else line[: characters - 1] + "…"


def list_text(cases: Sequence[Case]) -> str:
    rows = [
        {
            "id": case.id,
            "expect": case.expect,
            "labels": ",".join(name for name in _LABELS if getattr(case, name)),
            "question": shortened(case.question, 60),
        }
        for case in cases
    ]
    return printable(table(rows, rows[0]))
