"""A disturbed timing is taken again where it would fail a length, or go into an exported baseline."""

from collections.abc import Sequence

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.core.results import LengthResult
from edgectx.metrics.registry import METRICS
from edgectx.metrics.regression import regressed
from edgectx.metrics.timings import deciding, load_stays
from edgectx.search.actions import Pass

# A load that comes and goes must not keep a length on the board for ever.
_MAX_PREFILLS = 5


def _can_be_retaken(index: SampleIndex, row: LengthResult) -> set[str]:
    """The names of the row's timings that were disturbed, and may be quiet the next time."""
    if not row.disturbance or "error" in row.reasons:
        return set()
    if len(index.of(row.target, PREFILL)) >= _MAX_PREFILLS:
        return set()
    return {
        metric.name
        for metric in METRICS
        if metric.timed
        and (timing := deciding(index, row.target, metric.timed))
        and timing.disturbed
        and not load_stays(index, metric.timed)
    }


def doubtful(index: SampleIndex, row: LengthResult) -> set[str]:
    """The timings by which the row fails or has regressed, perhaps only because they were disturbed."""
    if not (names := _can_be_retaken(index, row)):
        return names
    slower = (
        m.name for m in METRICS if m.name in names and any(regressed(m, index, row, row.status == "pass"))
    )
    return names & {*row.failed, *slower}


def _with_shared(top: LengthResult, others: Sequence[LengthResult]) -> Pass:
    shared = tuple(row.target for row in others if row.context < top.context and not row.cold)
    return Pass(top.target, shared, repeat=True)


def retake(index: SampleIndex, rows: Sequence[LengthResult]) -> Pass | None:
    """Of the rows in doubt below every sure failure. One pass times them all again, where it can."""
    in_doubt = []
    for row in rows:
        names = doubtful(index, row)
        if set(row.failed) - names:
            break
        in_doubt += [(row, names)] if names else []
    if not in_doubt:
        return None
    lowest, names = in_doubt[0]
    # A shared pass gives a length a new TTFT, but no new answer.
    if lowest.cold or any(m.name in names and m.timed is not PREFILL for m in METRICS):
        return Pass(lowest.target, repeat=True)
    return _with_shared(in_doubt[-1][0], [row for row, _ in in_doubt])


def retake_for_export(index: SampleIndex, rows: Sequence[LengthResult]) -> Pass | None:
    """A slow baseline would let a slow firmware pass later."""
    if not index.settings.exported or any(row.status != "pass" for row in rows):
        return None
    return _with_shared(rows[-1], rows) if _can_be_retaken(index, rows[-1]) else None
