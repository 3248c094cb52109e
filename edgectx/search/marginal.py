"""A gate does not decide on a marginal result until it has measured again."""

from edgectx.checks.check import Stage
from edgectx.checks.loaded import checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult
from edgectx.metrics.metric import Metric, regression_line
from edgectx.metrics.registry import METRICS
from edgectx.metrics.timings import MARGIN, is_near, standing
from edgectx.search.actions import Action, Pass, SecondLook
from edgectx.search.judge import still_to_do
from edgectx.search.retakes import doubtful

TIMINGS = 3


def _needs_another_timing(metric: Metric, index: SampleIndex, row: LengthResult) -> bool:
    if metric.timed is None:
        return False
    margin, taken = MARGIN.of(index.settings), len(row.ttft_samples_s)
    # Shorter lengths are quicker, so only the longest one's timings can decide on a limit.
    longest = row.context == index.plan.targets[-1].length and row.cold
    if longest and taken < TIMINGS and is_near(metric.timings(row), metric.limit_in(index.settings), margin):
        return True
    line = regression_line(metric, index, row)
    few = len(standing(index, row.target, metric.timed)) < TIMINGS
    return few and line is not None and metric.may_be_noise(row, line, margin)


def _timings_in_doubt(index: SampleIndex, row: LengthResult) -> set[str]:
    in_doubt = (metric.name for metric in METRICS if _needs_another_timing(metric, index, row))
    return set() if "error" in row.reasons else set(in_doubt)


def _second_looks(index: SampleIndex, row: LengthResult) -> dict[str, Probe]:
    checks = () if "error" in row.reasons else checks_on(index, Stage.TIMED)
    return {check.name: probe for check in checks if (probe := check.second_look(index, row))}


def settled_failure(index: SampleIndex, row: LengthResult) -> bool:
    unsettled = {*_timings_in_doubt(index, row), *_second_looks(index, row), *doubtful(index, row)}
    return bool(set(row.failed) - unsettled)


def second_look(index: SampleIndex, row: LengthResult) -> Action | None:
    probe = next(iter(_second_looks(index, row).values()), None)
    if _timings_in_doubt(index, row) or (probe and still_to_do(index, row.target)):
        return Pass(row.target, repeat=True)
    return SecondLook(row.target, probe) if probe else None
