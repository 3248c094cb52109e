"""A result as text for a terminal or a log."""

from collections.abc import Iterable

from edgectx.checks.loaded import CHECKS
from edgectx.core.blocks import Depth
from edgectx.core.results import Result
from edgectx.engines.registry import ENGINES
from edgectx.report.blocks import as_text, sections
from edgectx.report.frames import ttft_rows
from edgectx.report.notes import footnotes, heading
from edgectx.report.rows import (
    FORECAST_LEGEND,
    any_shared,
    condition_rows,
    figures_of,
    forecast_rows,
    length_rows,
    memory_rows,
)
from edgectx.report.sentence import sentence
from edgectx.util.cells import mib, printable, table

_SHOW_THE_ANSWER = frozenset(check.name for check in CHECKS if check.shows_answer)


def _lengths(result: Result) -> str:
    lines = [table(length_rows(result), ("prompt", "result"))]
    if any_shared(result):
        lines.append("* Read off a shared pass, which says nothing of this length's peak memory.")
    if any(metric.ratio(row) for metric in figures_of(result) for row in result.lengths):
        lines.append("In brackets: the ratio to the control, which is the same test at a short length.")
    return "\n".join(lines).replace("\xa0", " ")


def _memory(result: Result) -> str:
    rows = memory_rows(result)
    included = ENGINES[result.engine].memory_includes if result.engine else None
    share = f", and includes {included}" if included else ""
    legend = f"The peak leaves out the duplicate of repacked weights{share}."
    if image_bytes := max(
        ((row.memory or {}).get("image_buffer_bytes", 0) for row in result.lengths), default=0
    ):
        legend += f"\nIt includes the {mib(image_bytes)} MiB that the projector reserves for an image."
    return f"{table(rows)}\n{legend}" if rows else ""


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


def render(result: Result) -> str:
    measured = any(row.kv_bytes or row.status != "not_run" or row.deaths for row in result.lengths)
    body = (
        [
            *_answers(result),
            _lengths(result),
            *(as_text(section.blocks) for section in sections(result, Depth.TERMINAL)),
            table(parts) if (parts := ttft_rows(result)) else "",
            _memory(result),
            _forecasts(result),
            _conditions(result),
            footnotes(result),
            _broken_answer(result),
        ]
        if measured
        else []
    )
    return printable("\n\n".join(filter(None, [heading(result), *body, sentence(result)])))
