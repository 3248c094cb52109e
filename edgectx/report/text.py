"""A result as text for a terminal or a log."""

from collections.abc import Iterable

from edgectx.checks.questions import report as exams
from edgectx.checks.questions.grids import Grid, exam_grids
from edgectx.checks.rag.report.sections import case_text
from edgectx.core.results import Result
from edgectx.core.settings import CHECKS
from edgectx.report.notes import footnotes, heading
from edgectx.report.rows import (
    FORECAST_LEGEND,
    any_shared,
    condition_rows,
    forecast_rows,
    length_rows,
    memory_rows,
)
from edgectx.report.sentence import sentence
from edgectx.util.cells import cell, mib, printable, table

_SHADES = 4
_FAILURES_OF_QUALITY = frozenset({*CHECKS, "decoding", "end_of_turn"})


def _lengths(result: Result) -> str:
    lines = [table(length_rows(result), ("prompt", "result"))]
    if any_shared(result):
        lines.append("* Read off a shared pass, which says nothing of this length's peak memory.")
    if any(
        row.perplexity_ratio or row.needles or any(e.get("ratio") for e in row.exams.values())
        for row in result.lengths
    ):
        lines.append("In brackets: the ratio to the control, which is the same test at a short length.")
    return "\n".join(lines).replace("\xa0", " ")


def _shaded(score: float) -> str:
    return f"{'#' * round(score * _SHADES):.<{_SHADES}} {score:.2f}"


def _heatmap(grid: Grid) -> str:
    rows = [
        {grid.corner: label}
        | {name: cell(each, _shaded) for name, each in zip(grid.columns, scores, strict=True)}
        for label, scores in grid.rows.items()
    ]
    return f"{grid.title}\n{table(rows, ['task'])}\n{grid.note}"


def _exams(result: Result) -> Iterable[str]:
    if rows := exams.check_rows(result):
        yield table(rows, ["check"])
    yield case_text(result)
    yield from map(_heatmap, exam_grids(result))
    yield "\n".join(exams.benchmark_sentences(result))
    points = exams.curve_rows(result)
    yield "\n".join(filter(None, (table(points, ["result"]) if points else "", exams.curve_sentence(result))))


def _memory(result: Result) -> str:
    rows = memory_rows(result)
    share = "" if "server" in result.effective else ", and includes the agent's own share"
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
        if row.answer is not None and not row.prompt and _FAILURES_OF_QUALITY & set(row.failed):
            return f"The model's answer at {row.context}:\n{row.answer or '(nothing)'}"
    return ""


def render(result: Result) -> str:
    measured = any(row.kv_bytes or row.status != "not_run" or row.deaths for row in result.lengths)
    body = (
        [
            *_answers(result),
            _lengths(result),
            *_exams(result),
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
