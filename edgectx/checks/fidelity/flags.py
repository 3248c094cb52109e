"""The flags of the two checks against a reference."""

from dataclasses import dataclass

from edgectx.core.setting import Setting
from edgectx.util.flag import FilePath, flag

MAX_RATIO = Setting(
    "thresholds", "max_fidelity_ratio", "RATIO", "KL from the host, against its floor.", default=3.0, gt=1
)
MAX_KL = Setting("thresholds", "max_kl", "NATS", "From the --reference.", default=0.5, gt=0)
TOLERANCE = Setting("tolerances", "kl_tolerance", "NATS", "More KL divergence.", default=0.02, ge=0)


@dataclass(frozen=True, kw_only=True)
class FidelityFlags:
    MODULE = "edgectx.checks.fidelity.check"

    max_fidelity_ratio: float | None = MAX_RATIO.flag()
    kl_tolerance: float | None = TOLERANCE.flag()


@dataclass(frozen=True, kw_only=True)
class ReferenceFlags:
    MODULE = "edgectx.checks.fidelity.quantization"

    reference: FilePath | None = flag(
        "Quality", "MODEL", "A better model to measure the loss against, or a file from `edgectx reference`."
    )
    max_kl: float | None = MAX_KL.flag()
