"""The registered checks themselves, and what follows from them. `--help` does not import this."""

from collections.abc import Collection
from typing import Any

from edgectx.checks.check import Check, Stage
from edgectx.checks.registry import CheckFlags
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import TIMED_KINDS, Kind, Work
from edgectx.core.results import LengthResult, Result
from edgectx.metrics.metric import Metric
from edgectx.metrics.registry import METRICS
from edgectx.metrics.score import Score
from edgectx.util.flag import registered

CHECKS: tuple[Check, ...] = registered(CheckFlags, "CHECK")
DEFAULT_CHECKS = tuple(check.name for check in CHECKS if check.default)
KINDS: dict[str, Kind[Any]] = {
    kind: kind for kind in (*TIMED_KINDS, *(kind for check in CHECKS for kind in check.kinds))
}
# All that can fail a length.
JUDGES: tuple[Metric | Check, ...] = (*METRICS, *CHECKS)
# The metrics, and then the checks' own figures.
FIGURES = (*METRICS, *(metric for check in CHECKS for metric in check.metrics))


def checks_on(index: SampleIndex, *stages: Stage) -> list[Check]:
    """Those that this run makes, in these stages or in any."""
    on = (check for check in CHECKS if check.is_on(index.settings, index.plan))
    return [c for c in on if c.name not in index.plan.impossible and (not stages or c.stage in stages)]


def with_scores(names: Collection[str]) -> list[Metric]:
    """All the figures, with one for each of these scores that only a run names, such as a task's."""
    known = {metric.name for metric in FIGURES}
    return [*FIGURES, *(Score(name) for name in names if name not in known)]


def words_of(result: Result) -> tuple[str, ...]:
    """A run's --checks, and the names of the checks that other flags switched on."""
    implied = (check.name for check in CHECKS if check.implied_by(result))
    return (*result.settings["checks"], *sorted(result.settings["tasks"]), *implied)


def quality_names(words: Collection[str], row: LengthResult) -> list[str]:
    """The names under which quality can fail this row. `words` are as from `words_of`."""
    # A check that is made of questions fails under the names of its scores.
    return list(
        dict.fromkeys(
            [
                *(
                    check.name
                    for check in CHECKS
                    if check.name in words and check.kinds[0].work is not Work.REQUEST
                ),
                *row.scores,
            ]
        )
    )
