"""The perplexity curve: one long reading, which shows the position at which a model collapses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.curve.flags import CurveFlags
from edgectx.checks.curve.scoring import CURVE, WINDOW, WINDOW_CONTROL, Curve
from edgectx.checks.perplexity.flags import MAX_RATIO
from edgectx.core.blocks import Chart, Depth, Line, Section, Table, Text
from edgectx.core.index import SampleIndex
from edgectx.core.requests import Probe
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import Settings
from edgectx.util.flag import check_count, refuse_idle
from edgectx.util.units import LENGTH_STEP

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs

_MAX_PASSAGES = 1000


def _curve(index: SampleIndex) -> Curve | None:
    """It is read at the longest length that the board can hold, since the collapse may lie there."""
    if read := next((s for s in index.follow_ups.samples if s.kind in (WINDOW, WINDOW_CONTROL)), None):
        return Curve(index, read.allocated)
    answered = (row for row in index.timed_rows if row.answer is not None)
    held = [row.context for row in answered if set(row.failed) <= set(index.settings.checks)]
    return Curve(index, max(held)) if held else None


def _row(point: Json) -> dict[str, str]:
    digits = {"perplexity": ".4g", "control": ".4g", "ratio": ".2f"}
    figures = {
        name: "not finite" if point[name] is None else f"{point[name]:{d}}" for name, d in digits.items()
    }
    return {"position": str(point["position"]), **figures, "result": "FAIL" if point["fault"] else "pass"}


def _sentence(curve: Json) -> str:
    if curve["unmeasured"]:
        return f"The perplexity curve is unmeasured: {curve['unmeasured']}."
    if curve["collapses_at"] is None:
        return f"The perplexity curve holds to {curve['holds_to']}, where it ends."
    return (
        f"The perplexity curve collapses between positions {curve['holds_to']} and {curve['collapses_at']}."
    )


class PerplexityCurve(Check):
    name, stage = CURVE, Stage.ONCE
    kinds, limits = (WINDOW, WINDOW_CONTROL), (MAX_RATIO,)

    def check_options(self, options: CurveFlags, settings: Settings) -> None:
        if not self.is_asked(options, settings):
            refuse_idle(options, ("curve_text", "passages"), f"--checks {CURVE}")
        check_count("--passages", options.passages, _MAX_PASSAGES)

    def prepare(self, inputs: "RunInputs") -> Prober:
        from edgectx.checks.curve.prober import Passages

        return Passages(inputs)

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        return list(curve.pending()) if (curve := _curve(index)) else ()

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if (curve := _curve(index)) is None:
            row.unmeasured[CURVE] = "no length was read to its end"
        elif curve.fault:
            row.unmeasured[CURVE] = curve.fault
            row.reasons["error"] = f"{CURVE} was asked for and can't be measured: {curve.fault}"
        elif (collapse := curve.collapse) and row.context > curve.holds_to:
            row.fail(CURVE, f"at position {collapse['position']}, {collapse['fault']}")
        elif row.context > curve.holds_to:
            row.unmeasured[CURVE] = "the curve was not read this far"

    def is_complete(self, index: SampleIndex, row: LengthResult) -> bool:
        return CURVE not in row.unmeasured

    def extra_lengths(self, index: SampleIndex) -> Iterable[int]:
        curve = _curve(index)
        return [curve.holds_to + LENGTH_STEP] if curve and 0 < curve.holds_to < curve.length else []

    def summarize(self, index: SampleIndex, rows: Sequence[LengthResult]) -> Json:
        return {CURVE: curve.to_json() if (curve := _curve(index)) else None}

    def sections(self, result: Result) -> Iterator[Section]:
        if curve := result.perplexity_curve:
            if rows := list(map(_row, curve["points"])):
                yield Section("The perplexity curve", [Table(rows, ("result",))], Depth.TERMINAL)
            yield Section("The perplexity curve", [Text(_sentence(curve))])

    def charts(self, result: Result) -> Iterator[Chart]:
        if points := [each for each in (result.perplexity_curve or {}).get("points", ()) if each["ratio"]]:
            failures = [each["position"] for each in points if each["fault"]]
            lines = [
                Line("whole context", [(each["position"], each["perplexity"]) for each in points], failures),
                Line("control", [(each["position"], each["control"]) for each in points], reference=True),
            ]
            yield Chart("Perplexity along the text", lines, "position, tokens", logarithmic=True)


CHECK = PerplexityCurve()
