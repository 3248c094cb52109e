"""Runs of one board, model and set-up in order of time, and the steps in their figures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from edgectx.core.results import Status
from edgectx.metrics.metric import Metric
from edgectx.search.changes import Change, causes, change_in, changed_inputs, figures_in
from edgectx.search.points import TrendPoint

_LEVEL_RUNS = 5


@dataclass(frozen=True)
class TrendStep:
    run_id: str
    started_at: str
    firmware: str | None
    change: Change
    causes: list[str]
    # False where the next run has not borne it out: there is none yet, or its timing was disturbed.
    confirmed: bool


@dataclass(frozen=True)
class Series:
    board: str
    address: str
    model: str
    setup: str
    runs: int
    # The newest of them, oldest first. The steps are those of all.
    points: list[TrendPoint]
    steps: list[TrendStep]
    # By the id of one of `points`: what was added, removed or changed since the run before, in sentences.
    input_changes: dict[str, list[str]] = field(default_factory=dict)


def _has(metric: Metric | None, point: TrendPoint) -> bool:
    return metric is None or any(each.get(metric.field) is not None for each in point.lengths.values())


def _steps_in(metric: Metric | None, runs: Sequence[TrendPoint]) -> Iterator[tuple[int, TrendStep]]:
    """Each with its place in `runs`. A run without the figure, like a gate that stopped, is skipped."""
    places = [at for at, point in enumerate(runs) if _has(metric, point)]
    points = [runs[at] for at in places]
    level = list(points[:1])
    for at, point in enumerate(points[1:], 1):
        if (change := change_in(metric, level, point)) is None:
            level = [*level, point][-_LEVEL_RUNS:]
            continue
        newest = at == len(points) - 1
        again = None if newest else change_in(metric, level, points[at + 1])
        # One odd night is no step.
        if newest or (again and again.worse == change.worse):
            why = causes(points[at - 1], point)
            # A disturbed timing does not bear out a quiet one: it may be slow for its own reason.
            confirmed = bool(again and (change.disturbance or not again.disturbance))
            if again and not confirmed:
                change = replace(change, detail=f"{change.detail} (in the next run, {again.disturbance})")
            step = TrendStep(point.run_id, point.started_at, point.firmware, change, why, confirmed)
            yield places[at], step
            level = [point]


def find_steps(points: Sequence[TrendPoint]) -> list[TrendStep]:
    measured = [point for point in points if point.status is Status.COMPLETED]
    found = [each for metric in (None, *figures_in(measured)) for each in _steps_in(metric, measured)]
    return [step for _, step in sorted(found, key=lambda each: each[0])]


def _input_changes(points: Sequence[TrendPoint], most: int | None) -> dict[str, list[str]]:
    shown = {point.run_id for point in points[-(most or 0) :]}
    pairs = pairwise(point for point in points if point.status is Status.COMPLETED)
    found = {now.run_id: changed_inputs(then, now) for then, now in pairs if now.run_id in shown}
    return {run_id: sentences for run_id, sentences in found.items() if sentences}


def arrange(points: Iterable[TrendPoint], most: int | None) -> list[Series]:
    """`points` come oldest first. A rescored run is no new measurement."""
    groups: dict[tuple[str, str, str, str], list[TrendPoint]] = {}
    for point in points:
        if not point.rescored:
            groups.setdefault(point.series, []).append(point)
    return [
        Series(
            *key, len(group), group[-most:] if most else group, find_steps(group), _input_changes(group, most)
        )
        for key, group in sorted(groups.items())
    ]
