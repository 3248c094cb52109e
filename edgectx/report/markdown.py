"""A result as a Markdown summary, for a pipeline's page or a merge request."""

import re

from tabulate import tabulate

from edgectx.report.sentence import sentence
from edgectx.report.text import footnotes, heading, length_row, printable
from edgectx.results import Result


def _plain(text: str) -> str:
    """A board's name for its firmware stays text, and can't become a link, a tag or a column."""
    return re.sub(r"([\\`*_\[\]<>|#!~&@])", r"\\\1", printable(text).replace("\xa0", ""))


def _bullets(text: str) -> str:
    return "\n".join(f"- {_plain(line)}" for line in text.splitlines())


def render_markdown(result: Result) -> str:
    parts = [f"**{_plain(sentence(result))}**" if result.model else "**No verdict.**"]
    parts.append(_bullets(result.error or ""))
    if result.model:
        rows = [length_row(row, result.settings["checks"]) for row in result.lengths]
        plain = [{name: _plain(cell) for name, cell in row.items()} for row in rows]
        parts.append(tabulate(plain, headers="keys", tablefmt="github", disable_numparse=True))
        shared = any(row.prompt_tokens and not row.cold for row in result.lengths)
        parts.append(_plain("* Read off a shared pass.") if shared else "")
        parts.append(_bullets("\n".join(filter(None, (footnotes(result), heading(result))))))
    return "\n\n".join(filter(None, parts)) + "\n"
