"""Charts as SVG, to stand inside a page. No text of a user's goes into one."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, starmap
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator, ScalarFormatter

from edgectx.checks.loaded import CHECKS, FIGURES
from edgectx.core.blocks import Chart, Line
from edgectx.core.index import SampleIndex
from edgectx.core.results import Result
from edgectx.metrics.metric import Metric
from edgectx.report import timeline
from edgectx.report.rows import is_bound
from edgectx.report.words import in_words
from edgectx.util.units import MIB

# Okabe and Ito's colours, which stay apart for every kind of colour blindness. Shape says it too.
BLUE, _VERMILLION, GREY, _GREEN = "#0072b2", "#d55e00", "#555555", "#009e73"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "font.size": 9,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}
_MAX_LENGTH_TICKS = 5
# What three labels may come to, side by side.
_LEGEND_CHARACTERS = 42


@dataclass(frozen=True)
class Drawn:
    title: str
    svg: str


def draw(title: str, x_label: str, paint: Callable[[Axes], None]) -> Drawn:
    with matplotlib.rc_context({**_STYLE, "svg.hashsalt": title}):
        figure = Figure(figsize=(4.4, 3), layout="constrained")
        axes = figure.add_subplot()
        paint(axes)
        axes.set_xlabel(x_label)
        longest = sorted(map(len, axes.get_legend_handles_labels()[1]))[-3:]
        columns = 3 if sum(longest) <= _LEGEND_CHARACTERS else 2
        figure.legend(
            loc="outside upper center", ncols=columns, columnspacing=1, handlelength=1.6, handletextpad=0.4
        )
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Drawn(title, "<svg" + text.getvalue().partition("<svg")[2])


def _from_zero(axes: Axes) -> None:
    axes.set_ylim(0, axes.dataLim.y1 * 1.12 or 1)
    axes.set_xlim(left=0)


def _paint_lines(axes: Axes, lines: Sequence[Line], marker_size: int = 6) -> None:
    failures, styles = [], cycle([(BLUE, "o"), (_GREEN, "s")])
    for line in lines:
        colour, marker = (GREY, "_") if line.reference else next(styles)
        if line.points:
            axes.plot(
                *zip(*line.points, strict=True), marker=marker, ms=marker_size, color=colour, label=line.label
            )
        if line.bounds:
            axes.scatter(
                *zip(*line.bounds, strict=True),
                marker="^" if line.bounds_label == "at least" else "v",
                facecolors="white",
                edgecolors=[_VERMILLION if x in line.failures else colour for x, _ in line.bounds],
                label=f"{line.label}, {line.bounds_label}",
                zorder=3,
            )
        if line.limit and (line.points or line.bounds):
            label = f"{line.label} limit" if len(lines) > 1 else "limit"
            axes.axhline(line.limit, color=colour if len(lines) > 1 else GREY, ls="--", label=label)
        failures += [point for point in line.points if point[0] in line.failures]
    if failures:
        axes.plot(
            *zip(*failures, strict=True), "X", color=_VERMILLION, markersize=11, label="fails", clip_on=False
        )


def _against_length(chart: Chart, longest: int) -> Drawn:
    def paint(axes: Axes) -> None:
        _paint_lines(axes, chart.lines)
        step = 256 << max(0, (longest // (256 * _MAX_LENGTH_TICKS)).bit_length())
        axes.set_xticks(range(0, longest + 1, step))
        if chart.logarithmic:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter(ScalarFormatter())
            axes.yaxis.set_minor_formatter(LogFormatter())
        else:
            _from_zero(axes)
        axes.set_xlim(0, longest * 1.06)

    return draw(chart.title, chart.x_label, paint)


def figure_line(metric: Metric, result: Result) -> Line:
    """A figure that has a control is drawn as its ratio to that."""
    failures = [row.context for row in result.lengths if metric.name in row.failed]
    if against := metric.ratio_limit:
        ratios = [(row.context, ratio) for row in result.lengths if (ratio := metric.ratio(row)) is not None]
        return Line(
            "ratio", ratios, failures, result.settings["thresholds"].get(against.key, against.default)
        )
    limit, scale = result.verdict.limits.get(metric.name), metric.unit.scale
    measured: list[tuple[float, float]] = []
    bounds: list[tuple[float, float]] = []
    for row in result.lengths:
        if (value := row.get(metric.field)) is not None:
            (bounds if is_bound(metric, row) else measured).append((row.context, value / scale))
        elif limit and metric.timed and metric.name in row.failed:
            # It was stopped once it had passed its limit.
            bounds.append((row.context, limit / scale))
    side = "at least" if metric.more_is_worse else "at most"
    return Line(in_words(metric.field), measured, failures, limit and limit / scale, False, bounds, side)


def _has_points(chart: Chart, least: int = 1) -> bool:
    return len({x for line in chart.lines for x, _ in (*line.points, *line.bounds)}) >= least


def length_charts(result: Result) -> list[Drawn]:
    """A figure that was measured at one length has no chart. The table and the headroom show it."""
    lines: dict[str, list[Line]] = {}
    for metric in FIGURES:
        if metric.chart:
            lines.setdefault(metric.chart, []).append(figure_line(metric, result))
    charts = [*starmap(Chart, lines.items()), *(chart for check in CHECKS for chart in check.charts(result))]
    longest = max((row.context for row in result.lengths), default=0)
    return [
        _against_length(chart, longest) for chart in charts if _has_points(chart, 2) and not chart.section
    ]


def _in_a_section(chart: Chart) -> Drawn:
    def paint(axes: Axes) -> None:
        _paint_lines(axes, chart.lines, marker_size=3)
        _from_zero(axes)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))

    return draw(chart.title, chart.x_label, paint)


def section_charts(result: Result, title: str) -> list[Drawn]:
    charts = (chart for check in CHECKS for chart in check.charts(result))
    return [_in_a_section(chart) for chart in charts if chart.section == title and _has_points(chart)]


def _over_time(title: str, line: Line, marker_size: int = 0) -> Drawn:
    def paint(axes: Axes) -> None:
        _paint_lines(axes, [line], marker_size)
        _from_zero(axes)

    return draw(title, "time at work, s", paint)


def time_charts(index: SampleIndex, memory_limit_bytes: float | None) -> list[Drawn]:
    limit = memory_limit_bytes and memory_limit_bytes / MIB
    peak = Line("peak of each step", timeline.peak_memory_mib(index), limit=limit)
    available = Line("available", timeline.readings(index.samples, timeline.AVAILABLE_MIB))
    hottest = Line("hottest sensor", timeline.readings(index.samples, timeline.TEMPERATURE_C))
    charts = (
        ("The engine's peak memory, MiB", peak, 3),
        ("The board's available memory, MiB", available, 0),
        ("Temperature, °C", hottest, 0),
    )
    return [_over_time(title, line, size) for title, line, size in charts if line.points]
