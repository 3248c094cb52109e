"""Where, below a length that failed, the bound most likely lies. A forecast only chooses what to measure."""

from collections.abc import Callable

from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Json, Kind, Target
from edgectx.metrics.prefill_curve import peak_bytes_at, seconds_at
from edgectx.util.units import LENGTH_STEP

Fits = Callable[[int], bool]


def _latest_curve(evidence: SampleIndex) -> Json | None:
    prefills = [sample.data for sample in evidence.samples if "curve" in sample.data]
    return prefills[-1] if prefills else None


def _by_ttft(evidence: SampleIndex, _row: LengthResult) -> Fits | None:
    prefill, limit, room = (
        _latest_curve(evidence),
        evidence.settings.limits.ttft,
        evidence.settings.answer_tokens,
    )
    if prefill is None or limit is None:
        return None
    return lambda length: seconds_at(prefill["curve"], length - room) <= limit


def _by_memory(evidence: SampleIndex, row: LengthResult) -> Fits | None:
    prefill, limits = evidence.latest(Target(row.context), Kind.PREFILL), evidence.settings.limits
    if not (prefill and "curve" in prefill and row.memory and row.kv_bytes):
        return None
    excess = max(
        row.memory["peak_bytes"] - limits.memory if limits.memory else 0,
        limits.free - (row.memory["free_bytes"] or 0) if limits.free else 0,
    )
    curve, bytes_a_token = prefill["curve"], row.kv_bytes / row.context

    def fits(length: int) -> bool:
        growth = peak_bytes_at(curve, length - evidence.settings.answer_tokens) - curve[-1][2]
        return bool(excess + growth <= bytes_a_token * (row.context - length))

    return fits


_FORECASTS = {"ttft": _by_ttft, "memory": _by_memory, "free": _by_memory}


def likely_bound(evidence: SampleIndex, low: int, failing: LengthResult) -> int | None:
    """A length strictly between the two, or None where the kind of failure has no trend to follow."""
    forecasts = [_FORECASTS[name](evidence, failing) for name in failing.failed if name in _FORECASTS]
    if not (tests := [fits for fits in forecasts if fits]):
        return None
    between = range(low + LENGTH_STEP, failing.context, LENGTH_STEP)
    return max((length for length in between if all(fits(length) for fits in tests)), default=between[0])
