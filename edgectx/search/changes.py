"""What has moved between runs by more than noise. The lines are a gate's default tolerances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import median

from edgectx.core.samples import Figures
from edgectx.core.settings import MIN_TTFT_CHANGE_S, Tolerances
from edgectx.search.points import TrendPoint
from edgectx.util.units import format_size, format_time

_USUAL = Tolerances()


@dataclass(frozen=True)
class Change:
    name: str
    worse: bool
    detail: str
    # The difference over the larger of the two values: 0.5 for a figure that doubled, or halved.
    share: float = 0.0
    # What disturbed a timing on either side. The detail says it too.
    disturbance: str | None = None


def _change(
    name: str, worse: bool, detail: str, values: tuple[float, float], disturbance: str | None
) -> Change:
    share = 1 - min(values) / max(values) if max(values) else 0.0
    return Change(name, worse, f"{detail} ({disturbance})" if disturbance else detail, share, disturbance)


def _disturbances(then: str | None, now: str | None) -> str | None:
    sides = (("the earlier timing", then), ("the timing", now))
    return "; ".join(f"{side} was disturbed: {what}" for side, what in sides if what) or None


@dataclass(frozen=True)
class _Figure:
    value: Callable[[Figures], float | None]
    show: Callable[[float], str]
    # How far the larger of two values may lie above the smaller.
    slack: Callable[[float], float]
    more_is_worse: bool = True
    timed: bool = False


_FIGURES = {
    "TTFT": _Figure(
        attrgetter("ttft_s"),
        format_time,
        lambda low: max(MIN_TTFT_CHANGE_S, low * _USUAL.ttft_tolerance),
        timed=True,
    ),
    "decode": _Figure(
        attrgetter("decode_tps"),
        "{:.1f} tokens/s".format,
        # The tolerance is a share of the higher rate.
        lambda low: low * _USUAL.decode_tolerance / (1 - _USUAL.decode_tolerance),
        more_is_worse=False,
        timed=True,
    ),
    "memory": _Figure(attrgetter("peak_memory_bytes"), format_size, lambda _: _USUAL.memory_tolerance),
    "perplexity": _Figure(
        attrgetter("perplexity"), "{:.4g}".format, lambda low: low * _USUAL.perplexity_tolerance
    ),
    "needle": _Figure(
        attrgetter("needle"), "{:.2f}".format, lambda _: _USUAL.needle_tolerance, more_is_worse=False
    ),
}


def _context(then: TrendPoint, now: TrendPoint) -> Change | None:
    """A run knows its bound only as far as it looked, so a change needs a length that both have decided."""
    for worse, works, fails in ((True, then, now), (False, now, then)):
        if fails.fails_at and fails.fails_at <= (works.max_context or 0):
            # Two searches that a limit bound differ by a step from noise alone.
            least = (works.max_context or 0) * (1 - _USUAL.context_tolerance)
            if works.at_least or (fails.max_context or 0) < least:
                detail = f"context went from {then.context} to {now.context}"
                values = (then.max_context or 0, now.max_context or 0)
                sides = (None, now.disturbance) if worse else (then.disturbance, None)
                return _change("context", worse, detail, values, _disturbances(*sides))
    return None


def _figure(name: str, earlier: Sequence[TrendPoint], now: TrendPoint) -> Change | None:
    """At the longest length that has the figure on both sides, which is the steadiest."""
    figure = _FIGURES.get(name) or _Figure(
        lambda figures: figures.exams.get(name), "{:.2f}".format, lambda _: _USUAL.score_tolerance, False
    )
    for length in sorted(now.lengths, reverse=True):
        value = figure.value(now.lengths[length])
        there = (point.lengths[length] for point in earlier if length in point.lengths)
        known = [(each, at.disturbance) for at in there if (each := figure.value(at)) is not None]
        if value is None or not known:
            continue
        if figure.timed:
            known = [(each, None) for each, disturbance in known if not disturbance] or known
        usual = median(each for each, _ in known)
        if abs(value - usual) <= figure.slack(min(value, usual)):
            return None
        detail = f"{name} at {length} went from {figure.show(usual)} to {figure.show(value)}"
        disturbance = _disturbances(known[-1][1], now.lengths[length].disturbance) if figure.timed else None
        return _change(name, (value > usual) == figure.more_is_worse, detail, (usual, value), disturbance)
    return None


def names_in(points: Sequence[TrendPoint]) -> list[str]:
    exams = {name for point in points for figures in point.lengths.values() for name in figures.exams}
    return ["context", *_FIGURES, *sorted(exams)]


def change_in(name: str, earlier: Sequence[TrendPoint], now: TrendPoint) -> Change | None:
    """Against the middle of the earlier runs."""
    if name != "context":
        return _figure(name, earlier, now)
    return _context(sorted(earlier, key=lambda point: point.max_context or 0)[len(earlier) // 2], now)


def changes(then: TrendPoint, now: TrendPoint) -> list[Change]:
    return [change for name in names_in([now]) if (change := change_in(name, [then], now))]


def causes(then: TrendPoint, now: TrendPoint) -> list[str]:
    """What was different about the second run."""
    firmware = [f"firmware {now.firmware} (was {then.firmware})"] if now.firmware != then.firmware else []
    return firmware + [
        f"other {name}" for name, value in now.versions.items() if then.versions.get(name, value) != value
    ]
