"""Brings a board to the temperature at which a server is to be timed."""

import math
import time
from collections.abc import Callable

from edgectx.core.sample_data import Json
from edgectx.engines.server.calibration import new_mark
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.supervisor import SupervisorClient
from edgectx.util.errors import BoardError

# A board that is no cooler after this long has reached its idle temperature.
_COOLING_PATIENCE_S = 120
_COOLING_PAUSE_S = 1.0
_SOAKING_CHARACTERS = 2000


def _temperature_c(supervisor: SupervisorClient) -> float | None:
    supervisor.step("watch")
    return next((each.temperature_c for each in supervisor.look().readings), None)


def cool(
    board: str, supervisor: SupervisorClient, goal_c: float, on_progress: Callable[[Json], None]
) -> None:
    coolest, give_up, why = math.inf, 0.0, "it has no temperature sensor"
    while (now_c := _temperature_c(supervisor)) is not None:
        if now_c <= goal_c:
            return
        if now_c < coolest - 0.5:
            coolest, give_up = now_c, time.monotonic() + _COOLING_PATIENCE_S
        if time.monotonic() > give_up:
            why = f"it does not cool below {coolest:.0f} C"
            break
        on_progress({"cooling_c": now_c})
        time.sleep(_COOLING_PAUSE_S)
    raise BoardError(f"cannot cool {board} as asked: {why}.", "Raise --cool-to, or leave it out.")


def soak(talk: Asker, document: str, seconds: float, on_progress: Callable[[Json], None]) -> None:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        on_progress({"soaking": True})
        talk.ask(Text(document[:_SOAKING_CHARACTERS], mark=new_mark()), 1, cold=True)
