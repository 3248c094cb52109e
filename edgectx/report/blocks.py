"""Writes the checks' blocks as text and as Markdown. templates/parts.html writes them as HTML."""

from collections.abc import Iterable
from typing import assert_never

from edgectx.checks.loaded import CHECKS
from edgectx.core.blocks import (
    Block,
    Bullets,
    Depth,
    Details,
    Findings,
    Grid,
    Question,
    Quote,
    Section,
    Table,
    Text,
)
from edgectx.core.results import Result
from edgectx.report.markup import bullets, markdown_table, plain
from edgectx.util.cells import cell, table, wrapped

_SHADES = 4


def sections(result: Result, depth: Depth) -> list[Section]:
    """What the checks have to show in a format of this depth."""
    found = (section for check in CHECKS for section in check.sections(result))
    return [section for section in found if section.depth <= depth and section.blocks]


def by_title(result: Result, depth: Depth) -> dict[str, list[Block]]:
    joined: dict[str, list[Block]] = {}
    for section in sections(result, depth):
        joined.setdefault(section.title, []).extend(section.blocks)
    return joined


def _shaded(score: float) -> str:
    return f"{'#' * round(score * _SHADES):.<{_SHADES}} {score:.2f}"


def _grid_rows(grid: Grid) -> list[dict[str, str]]:
    return [
        {grid.corner: label}
        | {name: cell(each, _shaded) for name, each in zip(grid.columns, scores, strict=True)}
        for label, scores in grid.rows.items()
    ]


def _table_text(block: Table) -> str:
    first = next(iter(block.rows[0])) if block.rows and block.title else None
    rows = [
        {block.title if name == first else name: text for name, text in row.items()} for row in block.rows
    ]
    head = table(rows, (block.title, *block.words, *block.prose)) if rows else block.title
    return "\n".join([head, *map(wrapped, block.notes)])


def question_title(block: Question) -> str:
    return " ".join(f"{block.outcome} at {block.context}{': ' * bool(block.name)}{block.name}".split())


def question_lines(block: Question) -> dict[str, str]:
    answer = "(none)" if block.answer is None else block.answer.strip() or "(empty)"
    lines = {"Question": block.question, "Answer": answer, "Why": block.why}
    return {label: " ".join(text.split()) for label, text in lines.items() if text}


def _text(block: Block) -> str:
    match block:
        case Table():
            return _table_text(block)
        case Text():
            return wrapped(block.text)
        case Quote():
            return block.text
        case Bullets():
            return "\n".join(block.lines)
        case Findings():
            return "\n".join(f"{wrapped(seen)}\n{wrapped(advice, '    ')}" for seen, advice in block.items)
        case Grid():
            return f"{block.title}\n{table(_grid_rows(block), ['task'])}\n{block.note}"
        case Details():
            return f"{block.summary}\n{as_text(block.blocks)}"
        case Question():
            lines = (wrapped(f"{label}: {text}", "    ") for label, text in question_lines(block).items())
            return "\n".join([question_title(block), *lines])
        case _:
            assert_never(block)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_text, blocks)))


def _markdown(block: Block) -> list[str]:
    match block:
        case Table():
            title = f"**{plain(block.title)}.** {plain(block.meaning)}" if block.title else ""
            return [title, markdown_table(block.rows) if block.rows else "", bullets("\n".join(block.notes))]
        case Text() | Quote():
            return [plain(block.text)]
        case Bullets():
            return [bullets("\n".join(block.lines))]
        case Findings():
            lines = "\n".join(" ".join(" ".join(item).split()) for item in block.items)
            return [f"**{plain(block.title)}**", bullets(lines)] if lines else []
        case Grid():
            return [f"**{plain(block.title)}**", markdown_table(_grid_rows(block)), plain(block.note)]
        case Details():
            return [f"**{plain(block.summary)}**", as_markdown(block.blocks)]
        case Question():
            lines = "\n".join(f"{label}: {text}" for label, text in question_lines(block).items())
            return [f"**{plain(question_title(block))}**", bullets(lines)]
        case _:
            assert_never(block)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _markdown(block) if part)
