"""Text made safe for Markdown."""

import re
from collections.abc import Sequence

from tabulate import tabulate

from edgectx.util.cells import printable


def plain(text: str) -> str:
    """A board's name for its firmware stays text, and can't become a link, a tag or a column."""
    return re.sub(r"([\\`*_\[\]<>|#!~&@])", r"\\\1", printable(text).replace("\xa0", ""))


def bullets(text: str) -> str:
    return "\n".join(f"- {plain(line)}" for line in text.splitlines())


def markdown_table(rows: Sequence[dict[str, str]]) -> str:
    def cell(text: str) -> str:
        return " ".join(plain(text).split())

    cells = [{cell(name): cell(text) for name, text in row.items()} for row in rows]
    return tabulate(cells, headers="keys", tablefmt="github", disable_numparse=True)
