"""Series of runs as text."""

from collections.abc import Sequence

from edgectx.report.cells import cell, mib, printable, table, when
from edgectx.samples import Figures
from edgectx.trends.history import Series, Step
from edgectx.trends.points import Point
from edgectx.units import format_time

_NOTHING = Figures(None, None, None, None, None)
_LONGEST_FIRMWARE = 32
_MOST_STEPS = 20


def usual_length(points: Sequence[Point]) -> int | None:
    """The longest of the lengths that most runs have, so that a column or a line compares like with like."""
    lengths = [length for point in points for length in point.lengths]
    return max(set(lengths), key=lambda length: (lengths.count(length), length), default=None)


def step_sentence(step: Step) -> str:
    why = f"with {', '.join(step.causes)}" if step.causes else f"on the same firmware, {step.firmware}"
    return f"{step.change.detail}, {why}" + ("" if step.confirmed else " (one run so far)")


def _row(point: Point, length: int | None) -> dict[str, str]:
    figures, firmware = point.lengths.get(length or 0, _NOTHING), point.firmware or "-"
    return {
        "started (UTC)": when(point.started_at),
        "run": point.run_id.partition("/")[0],
        "firmware": firmware
        if len(firmware) <= _LONGEST_FIRMWARE
        else firmware[: _LONGEST_FIRMWARE - 3] + "...",
        "context": point.context,
        f"TTFT at {length}" if length else "TTFT": cell(figures.ttft_s, format_time),
        "peak MiB": mib(figures.peak_memory_bytes),
        "perplexity": cell(figures.perplexity, "{:.4g}".format),
        "needle": cell(figures.needle, "{:.2f}".format),
    }


def _series(series: Series) -> str:
    place = series.board if series.board == series.address else f"{series.board} ({series.address})"
    title = f"{series.model} on {place}" + (f", {series.setup}" if series.setup else "")
    length = usual_length(series.points)
    lines = [
        f"{title}: {series.runs} run{'s' * (series.runs > 1)}",
        table([_row(point, length) for point in series.points], ("started (UTC)", "run", "firmware")),
    ]
    if (hidden := len(series.steps) - _MOST_STEPS) > 0:
        lines.append(f"--json has {hidden} earlier steps.")
    lines += [
        f"{'Worse' if step.change.worse else 'Better'} from {when(step.started_at)}: {step_sentence(step)}."
        for step in series.steps[-_MOST_STEPS:]
    ]
    return "\n".join(lines)


def render_history(found: Sequence[Series]) -> str:
    return (
        printable("\n\n".join(map(_series, found))) or "No such runs. `edgectx runs` lists those there are."
    )
