"""The flags of the needle check."""

from dataclasses import dataclass

from edgectx.core.setting import Setting

MIN_RATIO = Setting(
    "thresholds", "min_needle_ratio", "RATIO", "Against the control.", default=0.85, gt=0, le=1
)
MIN_CONTROL = Setting(
    "thresholds", "min_needle_control", "SCORE", "Below it, every length fails.", default=0.5, gt=0, le=1
)
TOLERANCE = Setting(
    "tolerances", "needle_tolerance", "SCORE", "A lower needle score.", default=0.1, ge=0, le=1
)


@dataclass(frozen=True, kw_only=True)
class NeedleFlags:
    MODULE = "edgectx.checks.needle.check"

    min_needle_ratio: float | None = MIN_RATIO.flag()
    min_needle_control: float | None = MIN_CONTROL.flag()
    needle_tolerance: float | None = TOLERANCE.flag()
