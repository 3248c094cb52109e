"""The flags of the slots check."""

from dataclasses import dataclass

from edgectx.metrics.turn_ttft import CONVERSATIONS
from edgectx.util.flag import flag


@dataclass(frozen=True, kw_only=True)
class SlotsFlags:
    MODULE = "edgectx.checks.slots.check"

    slots: int | None = flag(CONVERSATIONS, "N", "For a server: so many users at once, each with the length.")
