"""The samples that were taken after the timed prompts: what is settled, and what has killed the engine."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from edgectx.core.kinds import LOAD, Kind, Work
from edgectx.core.samples import FINAL_DEATHS, FOLLOW_UPS, TRIES, FailureCause, Sample, Target


def _last_attempt(attempts: Sequence[Sample]) -> Sample | None:
    """The attempt after which no other is made, if it has been made."""
    if not attempts:
        return None
    last = attempts[-1]
    # Scoring holds logits, and is tried again with fewer of them.
    final = last.death in FINAL_DEATHS and last.kind.work is not Work.SCORING
    tries = attempts[-TRIES:]
    return last if not last.death or final or (len(tries) == TRIES and all(s.death for s in tries)) else None


class FollowUps:
    def __init__(
        self, samples: Sequence[Sample], is_request: Callable[[Kind[Any]], bool], budget_s: float | None
    ) -> None:
        self._deaths = [sample for sample in samples if sample.died]
        self._is_request = is_request
        self.samples = [s for s in samples if s.follow_up and s.death is not FailureCause.GONE]
        self._attempts: dict[tuple[str, Target], list[Sample]] = defaultdict(list)
        for sample in self.samples:
            self._attempts[sample.kind, sample.target].append(sample)
        requests = (sample.data.get("conditions") or {} for sample in self.samples if is_request(sample.kind))
        spent_s = [conditions.get("elapsed_s", 0.0) for conditions in requests]
        # True if one more request, as slow as the slowest, would overrun the budget.
        self.out_of_time = budget_s is not None and sum(spent_s) + max(spent_s, default=0.0) > budget_s

    def outcome(self, kind: Kind[Any], target: Target) -> Sample | None:
        """None for what is still to be asked. It is a death if the step is not to be tried again."""
        return _last_attempt(self._attempts.get((kind, target), ()))

    def cannot_load(self, length: int) -> Sample | None:
        outcome = self.outcome(LOAD, Target(length, FOLLOW_UPS))
        return outcome if outcome and outcome.death else None

    def deaths(self, length: int) -> list[Sample]:
        return [sample for sample in self.samples if sample.death and sample.target.length == length]

    def fatal(self, length: int, *, of_controls: bool = False) -> Sample | None:
        """The death that fails this length, or else its controls. A refused request is no death."""
        deaths = [
            sample
            for sample in self._deaths
            if sample.target.length == length
            and sample.kind.control == of_controls
            and self._is_request(sample.kind)
        ]
        outcomes = (self.outcome(death.kind, death.target) for death in deaths if death.kind.follow_up)
        for_good = (each for each in outcomes if each and each.death not in (None, FailureCause.REFUSED))
        if death := next(for_good, None) or self.cannot_load(length):
            return death
        # Counted over all the requests: an engine that dies on each second one survives every retry.
        crashes = [s for s in deaths if s.cold and s.death not in FINAL_DEATHS]
        crashes = [s for s in crashes if s.follow_up or not of_controls]
        last = next((sample for sample in reversed(crashes) if sample.follow_up), None)
        if last is None or len(crashes) < TRIES:
            return None
        return replace(
            last, data=last.data | {"detail": f"{last.detail}, for the second time at this length"}
        )

    @property
    def lengths(self) -> set[int]:
        """The lengths at which a request was made."""
        asked = (s for s in self.samples if s.kind.follow_up and not s.kind.control)
        return {sample.target.length for sample in asked if self._is_request(sample.kind)}
