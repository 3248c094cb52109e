"""Soak: every limit must hold to the end, memory must level off, and the speed must last."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from edgectx.checks.chat.flags import MAX_DRIFT
from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.longer import at_the_baseline_s_verdict, holds_up
from edgectx.checks.soak import report
from edgectx.checks.soak.flags import GROWTH_TOLERANCE, MAX_SLOWDOWN, SLOWDOWN_TOLERANCE
from edgectx.checks.soak.judge import (
    GROWTH_FIELD,
    NAME,
    SLOWDOWN_FIELD,
    change_of_answer,
    faults_of_any_length,
    judge_soak,
)
from edgectx.checks.soak.soak import BEFORE, KINDS, ROUND, Soak
from edgectx.core.blocks import Chart, Section
from edgectx.core.index import SampleIndex
from edgectx.core.plan import Plan
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.samples import Target, Unmeasured
from edgectx.core.settings import Settings
from edgectx.metrics.metric import Metric, Unit
from edgectx.util.units import KIB, counted, format_size

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs


class _OfTheSoak(Metric):
    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        return at_the_baseline_s_verdict(index, self.field) if row.get(NAME) else None

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        return False


class _Growth(_OfTheSoak):
    name, field, label, column = "leak", GROWTH_FIELD, "growth for each request", "KiB a request"
    unit, tolerance = Unit(format_size, lambda size: f"{size / KIB:.0f}", KIB), GROWTH_TOLERANCE


class _Slowdown(_OfTheSoak):
    name = field = label = column = SLOWDOWN_FIELD
    unit, tolerance = Unit("{:.0%}".format, "{:.0%}".format), SLOWDOWN_TOLERANCE


def _soaks(index: SampleIndex) -> list[Soak]:
    lengths = {sample.target.length for sample in index.samples if sample.kind is BEFORE}
    return [Soak(index, length) for length in sorted(lengths)]


def _passes(soak: Soak) -> bool:
    judge_soak(soak, row := LengthResult(context=soak.length))
    return not (row.reasons or soak.next_kind) and holds_up(soak.index, soak.length)


class SoakCheck(Check):
    name, stage, kinds, selectable, switch = NAME, Stage.LAST, KINDS, False, "--soak"
    metrics, limits, fields = (_Growth(), _Slowdown()), (MAX_SLOWDOWN, MAX_DRIFT), (NAME,)
    fails_as = (NAME, "leak", "slowdown", "drift")

    def is_asked(self, options: Any, settings: Settings) -> bool:
        return bool(settings.soak)

    def is_on(self, settings: Settings, plan: Plan) -> bool:
        return bool(settings.soak)

    def implied_by(self, result: Result) -> bool:
        return bool(result.settings["soak"])

    def prepare(self, inputs: "RunInputs") -> Prober | None:
        from edgectx.checks.soak.prober import SoakProber

        return SoakProber(inputs) if inputs.settings.soak else None

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        soak = Soak(index, target.length)
        if (kind := soak.next_kind) is None or target.length < index.plan.notes[NAME]["shortest"]:
            return ()
        case = f"round {len(soak.rounds) + 1}" if kind is ROUND else kind
        done = 0 if kind is BEFORE else min(1.0, soak.seconds / (index.settings.soak or 1))
        label = counted(soak.requests, "request")
        return [
            Probe(kind, Target(target.length, case), (), NAME, label, budgeted=False, process=NAME, done=done)
        ]

    def is_complete(self, index: SampleIndex, row: LengthResult) -> bool:
        return any(_passes(soak) for soak in _soaks(index) if soak.length >= row.context)

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        for soak in (each for each in _soaks(index) if each.length >= row.context):
            if soak.length == row.context:
                judge_soak(soak, row)
            elif not row.get(NAME):
                row.unmeasured.setdefault(NAME, f"the soak was at {soak.length} tokens")
            for name, reason in faults_of_any_length(soak):
                row.fail(name, reason)
        shortest = index.plan.notes[NAME]["shortest"]
        if row.context <= index.top < shortest:
            row.fail(NAME, f"two turns of a soak need {shortest} tokens")

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        gaps = (
            {"leak": row.unmeasured[GROWTH_FIELD]} if row.get(NAME) and row.get(GROWTH_FIELD) is None else {}
        )
        if isinstance(moved := change_of_answer(Soak(index, row.context)), Unmeasured):
            gaps["drift"] = moved.reason
        if index.plan.notes[NAME]["rewrites"]:
            gaps["rereading"] = "the chat template rewrites earlier turns, and the agent's soak does not"
        return gaps

    def shorten(self, result: Result, unchecked: dict[str, str]) -> dict[str, str]:
        judged = any((row.get(NAME) or {}).get("prompt_cache") for row in result.lengths)
        return {name: why for name, why in unchecked.items() if not (judged and name == "prompt cache")}

    def remarks(self, row: LengthResult) -> Iterable[str]:
        return report.remarks(row)

    def sections(self, result: Result) -> Iterable[Section]:
        return report.sections(result)

    def charts(self, result: Result) -> Iterable[Chart]:
        return report.charts(result)


CHECK = SoakCheck()
