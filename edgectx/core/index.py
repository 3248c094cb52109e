"""A run's samples, arranged for the questions that are asked of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from edgectx.checks.needle.scoring import needle_scores
from edgectx.checks.perplexity.scoring import perplexity
from edgectx.core.samples import CONTROL_KINDS, CONTROLS, FailureCause, Json, Kind, Plan, Sample, Target
from edgectx.core.settings import Settings

# The work that the product itself would do. Other kinds hold logits, which are edgectx's own burden.
PRODUCT_KINDS = (Kind.LOAD, Kind.PREFILL, Kind.ANSWER)
TRIES = 2
OUT_OF_MEMORY = (FailureCause.OOM, FailureCause.ALLOC)
# A second try would end the same way.
FINAL_DEATHS = (*OUT_OF_MEMORY, FailureCause.REFUSED)


@dataclass(frozen=True)
class SampleIndex:
    settings: Settings
    plan: Plan
    samples: Sequence[Sample]

    @property
    def product_kinds(self) -> tuple[Kind, ...]:
        """A server is asked for needles and proofs by plain chat requests, as the product could be."""
        return (*PRODUCT_KINDS, Kind.WITNESS, Kind.NEEDLE) if self.plan.server else PRODUCT_KINDS

    def of(self, target: Target, *kinds: Kind) -> list[Sample]:
        """Deaths included; controls left out."""
        return [
            sample
            for sample in self.samples
            if sample.target == target
            and (sample.kind in kinds if kinds else sample.kind not in CONTROL_KINDS)
        ]

    def is_cold(self, target: Target) -> bool:
        return any(sample.cold for sample in self.of(target, Kind.PREFILL) if not sample.death)

    def results(self, target: Target, kind: Kind) -> list[Json]:
        """Once a length has been run cold, nothing from a shared pass speaks for it."""
        cold = self.is_cold(target)
        return [s.data for s in self.of(target, kind) if not s.death and (s.cold or not cold)]

    def latest(self, target: Target, kind: Kind) -> Json | None:
        results = self.results(target, kind)
        return results[-1] if results else None

    @property
    def targets(self) -> list[Target]:
        """Those asked for, and those that the search has touched."""
        touched = {
            s.target
            for s in self.samples
            if s.kind not in CONTROL_KINDS and s.target.case != CONTROLS and not s.of_an_exam
        }
        return sorted(touched | set(self.plan.targets))

    @property
    def checks(self) -> list[str]:
        return [check for check in self.settings.checks if check not in self.plan.impossible]

    def beyond_claim(self, target: Target) -> bool:
        claimed = self.plan.claimed_context
        return claimed is not None and target.length > claimed and not self.settings.beyond_claimed

    def _controls(self, kind: Kind) -> list[Sample]:
        return [
            sample
            for sample in self.samples
            if sample.kind is kind and not sample.death and "unmeasured" not in sample.data
        ]

    def perplexity_control(self, target: Target) -> Json | None:
        controls = self._controls(Kind.PERPLEXITY_CONTROL)
        return next((s.data for s in controls if not target.case or s.target.case == target.case), None)

    def insane_control(self, target: Target) -> str | None:
        control = self.perplexity_control(target)
        return None if control is None else self.unlike_language(perplexity(control))

    def unlike_language(self, value: float | None) -> str | None:
        """Garbage has a ratio of 1, so a control's perplexity must itself be sane."""
        most = self.settings.thresholds.max_control_perplexity * self.plan.vocab_size
        if value is None:
            return "even at a short length, the model's output is not finite"
        if value > most:
            return (
                f"even at a short length, perplexity is {value:.4g}, above the {most:.4g} of a working model"
            )
        return None

    @property
    def needle_controls(self) -> dict[int, float]:
        controls = self._controls(Kind.NEEDLE_CONTROL)
        return {number: score for s in controls for number, score in needle_scores(s.data).items()}

    def weak_needle_control(self, control: float | None = None) -> str | None:
        """Of this control, or else of all needles so far."""
        if control is None and (controls := self.needle_controls):
            control = fmean(controls.values())
        least = self.settings.thresholds.min_needle_control
        if control is not None and control < least:
            return f"even at a short length the model scores {control:.0%}, under the {least:.0%} needed"
        return None

    @property
    def wrong_end_of_turn(self) -> str | None:
        """Of the engines that stop where llama.cpp does. Other servers have stop words of their own."""
        if not (token := self.plan.unheeded_end_of_turn) or not self.has_quality_checks:
            return None
        servers = {s.data.get("effective", {}).get("server") for s in self.samples if s.kind is Kind.LOAD}
        if self.plan.server and "llama-server" not in servers:
            return None
        return f"the chat template ends an answer with {token}, which the model's header does not stop at"

    @property
    def has_quality_checks(self) -> bool:
        return bool(self.settings.checks or self.settings.tasks or self.plan.exams)

    @property
    def controls_died(self) -> str | None:
        deaths = [
            sample
            for sample in self.samples
            if sample.death not in (None, FailureCause.GONE)
            and (sample.kind in CONTROL_KINDS or sample.target.case == CONTROLS)
        ]
        for death in deaths:
            if sum((other.target, other.kind) == (death.target, death.kind) for other in deaths) >= TRIES:
                return f"the controls could not be run: {death.data['detail']}"
        return None

    @property
    def hopeless(self) -> bool:
        """Whether the model or the controls already show that no built prompt of any length can pass."""
        return not self.plan.own_prompts and bool(
            self.insane_control(Target(0)) or self.weak_needle_control() or self.wrong_end_of_turn
        )
