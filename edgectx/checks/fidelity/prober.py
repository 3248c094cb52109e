"""Holds what the board scored against a reference.

It uses the perplexity check's prompts, and where that check is on, its very steps: the board then evaluates
nothing more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from edgectx.agent.distributions import WATCHED, unpack
from edgectx.checks.check import Check, Prober
from edgectx.checks.fidelity.divergence import divergence, from_a_list
from edgectx.checks.fidelity.file import REMEDY, FileReference
from edgectx.checks.fidelity.reference import FILE_REMEDY, HostReference, Job, Reading, Reference
from edgectx.checks.fidelity.sources import better_reference, file_of_the_same_model
from edgectx.checks.inputs import RunInputs
from edgectx.checks.needle.scoring import NEEDLE, needle_scores
from edgectx.checks.perplexity.prober import PerplexityProber, open_prober
from edgectx.checks.perplexity.scoring import PERPLEXITY, PERPLEXITY_CONTROL
from edgectx.core.index import SampleIndex
from edgectx.core.plan import Plan
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Control, Probe, Scoring, Span, StepContext
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target, Unmeasured
from edgectx.prompting.raw_text import retokenized
from edgectx.prompting.token_prompts import TokenPrompts
from edgectx.util.errors import InputError
from edgectx.util.units import LENGTH_STEP

# A needle counts as found from half of its name on.
_FOUND = 0.5


def _compared(name: str, scored: Json, reading: Reading, control: Reading) -> Json:
    """The sample's data. None stands for a token that the engine left out."""
    if None in scored.get("logprobs", ()):
        return {"kl": [], "finite": False}
    ours = unpack(reading.watched)
    kl: Sequence[float | None]
    if listed := scored.get("listed"):
        best, tokens = [each and each[0][0] for each in listed], np.reshape(control.chosen, (-1, WATCHED))
        kl = [
            from_a_list(ours[at], tokens[at].tolist(), dict(each)) if each else None
            for at, each in enumerate(listed)
        ]
    else:
        best = scored["best_tokens"]
        kl = divergence(ours, unpack(scored["watched"][name]), unpack(control.watched)).tolist()
    same = [
        one == other
        for one, other, known in zip(best, reading.best_tokens, kl, strict=True)
        if known is not None
    ]
    found = {"kl": [None if each is None else round(each, 6) for each in kl], "finite": True}
    found |= {"same_top": sum(same) / len(same), "lower_bound": bool(listed)}
    return found | ({"floor": control.floors[bool(listed)]} if control.floors else {})


@dataclass(frozen=True)
class _Comparison:
    prober: "DivergenceProber"
    target: Target
    job: Job

    @property
    def span(self) -> Span | None:
        return None if self.prober.rides_along else self.job.scoring.span

    def _on_the_board(self, context: StepContext) -> Json:
        scoring, name = self.job.scoring, self.prober.name
        watching = replace(scoring, watch={name: self.prober.watched(self.target)}, watch_suffices=True)
        if not self.prober.rides_along:
            return watching.send(context)
        kind, sha256 = (
            PERPLEXITY_CONTROL if scoring is self.job.control else PERPLEXITY,
            scoring.prompt.sha256,
        )
        steps = (s for s in reversed(context.index.samples) if s.kind is kind and not s.death)
        scored = next((s.data for s in steps if s.data.get("prompt_sha256") == sha256), None)
        if scored is None:
            return {"unmeasured": "the length had failed before its tokens were scored"}
        # An engine that can't score may still list its best tokens. And a run may be resumed on a host that
        # has more memory than when that step was taken.
        if not ("listed" in scored or name in scored.get("watched", ())):
            return watching.send(context)
        return {**scored, "evaluated": 0, "conditions": {"elapsed_s": 0.0}, "trace": None}

    def send(self, context: StepContext) -> Json:
        if self.prober.impossible:
            return {"unmeasured": self.prober.impossible.reason}
        if reason := self.prober.unmeasured_control(context.index, self.target):
            return {"unmeasured": reason}
        scored = self._on_the_board(context)
        spent = {name: scored[name] for name in ("evaluated", "conditions", "trace") if name in scored}
        if "death" in scored or "unmeasured" in scored:
            return scored
        if "listed" in scored and sum(map(bool, scored["listed"])) < 2:
            return spent | {"unmeasured": "the engine does not list its likeliest tokens"}
        job = self.prober.as_text(self.job) if scored.get("retokenized") else self.job
        is_control = self.job.scoring is self.job.control
        reading = self.prober.read(job, None if is_control else self.target, context)
        if isinstance(reading, Unmeasured):
            return spent | {"unmeasured": reading.reason}
        found = _compared(self.prober.name, scored, reading, self.prober.control_reading(self.target))
        flips = None if is_control else self.prober.flipped(context, self.target)
        return spent | found | {"prompt_sha256": self.job.scoring.prompt.sha256, "flipped": flips}


class DivergenceProber(Prober):
    def __init__(
        self,
        check: Check,
        inputs: RunInputs,
        scorings: PerplexityProber,
        reference: Reference,
        *,
        needles: bool,
    ) -> None:
        self.name, self._kinds, self._inputs = check.name, check.kinds, inputs
        self._scorings, self.reference = scorings, reference
        self._needles = inputs.earlier.get("needle") if needles else None
        self.rides_along = inputs.earlier.get("perplexity") is scorings
        self._control = cache(
            lambda case: scorings.control_scoring(next(t for t in self._asked if t.case == case))
        )
        self._asked = inputs.workload.targets
        # Set if the controls could not be read, without which no length can be.
        self.impossible: Unmeasured | None = None

    def _needle_job(self, target: Target) -> Job | None:
        asked = self._needles.request(Probe(NEEDLE, target)) if self._needles else None
        return Job(asked, None) if isinstance(asked, Scoring) else None

    def control_jobs(self) -> list[Job]:
        controls = filter(None, map(self._control, dict.fromkeys(target.case for target in self._asked)))
        return [Job(control, control) for control in controls]

    def jobs(self, targets: Sequence[Target]) -> Iterator[Job]:
        for target in targets:
            if isinstance(scoring := self._scorings.scoring(target), Scoring):
                yield Job(scoring, self._control(target.case))
                yield from filter(None, [self._needle_job(target)])

    def as_text(self, job: Job) -> Job:
        """The same job with the tokens that an engine finds in its text, where those are others."""
        scoring, tokenizer = job.scoring, self._inputs.template.tokenizer
        ours = scoring.prompt.tokens
        if not job.control or tokenizer.images_in(ours) or (theirs := retokenized(tokenizer, ours)) == ours:
            return job
        same = next((at for at, pair in enumerate(zip(ours, theirs, strict=False)) if len(set(pair)) > 1), 0)
        targets = tuple(range(len(theirs) - len(scoring.targets), len(theirs)))
        start = min(scoring.start, same, targets[0] - 1)
        return Job(Scoring(Prompt.whole(theirs), start, targets), job.control)

    def every_target(self) -> list[Target]:
        """Those that a search may come to, where they share one text; or else those asked for."""
        if not isinstance(self._inputs.workload, TokenPrompts):
            return list(self._asked)
        shortest = min(self._inputs.plan.floor, self._asked[0].length)
        return list(map(Target, range(shortest, self._asked[-1].length + 1, LENGTH_STEP)))

    def begin(self) -> None:
        """Reads the controls now, since they choose the tokens that the board is to report."""
        if isinstance(self.reference, FileReference):
            needed = (job for job in (*self.control_jobs(), *self.jobs(self._asked)) if job.control)
            if any(isinstance(self.reference.reading(job), Unmeasured) for job in needed):
                raise InputError(f"{self.reference.path} was made for other prompts.", REMEDY)
        self._inputs.progress.stage(
            f"Reading the controls with {self.reference.identity['name']} on the host"
        )
        try:
            self.reference.finish(self.control_jobs())
        except BaseException:
            self.close()
            raise
        readings = map(self.reference.reading, self.control_jobs())
        self.impossible = next((each for each in readings if isinstance(each, Unmeasured)), None)
        if self.rides_along and not self.impossible:
            self._scorings.watchers[self.name] = self.watched

    def control_reading(self, target: Target) -> Reading:
        control = self._control(target.case)
        assert control
        reading = self.reference.reading(Job(control, control))
        assert isinstance(reading, Reading)
        return reading

    def unmeasured_control(self, index: SampleIndex, target: Target) -> str | None:
        """An engine that could not be compared at the control is not made to try again at each length."""
        controls = (
            s for s in index.samples if s.kind is self._kinds[1] and target.case in ("", s.target.case)
        )
        return next((sample.unmeasured for sample in controls if sample.unmeasured), None)

    def watched(self, target: Target) -> Tokens:
        return self.control_reading(target).chosen

    def _start(self, target: Target) -> None:
        """With it come the lengths that share its text and that the search may want next."""
        self.reference.drop_above(target.length)
        shares = isinstance(self._inputs.workload, TokenPrompts) and target.length >= self._asked[0].length
        below = [each for each in self._asked if each <= target] if shares else []
        above = next((each for each in self._asked if each >= target), target)
        between = (
            [t for t in self.every_target() if below[-1] < t < above] if below and above != target else []
        )
        self.reference.start(list(self.jobs(sorted({*below, *between, target}))))

    def expect(self, probe: Probe, index: SampleIndex) -> None:
        can_score = bool(index.everywhere(self._kinds[1])) and not self.impossible
        # On the board's own machine the reference would disturb the timing, so there it waits its turn.
        if can_score and not self._inputs.shares_machine:
            self._start(probe.target)

    def read(self, job: Job, target: Target | None, context: StepContext) -> Reading | Unmeasured:
        """`target` is None for a control."""
        if target and isinstance(self.reference.reading(job), Unmeasured):
            self._start(target)
        self.reference.finish([job, *self.jobs([target] if target else [])], context.engine.keep_alive)
        return self.reference.reading(job)

    def flipped(self, context: StepContext, target: Target) -> list[Json] | None:
        """The needles that only one of the two finds."""
        job, rounds = self._needle_job(target), context.index.results(target, NEEDLE)
        if not (job and rounds) or isinstance(reading := self.reference.reading(job), Unmeasured):
            return None
        board = rounds[0]
        scores = {"logprobs": list(reading.logprobs), "best_logprobs": list(reading.best_logprobs)}
        ours, theirs = needle_scores(board), needle_scores(board | scores)  # type: ignore[arg-type]
        return [
            {"name": needle["name"], "depth": needle["depth"], "found_by": "board" if found else "reference"}
            for needle in board["needles"]
            if (found := ours[needle["number"]] >= _FOUND) != (theirs[needle["number"]] >= _FOUND)
        ]

    def request(self, probe: Probe) -> _Comparison | Unmeasured:
        scoring = self._scorings.scoring(probe.target)
        if isinstance(scoring, Unmeasured):
            return scoring
        return _Comparison(self, probe.target, Job(scoring, self._control(probe.target.case)))

    def controls(self, probe: Probe) -> list[Control]:
        if (control := self._control(probe.target.case)) is None:
            return []
        place = Control.of(self._kinds[1], control.key["control"], control)
        return [replace(place, request=_Comparison(self, probe.target, Job(control, control)))]

    def amend(self, plan: Plan) -> Plan:
        return replace(plan, notes=plan.notes | {self.name: self.reference.identity})

    def close(self) -> None:
        self.reference.close()


class _AgainstABetterModel(DivergenceProber):
    def describe(self) -> dict[str, Json]:
        identity = self.reference.identity
        return {self.name: {"model": identity["name"], "sha256": identity["sha256"]}}


def open_against_a_better_model(check: Check, inputs: RunInputs) -> Prober | Unmeasured | None:
    """None where --reference is a file of the model itself, which the fidelity check has taken."""
    if file_of_the_same_model(inputs):
        if "fidelity" not in inputs.settings.checks:
            raise InputError("this --reference is for the fidelity check.", "Add fidelity to --checks.")
        if inputs.options.max_kl is not None:
            raise InputError(
                "--max-kl is for a better model, and this --reference is of the model itself.",
                "Its limit is --max-fidelity-ratio.",
            )
        return None
    if isinstance(scorings := open_prober(inputs), Unmeasured):
        raise InputError(f"--reference can't be used: {scorings.reason}.", "Change that, or leave it out.")
    reference = better_reference(inputs)
    prober = _AgainstABetterModel(check, inputs, scorings, reference, needles=True)
    prober.begin()
    # It was asked for, so a length that the host has no room for would waste the board's time.
    for job in prober.jobs(inputs.workload.targets[-1:]):
        computed = isinstance(reference.reading(job), Reading)
        if (
            isinstance(reference, HostReference)
            and not computed
            and (lack := reference.too_large(job.length))
        ):
            return Unmeasured(f"{lack}; {FILE_REMEDY}")
    return prober.impossible or prober
