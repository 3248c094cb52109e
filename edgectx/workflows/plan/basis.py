"""What a plan rests on beside the header: a board's memory, and its speed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime

NEEDS_A_BOARD = Unmeasured("it needs --board")


@dataclass(frozen=True)
class Basis:
    # What the engine may take of the board's available memory.
    room_bytes: int | Unmeasured = NEEDS_A_BOARD
    ttft_s: Callable[[int, Runtime], float | Unmeasured] = lambda *_: NEEDS_A_BOARD
    # For JSON: the board's name, its memory, and the runs that were used.
    board: Json | None = None
    notes: list[str] = field(default_factory=list)
