"""A run as a page."""

from collections.abc import Iterator

from markupsafe import Markup

from edgectx.checks.loaded import CHECKS
from edgectx.core.blocks import Depth
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.core.results import Result, Status
from edgectx.core.sample_data import Json
from edgectx.report.blocks import by_title, question_lines, question_title
from edgectx.report.comparison import flat
from edgectx.report.frames import ttft_rows
from edgectx.report.headroom import deciding_row, headroom
from edgectx.report.html import render_page
from edgectx.report.next_steps import next_steps
from edgectx.report.notes import changes_title, footnotes
from edgectx.report.rows import (
    FORECAST_LEGEND,
    condition_rows,
    forecast_rows,
    legend,
    length_rows,
    memory_rows,
    result_early,
)
from edgectx.report.sentence import sentences
from edgectx.report.timeline import TEMPERATURE_C, readings
from edgectx.report.words import in_a_sentence, in_words, named, reason_words
from edgectx.store.export import Record
from edgectx.util.cells import when
from edgectx.util.units import format_size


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
    limited = f", limited by {in_a_sentence(verdict.limited_by)}" if verdict.limited_by else ""
    return f"{'At least ' if verdict.at_least else ''}{verdict.max_context} tokens{limited}", kind


def _heat_colour(score: float) -> str:
    from matplotlib import colormaps, colors

    # Cividis runs from dark to light, so it reads the same in grey and to the colour-blind.
    return colors.to_hex(colormaps["cividis"](float(score)))


def _failures(result: Result, *, longer: bool) -> list[str]:
    """Those up to the length that limits the verdict, or those above it."""
    return [
        f"At {row.prompt or row.context}, {in_words(name)}: {why}."
        for row in result.lengths
        if (row.context > (result.verdict.fails_at or row.context)) == longer
        for name, why in row.reasons.items()
    ]


def _not_measured(result: Result) -> Iterator[dict[str, str]]:
    """Each reason once, with the lengths at which it holds."""
    for name, reason in result.verdict.unchecked.items():
        yield {"what": in_words(name), "where": "for the verdict", "why": reason}
    places: dict[tuple[str, str], list[str]] = {}
    for row in result.lengths:
        for reason in dict.fromkeys(row.unmeasured.values()):
            names = named(name for name, why in row.unmeasured.items() if why == reason)
            places.setdefault((names, reason), []).append(str(row.prompt or row.context))
    for (names, reason), where in places.items():
        everywhere = len(where) == len(result.lengths) > 1
        at = "every length" if everywhere else ", ".join(where)
        yield {"what": names, "where": f"at {at}", "why": reason_words(reason)}


def _prompts(record: Record) -> list[Json]:
    samples = record.samples
    shown = [(sample, PREFILL.purpose) for sample in samples if sample.kind is PREFILL]
    shown += [each for check in CHECKS for each in check.prompts_to_show(samples)]
    shown.sort(key=lambda each: (each[0].follow_up, each[0].control, each[0].target.length))
    prompts = {
        sha256: {
            "where": "short"
            if sample.control
            else (not sample.follow_up and sample.target.case) or sample.target.length,
            "purpose": purpose,
            "sha256": sha256,
            "text": record.texts.get(sha256),
        }
        for sample, purpose in shown
        if (sha256 := sample.data.get("prompt_sha256"))
    }
    return list(prompts.values())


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
        # The user's cases have a section of their own.
        title: {
            name: str(value)
            for name, value in flat(part)
            if value not in (None, []) and not name.endswith(".each")
        }
        for title, part in parts.items()
    }


def render_run(result: Result, record: Record | None) -> str:
    if record is None:
        return render_page("no_verdict.html", reason=result.error or f"It was {result.status}.")
    # Imported here, as the charts' library takes most of a second to load.
    from edgectx.report import charts

    headline, kind = _banner(result)
    row, index = (
        deciding_row(result),
        SampleIndex(record.run.settings, record.run.plan, tuple(record.samples)),
    )
    over_time = charts.time_charts(index, result.verdict.limits.get("memory"))
    return render_page(
        "run.html",
        {"heat_colour": _heat_colour, "question_title": question_title, "question_lines": question_lines},
        result=result,
        headline=headline,
        kind=kind,
        sentences=sentences(result),
        next_steps=list(next_steps(result)),
        changes_title=changes_title(result),
        headroom_at=row and (row.prompt or f"{row.context} tokens"),
        headroom=headroom(result, row) if row else [],
        legend=legend(result),
        started=when(result.started_at or ""),
        lengths=result_early(length_rows(result)),
        failures=_failures(result, longer=False)
        + [f"Regressed: {each['detail']}." for each in result.verdict.regressions],
        longer_failures=_failures(result, longer=True),
        footnotes=footnotes(result).splitlines(),
        length_charts=[(chart.title, Markup(chart.svg)) for chart in charts.length_charts(result)],
        time_charts=[(chart.title, Markup(chart.svg)) for chart in over_time],
        has_temperature=bool(readings(record.samples, TEMPERATURE_C)),
        sections=(titled := by_title(result, Depth.PAGE)),
        section_charts={
            title: [(chart.title, Markup(chart.svg)) for chart in charts.section_charts(result, title)]
            for title in titled
        },
        frames=record.run.plan.frames,
        ttft_parts=ttft_rows(result),
        memory=memory_rows(result),
        forecasts=forecast_rows(result),
        forecast_legend=FORECAST_LEGEND,
        conditions=condition_rows(result),
        not_measured=list(_not_measured(result)),
        prompts=_prompts(record),
        facts=_facts(result),
    )
