"""How many cases pass in each language and under each tag, as the rows of a table."""

from collections.abc import Mapping

from edgectx.checks.questions.groups import LANGUAGE_NAMES
from edgectx.checks.rag.report.questions import KINDS
from edgectx.core.sample_data import Json


def _count(group: Json) -> str:
    return f"{group['passed']}/{group['asked']}" + (
        f", {group['unscored']} unscored" if group["unscored"] else ""
    )


def group_rows(columns: Mapping[str, Mapping[str, Json]], title: str = "group") -> list[dict[str, str]]:
    """Each column holds the groups of the cases to answer and to refuse. A sole language gets no row."""
    every = [(at, kind, groups) for at, kinds in columns.items() for kind, groups in kinds.items()]
    several = len({name for _, _, groups in every for name in groups["languages"]}) > 1
    rows: dict[str, dict[str, str]] = {}
    for at, kind, groups in every:
        named = {LANGUAGE_NAMES[name]: group for name, group in groups["languages"].items() if several}
        named |= {f"tag {' '.join(name.split())}": group for name, group in groups["tags"].items()}
        for name, group in named.items():
            rows.setdefault(f"{name}, {KINDS[kind]}", dict.fromkeys(columns, "-"))[at] = _count(group)
    return [{title: name} | cells for name, cells in rows.items()]
