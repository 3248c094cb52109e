"""A soak at one length, as far as its samples go. Each sample is a round of many requests."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NotRequired, cast

from edgectx.checks.soak.flags import MAX_SLOWDOWN
from edgectx.checks.soak.growth import MIN_POINTS, Growth, Point, growth
from edgectx.core.chat import TurnData
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD, Kind
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import FailureCause, Sample
from edgectx.metrics import decode, ttft
from edgectx.metrics.metric import Metric
from edgectx.metrics.timings import Timing, timing_of
from edgectx.metrics.turn_ttft import TURN_TTFT
from edgectx.util.units import MIB

# However long a soak is, it has about this many rounds. That bounds its samples and its report.
_ROUNDS = 32
# The first rounds are short, so that a board which heats up within a minute is seen before it has.
_FIRST_ROUND_S = 1.0
# A slowdown counts once it has lasted this long.
_STEADY_S = 30.0
# An allocator takes memory in pieces of this size. The system's available memory moves with every process.
_NOISE_BYTES, _SYSTEM_NOISE_BYTES = MIB, 32 * MIB
_DURING = "during the soak"
_SPEEDS = {
    "decode_tps": decode.METRIC,
    "turn_ttft_s": TURN_TTFT,
    "early_decode_tps": decode.METRIC,
    "early_ttft_s": TURN_TTFT,
}


class Round(StepData):
    refused: NotRequired[str]
    seconds: float
    conversations: int
    requests: int
    # Medians of the round's turns. A conversation's first turn has no part in the two of TTFT.
    turn_ttft_s: float | None
    worst_ttft_s: float | None
    decode_tps: float | None
    late_decode_tps: float | None
    # The best of the round's first few turns.
    early_ttft_s: float | None
    early_decode_tps: float | None
    # Of llama-server's cache of earlier prompts: `bytes` and `limit_bytes`.
    prompt_cache: NotRequired[Json | None]
    trace: list[list[float | None]]


ROUND = Kind[Round]("soak", "soaking", follow_up=True, during=_DURING)
# One short prompt before and after the rounds; and at the very end, one that fills the length.
BEFORE = Kind[TurnData]("soak_before", "soaking", follow_up=True, during=_DURING)
# Of a server that gives no probabilities: whether it repeats itself word for word.
AGAIN = Kind[TurnData]("soak_again", "soaking", follow_up=True, during=_DURING)
AFTER = Kind[TurnData]("soak_after", "soaking", follow_up=True, during=_DURING)
FULL = Kind[TurnData]("soak_full", "timing a cold prompt after the soak", follow_up=True, during=_DURING)
KINDS = (ROUND, BEFORE, AGAIN, AFTER, FULL)


@dataclass(frozen=True)
class Slowdown:
    metric: Metric
    start: float
    end: float
    share: float


def _slowdown(first: Sequence[Round], last: Sequence[Round]) -> Slowdown | None:
    """The best round of each: other work can only slow a round, and heat slows them all."""
    found = []
    for name, metric in _SPEEDS.items():
        best = min if metric.more_is_worse else max
        start, end = (
            best(filter(None, (cast(Json, e)[name] for e in part)), default=0.0) for part in (first, last)
        )
        if start and end:
            # A change that is smaller than the scheduler's doing is none.
            moved = metric.is_beyond(end, metric.worst_tolerated(start, 0))
            found.append(
                Slowdown(metric, start, end, 1 - min(start, end) / max(start, end) if moved else 0.0)
            )
    return max(found, key=lambda each: each.share, default=None)


def _lasting(rounds: Sequence[Round], seconds: float) -> list[Round]:
    """The first ones, as many as it takes to fill this time."""
    before = accumulate((each["seconds"] for each in rounds), initial=0.0)
    return [each for each, begun_s in zip(rounds, before, strict=False) if begun_s < seconds]


class Soak:
    """It is of one living engine, so after a lost job it begins again."""

    def __init__(self, index: SampleIndex, length: int) -> None:
        self.index, self.length, self._asked_s = index, length, index.settings.soak or 0.0
        own = [s for s in index.samples if s.kind in KINDS and s.target.length == length]
        begun = max((at for at, sample in enumerate(own) if sample.kind is BEFORE), default=0)
        self.samples = own[begun:]
        self._killed = sum(sample.death is FailureCause.KILLED for sample in own)
        self.is_open = bool(own) and own[-1] is index.samples[-1] and own[-1].measured
        ended = [sample for sample in self.samples if sample.measured]
        self.refused: str | None = next((s.data["refused"] for s in ended if "refused" in s.data), None)
        self._answered = [sample for sample in ended if "refused" not in sample.data]
        self.rounds = [cast(Round, sample.data) for sample in self._answered if sample.kind is ROUND]
        self.seconds = sum(each["seconds"] for each in self.rounds)
        self.requests = sum(each["requests"] for each in self.rounds)

    def turn(self, kind: Kind[TurnData]) -> TurnData | None:
        return next(
            (cast(TurnData, sample.data) for sample in self._answered[::-1] if sample.kind is kind), None
        )

    @property
    def death(self) -> Sample | None:
        """A second try might take hours to die again, so only a kill from outside gets one."""
        last = self.samples[-1] if self.samples and self.samples[-1].died else None
        return None if last and last.death is FailureCause.KILLED and self._killed < 2 else last

    def _points(self, held: list[int]) -> list[Point]:
        """Without what the server says that its bounded cache of prompts holds."""
        caches = (each.get("prompt_cache") or {} for each in self.rounds)
        rest = (
            one - (c["bytes"] if c.get("limit_bytes") else 0) for one, c in zip(held, caches, strict=True)
        )
        return list(zip(accumulate(each["requests"] for each in self.rounds), rest, strict=True))

    @cached_property
    def growth(self) -> Growth | None:
        """Of the engine's process; or of the system, where a GPU or an NPU may hold memory outside it."""
        loads = [s.data for s in self.index.follow_ups.samples if s.kind is LOAD and s.measured]
        outside = self.index.settings.runtime.gpu_layers or any(load.get("device_memory") for load in loads)
        found = []
        if seen := all("memory" in each for each in self.rounds):
            held = [each["memory"]["held_bytes"] for each in self.rounds]
            found.append(growth(self._points(held), _NOISE_BYTES))
        available = [each["trace"][-1][2] for each in self.rounds if each.get("trace")]
        if (outside or not seen) and len(available) == len(self.rounds) and None not in available:
            lost = [-int(each or 0) * MIB for each in available]
            found.append(growth(self._points(lost), _SYSTEM_NOISE_BYTES))
        return max(
            filter(None, found),
            key=lambda each: (each.is_steady, each.keeps_rising, each.is_rising),
            default=None,
        )

    @property
    def leak(self) -> Growth | None:
        """Growth that is slowing is a leak too, if it has not stopped by the time the soak has to."""
        return self.growth if self.growth and self.growth.keeps_rising else None

    @cached_property
    def _start(self) -> list[Round]:
        return _lasting(self.rounds[:-1], min(_STEADY_S, self._asked_s / 4))

    @cached_property
    def slowdown(self) -> Slowdown | None:
        later = self.rounds[len(self._start) :]
        last = max(_lasting(later[::-1], min(_STEADY_S, self._asked_s)), later[-2:], key=len)
        return _slowdown(self._start, last)

    def _is_over_the_limit(self, slowdown: Slowdown | None) -> bool:
        return bool(slowdown and slowdown.share > MAX_SLOWDOWN.of(self.index.settings))

    @property
    def is_slower(self) -> bool:
        return self._is_over_the_limit(self.slowdown)

    def timing(self, number: int) -> Timing[Round]:
        return timing_of(self.index, ROUND, self.rounds[number])

    @cached_property
    def _breaches(self) -> list[tuple[Metric, float] | None]:
        """For each round, the limit that it broke, and its figure."""
        settings = self.index.settings

        def breach(each: Round) -> tuple[Metric, float] | None:
            for metric, value in (
                (TURN_TTFT, each["worst_ttft_s"]),
                (decode.METRIC, each["late_decode_tps"]),
            ):
                if value and (limit := metric.limit_in(settings)) and metric.is_beyond(value, limit):
                    return metric, value
            return None

        return list(map(breach, self.rounds))

    @property
    def breach(self) -> tuple[int, Metric, float] | None:
        """The first round that broke a limit. One that was disturbed counts if the next breaks it too."""
        for number, (one, following) in enumerate(pairwise([*self._breaches, None])):
            if one and (following or not self.timing(number).disturbed):
                return number, *one
        return None

    @property
    def _is_in_doubt(self) -> bool:
        rising = self.growth and self.growth.is_rising and not self.growth.is_steady
        ends_slowly = self._is_over_the_limit(_slowdown(self._start, self.rounds[-1:]))
        has_lasted = self.is_slower and not self.timing(-1).disturbed
        return bool(rising or (ends_slowly and not has_lasted))

    @property
    def next_round_s(self) -> float | None:
        """None once it has gone on long enough. A result that is in doubt gets up to twice the time."""
        asked_s = self._asked_s
        times = 2 if self._is_in_doubt else 1
        if (
            self.seconds >= times * asked_s
            and len(self.rounds) >= times * MIN_POINTS
            and not self._breaches[-1]
        ):
            return None
        return min(asked_s / _ROUNDS, max(_FIRST_ROUND_S, self.seconds / 2))

    @property
    def _needs_a_cold_timing(self) -> bool:
        """One that was disturbed, and would fail the soak, is taken once more."""
        limit_s, full = ttft.MAX_TTFT.of(self.index.settings), self.turn(FULL)
        if not (limit_s and full):
            return bool(limit_s)
        is_first = sum(sample.kind is FULL for sample in self.samples) == 1
        return is_first and full["ttft_s"] > limit_s and timing_of(self.index, FULL, full).disturbed

    @property
    def next_kind(self) -> Kind[Round] | Kind[TurnData] | None:
        if self.death or self.refused or self.breach:
            return None
        kind: Kind[Round] | Kind[TurnData] | None = None
        if (before := self.turn(BEFORE)) and "places" not in before and not self.turn(AGAIN):
            kind = AGAIN
        elif self.next_round_s is not None:
            kind = ROUND
        elif not self.turn(AFTER):
            kind = AFTER
        elif self._needs_a_cold_timing:
            kind = FULL
        return kind if self.is_open or kind is None else BEFORE
