"""Retrieval: names planted over a length's whole depth, against the same names at a short length."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from edgectx.checks.check import Check, Prober
from edgectx.checks.needle import report
from edgectx.checks.needle.flags import MIN_CONTROL, MIN_RATIO, TOLERANCE
from edgectx.checks.needle.scoring import NEEDLE, NEEDLE_CONTROL, NeedleData, compare, needle_scores
from edgectx.core.blocks import Section
from edgectx.core.index import SampleIndex
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target, Unmeasured
from edgectx.metrics.score import Score

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

MAX_NEEDLES = 60
# Twelve needles a round reach sixty in five, and a round that doesn't fit adds none.
_MAX_ROUNDS = 5


class _Figure(Score):
    chart, tolerance, ratio_limit = "Needles, as a ratio to their control", TOLERANCE, MIN_RATIO

    def ratio(self, row: LengthResult) -> float | None:
        return (row.needles or {}).get("ratio")

    def paired(self, index: SampleIndex, row: LengthResult) -> dict[Any, float]:
        return {needle["name"]: needle["score"] for needle in (row.needles or {}).get("each", ())}


def _controls(index: SampleIndex) -> dict[int, float]:
    scored = (needle_scores(data) for data in index.everywhere(NEEDLE_CONTROL))
    return {number: score for each in scored for number, score in each.items()}


def _too_weak(index: SampleIndex, control: float) -> str | None:
    if control < (least := MIN_CONTROL.of(index.settings)):
        return f"even at a short length the model scores {control:.0%}, under the {least:.0%} needed"
    return None


def _each(rounds: Sequence[NeedleData], scores: dict[int, float], controls: dict[int, float]) -> list[Json]:
    answers = {
        needle["number"]: {"answer": answer}
        for each in rounds
        for needle, answer in zip(each["needles"], each.get("answers", ()), strict=False)
    }
    return [
        {
            "name": n["name"],
            "depth": n["depth"],
            "score": scores[n["number"]],
            "control": controls[n["number"]],
        }
        | answers.get(n["number"], {})
        for n in sorted((n for each in rounds for n in each["needles"]), key=lambda needle: needle["depth"])
    ]


class Needles(Check):
    name, default = "needle", True
    kinds, metrics, limits = (NEEDLE, NEEDLE_CONTROL), (_Figure("needle"),), (MIN_RATIO,)
    from_a_shared_pass = shows_answer = True

    def prepare(self, inputs: "RunInputs") -> Prober | Unmeasured:
        from edgectx.checks.needle.quiz import QuizProber
        from edgectx.checks.needle.recall import RecallProber
        from edgectx.prompting.chat_prompts import ChatPrompts
        from edgectx.prompting.token_prompts import TokenPrompts

        if isinstance(inputs.workload, TokenPrompts):
            return QuizProber(inputs.workload)
        if isinstance(inputs.workload, ChatPrompts):
            return RecallProber(inputs.workload, inputs.plan)
        return Unmeasured("--prompt runs your text unchanged; give it as --corpus for needles")

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        return bool((controls := _controls(index)) and _too_weak(index, fmean(controls.values())))

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        needed = super().pending(index, target)
        return () if needed and self.rules_out_every_length(index) else needed

    def _has_a_sound_control(self, index: SampleIndex, row: LengthResult, control: float) -> bool:
        if reason := _too_weak(index, control):
            made = (name for name in index.settings.checks if name not in index.plan.impossible)
            others = (
                ",".join([*(name for name in made if name != self.name), *index.settings.tasks]) or "none"
            )
            row.controls[self.name], row.unmeasured[self.name] = control, reason
            row.fail(
                self.name, f"{reason}; if this model never could, leave needles out with --checks {others}"
            )
        return reason is None

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        controls, rounds = _controls(index), index.results(row.target, NEEDLE)
        if (controls and not self._has_a_sound_control(index, row, fmean(controls.values()))) or not rounds:
            return
        scores = {number: score for each in rounds for number, score in needle_scores(each).items()}
        retrieval = compare(scores, controls)
        if not self._has_a_sound_control(index, row, retrieval.control):
            return
        row.controls[self.name], row.scores[self.name] = retrieval.control, retrieval.score
        row.needles = {
            "ratio": retrieval.ratio,
            "interval": [retrieval.low, retrieval.high],
            "rounds": len(index.finished(row.target, NEEDLE)),
            "each": _each(rounds, scores, controls),
        }
        if retrieval.ratio < (least := MIN_RATIO.of(index.settings)):
            row.fail(self.name, f"{retrieval.ratio:.1%} of the control is under the floor of {least:.0%}")
        if retrieval.low < least < retrieval.high:
            row.marginal.append(self.name)

    def second_look(self, index: SampleIndex, row: LengthResult) -> Probe | None:
        """Asks for other needles, in another prompt of this length."""
        if self.name not in row.marginal or not row.needles:
            return None
        rounds, wanted = row.needles["rounds"], MAX_NEEDLES - len(row.needles["each"])
        return Probe(NEEDLE, row.target, (rounds, wanted)) if wanted > 0 and rounds < _MAX_ROUNDS else None

    def notes(self, result: Result) -> Iterable[str]:
        return report.decisions(result)

    def sections(self, result: Result) -> Iterable[Section]:
        return report.sections(result)

    def flips(self, one: LengthResult, other: LengthResult) -> Iterable[tuple[str, Any, Any]]:
        return report.flips(one, other)


CHECK = Needles()
