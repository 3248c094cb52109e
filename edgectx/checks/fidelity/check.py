"""Fidelity: the board must compute what the host computes from the same file.

A control shares every fault that doesn't depend on length, such as a broken kernel. A reference does not.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING

from edgectx.checks.check import Check, Prober
from edgectx.checks.fidelity.flags import MAX_RATIO
from edgectx.checks.fidelity.scoring import Divergence, DivergenceData, known, nats
from edgectx.checks.perplexity.scoring import NOT_FINITE
from edgectx.core.blocks import Depth, Section, Table, Text
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind, Work
from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Unmeasured

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

FIDELITY = Kind[DivergenceData]("fidelity", "holding it against the host", Work.SCORING)
FIDELITY_CONTROL = Kind[DivergenceData]("fidelity_control", "", Work.SCORING, control=True)
# Unquantized weights have almost no floor on one processor, and another processor rounds in other places.
_MIN_FLOOR = 0.001
_DECLARE = "if the board is meant to use another cache type or RoPE setting, give that flag"


def _line(index: SampleIndex, data: DivergenceData) -> float:
    return float(MAX_RATIO.of(index.settings) * max(data["floor"], _MIN_FLOOR))


def _fault(index: SampleIndex, data: DivergenceData) -> str | None:
    if not data["finite"]:
        return NOT_FINITE
    if (kl := fmean(known(data))) <= (line := _line(index, data)):
        return None
    return (
        f"KL from the host's run of the same file is {nats(kl)}, where a sound board stays under {nats(line)}"
    )


class Fidelity(Check):
    name, default, fields = "fidelity", True, ("fidelity",)
    kinds, limits = (FIDELITY, FIDELITY_CONTROL), (MAX_RATIO,)
    metrics = (Divergence(FIDELITY, "KL from the host", "host KL"),)
    from_a_shared_pass, moves_other_figures, needs_the_host = True, False, True

    def prepare(self, inputs: "RunInputs") -> Prober | Unmeasured:
        from edgectx.checks.fidelity.prober import DivergenceProber
        from edgectx.checks.fidelity.reference import FILE_REMEDY, HostReference, Reference
        from edgectx.checks.fidelity.sources import file_of_the_same_model, lacks_projector
        from edgectx.checks.perplexity.prober import open_prober

        if isinstance(scorings := open_prober(inputs), Unmeasured):
            return scorings
        reference: Reference | None = file_of_the_same_model(inputs)
        if reference is None:
            if inputs.is_the_host:
                return Unmeasured(f"the board is this host; {FILE_REMEDY}")
            if lack := lacks_projector(inputs):
                return lack
            reference = HostReference(
                inputs.model,
                inputs.settings.runtime,
                inputs.progress,
                with_floor=True,
                images=inputs.template.tokenizer.images,
            )
        prober = DivergenceProber(self, inputs, scorings, reference, needles=False)
        # The host's free memory goes into the samples and never the plan, which a resumed run must share.
        prober.begin()
        return prober

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        return any(_fault(index, control) for control in index.everywhere(FIDELITY_CONTROL))

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        control = next(iter(index.everywhere(FIDELITY_CONTROL, row.target.case)), None)
        if control and control["finite"]:
            row.controls[self.name] = fmean(known(control))
        if control and (fault := _fault(index, control)):
            row.fail(self.name, f"even at a short length, {fault}; {_DECLARE}")
        if (data := index.latest(row.target, FIDELITY)) is None:
            return
        if fault := _fault(index, data):
            sound = "; it is sound at a short length" if control else ""
            row.fail(self.name, f"{fault}{sound}; {_DECLARE}")
        if data["finite"]:
            row.enter("fidelity_kl", kl := fmean(known(data)))
            found = {
                "kl": kl,
                "floor": data["floor"],
                "same_top": data["same_top"],
                "line": _line(index, data),
            }
            row.enter(self.name, found | {"lower_bound": data["lower_bound"]})

    def sections(self, result: Result) -> Iterator[Section]:
        measured = [(row, found) for row in result.lengths if (found := row.get(self.name))]
        rows = [
            {"context": str(row.prompt or row.context), "KL": nats(found["kl"])}
            | {"at the control": nats(row.controls[self.name]) if self.name in row.controls else "-"}
            | {
                "floor": nats(found["floor"]),
                "limit": nats(found["line"]),
                "same top token": f"{found['same_top']:.0%}",
            }
            for row, found in measured
        ]
        if rows:
            meaning = "The board against the host, on the same file. Rounding alone gives the floor."
            yield Section("Fidelity", [Text(meaning, note=True), Table(rows)], Depth.PAGE)

    def notes(self, result: Result) -> Iterator[str]:
        if any(found["lower_bound"] for row in result.lengths if (found := row.get(self.name))):
            yield "This engine lists only its likeliest tokens, so the KL from the host is a lower bound."


CHECK = Fidelity()
