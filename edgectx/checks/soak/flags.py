"""The flags of a soak."""

from dataclasses import dataclass

from edgectx.core.setting import Setting
from edgectx.metrics.turn_ttft import CONVERSATIONS
from edgectx.util.flag import flag

MAX_SLOWDOWN = Setting(
    *("thresholds", "max_slowdown", "SHARE", "Of the speed at a soak's start, lost by its end."),
    default=0.3,
    group=CONVERSATIONS,
    gt=0,
    le=1,
)
SLOWDOWN_TOLERANCE = Setting(
    "tolerances", "slowdown_tolerance", "POINTS", "More slowdown in a soak.", default=0.2, ge=0, le=1
)
# Any steady growth fails as a leak. What is left is noise, which no one tolerance would suit.
GROWTH_TOLERANCE = Setting(
    "tolerances", "growth_tolerance", "SIZE", "More growth for each request. Default: not compared."
)


@dataclass(frozen=True, kw_only=True)
class SoakFlags:
    MODULE = "edgectx.checks.soak.check"

    soak: str | float | None = flag(
        CONVERSATIONS, "TIME", "Hold new conversations this long, at the verdict."
    )
    max_slowdown: float | None = MAX_SLOWDOWN.flag()
    slowdown_tolerance: float | None = SLOWDOWN_TOLERANCE.flag()
    growth_tolerance: str | int | None = GROWTH_TOLERANCE.flag()
