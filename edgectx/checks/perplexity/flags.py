"""The flags of the perplexity check."""

from dataclasses import dataclass

from edgectx.core.setting import Setting

MAX_RATIO = Setting("thresholds", "max_perplexity_ratio", "RATIO", "Against the control.", default=1.5, gt=0)
MAX_CONTROL = Setting(
    "thresholds", "max_control_perplexity", "SHARE", "Of the vocabulary.", default=0.01, gt=0
)
TOLERANCE = Setting("tolerances", "perplexity_tolerance", "SHARE", "More perplexity.", default=0.05, ge=0)


@dataclass(frozen=True, kw_only=True)
class PerplexityFlags:
    MODULE = "edgectx.checks.perplexity.check"

    max_perplexity_ratio: float | None = MAX_RATIO.flag()
    max_control_perplexity: float | None = MAX_CONTROL.flag()
    perplexity_tolerance: float | None = TOLERANCE.flag()
