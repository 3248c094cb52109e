"""Judges what the engine's deaths say about one length."""

from edgectx.checks.check import Stage
from edgectx.checks.loaded import checks_on
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, TIMED_KINDS, Work
from edgectx.core.results import LengthResult
from edgectx.core.samples import CONTROLS, FINAL_DEATHS, OUT_OF_MEMORY, TRIES, FailureCause, Sample, Target

# Nothing outside the firmware causes these, so in a gate a second try that works does not excuse them.
OWN_FAULTS = (FailureCause.CRASH, FailureCause.PANIC)


def _own_deaths(index: SampleIndex, target: Target) -> list[Sample]:
    """A death on a shared pass happened with a longer length's memory, and is not held against this one."""
    return [sample for sample in index.of(target) if sample.died and sample.cold]


def _in_the_product_s_work(index: SampleIndex, death: Sample) -> bool:
    # An engine may refuse a question of edgectx's own, which says nothing about the length.
    return death.kind in TIMED_KINDS if death.death is FailureCause.REFUSED else index.is_request(death.kind)


def recurring_crash(index: SampleIndex, target: Target) -> Sample | None:
    crashes = [
        death
        for death in _own_deaths(index, target)
        if _in_the_product_s_work(index, death) and death.death not in FINAL_DEATHS
    ]
    return crashes[-1] if len(crashes) >= TRIES else None


def needs_a_shorter_length(index: SampleIndex, target: Target) -> bool:
    """True for what fails this length if a shorter one works, and is otherwise a fault of the set-up."""
    refused = any(death.data.get("unexplained") for death in _own_deaths(index, target))
    return refused or bool(recurring_crash(index, target))


def _blamed(index: SampleIndex, death: Sample) -> Target:
    """The length that the engine held, or the shortest where that has no row, as for the controls."""
    held = (death.target if death.cold else None, Target(death.allocated))
    return next((target for target in held if target in index.targets), index.targets[0])


def _judge_a_gate_s_crashes(index: SampleIndex, row: LengthResult) -> None:
    for crash in (s for s in index.samples if s.death in OWN_FAULTS and _blamed(index, s) == row.target):
        if crash.described_death not in row.deaths and not crash.follow_up:
            row.deaths.append(crash.described_death)
        detail = f"{crash.detail} {crash.data.get('where', f'during {crash.kind}')}"
        if crash.kind.work is Work.SCORING:
            row.reasons["error"] = f"{detail}, which is edgectx's own scoring, and a gate allows no crash"
        # An engine that never gets through such a step may be the wrong binary, which is no verdict.
        elif any(not s.death and s.kind in (crash.kind, ANSWER) for s in index.samples):
            row.fail("crash", f"{detail}, and a gate allows no crash")


def _judge_controls(index: SampleIndex, row: LengthResult) -> None:
    """An engine that runs out of memory on a control that is a plain request has no context that works."""
    for sample in (s for s in index.samples if s.death in OUT_OF_MEMORY):
        if sample.control and sample.target.case != CONTROLS and index.is_request(sample.kind):
            row.deaths.append(sample.described_death)
            row.fail(sample.fails_as, f"{sample.detail}, even at {sample.allocated} tokens")


def judge_deaths(index: SampleIndex, row: LengthResult) -> None:
    target = row.target
    row.deaths = [sample.described_death for sample in index.of(target) if sample.died]
    deaths = _own_deaths(index, target)
    for death in deaths:
        if _in_the_product_s_work(index, death) and death.death in OUT_OF_MEMORY:
            row.fail(death.fails_as, death.detail)
    if crash := recurring_crash(index, target):
        detail = f"{crash.detail}, on the second try too"
        if index.a_shorter_length_works(target):
            row.fail(crash.fails_as, detail)
        else:
            row.reasons["error"] = f"{detail}, and no shorter length has worked"
    scoring = [death for death in deaths if not _in_the_product_s_work(index, death)]
    if len(scoring) >= TRIES:
        row.reasons["error"] = f"twice while scoring {scoring[-1].kind}: {scoring[-1].detail}"
    _judge_controls(index, row)
    if index.settings.require:
        _judge_a_gate_s_crashes(index, row)


def judge_deaths_in_follow_ups(index: SampleIndex, row: LengthResult) -> None:
    row.deaths += [sample.described_death for sample in index.follow_ups.deaths(row.context)]
    # Where nothing but scoring follows, a process that can't load says nothing about the product.
    asks = any(
        kind.work is Work.REQUEST for c in checks_on(index, Stage.EACH_LENGTH, Stage.LAST) for kind in c.kinds
    )
    if asks and (death := index.follow_ups.fatal(row.context)):
        row.fail(death.fails_as, f"{death.detail}, {death.data.get('where', 'on a question')}")
