"""A result as text for a terminal or a log."""

import textwrap
from collections.abc import Iterable

from edgectx.checks.loaded import CHECKS
from edgectx.core.blocks import Depth
from edgectx.core.results import Result
from edgectx.engines.registry import ENGINES
from edgectx.report.blocks import as_text, sections
from edgectx.report.frames import ttft_rows
from edgectx.report.headroom import headroom_rows
from edgectx.report.next_steps import Step, next_steps, report_step
from edgectx.report.notes import changes_title, footnotes, heading
from edgectx.report.rows import (
    FORECAST_LEGEND,
    condition_rows,
    forecast_rows,
    legend,
    length_rows,
    memory_rows,
)
from edgectx.report.sentence import sentence, sentences
from edgectx.report.words import status_words
from edgectx.util.cells import mib, printable, table

_SHOW_THE_ANSWER = frozenset(check.name for check in CHECKS if check.shows_answer)


def _lengths(result: Result) -> str:
    return "\n".join([table(length_rows(result), ("prompt", "result")), *legend(result)]).replace("\xa0", " ")


def _memory(result: Result) -> str:
    rows = memory_rows(result)
    included = ENGINES[result.engine].memory_includes if result.engine else None
    share = f", and includes {included}" if included else ""
    note = f"The peak leaves out the duplicate of repacked weights{share}."
    if image_bytes := max(
        ((row.memory or {}).get("image_buffer_bytes", 0) for row in result.lengths), default=0
    ):
        note += f"\nIt includes the {mib(image_bytes)} MiB that the projector reserves for an image."
    return f"{table(rows)}\n{note}" if rows else ""


def _forecasts(result: Result) -> str:
    return f"{table(rows)}\n{FORECAST_LEGEND}" if (rows := forecast_rows(result)) else ""


def _conditions(result: Result) -> str:
    return table(rows) if (rows := condition_rows(result)) else ""


def _answers(result: Result) -> Iterable[str]:
    for row in result.lengths:
        if row.prompt and row.answer is not None:
            cut = (
                "\n[The context is full. --answer-tokens gives the answer more room.]"
                if row.answer_cut
                else ""
            )
            yield f"Answer to {row.prompt}:\n{row.answer or '(nothing)'}{cut}"


def _broken_answer(result: Result) -> str:
    """What the model says where its quality first fails tells more than any score."""
    for row in result.lengths:
        if row.answer is not None and not row.prompt and _SHOW_THE_ANSWER & set(row.failed):
            return f"The model's answer at {row.context}:\n{row.answer or '(nothing)'}"
    return ""


def _baseline_changes(result: Result) -> str:
    changes = result.verdict.baseline_changes
    return "\n  ".join([f"{changes_title(result)}:", *changes]) if changes else ""


def _details(result: Result) -> list[str]:
    room, parts = headroom_rows(result), ttft_rows(result)
    tables = [table(room, room[0]) if room else "", table(parts) if parts else ""]
    return [*tables, _memory(result), _forecasts(result), _conditions(result)]


def _body(result: Result, verbose: bool) -> list[str]:
    if all(status_words(row) == "not run" for row in result.lengths):
        return []
    return [
        *_answers(result),
        _lengths(result),
        *(as_text(each.blocks) for each in sections(result, Depth.TERMINAL) if verbose or not each.verbose),
        *(_details(result) if verbose else ()),
        footnotes(result),
        _broken_answer(result),
        _baseline_changes(result),
    ]


def _filled(text: str, width: int | None, first: str, rest: str) -> str:
    if width is None:
        return first + text
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _next(steps: Iterable[Step], width: int | None) -> str:
    lines = []
    for step in steps:
        # A command is never broken, so that it can be copied.
        lines += [_filled(step.text, width, "  - ", "    "), step.command and f"      {step.command}"]
    return "\n".join(["What to do next:", *filter(None, lines)]) if lines else ""


def render(
    result: Result, verbose: bool = False, *, name: str | None = None, width: int | None = None
) -> str:
    """For a terminal of this width. With none it is for a log, whose last line is the whole verdict.

    `name` is what the user calls the run, for the commands that are suggested.
    """
    steps = (*next_steps(result, name), *report_step(result, name, verbose))
    if width is None:
        ending = [_next(steps, width), sentence(result)]
    else:
        first, *rest = sentences(result)
        verdict = [_filled(first, width, "", "    "), *(_filled(each, width, "  ", "    ") for each in rest)]
        ending = ["\n".join(verdict), _next(steps, width)]
    return printable("\n\n".join(filter(None, [heading(result), *_body(result, verbose), *ending])))
