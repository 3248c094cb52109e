"""Compares any number of stored runs with the first."""

from collections.abc import Sequence
from dataclasses import asdict

from edgectx.core.index import SampleIndex
from edgectx.core.sample_data import Json
from edgectx.report.comparison import compare
from edgectx.search.changes import changed_inputs
from edgectx.search.differences import axes_of_choice, common_target, differences, unbeaten
from edgectx.search.inputs import inputs_of
from edgectx.search.points import TrendPoint
from edgectx.store.records import find_record, result_of
from edgectx.util.errors import InputError

MAX_RUNS = 26


def compare_runs(names: Sequence[str]) -> Json:
    """Of exactly two runs it also has each length, each change of set-up, and each flipped question."""
    if not 2 <= len(names) <= MAX_RUNS:
        raise InputError(
            f"compare takes from 2 to {MAX_RUNS} runs, not {len(names)}.", "`edgectx runs` lists them."
        )
    records = list(map(find_record, names))
    results = list(map(result_of, records))
    document = compare(*results) if len(results) == 2 else {}
    points = list(map(TrendPoint.of, results))
    runs: list[Json] = [
        {"run_id": result.run_id, "model": result.model["name"], "board": result.board["name"]}
        | {"max_context": result.verdict.max_context, "changes": compare(results[0], result)["changes"]}
        | {"input_changes": changed_inputs(points[0], point)}
        for result, point in zip(results, points, strict=True)
    ]
    if (target := common_target(results)) is None:
        return document | {"context": None, "axes": [], "runs": runs}
    measured = [
        (
            next(row for row in result.lengths if row.target == target),
            SampleIndex(r.run.settings, r.run.plan, tuple(r.samples)),
        )
        for r, result in zip(records, results, strict=True)
    ]
    axes = axes_of_choice(measured)
    marks = unbeaten([row for row, _ in measured], axes)
    inputs = list(map(inputs_of, results))
    for run, (row, index), mark, own in zip(runs, measured, marks, inputs, strict=True):
        run |= {"status": row.status, "unbeaten": mark if axes else None, "disturbance": row.disturbance}
        run |= {"figures": {metric.field: row.get(metric.field) for metric in axes}}
        found = () if run is runs[0] else differences(measured[0], (row, index), (inputs[0], own))
        run["differences"] = list(map(asdict, found))
    return document | {"context": target.length, "axes": [metric.name for metric in axes], "runs": runs}
