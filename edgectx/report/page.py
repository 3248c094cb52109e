"""The HTML pages. Each is one file with no script in it, and fetches nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
from markupsafe import Markup

from edgectx.report import bench as words
from edgectx.report import exams
from edgectx.report.cases import case_sections
from edgectx.report.comparison import flat
from edgectx.report.grids import Grid, exam_grids, needle_grid
from edgectx.report.history import step_sentence, usual_length, when
from edgectx.report.sentence import sentence
from edgectx.report.text import (
    FORECAST_LEGEND,
    cell,
    condition_rows,
    footnotes,
    forecast_rows,
    length_row,
    memory_rows,
    printable,
)
from edgectx.results import Result
from edgectx.samples import CONTROL_KINDS, Json, Kind, Status
from edgectx.store.export import Record
from edgectx.trends.bench import BenchResult, JobResult
from edgectx.trends.history import Series
from edgectx.units import format_size, format_time
from edgectx.version import __version__

# Beyond these, the prompts of questions stay in the store and the export.
_MOST_QUESTION_PROMPTS = 20
_TREND_RUNS = 30
_PURPOSES = {
    Kind.PREFILL: "the timed prompt",
    Kind.PERPLEXITY: "perplexity; the last 128 tokens are scored",
    Kind.NEEDLE: "needles; the last names at the end are scored",
    Kind.PERPLEXITY_CONTROL: "the control for perplexity",
    Kind.NEEDLE_CONTROL: "a control for needles",
}


def _render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("edgectx.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template(template).render(version=__version__, **values)


def _result_early(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """On a phone the last columns are out of sight."""
    return [dict.fromkeys([next(iter(row)), "result"], "") | row for row in rows]


def _length_rows(result: Result) -> list[dict[str, str]]:
    return _result_early([length_row(row, result.settings["checks"]) for row in result.lengths])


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
        for sample in missed[:_MOST_QUESTION_PROMPTS]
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
        return _render("no_verdict.html", reason=result.error or f"It was {result.status}.")
    # Imported here, as the charts' library takes most of a second to load.
    from edgectx.report import charts

    headline, kind = _banner(result)
    return _render(
        "run.html",
        result=result,
        headline=headline,
        kind=kind,
        sentence=sentence(result),
        started=when(result.started_at or ""),
        lengths=_length_rows(result),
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


@dataclass(frozen=True)
class _Trend:
    title: str
    # Each from 0 to 100, the height counted from zero.
    points: list[tuple[float, float]]
    first: str
    last: str


def _trends(series: Series, run_id: str | None) -> Iterator[_Trend]:
    ids = [point.run_id for point in series.points]
    points = series.points[: ids.index(run_id) + 1] if run_id in ids else series.points
    points = [point for point in points if point.status is Status.COMPLETED][-_TREND_RUNS:]
    length = usual_length(points)
    figures = [point.lengths[length] for point in points if length in point.lengths]
    lines: list[tuple[str, Sequence[float | None], Any]] = [
        ("context", [point.max_context or 0 for point in points], str),
        (f"TTFT at {length}", [each.ttft_s for each in figures], format_time),
        (f"peak memory at {length}", [each.peak_memory_bytes for each in figures], format_size),
    ]
    for title, values, show in lines:
        if len(known := [value for value in values if value is not None]) > 1:
            top, gaps = max(known) or 1, len(known) - 1
            scaled = [
                (round(100 * at / gaps, 1), round(100 * value / top, 1)) for at, value in enumerate(known)
            ]
            yield _Trend(title, scaled, show(known[0]), show(known[-1]))


def _job_details(job: JobResult, result: Result | None, history: Sequence[Series]) -> Json:
    key = job.figures.series if job.figures else None
    series = next(
        (each for each in history if (each.board, each.address, each.model, each.setup) == key), None
    )
    until = job.figures.started_at if job.figures else ""
    steps = [step for step in series.steps if step.started_at <= until] if series else []
    return {
        "job": job,
        "outcome": words.outcome_word(job.status),
        "sentence": sentence(result) if result else job.reason,
        "lengths": _length_rows(result) if result else [],
        "trends": list(_trends(series, job.run_id)) if series else [],
        "steps": [f"{when(step.started_at)}: {step_sentence(step)}." for step in steps[-5:]],
    }


def render_overview(bench: BenchResult, results: Mapping[str, Result], history: Sequence[Series]) -> str:
    headline, kind = {0: ("PASS", "pass"), 1: ("FAIL", "fail"), 3: ("Incomplete", "error")}[bench.exit_code]
    boards = [
        {
            "board": each.board,
            "least context": str(each.max_context or "-"),
            "result": words.outcome_word(each.status),
        }
        for each in bench.boards
    ]
    return _render(
        "bench.html",
        bench=bench,
        headline=f"{headline}: {bench.suite}",
        kind=kind,
        sentence=words.bench_sentence(bench),
        started=when(bench.started_at),
        boards=boards,
        rows=_result_early(words.job_rows(bench)),
        problems=words.problems(bench),
        changes=words.since_last_time(bench),
        jobs=[
            _job_details(job, results.get(job.name), history)
            for job in bench.jobs
            if job.status != "excluded"
        ],
    )


def render_leaderboard(board: Json) -> str:
    from edgectx.report import charts, leaderboard_text

    plot = []
    if quadrants := board["quadrants"]:
        means = quadrants["mean_total"], quadrants["mean_contribution"]
        chart = charts.quadrant_chart(leaderboard_text.plotted(board), means)
        plot = [(chart.title, Markup(chart.svg))]
    return _render(
        "leaderboard.html",
        headline=leaderboard_text.headline(board),
        tables=leaderboard_text.tables(board),
        words=leaderboard_text.WORDS,
        notes=leaderboard_text.notes(board),
        plot=plot,
    )
