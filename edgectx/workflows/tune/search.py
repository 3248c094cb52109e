"""The search for a required length. The cheapest evidence comes first: the header, a probe, then the gate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from edgectx.workflows.tune.forecast import CURABLE, SPEED, Forecast
from edgectx.workflows.tune.space import Candidate, Space

Stage = Literal["forecast", "probe", "gate", "run"]
# With this much to spare, no other speed setting is looked for.
COMFORTABLE = 0.85
# Less than this is noise.
_MIN_GAIN = 0.03


@dataclass(frozen=True)
class Attempt:
    candidate: Candidate
    stage: Stage
    forecast: Forecast
    passed: bool = False
    error: str | None = None
    run_id: str | None = None
    # KL divergence from the first model given, or from --reference.
    kl: float | None = None
    # The length that its figures are for: the required one, or else the most that it reaches.
    context: int | None = None
    limited_by: tuple[str, ...] = ()

    @property
    def ratio_to_limit(self) -> float:
        return math.inf if self.error else self.forecast.ratio_to_limit


class Bench(Protocol):
    # False where no limit is set that a probe could speak to.
    wants_probes: bool

    def can_run(self, candidate: Candidate) -> bool: ...
    def thread_counts(self) -> Sequence[int | None]: ...
    def forecast(self, candidate: Candidate) -> Attempt: ...
    def probe(self, candidate: Candidate) -> Attempt: ...
    def gate(self, candidate: Candidate, expected: Forecast) -> Attempt: ...


@dataclass
class Search:
    space: Space
    bench: Bench
    # The last word on each candidate, in the order they were first tried.
    attempts: dict[Candidate, Attempt] = field(default_factory=dict)
    _probes: dict[Candidate, Attempt] = field(default_factory=dict)

    def _note(self, attempt: Attempt) -> Attempt:
        self.attempts[attempt.candidate] = attempt
        return attempt

    def _probe(self, candidate: Candidate) -> Attempt:
        if candidate not in self._probes:
            on_paper = self.bench.forecast(candidate)
            self._probes[candidate] = self._note(
                on_paper if on_paper.forecast.hopeless else self.bench.probe(candidate)
            )
        return self._probes[candidate]

    def _changes(self, wants_speed: bool) -> Iterator[dict[str, Any]]:
        yield from ({"flash_attn": on} for on in self.space.flash_attn)
        if wants_speed:
            counts = self.space.threads or self.bench.thread_counts()
            yield from ({"threads": count, "threads_batch": None} for count in counts if len(counts) > 1)
        yield from ({"ubatch": size} for size in self.space.ubatches)
        yield from ({"mmproj_offload": on} for on in self.space.mmproj_offload)

    def _improve(self, best: Attempt, wants_speed: bool, enough: float) -> Attempt:
        """One setting at a time, keeping each change that helps."""
        for change in self._changes(wants_speed):
            if best.ratio_to_limit <= enough:
                break
            if self.bench.can_run(other := best.candidate.having(**change)):
                tried = self._probe(other)
                best = tried if tried.ratio_to_limit < best.ratio_to_limit * (1 - _MIN_GAIN) else best
        return best

    def _start(self, candidate: Candidate) -> Attempt | None:
        """The least changed form of it that the engine takes and the header allows; or else the nearest."""
        forms = [candidate, *(candidate.having(flash_attn=on) for on in self.space.flash_attn)]
        forms += [form.having(ubatch=size) for form in forms for size in self.space.ubatches]
        forecasts = [self.bench.forecast(form) for form in forms if self.bench.can_run(form)]
        hopeful = (each for each in forecasts if not each.forecast.hopeless)
        return next(hopeful, min(forecasts, key=lambda each: each.ratio_to_limit, default=None))

    def _try_group(self, best: Attempt) -> Attempt:
        if self.bench.wants_probes:
            best = self._probe(best.candidate)
            slow = best.forecast.speed_ratio > COMFORTABLE
            best = self._improve(best, slow, COMFORTABLE if slow else 1)
            if best.error or best.forecast.hopeless:
                return best
        gate = self._note(self.bench.gate(best.candidate, best.forecast))
        failed = set(gate.limited_by or gate.forecast.over)
        if gate.passed or gate.error or not (self.bench.wants_probes and failed <= CURABLE):
            return gate
        # The probe was too hopeful, so the settings that it spared are tried after all.
        better = self._improve(best, bool(failed & SPEED), 0)
        return gate if better is best else self._note(self.bench.gate(better.candidate, better.forecast))

    def run(self) -> Attempt | None:
        """The first candidate that passes the gate."""
        runtime = self.space.base
        for model, cache in self.space.groups():
            if (start := self._start(Candidate(model, runtime).having(**cache))) is None:
                continue
            if self._note(start).forecast.hopeless:
                continue
            if (last := self._try_group(start)).passed:
                return last
            # What suits this board is likely to suit the next group too.
            runtime = last.candidate.runtime
        return None

    @property
    def closest(self) -> Attempt | None:
        """What failed a quality check, or died, is not close."""
        finite = [attempt for attempt in self.attempts.values() if math.isfinite(attempt.ratio_to_limit)]
        return min(finite, key=lambda attempt: attempt.ratio_to_limit, default=None)
