"""A run's samples so far, arranged for the questions that checks, metrics and the search ask of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from edgectx.core.follow_ups import FollowUps
from edgectx.core.kinds import ANSWER, PREFILL, Data, Kind, Work
from edgectx.core.plan import Capability, Plan
from edgectx.core.results import LengthResult
from edgectx.core.samples import TRIES, Sample, Target

if TYPE_CHECKING:
    # pydantic is slow to load, and `--help` imports this module.
    from edgectx.core.settings import Settings


@dataclass(frozen=True)
class SampleIndex:
    settings: "Settings"
    plan: Plan
    samples: tuple[Sample, ...]
    # For the follow-ups: the rows of the timed prompts alone, and the largest length that passes in them.
    timed_rows: Sequence[LengthResult] = ()
    top: int = 0

    def is_request(self, kind: Kind[Any]) -> bool:
        """True if a step of this kind is work that the product could ask of this engine."""
        asked = kind.work is Work.EITHER and not self.plan.can(Capability.LOGITS)
        return asked or kind.work is Work.REQUEST

    @cached_property
    def _by_target(self) -> dict[Target, list[Sample]]:
        found = defaultdict(list)
        for sample in self.samples:
            if not sample.control:
                found[sample.target].append(sample)
        return dict(found)

    @cached_property
    def follow_ups(self) -> FollowUps:
        return FollowUps(self.samples, self.is_request, self.settings.budget)

    def of(self, target: Target, *kinds: Kind[Any]) -> list[Sample]:
        """The target's samples of these kinds, or of any. Deaths are included, and controls are not."""
        return [sample for sample in self._by_target.get(target, ()) if not kinds or sample.kind in kinds]

    def is_cold(self, target: Target) -> bool:
        return any(sample.cold for sample in self.of(target, PREFILL) if not sample.death)

    def finished(self, target: Target, kind: Kind[Any]) -> list[Sample]:
        """The steps that did not die. Once a length has been run cold, a shared pass no longer counts."""
        cold = self.is_cold(target)
        return [s for s in self.of(target, kind) if not s.death and (s.cold or not cold)]

    def a_shorter_length_works(self, target: Target) -> bool:
        return any(self.finished(other, ANSWER) for other in self.targets if other.length < target.length)

    def results(self, target: Target, kind: Kind[Data]) -> list[Data]:
        return [cast(Data, sample.data) for sample in self.finished(target, kind) if sample.measured]

    def latest(self, target: Target, kind: Kind[Data]) -> Data | None:
        results = self.results(target, kind)
        return results[-1] if results else None

    def everywhere(self, kind: Kind[Data], case: str = "") -> list[Data]:
        """What was measured of this kind at any length, controls included; of one case, if that is given."""
        chosen = (s for s in self.samples if s.kind is kind and case in ("", s.target.case))
        return [cast(Data, sample.data) for sample in chosen if sample.measured]

    @cached_property
    def targets(self) -> list[Target]:
        """Those asked for, and those that the search has touched."""
        touched = {s.target for s in self.samples if not (s.control or s.follow_up)}
        return sorted(touched | set(self.plan.targets))

    def beyond_claim(self, target: Target) -> bool:
        claimed = self.plan.claimed_context
        return claimed is not None and target.length > claimed and not self.settings.beyond_claimed

    @property
    def has_quality_checks(self) -> bool:
        return bool(self.settings.checks or self.settings.tasks or self.plan.exams)

    @cached_property
    def controls_died(self) -> str | None:
        deaths = [sample for sample in self.samples if sample.died and sample.control]
        for death in deaths:
            if sum((other.target, other.kind) == (death.target, death.kind) for other in deaths) >= TRIES:
                return f"the controls could not be run: {death.detail}"
        return None
