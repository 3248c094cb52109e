"""Perplexity scores the same tokens twice: behind the whole context, and behind a short one."""

import math
from typing import TYPE_CHECKING, Any

from edgectx.checks.check import Check, Prober
from edgectx.checks.perplexity.flags import MAX_RATIO, TOLERANCE
from edgectx.checks.perplexity.scoring import (
    NOT_FINITE,
    PERPLEXITY,
    PERPLEXITY_CONTROL,
    over_the_limit,
    perplexity,
    unlike_language,
)
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Unmeasured
from edgectx.metrics.metric import Metric, Unit

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs


class _Figure(Metric):
    name = field = label = column = "perplexity"
    chart, unit = "Perplexity, as a ratio to its control", Unit("{:.4g}".format, "{:.4g}".format)
    tolerance, from_a_shared_pass = TOLERANCE, True
    ratio_field, ratio_limit = "perplexity_ratio", MAX_RATIO
    tells_quality = 1

    def basis(self, index: SampleIndex) -> Any:
        """Perplexity doubles from one passage to the next, and is counted by a model's own tokens."""
        return {control.get("prompt_sha256") for control in index.everywhere(PERPLEXITY_CONTROL)}

    def paired(self, index: SampleIndex, row: LengthResult) -> dict[Any, float]:
        scored = index.latest(row.target, PERPLEXITY)
        return {
            at: -value for at, value in enumerate(scored["logprobs"] if scored else ()) if value is not None
        }

    def of_mean(self, mean: float) -> float:
        return math.exp(mean)


class Perplexity(Check):
    name, default = "perplexity", True
    kinds, metrics, limits = (PERPLEXITY, PERPLEXITY_CONTROL), (_Figure(),), (MAX_RATIO,)
    from_a_shared_pass = shows_answer = True

    def prepare(self, inputs: "RunInputs") -> Prober | Unmeasured:
        from edgectx.checks.perplexity.prober import open_prober

        return open_prober(inputs)

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        controls = index.everywhere(PERPLEXITY_CONTROL)
        return bool(controls and unlike_language(index, perplexity(controls[0]["logprobs"])))

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        controls = index.everywhere(PERPLEXITY_CONTROL, row.target.case)
        control = perplexity(controls[0]["logprobs"]) if controls else None
        if controls and (reason := unlike_language(index, control)):
            row.fail(self.name, reason)
        if control is not None:
            row.controls[self.name] = control
        if (scored := index.latest(row.target, PERPLEXITY)) is None:
            return
        row.perplexity = perplexity(scored["logprobs"])
        if row.perplexity is None or control is None:
            row.unmeasured["perplexity_ratio"] = NOT_FINITE
            row.fail(self.name, NOT_FINITE)
            if row.perplexity is None:
                row.unmeasured[self.name] = NOT_FINITE
            return
        row.perplexity_ratio = row.perplexity / control
        if reason := over_the_limit(index, row.perplexity_ratio):
            row.fail(self.name, reason)


CHECK = Perplexity()
