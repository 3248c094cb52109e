"""How fast the answer comes, in tokens a second."""

from dataclasses import dataclass

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER
from edgectx.core.results import LengthResult
from edgectx.core.setting import Setting
from edgectx.metrics.metric import Metric, Unit
from edgectx.metrics.timings import TimingFlags, deciding, judge_timing, standing

MIN_DECODE = Setting("limits", "min_decode", "RATE", "Slowest decoding, in tokens a second.")
_TOLERANCE = Setting(
    "tolerances", "decode_tolerance", "SHARE", "Fewer tokens a second.", default=0.3, ge=0, le=1
)
# Below this, a difference in a token's time is the scheduler's doing.
_MIN_CHANGE_S = 0.001
# An answer is timed for so short a while that one hiccup of this length could slow it past the line.
_HICCUP_S = 1.0
_MIN_TIMED_TOKENS = 31


@dataclass(frozen=True, kw_only=True)
class DecodeFlags(TimingFlags):
    min_decode: str | float | None = MIN_DECODE.flag()
    decode_tolerance: float | None = _TOLERANCE.flag()


class Decode(Metric):
    name, field, label = "decode", "decode_tps", "decode"
    column, chart = "tok/s", "Decoding, tokens a second"
    unit, more_is_worse = Unit("{:.1f} tokens/s".format, "{:.1f}".format), False
    limit, tolerance = MIN_DECODE, _TOLERANCE
    from_a_shared_pass, timed = True, ANSWER

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        rates = [timing.data["decode_tps"] for timing in standing(index, row.target, ANSWER)]
        if row.ttft_s is None or not rates:
            return
        row.decode_samples_tps = [rate for rate in rates if rate is not None]
        timing = deciding(index, row.target, ANSWER)
        if timing and (rate := timing.data["decode_tps"]) is not None:
            judge_timing(self, index, row, rate, timing)
        else:
            reason = "the answer was too short to time, or was not streamed"
            row.leave_unmeasured(
                self.field, reason, "a decode limit" if self.limit_in(index.settings) else None
            )

    def worst_tolerated(self, before: float, tolerance: float) -> float:
        return min(before * (1 - tolerance), before / (1 + before * _MIN_CHANGE_S))

    def may_be_absent(self, index: SampleIndex, row: LengthResult) -> bool:
        return any(answer.get("too_quick") for answer in index.results(row.target, ANSWER))

    def timings(self, row: LengthResult) -> list[float]:
        return row.decode_samples_tps

    def may_be_noise(self, row: LengthResult, line: float, margin: float) -> bool:
        if not (line and (rate := row.decode_tps)) or row.failed:
            return False
        return abs(rate - line) <= margin * line or 0 < _MIN_TIMED_TOKENS * (1 / rate - 1 / line) < _HICCUP_S


METRIC = Decode()
