"""Power readings, and the energy that they add up to. No I/O here."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from edgectx.core.samples import Unmeasured
from edgectx.util.units import format_time

_MIN_READINGS = 3
# A longer silence, beyond this share of the time, may hide a change of the power.
_LONGEST_GAP_S, _LONGEST_GAP_SHARE = 3.0, 0.1
_CURVE_POINTS = 64
# A sensor lags, so just after the work begins it may still show the idle power.
_SETTLE_S, _SETTLE_SHARE = 0.1, 0.1


class Reading(NamedTuple):
    """The mean power from one time to another. The two are the same for a sensor that gives the moment's."""

    since_s: float
    until_s: float
    watts: float


def energy_curve(
    readings: Sequence[Reading], since_s: float, until_s: float
) -> list[list[float]] | Unmeasured:
    """Seconds and the joules so far. Only readings from within count: at each end the power jumps."""
    settled_s = since_s + min(_SETTLE_S, _SETTLE_SHARE * (until_s - since_s))
    within = [each for each in readings if settled_s <= each.since_s and each.until_s <= until_s]
    if len(within) < _MIN_READINGS:
        return Unmeasured(
            f"its {format_time(until_s - since_s)} hold under {_MIN_READINGS} readings of the power"
        )
    points = [((each.since_s + each.until_s) / 2 - since_s, each.watts) for each in within]
    points = [(0.0, points[0][1]), *points, (until_s - since_s, points[-1][1])]
    gap_s = max(later[0] - earlier[0] for earlier, later in pairwise(points))
    if gap_s > max(_LONGEST_GAP_S, _LONGEST_GAP_SHARE * (until_s - since_s)):
        return Unmeasured(f"the power was not read for {format_time(gap_s)} of it")
    steps = ((b[0] - a[0]) * (a[1] + b[1]) / 2 for a, b in pairwise(points))
    curve = [
        [seconds, joules] for (seconds, _), joules in zip(points, accumulate(steps, initial=0.0), strict=True)
    ]
    kept = {
        round(seconds, 3): round(joules, 4)
        for seconds, joules in (*curve[:: 1 + len(curve) // _CURVE_POINTS], curve[-1])
    }
    return list(map(list, kept.items()))


def mean_watts(readings: Sequence[Reading], since_s: float, until_s: float) -> float | None:
    curve = energy_curve(readings, since_s, until_s)
    return None if isinstance(curve, Unmeasured) else round(curve[-1][1] / (until_s - since_s), 4)
