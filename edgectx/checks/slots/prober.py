"""Sends a cold prompt for each user, all at once."""

from dataclasses import dataclass

from edgectx.checks.check import Prober
from edgectx.checks.inputs import RunInputs
from edgectx.checks.talk import cold_turn, open_dialogue
from edgectx.core.requests import Probe, StepContext
from edgectx.core.sample_data import Json
from edgectx.prompting.dialogue import Dialogue

# Each user's prose begins so much further on.
_APART_TOKENS = 256


@dataclass(frozen=True)
class _Request:
    inputs: RunInputs
    dialogue: Dialogue
    length: int
    span = None

    def send(self, context: StepContext) -> Json:
        engine, users = context.engine, range(self.inputs.settings.slots or 0)
        marks = [engine.conversation_mark() or f"{user + 1}. " for user in users]
        turns = [
            cold_turn(self.inputs, self.dialogue, self.length, mark, user * _APART_TOKENS)
            for user, mark in enumerate(marks)
        ]
        data = engine.take_turns_at_once(context.step, turns)
        if "death" in data:
            return data | {"where": f"with {len(turns)} users at once"}
        sized = zip(data["users"], turns, strict=True)
        return data | {"users": [user | {"prompt_tokens": len(turn.prompt)} for user, turn in sized]}


class SlotsProber(Prober):
    def __init__(self, inputs: RunInputs) -> None:
        self._inputs, self._dialogue = inputs, open_dialogue(inputs)

    def request(self, probe: Probe) -> _Request:
        return _Request(self._inputs, self._dialogue, probe.target.length)

    def describe(self) -> dict[str, Json]:
        return {"slots": {"users": self._inputs.settings.slots}}
