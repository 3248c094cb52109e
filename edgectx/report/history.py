"""Series of runs as text."""

from collections.abc import Iterator, Mapping, Sequence

from edgectx.checks.loaded import with_scores
from edgectx.core.figures import Figures
from edgectx.metrics.registry import METRICS
from edgectx.search.points import TrendPoint
from edgectx.search.trends import Series, TrendStep
from edgectx.util.cells import cell, printable, table, when
from edgectx.util.units import counted

_LONGEST_FIRMWARE = 32
_MAX_STEPS = 20


def usual_length(points: Sequence[TrendPoint]) -> int | None:
    """The longest of the lengths that most runs have, so that a column or a line compares like with like."""
    lengths = [length for point in points for length in point.lengths]
    return max(set(lengths), key=lambda length: (lengths.count(length), length), default=None)


def step_sentence(step: TrendStep) -> str:
    why = f"with {', '.join(step.causes)}" if step.causes else f"on the same firmware, {step.firmware}"
    return f"{step.change.detail}, {why}" + ("" if step.confirmed else " (one run so far)")


def _firmware_numbers(points: Sequence[TrendPoint]) -> dict[str, str]:
    """Long names are given whole below the table, since two versions may differ anywhere in them."""
    names = dict.fromkeys(point.firmware for point in points if point.firmware)
    too_long = any(len(name) > _LONGEST_FIRMWARE for name in names)
    return {name: f"#{number}" for number, name in enumerate(names, 1)} if too_long else {}


def _rows(points: Sequence[TrendPoint], numbers: Mapping[str, str]) -> Iterator[dict[str, str]]:
    length = usual_length(points)
    at_length = [point.lengths.get(length or 0, Figures()) for point in points]
    scores = dict.fromkeys(name for figures in at_length for name in figures.exams)
    columns = {
        metric.column: metric
        for metric in with_scores(scores)
        if metric.column
        and (
            (metric in METRICS and not metric.needs_a_sensor)
            or any(at.get(metric.field) is not None for at in at_length)
        )
    }
    # The first column says at which length they all are.
    titles = [f"{name} at {length}" if length and not at else name for at, name in enumerate(columns)]
    for point, figures in zip(points, at_length, strict=True):
        yield {
            "started (UTC)": when(point.started_at),
            # Of a bench's job, the rest is in the series' title.
            "run": point.run_id.partition(f"/{point.board}/")[0],
            "firmware": cell(point.firmware, lambda name: numbers.get(name, name)),
            "context": point.context,
            **{
                title: cell(figures.get(m.field), m.unit.cell)
                for title, m in zip(titles, columns.values(), strict=True)
            },
        }


def _series(series: Series) -> str:
    place = series.board if series.board == series.address else f"{series.board} ({series.address})"
    title = f"{series.model} on {place}" + (f", {series.setup}" if series.setup else "")
    numbers, length = _firmware_numbers(series.points), usual_length(series.points)
    lines = [
        f"{title}: {counted(series.runs, 'run')}",
        table(list(_rows(series.points, numbers)), ("started (UTC)", "run", "firmware")),
        *(f"Firmware {number}: {name}" for name, number in numbers.items()),
        *(
            f"Disturbed in run {point.run_id}: {disturbance}."
            for point in series.points
            if (disturbance := point.disturbance_at(length))
        ),
    ]
    lines += [f"In run {run}: {each}" for run, changes in series.input_changes.items() for each in changes]
    if (hidden := len(series.steps) - _MAX_STEPS) > 0:
        lines.append(f"--json has {counted(hidden, 'earlier step')}.")
    lines += [
        f"{'Worse' if step.change.worse else 'Better'} from {when(step.started_at)}: {step_sentence(step)}."
        for step in series.steps[-_MAX_STEPS:]
    ]
    return "\n".join(lines)


def render_history(found: Sequence[Series]) -> str:
    return (
        printable("\n\n".join(map(_series, found))) or "No such runs. `edgectx runs` lists those there are."
    )
