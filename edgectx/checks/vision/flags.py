"""The flags of the vision check."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class VisionFlags:
    """It has none of its own. --image turns it on."""

    MODULE = "edgectx.checks.vision.check"
