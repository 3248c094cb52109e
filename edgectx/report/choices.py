"""Several runs side by side, as text and as a page."""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import TYPE_CHECKING

from markupsafe import Markup

from edgectx.checks.loaded import with_scores
from edgectx.core.blocks import Block, Bullets, Table, Text
from edgectx.core.sample_data import Json
from edgectx.metrics.metric import Metric
from edgectx.report.html import render_page
from edgectx.report.setup_words import value_words
from edgectx.util.cells import cell
from edgectx.util.flag import dashed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from edgectx.report.charts import Drawn


def _metric(name: str) -> Metric:
    return next(metric for metric in with_scores([name]) if metric.name == name)


def _lettered(comparison: Json) -> list[tuple[str, Json]]:
    return list(zip(ascii_uppercase, comparison["runs"], strict=False))


def _run_row(letter: str, run: Json, axes: list[Metric]) -> dict[str, str]:
    settings = [
        f"{dashed(each['name'].removeprefix('runtime.'))} {value_words(each['name'], each['b'])}"
        for each in run["changes"]
        if each["name"].startswith("runtime.")
    ]
    # The runs are compared at a length that each has timed.
    status = run.get("status", "-").replace("not_run", "partly measured")
    return (
        {"": letter, "run": run["run_id"], "model": run["model"], "board": run["board"]}
        | {"settings": " ".join(settings)}
        | {"context": cell(run["max_context"])}
        | {str(metric.column): metric.unit.cell(run["figures"][metric.field]) for metric in axes}
        | {"result": status + ", unbeaten" * bool(run.get("unbeaten"))}
    )


def _difference_row(letter: str, found: Json) -> dict[str, str]:
    metric = _metric(found["name"])
    return {
        "run": letter,
        "figure": metric.label,
        "in A": metric.unit.words(found["first"]),
        "here": metric.unit.words(found["value"]),
        "change": cell(found["percent"], "{:+.1f}%".format),
        "95% interval": cell(found["percent_interval"], lambda ends: "{:+.1f}% to {:+.1f}%".format(*ends)),
        # The figures may differ a lot, and still by less than their noise.
        "judgement": found["judgement"].replace("same", "no clear change"),
    }


def choice_blocks(comparison: Json) -> Iterator[Block]:
    runs, axes = _lettered(comparison), list(map(_metric, comparison["axes"]))
    yield Table(
        [_run_row(*each, axes) for each in runs], ("", "run", "model", "board", "result"), ("settings",)
    )
    yield Bullets([f"In {letter}: {each}" for letter, run in runs for each in run["input_changes"]])
    if comparison["context"] is None:
        yield Text("These runs have no timed length in common, so their figures can't be compared.")
        return
    labels = ", ".join(metric.label for metric in axes)
    choice = f"A run is unbeaten if it passes, and no other that passes is as good in all of {labels}."
    lacking = "To rank the runs, each needs the same measure of quality and its peak memory at that length."
    yield Text(f"The figures are at {comparison['context']} tokens. {choice if axes else lacking}")
    if rows := [_difference_row(letter, found) for letter, run in runs for found in run["differences"]]:
        note = (
            "An interval pairs each token or question with itself. "
            "A figure that has none is judged by a gate's default tolerance."
        )
        yield Table(rows, ("run", "figure", "judgement"), notes=[note])
    yield Bullets(
        [f"{letter} was timed while {run['disturbance']}." for letter, run in runs if run["disturbance"]]
    )


def _chart(runs: list[tuple[str, Json]], quality: Metric, cost: Metric) -> "Drawn":
    from edgectx.report.charts import BLUE, GREY, draw

    def paint(axes: "Axes") -> None:
        styles: dict[bool, Json] = {True: {"color": BLUE, "marker": "*", "s": 140}, False: {"color": GREY}}
        for unbeaten, style in styles.items():
            chosen = [(letter, run["figures"]) for letter, run in runs if run["unbeaten"] is unbeaten]
            points = [
                (figures[cost.field] / cost.unit.scale, figures[quality.field]) for _, figures in chosen
            ]
            if points:
                axes.scatter(
                    *zip(*points, strict=True), label="unbeaten" if unbeaten else "beaten, or fails", **style
                )
            for (letter, _), point in zip(chosen, points, strict=True):
                axes.annotate(letter, point, xytext=(6, 5), textcoords="offset points")
        axes.margins(0.15)
        axes.set_ylabel(quality.label)

    return draw(f"Quality against {cost.label}: lower left is better", str(cost.chart), paint)


def render_choices_page(comparison: Json) -> str:
    axes, runs = list(map(_metric, comparison["axes"])), _lettered(comparison)
    charts = [_chart(runs, axes[0], cost) for cost in axes[1:]]
    return render_page(
        "choices.html",
        headline=f"{len(runs)} runs compared",
        charts=[(chart.title, Markup(chart.svg)) for chart in charts],
        parts=list(choice_blocks(comparison)),
    )
