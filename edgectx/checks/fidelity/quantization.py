"""`--reference`: what quantizing cost, as the board's divergence from a better model."""

from collections.abc import Iterator
from statistics import fmean, quantiles
from typing import TYPE_CHECKING

from edgectx.checks.check import Check, Prober
from edgectx.checks.fidelity.flags import MAX_KL, ReferenceFlags
from edgectx.checks.fidelity.scoring import Divergence, DivergenceData, known, nats
from edgectx.checks.perplexity.scoring import NOT_FINITE
from edgectx.core.blocks import Section, Table
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind, Work
from edgectx.core.plan import Plan
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Settings
from edgectx.util.cells import cell
from edgectx.util.errors import BoardError
from edgectx.util.statistics import mean_interval

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

REFERENCE = Kind[DivergenceData]("reference", "holding it against the reference", Work.SCORING)
REFERENCE_CONTROL = Kind[DivergenceData]("reference_control", "", Work.SCORING, control=True)
# A healthy model's loss is up to this many times its control's. Under so many nats, more goes unnoticed.
_MAX_GROWTH, _UNNOTICED = 1.5, 0.01


def _clearly_grew(data: DivergenceData, control: DivergenceData) -> bool:
    """The same tokens are scored in both, so each is paired with itself."""
    pairs = zip(data["kl"], control["kl"], strict=True)
    excess = [long - _MAX_GROWTH * short for long, short in pairs if long is not None and short is not None]
    return (
        len(excess) > 1
        and mean_interval(excess)[0] > 0
        and fmean(known(data)) > fmean(known(control)) + _UNNOTICED
    )


def _summary(data: DivergenceData) -> Json:
    values = known(data)
    (low, high), percentiles = mean_interval(values), quantiles(values, n=100, method="inclusive")
    return {
        "kl": fmean(values),
        "kl_interval": [max(0.0, low), high],
        "kl_p90": percentiles[89],
        "kl_p99": percentiles[98],
        "same_top": data["same_top"],
        "lower_bound": data["lower_bound"],
        "flipped_needles": data.get("flipped"),
    }


def _row(row: LengthResult, found: Json) -> dict[str, str]:
    return {
        "context": str(row.prompt or row.context),
        "KL": ("≥" if found["lower_bound"] else "") + nats(found["kl"]),
        "95% interval": " to ".join(map(nats, found["kl_interval"])),
        "90th": nats(found["kl_p90"]),
        "99th": nats(found["kl_p99"]),
        "control": cell(row.controls.get("reference"), nats),
        "same top token": f"{found['same_top']:.0%}",
        "needles flipped": cell(found["flipped_needles"], lambda flipped: str(len(flipped))),
    }


class QuantizationLoss(Check):
    name, selectable, switch, fields = "reference", False, "--reference", ("reference",)
    kinds, limits = (REFERENCE, REFERENCE_CONTROL), (MAX_KL,)
    metrics = (Divergence(REFERENCE, "KL from the reference", "ref. KL", tells_quality=2),)
    from_a_shared_pass, moves_other_figures = True, False

    def is_asked(self, options: ReferenceFlags, settings: Settings) -> bool:
        return options.reference is not None

    def is_on(self, settings: Settings, plan: Plan) -> bool:
        return self.name in plan.notes

    def implied_by(self, result: Result) -> bool:
        return self.name in result.prompts.get("exams", {})

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        if inputs.options.reference is None:
            return None
        from edgectx.checks.fidelity.prober import open_against_a_better_model

        if isinstance(prober := open_against_a_better_model(self, inputs), Unmeasured):
            raise BoardError(f"--reference can't be measured: {prober.reason}.", "Or leave it out.")
        return prober

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        controls = (each for each in index.everywhere(REFERENCE_CONTROL, row.target.case) if each["finite"])
        if control := next(controls, None):
            row.controls[self.name] = fmean(known(control))
        if (data := index.latest(row.target, REFERENCE)) is None:
            return
        if not data["finite"]:
            row.fail(self.name, NOT_FINITE)
            return
        row.enter(self.name, found := _summary(data))
        row.enter("reference_kl", kl := found["kl"])
        loss = f"KL from {index.plan.notes[self.name]['name']} is {nats(kl)}"
        if kl > (most := MAX_KL.of(index.settings)):
            row.fail(self.name, f"{loss}, over the limit of {most:g}")
        elif control and _clearly_grew(data, control):
            row.fail(
                self.name, f"{loss}, clearly more than the {nats(row.controls[self.name])} at a short length"
            )

    def sections(self, result: Result) -> Iterator[Section]:
        measured = [(row, found) for row in result.lengths if (found := row.get(self.name))]
        if measured:
            name = result.prompts["exams"][self.name]["model"]
            flips = [
                f"{row.context}: only the {each['found_by']} finds {each['name']}, {each['depth']:.0%} deep."
                for row, found in measured
                for each in found["flipped_needles"] or ()
            ]
            notes = [
                f"KL divergence from {name}, in nats a token, with two of its percentiles.",
                *flips,
            ]
            yield Section(
                "The loss against the reference", [Table([_row(*each) for each in measured], notes=notes)]
            )


CHECK = QuantizationLoss()
