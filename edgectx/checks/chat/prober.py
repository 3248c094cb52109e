"""Sends a conversation's turns. Each is made from the samples of the turns before it."""

import hashlib
import json
from dataclasses import dataclass, replace

from edgectx.agent.prompts import common_length
from edgectx.checks.chat.built import Built, invent_facts
from edgectx.checks.chat.conversation import COLD_TURN, OVERFLOW, TURN_CONTROL, Conversation
from edgectx.checks.chat.flags import MIN_RECALL
from edgectx.checks.chat.replay import Replay
from edgectx.checks.chat.script import Line, Script
from edgectx.checks.check import Prober
from edgectx.checks.drift import LISTED, tokens_of
from edgectx.checks.inputs import RunInputs
from edgectx.checks.talk import answer_room, open_dialogue, system_prompt
from edgectx.core.chat import Turn
from edgectx.core.plan import Plan
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Probe, StepContext
from edgectx.core.sample_data import Json
from edgectx.metrics.turn_ttft import MAX_TURN_TTFT
from edgectx.model.layout import read_layout
from edgectx.model.parameters import NoForecastError, Parameters
from edgectx.prompting.dialogue import Dialogue
from edgectx.prompting.messages import read_recordings
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.units import round_up_length


def _forgets(inputs: RunInputs) -> str | None:
    """The part of the model's cache that can't be rolled back."""
    try:
        layout = read_layout(Parameters(inputs.model.metadata))
    except NoForecastError:
        return None
    has_window = layout.window and not inputs.settings.runtime.swa_full
    return "recurrent" if layout.state_values else "window" if has_window else None


@dataclass(frozen=True)
class _Request:
    script: Script
    template: ChatTemplate
    probe: Probe
    # Whether the last turn is to be held against a cold reading.
    compares: bool
    span = None

    def _prompt(self, line: Line) -> Tokens:
        begun = self.template.begun_answer(self.template.before_answer + line.cue) if line.cue else ()
        return self.template.conversation(line.messages, line.tools) + begun

    def send(self, context: StepContext) -> Json:
        kind, length, engine, script = self.probe.kind, self.probe.target.length, context.engine, self.script
        held = Conversation(context.index, length, *([kind] if kind.control else []))
        turns = [] if self.probe.args == (1,) else held.turns
        mark = turns[0]["mark"] if turns else engine.conversation_mark()
        if kind is COLD_TURN:
            line = replace(script.line_of(turns, length), forced=tokens_of(turns[-1]), last=False)
        elif kind is OVERFLOW:
            line = script.past_the_window(turns, length, engine.takes_cue)
        else:
            line = script.next_line(turns, length, mark, engine.takes_cue)
        prompt = self._prompt(line)
        goes_on = turns and held.is_open and not line.opens
        shared = common_length(self._prompt(script.line_of(turns, length)), prompt) if goes_on else 0
        turn = Turn(
            tuple(line.messages),
            prompt,
            line.answer_tokens,
            tools=line.tools,
            shared=shared,
            cue=line.cue,
            recorded=line.recorded,
            forced=line.forced,
            listed=LISTED if kind is COLD_TURN or (line.last and self.compares) else 0,
            cold=kind is COLD_TURN,
            overflows=kind is OVERFLOW,
            mark=mark,
        )
        number = len(turns) + (kind is not COLD_TURN)
        data = engine.take_turn(context.step, turn) | line.kept
        data |= {"number": number, "opens": line.opens, "last": line.last, "mark": mark}
        data |= {"prompt_tokens": len(prompt), "shared": shared, "room": line.answer_tokens}
        if "death" in data:
            where = "one turn past the window" if kind is OVERFLOW else f"in turn {number} of a conversation"
            return data | {"where": f"{where}, at {len(prompt)} tokens"}
        if line.last:
            context.keep_text(whole := Prompt.whole(prompt))
            data["prompt_sha256"] = whole.sha256
        return data | ({"answer": script.answer(line, data["text"])} if "text" in data else {})


class ChatProber(Prober):
    def __init__(self, inputs: RunInputs, *, whole: bool) -> None:
        """Unless it is to be `whole`, the conversation is only timed."""
        settings, dialogue, self._template = inputs.settings, open_dialogue(inputs), inputs.template
        longest = inputs.workload.targets[-1].length
        self._note: Json = {"whole": whole, "facts": [], "control_length": 0, "forgets": _forgets(inputs)}
        self._control: Script | None = None
        self._script: Script
        if inputs.options.chat:
            self._script = self._replay(inputs, dialogue, longest)
        else:
            facts = invent_facts(dialogue, settings.seed) if whole and MIN_RECALL.of(settings) else []
            system, images, room = system_prompt(inputs), "".join(inputs.frame_tags), answer_room(settings)
            self._script = Built(dialogue, facts, system, images, settings.turn_tokens, room)
            self._described: Json = {"turn_tokens": settings.turn_tokens, "facts": len(facts)}
            if facts:
                self._control = control = Built(dialogue, facts, None, "", None, room)
                self._note |= {"facts": facts, "control_length": round_up_length(control.shortest)}
        self._note["shortest"] = shortest = round_up_length(self._script.shortest)
        if shortest > longest:
            raise InputError(
                f"a conversation needs {shortest} tokens, and the longest length is {longest}.",
                "Give a longer length, or a shorter system prompt.",
            )

    def _replay(self, inputs: RunInputs, dialogue: Dialogue, longest: int) -> Replay:
        settings, path = inputs.settings, user_path(inputs.options.chat)
        replay = Replay(read_recordings(path), dialogue, system_prompt(inputs), answer_room(settings))
        flag = "--require" if settings.require else "--lengths"
        replay.require_to_fit(
            longest, f"Give a longer length as {flag}, or end the file before that message."
        )
        if MAX_TURN_TTFT.of(settings) and not replay.has_later_turns:
            raise InputError(
                f"{path} has no second turn, and only later turns are held to --max-turn-ttft.",
                "Give a longer conversation, or leave the limit out.",
            )
        sha256 = hashlib.sha256(json.dumps(replay.sent, sort_keys=True).encode()).hexdigest()
        self._described = {"file_sha256": sha256[:16]}
        file = {"name": path.name, "turns": replay.turns, "tokens": replay.tokens}
        self._note["file"] = file | {"left_out": replay.left_out_by_the_template()}
        return replay

    def request(self, probe: Probe) -> _Request:
        if probe.kind is TURN_CONTROL:
            assert self._control
            return _Request(self._control, self._template, probe, compares=False)
        return _Request(self._script, self._template, probe, self._note["whole"])

    def amend(self, plan: Plan) -> Plan:
        return replace(plan, notes=plan.notes | {"chat": self._note})

    def describe(self) -> dict[str, Json]:
        return {"chat": self._described | {"whole": self._note["whole"]}}
