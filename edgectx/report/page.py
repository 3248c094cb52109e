"""A run as a page."""

from collections.abc import Iterator

from markupsafe import Markup

from edgectx.checks.questions import report as exams
from edgectx.checks.questions.grids import Grid, exam_grids, needle_grid
from edgectx.checks.rag.report.sections import case_sections
from edgectx.core.results import Result
from edgectx.core.samples import CONTROL_KINDS, Json, Kind, Status
from edgectx.report.comparison import flat
from edgectx.report.html import render_page, result_early
from edgectx.report.notes import footnotes
from edgectx.report.rows import FORECAST_LEGEND, condition_rows, forecast_rows, length_rows, memory_rows
from edgectx.report.sentence import sentence
from edgectx.store.export import Record
from edgectx.util.cells import cell, when
from edgectx.util.units import format_size

# Beyond these, the prompts of questions stay in the store and the export.
_MAX_QUESTION_PROMPTS = 20
_PURPOSES = {
    Kind.PREFILL: "the timed prompt",
    Kind.PERPLEXITY: "perplexity; the last 128 tokens are scored",
    Kind.NEEDLE: "needles; the last names at the end are scored",
    Kind.PERPLEXITY_CONTROL: "the control for perplexity",
    Kind.NEEDLE_CONTROL: "a control for needles",
}


def _banner(result: Result) -> tuple[str, str]:
    """The page's headline, and the kind of news that it is."""
    verdict = result.verdict
    if result.status is not Status.COMPLETED:
        return "No verdict", "error"
    kind = "fail" if result.exit_code else "pass"
    if verdict.required:
        return f"{kind.upper()}: the gate at {verdict.required} tokens", kind
    if verdict.max_context is None:
        return "No context works", kind
    limited = f", limited by {' and '.join(verdict.limited_by)}" if verdict.limited_by else ""
    return f"{'At least ' if verdict.at_least else ''}{verdict.max_context} tokens{limited}", kind


def _heat(score: float | None) -> Json | None:
    from matplotlib import colormaps, colors

    if score is None:
        return None
    # Cividis runs from dark to light, so it reads the same in grey and to the colour-blind.
    return {"score": score, "colour": colors.to_hex(colormaps["cividis"](float(score))), "dark": score < 0.55}


def _heatmap(grid: Grid) -> Json:
    return {"grid": grid, "rows": {label: list(map(_heat, scores)) for label, scores in grid.rows.items()}}


def _questions(result: Result) -> Iterator[Json]:
    """Of the tasks. The user's cases have a part of their own."""
    for row in result.lengths:
        for name, exam in row.exams.items():
            rows = [
                {
                    "question": each["id"],
                    "score": cell(each["score"], "{:.2f}".format),
                    "control": cell((each["control"] or {}).get("score"), "{:.2f}".format),
                    "expected": "; ".join(each["key"].get("expected", {}).get("answers", ())),
                    "answer": each["unscored"] or each["answer"] + " …" * each["cut"],
                }
                for each in exam["each"]
            ]
            if rows and "first_sha256" in result.prompts["exams"][name]:
                yield {"title": f"{row.context}: {name}", "rows": rows}


def _not_measured(result: Result) -> Iterator[dict[str, str]]:
    for name, reason in result.verdict.unchecked.items():
        yield {"where": "the verdict", "what": name, "why": reason}
    for row in result.lengths:
        for reason in dict.fromkeys(row.unmeasured.values()):
            names = ", ".join(name for name, why in row.unmeasured.items() if why == reason)
            yield {"where": str(row.prompt or row.context), "what": names, "why": reason}


def _prompts(record: Record) -> list[Json]:
    prompts = {
        sha256: {
            "where": "short" if sample.kind in CONTROL_KINDS else sample.target.case or sample.target.length,
            "purpose": _PURPOSES[sample.kind],
            "sha256": sha256,
            "text": record.texts.get(sha256),
        }
        for sample in sorted(record.samples, key=lambda each: (each.kind in CONTROL_KINDS, each.target))
        if sample.kind in _PURPOSES and (sha256 := sample.data.get("prompt_sha256"))
    }
    missed = [s for s in record.samples if s.kind is Kind.QUESTION and s.data.get("score", 1) < 1]
    return list(prompts.values()) + [
        {
            "where": sample.target.length,
            "purpose": f"{sample.target.case.rpartition('#')[0]} {sample.data['id']}, which lost marks",
            "sha256": sample.data["prompt_sha256"],
            "text": record.texts.get(sample.data["prompt_sha256"]),
        }
        for sample in missed[:_MAX_QUESTION_PROMPTS]
    ]


def _facts(result: Result) -> dict[str, dict[str, str]]:
    files = {
        each["name"]: f"{each['sha256']} ({format_size(each['bytes'])})" for each in result.model["files"]
    }
    parts = {
        "Model": {"architecture": result.model["architecture"], **files},
        "Prompts": result.prompts,
        "Board": result.board,
        "Engine": result.runtime,
        "Settings, as the engine read them back": result.effective,
        "Settings, as asked for": result.settings,
    }
    return {
        title: {name: str(value) for name, value in flat(part) if value not in (None, [])}
        for title, part in parts.items()
    }


def render_run(result: Result, record: Record | None) -> str:
    if record is None:
        return render_page("no_verdict.html", reason=result.error or f"It was {result.status}.")
    # Imported here, as the charts' library takes most of a second to load.
    from edgectx.report import charts

    headline, kind = _banner(result)
    return render_page(
        "run.html",
        result=result,
        headline=headline,
        kind=kind,
        sentence=sentence(result),
        started=when(result.started_at or ""),
        lengths=result_early(length_rows(result)),
        failures=[
            f"{row.prompt or row.context}: {n}: {why}"
            for row in result.lengths
            for n, why in row.reasons.items()
        ],
        footnotes=footnotes(result).splitlines(),
        length_charts=[(chart.title, Markup(chart.svg)) for chart in charts.length_charts(result)],
        time_charts=[(chart.title, Markup(chart.svg)) for chart in charts.time_charts(record.samples)],
        has_temperature=any(point[3] is not None for point in charts.timeline(record.samples)),
        heatmaps=[_heatmap(grid) for grid in (*exam_grids(result), needle_grid(result)) if grid],
        checks=exams.check_rows(result),
        cases=case_sections(result),
        findings=list(filter(None, [*exams.benchmark_sentences(result), exams.curve_sentence(result)])),
        questions=list(_questions(result)),
        memory=memory_rows(result),
        forecasts=forecast_rows(result),
        forecast_legend=FORECAST_LEGEND,
        conditions=condition_rows(result),
        not_measured=list(_not_measured(result)),
        prompts=_prompts(record),
        facts=_facts(result),
    )
