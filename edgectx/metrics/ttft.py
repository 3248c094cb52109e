"""Time to the first token, from an empty cache."""

import math
from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import PREFILL
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import PrefillData
from edgectx.core.setting import Setting
from edgectx.metrics.metric import SECONDS, Fits, Metric
from edgectx.metrics.prefill_curve import seconds_at
from edgectx.metrics.timings import Timing, TimingFlags, conditions, deciding, is_near, judge_timing, standing
from edgectx.util.units import format_time

MAX_TTFT = Setting("limits", "max_ttft", "TIME", "Longest time to the first token, such as 30s.")
_TOLERANCE = Setting("tolerances", "ttft_tolerance", "SHARE", "More TTFT.", default=0.3, ge=0)
# Below this, a difference is the scheduler's doing.
_MIN_CHANGE_S = 0.05


@dataclass(frozen=True, kw_only=True)
class TtftFlags(TimingFlags):
    max_ttft: str | float | None = MAX_TTFT.flag()
    ttft_tolerance: float | None = _TOLERANCE.flag()


def _judge_stopped(row: LengthResult, timing: Timing[PrefillData], limit_s: float | None) -> None:
    prefill = timing.data
    tokens, seconds = prefill["reached"]
    progress = f"the first {tokens} of its {row.prompt_tokens} tokens took {format_time(seconds)}"
    progress = progress if tokens else f"no token had come after {format_time(seconds)}"
    stopped = f"stopped at the {prefill['stopped']} limit: {progress}"
    row.unmeasured["ttft_s"] = prefill.get("truncated") or stopped
    if limit_s and seconds > limit_s:
        row.fail("ttft", timing.with_cause(f"{progress}, over the limit of {format_time(limit_s)}"))


class Ttft(Metric):
    name, field, label = "ttft", "ttft_s", "TTFT"
    column, chart, unit = "TTFT", "Time to first token, s", SECONDS
    limit, tolerance = MAX_TTFT, _TOLERANCE
    timed = PREFILL

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if (timing := deciding(index, row.target, PREFILL)) is None:
            return
        prefills = [each.data for each in standing(index, row.target, PREFILL)]
        row.prompt_tokens, row.prompt_sha256 = prefills[-1]["prompt_tokens"], prefills[-1]["prompt_sha256"]
        row.ttft_samples_s = [each["ttft_s"] for each in prefills]
        row.conditions = conditions(index, row.target)
        if (ttft_s := timing.data["ttft_s"]) is None or timing.data["stopped"]:
            _judge_stopped(row, timing, MAX_TTFT.of(index.settings))
        else:
            judge_timing(self, index, row, ttft_s, timing)

    def worst_tolerated(self, before: float, tolerance: float) -> float:
        return before + max(_MIN_CHANGE_S, before * tolerance)

    def timings(self, row: LengthResult) -> list[float]:
        return [each or math.inf for each in row.ttft_samples_s]

    def may_be_noise(self, row: LengthResult, line: float, margin: float) -> bool:
        timings = self.timings(row)
        return (len(timings) > 1 or not row.failed) and is_near(timings, line, margin)

    def likely_to_fit(self, index: SampleIndex, failing: LengthResult) -> Fits | None:
        curves = [prefill["curve"] for prefill in index.everywhere(PREFILL) if "curve" in prefill]
        limit_s, room = MAX_TTFT.of(index.settings), index.settings.answer_tokens
        if not curves or limit_s is None:
            return None
        return lambda length: bool(seconds_at(curves[-1], length - room) <= limit_s)


METRIC = Ttft()
