"""The search for the most context. Probes rank the candidates, and only a full run can give one a length."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Protocol

from edgectx.util.units import LENGTH_STEP, round_down_length
from edgectx.workflows.tune.forecast import CURABLE, LIMITED, Forecast
from edgectx.workflows.tune.search import COMFORTABLE, Attempt
from edgectx.workflows.tune.space import Candidate, Space

# Three batches show how a token's cost grows with depth.
_PROBE, _PROBE_SHARE, _SHORTEST = 1536, 0.25, 512
# A thread count that is this many times slower than another is not tried again.
_SLOWER = 1.15
# The most that a smaller batch, and a larger one, is expected to save beyond a forecast's doubt, as a factor.
_SMALLER_BATCH_GAIN, _LARGER_BATCH_GAIN = 1.15, 2.0
# A rival that is forecast this far ahead is run without a probe at the leader's length.
_FAR_AHEAD = 1.25
# Any other failure lies in the model's answers, or in an engine's fixed context.
_OF_THE_SETTINGS = CURABLE | LIMITED.keys() | {"crash", "timeout", "fidelity"}
_FULL_CACHES = ("f16", "bf16", "f32")


class Bench(Protocol):
    def can_run(self, candidate: Candidate) -> bool: ...
    def thread_counts(self) -> Sequence[int | None]: ...
    def longest(self, candidate: Candidate) -> int: ...
    def expect(self, candidate: Candidate, length: int) -> Forecast: ...
    def probe_at(self, candidate: Candidate, length: int, *, within_limits: bool = False) -> Attempt: ...
    def run_up_to(self, candidate: Candidate, length: int) -> Attempt: ...


@dataclass
class ReachSearch:
    space: Space
    bench: Bench
    _probes: dict[Candidate, Attempt] = field(default_factory=dict)
    _runs: dict[Candidate, Attempt] = field(default_factory=dict)
    # The length at which a candidate's probe broke a limit, and the longest at which it kept them all.
    _lost_at: dict[Candidate, int] = field(default_factory=dict)
    _held_at: dict[Candidate, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A group is a model and a cache. They come in the order of preference.
        self._groups = [
            Candidate(model, self.space.base).having(**each) for model, each in self.space.groups()
        ]

    def _rank(self, candidate: Candidate) -> int:
        return [each.group for each in self._groups].index(candidate.group)

    def _barrier(self, candidate: Candidate) -> Attempt | None:
        """The run that shows how far this candidate's answers hold: a smaller cache can't mend them."""

        def bars(run: Attempt) -> bool:
            same, other = run.candidate.group == candidate.group, run.candidate
            is_better = other.group[:2] == candidate.group[:2] and other.cache in _FULL_CACHES
            return (same or is_better) and bool(
                set(run.limited_by) - _OF_THE_SETTINGS or (same and run.error)
            )

        return min(filter(bars, self._runs.values()), key=lambda run: run.context or 0, default=None)

    def _bound(self, candidate: Candidate) -> int:
        longest, barrier = self.bench.longest(candidate), self._barrier(candidate)
        longest = min(longest, self._lost_at.get(candidate, longest + LENGTH_STEP) - LENGTH_STEP)
        return min(longest, barrier.context or 0) if barrier else longest

    def _largest(self, candidate: Candidate, fails: Callable[[Forecast], bool]) -> int:
        lengths = range(LENGTH_STEP, self._bound(candidate) + 1, LENGTH_STEP)
        return LENGTH_STEP * bisect_left(lengths, True, key=lambda n: fails(self.bench.expect(candidate, n)))

    def _likely(self, candidate: Candidate) -> int:
        return self._largest(candidate, lambda forecast: forecast.ratio_to_limit > 1)

    def _promise(self, candidate: Candidate) -> tuple[int, int, float]:
        """Of two that reach as far, the one with the better answers comes first, and then the quicker."""
        likely = self._likely(candidate)
        speed_ratio = self.bench.expect(candidate, max(likely, _PROBE)).speed_ratio
        return likely, -self._rank(candidate), -speed_ratio

    def _sound(self) -> list[Candidate]:
        return [candidate for candidate, probe in self._probes.items() if not probe.error]

    @property
    def winner(self) -> Attempt | None:
        passed = (run for run in self._runs.values() if run.passed)
        return max(passed, key=lambda run: (run.context, -self._rank(run.candidate)), default=None)

    def _needed(self, candidate: Candidate, leader: Candidate | None, reach: int) -> int:
        """The length at which it would beat a leader that has this reach."""
        if leader is None or not reach:
            return min(_SHORTEST, self.bench.longest(candidate))
        return reach if self._rank(candidate) < self._rank(leader) else reach + LENGTH_STEP

    def _may_reach(self, candidate: Candidate, length: int) -> bool:
        return length <= self._bound(candidate) and not self.bench.expect(candidate, length).hopeless

    def _is_too_slow(self, candidate: Candidate, length: int) -> bool:
        """True if the same settings with another batch size were too slow for that to matter."""
        size = candidate.runtime.ubatch
        for other in (each for each in self._sound() if each.having(ubatch=size) == candidate):
            gain = _LARGER_BATCH_GAIN if size > other.runtime.ubatch else _SMALLER_BATCH_GAIN
            if self.bench.expect(other, length).best_speed_ratio > gain:
                return True
        return False

    def _is_known_slower(self, candidate: Candidate, than: Candidate) -> bool:
        """True if these threads have lost to the other's before, with whatever other settings."""
        sound = self._sound()
        pairs = ((each, each.with_threads_of(than)) for each in sound if each.threads == candidate.threads)
        speeds = (
            [self.bench.expect(c, _PROBE).speed_ratio for c in pair] for pair in pairs if pair[1] in sound
        )
        return any(own > other * _SLOWER for own, other in speeds)

    def _forms(self, group: Candidate, best: Candidate | None) -> Iterator[Candidate]:
        """The group's settings that are worth a thought, those nearest to the best so far first."""
        own = [each for each in self._sound() if each.group == group.group]
        start = max(own, key=self._promise) if own else group.with_speed_of(best or group)
        yield start
        if own and self.bench.expect(start, self._likely(start) + LENGTH_STEP).speed_ratio > COMFORTABLE:
            counts = self.space.threads or self.bench.thread_counts()
            others = (start.having(threads=count, threads_batch=None) for count in counts if len(counts) > 1)
            yield from (other for other in others if not self._is_known_slower(other, start))
        space, runtime = self.space, start.runtime
        for offload, flash_attn, ubatch in product(
            (runtime.mmproj_offload, *space.mmproj_offload),
            (runtime.flash_attn, *space.flash_attn),
            (runtime.ubatch, *space.ubatches),
        ):
            yield start.having(mmproj_offload=offload, flash_attn=flash_attn, ubatch=ubatch)

    def _next_probe(self) -> tuple[Candidate, int] | None:
        best = max(self._sound(), key=self._promise, default=None)
        leader, reach = (best, self._likely(best)) if best and not self._runs else self._standing()
        is_slow = best and self.bench.expect(best, reach + LENGTH_STEP).speed_ratio > COMFORTABLE
        length = max(_PROBE, round_down_length(reach * _PROBE_SHARE) if is_slow else 0)
        for form in (form for group in self._groups for form in self._forms(group, best)):
            needed = self._needed(form, leader, reach)
            is_open = form not in self._probes and self.bench.can_run(form)
            if is_open and self._may_reach(form, needed) and not self._is_too_slow(form, needed):
                return form, min(length, self._largest(form, lambda forecast: forecast.hopeless))
        return None

    def _standing(self) -> tuple[Candidate | None, int]:
        return (winner.candidate, winner.context or 0) if (winner := self.winner) else (None, 0)

    def _next_rival(self) -> tuple[Candidate, int] | None:
        """The most promising one that may yet beat the best run, and the length that it would need."""
        needs = {
            each: self._needed(each, *self._standing()) for each in self._sound() if each not in self._runs
        }
        rivals = [each for each, needed in needs.items() if self._may_reach(each, needed)]
        return (rival := max(rivals, key=self._promise), needs[rival]) if rivals else None

    def _challenge(self, rival: Candidate, length: int) -> None:
        self._probes[rival] = probe = self.bench.probe_at(rival, length, within_limits=True)
        (self._lost_at if probe.limited_by else self._held_at)[rival] = length

    def _run(self, candidate: Candidate) -> None:
        """Up to a length that should fail. A prompt that is too slow is stopped, so that costs little."""
        fits = self._largest(candidate, lambda forecast: bool(forecast.surely_over - {"ttft"}))
        longest = self.bench.longest(candidate)
        top = min(longest, min(fits, max(_PROBE, 2 * self._likely(candidate))) + LENGTH_STEP)
        run = self.bench.run_up_to(candidate, top)
        while run.passed and not run.limited_by and top < longest:
            further = self.bench.run_up_to(candidate, top := min(longest, 2 * top))
            if further.error:
                self._probes[candidate] = further
                break
            run = further
        self._runs[candidate] = run

    def run(self) -> Attempt | None:
        while True:
            if probe := self._next_probe():
                self._probes[probe[0]] = self.bench.probe_at(*probe)
            elif found := self._next_rival():
                rival, needed = found
                is_proven = self._held_at.get(rival, 0) >= needed or self._likely(rival) > needed * _FAR_AHEAD
                if self.winner and not is_proven:
                    self._challenge(rival, needed)
                else:
                    self._run(rival)
            else:
                return self.winner

    def _expected(self, attempt: Attempt) -> Attempt:
        """For a candidate without a run: its likely length, its figures there, and what would stop it."""
        candidate = attempt.candidate
        if attempt.error:
            return attempt
        likely, barrier = self._likely(candidate), self._barrier(candidate)
        beyond = self.bench.expect(candidate, max(likely + LENGTH_STEP, _SHORTEST))
        stops = tuple(beyond.over) or attempt.limited_by or (barrier.limited_by if barrier else ())
        return replace(
            attempt,
            context=likely or None,
            forecast=self.bench.expect(candidate, likely) if likely else beyond,
            limited_by=() if likely == self.bench.longest(candidate) else stops,
        )

    @property
    def attempts(self) -> list[Attempt]:
        """Every candidate that was tried, and one for each group that needed no board time."""
        best, rows = max(self._sound(), key=self._promise, default=None), []
        for group in self._groups:
            probes = [probe for candidate, probe in self._probes.items() if candidate.group == group.group]
            untried = [] if probes else list(filter(self.bench.can_run, self._forms(group, best)))
            probes += [Attempt(max(untried, key=self._likely), "forecast", Forecast())] if untried else []
            for probe in probes:
                run = self._runs.get(probe.candidate)
                rows += [run] if run else []
                rows += [self._expected(probe)] if probe.error or not run else []
        return rows
