"""A disturbed timing is taken again where it would fail a length, or go into an exported baseline."""

from collections.abc import Sequence

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Kind
from edgectx.metrics.timings import TIMED_KINDS, deciding, load_stays
from edgectx.search.actions import Pass
from edgectx.search.regressions import slower

# A load that comes and goes must not keep a length on the board for ever.
_MAX_PREFILLS = 5


def _can_be_retaken(evidence: SampleIndex, row: LengthResult) -> set[str]:
    """The names of the row's timings that were disturbed, and may be quiet the next time."""
    if not row.disturbance or "error" in row.reasons:
        return set()
    if len(evidence.of(row.target, Kind.PREFILL)) >= _MAX_PREFILLS:
        return set()
    return {
        name
        for name, kind in TIMED_KINDS.items()
        if (timing := deciding(evidence, row.target, kind))
        and timing.disturbed
        and not load_stays(evidence, kind)
    }


def doubtful(evidence: SampleIndex, row: LengthResult) -> set[str]:
    """The timings by which the row fails or has regressed, perhaps only because they were disturbed."""
    if not (names := _can_be_retaken(evidence, row)):
        return names
    return names & {*row.failed, *(regression["name"] for regression in slower(evidence, row))}


def _with_shared(top: LengthResult, others: Sequence[LengthResult]) -> Pass:
    shared = tuple(row.target for row in others if row.context < top.context and not row.cold)
    return Pass(top.target, shared, repeat=True)


def retake(evidence: SampleIndex, rows: Sequence[LengthResult]) -> Pass | None:
    """Of the rows in doubt below every sure failure. One pass times them all again, where it can."""
    in_doubt = []
    for row in rows:
        names = doubtful(evidence, row)
        if set(row.failed) - names:
            break
        in_doubt += [(row, names)] if names else []
    if not in_doubt:
        return None
    lowest, names = in_doubt[0]
    # A shared pass gives a length a new TTFT, but no new answer.
    if lowest.cold or "decode" in names:
        return Pass(lowest.target, repeat=True)
    return _with_shared(in_doubt[-1][0], [row for row, _ in in_doubt])


def retake_for_export(evidence: SampleIndex, rows: Sequence[LengthResult]) -> Pass | None:
    """A slow baseline would let a slow firmware pass later."""
    if not evidence.settings.exported or any(row.status != "pass" for row in rows):
        return None
    return _with_shared(rows[-1], rows) if _can_be_retaken(evidence, rows[-1]) else None
