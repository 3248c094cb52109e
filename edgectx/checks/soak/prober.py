"""Sends a soak's rounds, and the single prompts before and after them."""

from dataclasses import dataclass, replace

from edgectx.checks.check import Prober
from edgectx.checks.drift import LISTED, tokens_of
from edgectx.checks.inputs import RunInputs
from edgectx.checks.soak.soak import AFTER, AGAIN, BEFORE, ROUND, Soak
from edgectx.checks.talk import answer_room, cold_turn, open_dialogue, system_prompt
from edgectx.core.chat import SoakRound, Turn, message
from edgectx.core.plan import Capability, Plan
from edgectx.core.requests import Probe, StepContext
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.units import round_up_length

# Primes, so that any stride goes through them all. A short length or small turns get by with the first.
_PIECES = (127, 509)
_SHORT_PROMPT_TOKENS = 128
# For a mark, and a server's longer template.
_SPARE_TOKENS = 48


class SoakProber(Prober):
    def __init__(self, inputs: RunInputs) -> None:
        self._inputs, self._dialogue = inputs, open_dialogue(inputs)
        settings, template, longest = inputs.settings, inputs.template, inputs.workload.targets[-1].length
        count = next((each for each in _PIECES if each * settings.turn_tokens > longest), _PIECES[-1])
        said, start = [], 0
        for _ in range(count):
            text, start = self._dialogue.saying(start, settings.turn_tokens)
            said.append(text)
        system, images, room = system_prompt(inputs), "".join(inputs.frame_tags), answer_room(settings)
        frames, tokens = self._dialogue.frames(system, images), tuple(map(template.tokenizer.encode, said))
        self._round = SoakRound(0, 0, 0, system, images, tuple(said), tokens, frames, room)
        turn = max(map(len, tokens)) + len(frames.asking) + room + len(frames.answered)
        self._shortest = round_up_length(len(frames.opening) + 2 * turn + _SPARE_TOKENS)
        if self._shortest > longest:
            raise InputError(
                f"two turns of a soak need {self._shortest} tokens, and the longest length is {longest}.",
                "Give a longer length, or a smaller --turn-tokens.",
            )

    def _short_turn(self, soak: Soak, is_after: bool) -> Turn:
        messages = (message("user", self._dialogue.saying(0, _SHORT_PROMPT_TOKENS)[0]),)
        forced = tokens_of(before) if is_after and (before := soak.turn(BEFORE)) else ()
        prompt, room = self._inputs.template.conversation(messages), self._round.answer_tokens
        return Turn(
            messages, prompt, min(room, _SHORT_PROMPT_TOKENS), forced=forced, listed=LISTED, cold=True
        )

    def send(self, probe: Probe, context: StepContext) -> Json:
        engine, length = context.engine, probe.target.length
        soak = Soak(context.index, length)
        if probe.kind is ROUND:
            number = sum(each["conversations"] for each in soak.rounds)
            sent = replace(self._round, number=number, seconds=soak.next_round_s or 0, length=length)
            data = engine.soak(context.step, sent)
        elif probe.kind in (BEFORE, AGAIN, AFTER):
            data = engine.take_turn(context.step, self._short_turn(soak, probe.kind is AFTER))
        else:
            mark = engine.conversation_mark() or f"{len(soak.samples)}. "
            data = engine.take_turn(context.step, cold_turn(self._inputs, self._dialogue, length, mark))
        return data | ({"where": "during the soak"} if "death" in data else {})

    def request(self, probe: Probe) -> "_Request":
        return _Request(self, probe)

    def amend(self, plan: Plan) -> Plan:
        # Only an engine that takes tokens has its turns joined without the template.
        moves = plan.can(Capability.LOGITS) and self._dialogue.moves_its_opening(self._round.system)
        note = {"shortest": self._shortest, "rewrites": moves}
        return replace(plan, notes=plan.notes | {"soak": note})

    def describe(self) -> dict[str, Json]:
        return {"soak": {"turn_tokens": self._inputs.settings.turn_tokens}}


@dataclass(frozen=True)
class _Request:
    prober: SoakProber
    probe: Probe
    span = None

    def send(self, context: StepContext) -> Json:
        return self.prober.send(self.probe, context)
