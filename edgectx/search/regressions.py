"""What has got worse since a gate's baseline, beyond the tolerances."""

from collections.abc import Iterator, Sequence

from edgectx.checks.check import Stage
from edgectx.checks.loaded import CHECKS, checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.metrics.metric import baseline_figures
from edgectx.metrics.registry import METRICS
from edgectx.metrics.regression import regressed, regression


def disturbed_baseline(index: SampleIndex) -> Iterator[str]:
    """A baseline that was slowed, by other processes or by its power mode, would hide a regression."""
    for target in index.plan.targets:
        if (then := baseline_figures(index, target.length, longest_only=True)) and then.disturbance:
            yield f"the baseline was timed at {target.length} while {then.disturbance}, so it may be too slow"
    before = index.plan.baseline and index.plan.baseline.power_mode
    now = next((prefill["conditions"].get("power_mode") for prefill in index.everywhere(PREFILL)), None)
    if before and now and now != before:
        yield f"the baseline was timed in the power mode {before}, and the board is now in {now}"


def baseline_changes(index: SampleIndex, rows: Sequence[LengthResult]) -> list[str]:
    if index.plan.baseline is None:
        return []
    seen = (each for check in checks_on(index) for row in rows for each in check.baseline_changes(index, row))
    return [*index.plan.baseline.changes, *seen]


def scored_against_a_baseline(index: SampleIndex, row: LengthResult) -> bool:
    """True if one of the row's scores could have regressed."""
    if not ((baseline := index.plan.baseline) and (then := baseline.figures.get(row.context))):
        return False
    return any(
        row.scores.get(name) is not None and baseline.compares(name, row.context) for name in then.exams
    )


def of_checks(index: SampleIndex, row: LengthResult) -> list[Json]:
    """The row's regressions in the follow-ups."""
    found: list[Json] = []
    for check in checks_on(index, Stage.ONCE, Stage.EACH_LENGTH, Stage.LAST):
        found += (each for m in check.metrics for each in regressed(m, index, row, row.status == "pass"))
        found += check.regressions(index, row)
    return found


def find_regressions(index: SampleIndex, rows: Sequence[LengthResult]) -> list[Json]:
    if (baseline := index.plan.baseline) is None:
        return []
    found = []
    # Its shortest failure, if the baseline got that far.
    if failing := next((row for row in rows if row.failed and row.context <= baseline.max_context), None):
        detail = f"the baseline reached {baseline.max_context}, and {failing.context} now fails"
        found.append(regression("context", failing.context, baseline.max_context, None, detail))
    passing = {row.target for row in index.timed_rows if row.status == "pass"}
    timed = [check for check in CHECKS if check.stage is Stage.TIMED]
    for metric in (*METRICS, *(metric for check in timed for metric in check.metrics)):
        found += [each for row in rows for each in regressed(metric, index, row, row.target in passing)]
    found += [each for check in timed for row in rows for each in check.regressions(index, row)]
    return found + [each for row in rows for each in of_checks(index, row)]
