"""Charts as SVG, to stand inside a page. No text of a user's goes into one."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, ScalarFormatter

from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Sample
from edgectx.util.units import MIB

# Okabe and Ito's colours, which stay apart for every kind of colour blindness. Shape says it too.
_BLUE, _VERMILLION, _GREY, _GREEN = "#0072b2", "#d55e00", "#555555", "#009e73"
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
Value = Callable[[LengthResult], float | None]


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str


def _draw(title: str, x_label: str, paint: Callable[[Axes], None]) -> Chart:
    with matplotlib.rc_context({**_STYLE, "svg.hashsalt": title}):
        figure = Figure(figsize=(4.4, 3), layout="constrained")
        axes = figure.add_subplot()
        paint(axes)
        axes.set_xlabel(x_label)
        figure.legend(
            loc="outside upper center", ncols=4, columnspacing=1, handlelength=1.6, handletextpad=0.4
        )
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Chart(title, "<svg" + text.getvalue().partition("<svg")[2])


def _from_zero(axes: Axes) -> None:
    axes.set_ylim(0, axes.dataLim.y1 * 1.12 or 1)
    axes.set_xlim(left=0)


@dataclass(frozen=True)
class _Line:
    label: str
    value: Value
    # The name under which a length fails by it.
    check: str
    limit: float | None
    colour: str = _BLUE
    marker: str = "o"


def _against_length(title: str, rows: Sequence[LengthResult], lines: Sequence[_Line]) -> Chart | None:
    def paint(axes: Axes) -> None:
        failures = []
        for line in lines:
            points = [(row, value) for row in rows if (value := line.value(row)) is not None]
            if points:
                lengths, values = [row.context for row, _ in points], [value for _, value in points]
                axes.plot(lengths, values, marker=line.marker, color=line.colour, label=line.label)
            if line.limit:
                label = f"{line.label} limit" if len(lines) > 1 else "limit"
                axes.axhline(line.limit, color=line.colour if len(lines) > 1 else _GREY, ls="--", label=label)
            failures += [(row.context, value) for row, value in points if line.check in row.failed]
        if failures:
            axes.plot(*zip(*failures, strict=True), "X", color=_VERMILLION, markersize=11, label="fails")
        longest = max(row.context for row in rows)
        step = 256 << max(0, (longest // (256 * _MAX_LENGTH_TICKS)).bit_length())
        axes.set_xticks(range(0, longest + 1, step))
        _from_zero(axes)
        axes.set_xlim(0, longest * 1.06)

    drawn = any(line.value(row) is not None for line in lines for row in rows)
    return _draw(title, "context, tokens", paint) if drawn else None


def _in_mib(size_bytes: float | None) -> float | None:
    return None if size_bytes is None else size_bytes / MIB


def length_charts(result: Result) -> list[Chart]:
    limits, thresholds = result.verdict.limits, result.settings["thresholds"]
    lines = {
        "Time to first token, s": [_Line("TTFT", lambda row: row.ttft_s, "ttft", limits.get("ttft"))],
        "Memory, MiB": [
            _Line(
                "peak", lambda row: _in_mib(row.peak_memory_bytes), "memory", _in_mib(limits.get("memory"))
            ),
            _Line("KV", lambda row: _in_mib(row.kv_bytes), "kv", _in_mib(limits.get("kv")), _GREEN, "s"),
        ],
        "Perplexity, as a ratio to its control": [
            _Line("ratio", lambda row: row.perplexity_ratio, "perplexity", thresholds["max_perplexity_ratio"])
        ],
        "Needles, as a ratio to their control": [
            _Line(
                "ratio",
                lambda row: (row.needles or {}).get("ratio"),
                "needle",
                thresholds["min_needle_ratio"],
            )
        ],
        "Decoding, tokens a second": [
            _Line("speed", lambda row: row.decode_tps, "decode", limits.get("decode"))
        ],
    }
    charts = [_against_length(title, result.lengths, each) for title, each in lines.items()]
    return [chart for chart in (*charts, *_exam_charts(result), _curve_chart(result)) if chart]


def _exam_charts(result: Result) -> Iterator[Chart | None]:
    def figure(name: str, field: str) -> Value:
        return lambda row: row.exams[name][field] if row.scores.get(name) is not None else None

    for name in dict.fromkeys(name for row in result.lengths for name in row.scores if name in row.exams):
        lines = [_Line("score", figure(name, "score"), name, None)]
        lines.append(_Line("needed", figure(name, "line"), "", None, _GREY, "_"))
        yield _against_length(f"{name}, score", result.lengths, lines)


def _curve_chart(result: Result) -> Chart | None:
    points = [each for each in (result.perplexity_curve or {}).get("points", ()) if each["ratio"]]

    def paint(axes: Axes) -> None:
        positions = [point["position"] for point in points]
        axes.plot(
            positions, [each["perplexity"] for each in points], "o-", color=_BLUE, label="whole context"
        )
        axes.plot(positions, [each["control"] for each in points], "s--", color=_GREY, label="control")
        if failures := [(each["position"], each["perplexity"]) for each in points if each["fault"]]:
            axes.plot(*zip(*failures, strict=True), "X", color=_VERMILLION, markersize=11, label="fails")
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(ScalarFormatter())
        axes.yaxis.set_minor_formatter(LogFormatter())
        axes.set_xlim(left=0)

    return _draw("Perplexity along the text", "position, tokens", paint) if points else None


def timeline(samples: Sequence[Sample]) -> list[list[float | None]]:
    """The steps' traces end to end. The time between steps is left out."""
    points, offset_s = [], 0.0
    for trace in filter(None, (sample.data.get("trace") for sample in samples)):
        points += [[offset_s + seconds, *rest] for seconds, *rest in trace]
        offset_s += trace[-1][0]
    return points


def time_charts(samples: Sequence[Sample]) -> list[Chart]:
    points = timeline(samples)

    def chart(title: str, label: str, column: int) -> Chart | None:
        known = [(point[0], point[column]) for point in points if point[column] is not None]

        def paint(axes: Axes) -> None:
            axes.plot(*zip(*known, strict=True), color=_BLUE, label=label)
            _from_zero(axes)

        return _draw(title, "time at work, s", paint) if known else None

    charts = (
        chart("The engine's memory over time, MiB", "resident, with duplicates and scoring", 1),
        chart("The board's available memory, MiB", "available", 2),
        chart("Temperature, °C", "hottest sensor", 3),
    )
    return [each for each in charts if each]


def quadrant_chart(points: dict[tuple[float, float], list[int]], means: tuple[float, float]) -> Chart:
    """A leaderboard's entries at (total, contribution), each known by its rank."""

    def paint(axes: Axes) -> None:
        axes.axvline(means[0], color=_GREY, linestyle="--", linewidth=1, label="means")
        axes.axhline(means[1], color=_GREY, linestyle="--", linewidth=1)
        axes.scatter([x for x, _ in points], [y for _, y in points], color=_BLUE, label="entry, by its rank")
        for point, ranks in points.items():
            axes.annotate(", ".join(map(str, ranks)), point, xytext=(5, 4), textcoords="offset points")
        axes.margins(0.15)
        axes.set_ylabel("document contribution")

    return _draw("Total against document contribution", "total", paint)
