"""An engine whose cache can't be seen must show that it read the whole prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NotRequired

from edgectx.checks.check import Check, Prober
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL, TIMED_KINDS, Kind
from edgectx.core.plan import Capability, Plan
from edgectx.core.requests import Probe, StepContext
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json, StepData
from edgectx.core.samples import FailureCause, Target

if TYPE_CHECKING:
    from collections.abc import Iterator

    from edgectx.checks.inputs import RunInputs
    from edgectx.core.settings import Settings

_OF_THE_TIMING = ("timed_on", "round_trip_s", "server_ttft_s", "server_tokens", "cached_tokens", "voided")


class ProofData(StepData):
    # By each place in the prompt, how it was shown to have been read.
    places: NotRequired[dict[str, str]]
    # The rest of the proof would cost the cache its prompt, and so comes after the other checks.
    unfinished: NotRequired[bool]


PROOF = Kind[ProofData]("witness", "checking that it was all read")


@dataclass(frozen=True, kw_only=True)
class TruncationFlags:
    """It has none."""


def _unfinished(index: SampleIndex, target: Target) -> Json | None:
    proof = index.latest(target, PROOF)
    return dict(proof) if proof and proof.get("unfinished") else None


class _Proof(Prober):
    span = None

    def request(self, probe: Probe) -> "_Proof":
        return self

    def send(self, context: StepContext) -> Json:
        assert context.timed
        so_far = _unfinished(context.index, context.timed.target)
        return context.engine.prove_read(context.step, context.timed, so_far)


class Truncation(Check):
    name, selectable, kinds = "truncated", False, (PROOF,)
    fails_at_load = ("truncated",)

    def is_on(self, settings: "Settings", plan: Plan) -> bool:
        return not plan.can(Capability.VISIBLE_CACHE)

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        return _Proof() if self.is_on(inputs.settings, inputs.plan) else None

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        return [Probe(PROOF, target)] if _unfinished(index, target) else super().pending(index, target)

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        for sample in index.of(row.target):
            if sample.death is FailureCause.REFUSED and sample.kind in TIMED_KINDS:
                # Words that don't name the length may be about anything else in the request.
                if sample.data.get("unexplained") and not index.a_shorter_length_works(row.target):
                    row.reasons["error"] = f"{sample.detail}, and no shorter length has worked"
                else:
                    row.fail(self.name, sample.detail)
            if reason := sample.data.get("truncated"):
                row.fail(self.name, reason)
            if reason := sample.data.get("unproven"):
                row.reasons["error"] = reason
        if prefills := index.finished(row.target, PREFILL):
            timed, proof = prefills[-1].data, index.latest(row.target, PROOF)
            row.server = {name: timed.get(name) for name in _OF_THE_TIMING}
            row.server |= {
                "read": proof.get("places") if proof else None,
                "endless": timed["answer"]["endless"],
            }
            row.server |= {name: timed.get(name) for name in ("clock_ttft_s",) if name in timed}

    def notes(self, result: Result) -> "Iterator[str]":
        for row in result.lengths:
            name, timing = row.prompt or row.context, row.server or {}
            yield from (f"{name}: a timing was voided: {reason}." for reason in timing.get("voided", ()))
            if timing.get("endless"):
                yield f"{name}: the answer ran past its room, and edgectx hung up."


CHECK = Truncation()
