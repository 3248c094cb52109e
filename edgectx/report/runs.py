"""The list of stored runs."""

from collections.abc import Sequence

from edgectx.core.results import RunSummary
from edgectx.report.words import named
from edgectx.util.cells import ABSENT, printable, table, when


def _summary_verdict(run: RunSummary) -> str:
    if run.max_context is None:
        return "none" if run.status == "completed" else ABSENT
    return f"{'at least ' if run.at_least else ''}{run.max_context}"


def render_runs(runs: Sequence[RunSummary]) -> str:
    rows = [
        {
            "run": run.run_id,
            "started (UTC)": when(run.started_at),
            "model": run.model,
            "board": run.board,
            "status": str(run.status),
            "context": _summary_verdict(run),
            "limited by": named(run.limited_by),
        }
        for run in runs
    ]
    return (
        printable(table(rows, rows[0].keys() - {"context"}))
        if rows
        else "No runs yet. `edgectx run` makes one."
    )
