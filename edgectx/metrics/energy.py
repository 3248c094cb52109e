"""The energy of a prefill, with that of each decoded token and the idle power beside it."""

from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, PREFILL
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.setting import Setting
from edgectx.metrics.metric import Fits, Metric, Unit, baseline_figures
from edgectx.metrics.prefill_curve import along, seconds_at
from edgectx.metrics.timings import deciding

MAX_ENERGY = Setting("limits", "max_energy", "ENERGY", "Most energy for a prefill, such as 200J or 50mWh.")
_TOLERANCE = Setting("tolerances", "energy_tolerance", "SHARE", "More energy.", default=0.3, ge=0)


@dataclass(frozen=True, kw_only=True)
class EnergyFlags:
    max_energy: str | float | None = MAX_ENERGY.flag()
    energy_tolerance: float | None = _TOLERANCE.flag()


def _of_the_pass(index: SampleIndex, row: LengthResult) -> Json | None:
    """What was logged in the prefill that gave this row its TTFT. That may be a longer length's."""
    timing, energy = deciding(index, row.target, PREFILL), None
    for sample in (each for each in index.samples if each.kind is PREFILL):
        energy = sample.data.get("energy") if "curve" in sample.data else energy
        if timing and sample.data is timing.data:
            return energy
    return None


def _source(index: SampleIndex) -> str | None:
    return next((s.data["energy"]["source"] for s in index.samples if "energy" in s.data), None)


class Energy(Metric):
    name, field, label = "energy", "energy_j", "energy"
    column, chart = "prefill J", "Energy of the prefill, J"
    unit = Unit("{:.1f} J".format, "{:.1f}".format)
    limit, tolerance, needs_a_sensor = MAX_ENERGY, _TOLERANCE, True

    def read(self, index: SampleIndex, row: LengthResult) -> float | Unmeasured | None:
        if row.ttft_s is None:
            return None
        if (energy := _of_the_pass(index, row)) is None:
            return Unmeasured("the board's power was not read")
        if "curve" not in energy:
            return Unmeasured(f"the prefill's energy is unknown: {energy['unknown']}")
        return round(along(energy["curve"], row.ttft_s), 3)

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        super().judge(index, row)
        if row.ttft_s is None or (energy := _of_the_pass(index, row)) is None:
            row.more[self.name] = None
            row.unmeasured[self.name] = row.unmeasured.get(self.field, "the length has no timing")
            return
        answer = deciding(index, row.target, ANSWER)
        logged: Json = dict(answer.data) if answer else {}
        decode_w = logged.get("energy", energy if row.cold else {}).get("decode_w")
        idle = (s.data["energy"]["idle_w"] for s in index.samples if "energy" in s.data)
        row.more[self.name] = {
            "prefill_j": row.get(self.field),
            "decode_j_per_token": round(decode_w / row.decode_tps, 4)
            if decode_w and row.decode_tps
            else None,
            "idle_w": next(filter(None, idle), None),
            "source": energy["source"],
        }

    def basis(self, index: SampleIndex) -> str | None:
        return _source(index)

    def in_baseline(self, index: SampleIndex, row: LengthResult) -> float | None:
        """At the longest length in common, where it is steadiest, and only against the same sensor."""
        baseline = index.plan.baseline
        if not baseline or _source(index) not in (None, baseline.power_source):
            return None
        figures = baseline_figures(index, row.context, longest_only=True)
        return figures.get(self.field) if figures else None

    def likely_to_fit(self, index: SampleIndex, failing: LengthResult) -> Fits | None:
        logged = [s.data for s in index.samples if "curve" in s.data.get("energy", ()) and "curve" in s.data]
        if not logged:
            return None
        timing, energy, room = (
            logged[-1]["curve"],
            logged[-1]["energy"]["curve"],
            index.settings.answer_tokens,
        )
        return lambda length: bool(
            along(energy, seconds_at(timing, length - room)) <= self.limit_in(index.settings)
        )


METRIC = Energy()
