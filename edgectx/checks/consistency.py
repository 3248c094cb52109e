"""Single tokens run other kernels than batches do, so the timed answer is scored again in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from edgectx.checks.check import Check, Prober
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, PREFILL, Kind, Work
from edgectx.core.plan import Capability
from edgectx.core.prompt import BATCH_TOKENS
from edgectx.core.requests import Probe, Scoring, StepContext
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json, ScoredData
from edgectx.core.samples import Target
from edgectx.core.setting import Setting

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

DECODING = Kind[ScoredData]("decoding", "checking the answer", Work.EITHER)
_MAX_GAP = Setting(
    "thresholds", "max_decoding_gap", "NATS", "Single tokens against a batch.", default=1.0, gt=0
)
_NOT_FINITE = "the model's output is not finite"


@dataclass(frozen=True, kw_only=True)
class ConsistencyFlags:
    max_decoding_gap: float | None = _MAX_GAP.flag()


def decoding_gap(scored: ScoredData) -> float | None:
    """How far, in nats a token, an answer decoded token by token falls short of a batch's own choices."""
    pairs = list(zip(scored["logprobs"], scored["best_logprobs"], strict=True))
    gaps = [best - own for own, best in pairs if own is not None and best is not None]
    return sum(gaps) / len(gaps) if len(gaps) == len(pairs) else None


class _AnswerInABatch(Prober):
    span = None

    def request(self, probe: Probe) -> "_AnswerInABatch":
        return self

    def send(self, context: StepContext) -> Json:
        assert context.timed
        asked, answer = context.timed.prompt, context.index.latest(context.timed.target, ANSWER)
        assert answer
        prompt = asked.followed_by(tuple(answer["tokens"]))
        start = max(0, min(len(asked), len(prompt) - BATCH_TOKENS) - 1)
        return Scoring(prompt, start, tuple(range(len(asked), len(prompt)))).send(context)


class Consistency(Check):
    name, selectable, kinds = "decoding", False, (DECODING,)
    from_a_shared_pass = shows_answer = True

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        return _AnswerInABatch() if inputs.plan.can(Capability.LOGITS) else None

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        # The kernels are the same at every length, and the verdict's own length is always run cold.
        shared = index.of(target, PREFILL) and not index.is_cold(target)
        return super().pending(index, target) if index.plan.can(Capability.LOGITS) and not shared else ()

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if not all(answer["finite"] for answer in index.results(row.target, ANSWER)):
            row.fail(self.name, _NOT_FINITE)
        for scored in index.results(row.target, DECODING):
            if (gap := decoding_gap(scored)) is None:
                row.fail(self.name, _NOT_FINITE)
            elif gap > (most := _MAX_GAP.of(index.settings)):
                row.fail(
                    self.name, f"single tokens and a batch disagree by {gap:.2f} nats a token, over {most:g}"
                )


CHECK = Consistency()
