"""Judges what the engine's deaths say about one length."""

from edgectx.core.index import FINAL_DEATHS, OUT_OF_MEMORY, PRODUCT_KINDS, TRIES, SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import FailureCause, Kind, Sample, Target

# Nothing outside the firmware causes these, so in a gate a second try that works does not excuse them.
OWN_FAULTS = (FailureCause.CRASH, FailureCause.PANIC)
_PERPLEXITY_KINDS = (Kind.PERPLEXITY, Kind.PERPLEXITY_CONTROL, Kind.WINDOW, Kind.WINDOW_CONTROL)


def _own_deaths(evidence: SampleIndex, target: Target) -> list[Sample]:
    """A death on a shared pass happened with a longer length's memory, and is not held against this one."""
    return [
        sample
        for sample in evidence.of(target)
        if sample.death not in (None, FailureCause.GONE) and sample.cold
    ]


def _in_the_product_s_work(evidence: SampleIndex, death: Sample) -> bool:
    # A server may refuse a question of edgectx's own, which says nothing about the length.
    return death.kind in (PRODUCT_KINDS if death.death is FailureCause.REFUSED else evidence.product_kinds)


def recurring_crash(evidence: SampleIndex, target: Target) -> Sample | None:
    crashes = [
        death
        for death in _own_deaths(evidence, target)
        if _in_the_product_s_work(evidence, death) and death.death not in FINAL_DEATHS
    ]
    return crashes[-1] if len(crashes) >= TRIES else None


def _blamed(evidence: SampleIndex, death: Sample) -> Target:
    """The length that the engine held, or the shortest where that has no row, as for the controls."""
    targets = evidence.targets
    held = (death.target if death.cold else None, Target(death.allocated))
    return next((target for target in held if target in targets), targets[0])


def _judge_a_gate_s_crashes(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    crashes = [s for s in evidence.samples if s.death in OWN_FAULTS and _blamed(evidence, s) == target]
    for crash in crashes:
        if crash.described_death not in row.deaths and not crash.of_an_exam:
            row.deaths.append(crash.described_death)
        detail = f"{crash.data['detail']} during {crash.kind}"
        if crash.kind in _PERPLEXITY_KINDS:
            row.reasons["error"] = f"{detail}, which is edgectx's own scoring, and a gate allows no crash"
        # An engine that never gets through such a step may be the wrong binary, which is no verdict.
        elif any(not s.death and s.kind in (crash.kind, Kind.ANSWER) for s in evidence.samples):
            row.fail("crash", f"{detail}, and a gate allows no crash")


def _judge_a_server_s_controls(row: LengthResult, evidence: SampleIndex) -> None:
    """A needle control is a plain chat request, so a server that runs out of memory on it has no context."""
    for sample in evidence.samples if evidence.plan.server else ():
        if sample.kind is Kind.NEEDLE_CONTROL and sample.death in OUT_OF_MEMORY:
            row.deaths.append(sample.described_death)
            row.fail(sample.data["death"], f"{sample.data['detail']}, even at {sample.allocated} tokens")


def judge_deaths(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    row.deaths = [s.described_death for s in evidence.of(target) if s.death not in (None, FailureCause.GONE)]
    deaths = _own_deaths(evidence, target)
    for death in deaths:
        if _in_the_product_s_work(evidence, death) and death.death in OUT_OF_MEMORY:
            row.fail(death.data["death"], death.data["detail"])
    if crash := recurring_crash(evidence, target):
        detail = f"{crash.data['detail']}, on the second try too"
        shorter = (other for other in evidence.targets if other.length < target.length)
        if any(evidence.results(other, Kind.ANSWER) for other in shorter):
            row.fail("timeout" if crash.death is FailureCause.TIMEOUT else "crash", detail)
        else:
            row.reasons["error"] = f"{detail}, and no shorter length has worked"
    scoring = [death for death in deaths if not _in_the_product_s_work(evidence, death)]
    if len(scoring) >= TRIES:
        row.reasons["error"] = f"twice while scoring {scoring[-1].kind}: {scoring[-1].data['detail']}"
    _judge_a_server_s_controls(row, evidence)
    if evidence.settings.require:
        _judge_a_gate_s_crashes(row, evidence, target)
