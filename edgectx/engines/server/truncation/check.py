"""Evidence from its answers that a server has read each part of a prompt. Its own counts are no evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from edgectx.board.profile import Program, Server
from edgectx.core.prompt import TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.server import timing
from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.truncation.canary import SYSTEM, write_canary_prompt
from edgectx.engines.server.truncation.perturbation import END, SENSED, UNSEEN, PerturbationTest
from edgectx.prompting.names import share_given
from edgectx.prompting.template import PLACES

RECALLED, COUNTED = "recalled", "by the server's count"
# Three syllables of four, out of seventy.
_PAST_GUESSING = 0.75
# What the questions about a prompt need for their answers, and can do with at a pinch.
_USUAL_ROOM, _MIN_ROOM = 64, 32
_ALL_NAMES_TOKENS = 48
# Enough for the names, in any tokenizer.
_SHORTEST_CANARY_PROMPT = 384


def _recalls(answer: str, canary: Json) -> bool:
    return share_given(answer, canary["expected"]) >= _PAST_GUESSING


@dataclass(frozen=True)
class TruncationCheck:
    """Gives `places`, how each was shown to be read; and `truncated` or `unproven` where one was not."""

    talk: Asker
    server: Server | Program
    settings: Settings

    @property
    def _places(self) -> list[str]:
        return [*([SYSTEM] if self.settings.system else []), *PLACES, END]

    def of_the_timed_prompt(self, timed_prompt: TimedPrompt, timed: Json) -> Json:
        talk, length = self.talk, timed_prompt.target.length
        text = Text(
            talk.document(timed_prompt.prompt), talk.template.question(timed_prompt.prompt), timed["mark"]
        )
        # A long answer's room is part of the length, and the timed prompt has not been there.
        fills = talk.size(text) >= length - _USUAL_ROOM - _MIN_ROOM
        if fills and self.server.counts == "trust" and timed["server_tokens"]:
            return {"places": dict.fromkeys(self._places, COUNTED)}
        if fills and timed_prompt.canaries and not self.settings.system:
            return self._gather(text, timed_prompt.canaries, timed["answer"]["text"])
        return self.by_canary_prompt(text, length - talk.size(text), length)

    def by_canary_prompt(self, text: Text, answer_tokens: int, length: int) -> Json:
        talk = self.talk
        tokens = max(_SHORTEST_CANARY_PROMPT, talk.size(text) + max(0, answer_tokens - _USUAL_ROOM))
        tokens = min(tokens, length - _MIN_ROOM)
        canary_prompt = write_canary_prompt(talk, text.document + text.question, tokens, self.settings)
        sent = talk.size(canary_prompt.text)
        try:
            reply = talk.ask(canary_prompt.text, max(1, min(_ALL_NAMES_TOKENS, length - sent - 1)))
        except NoAnswerError as refusal:
            if not (refusal.refused_for_length or refusal.is_refusal):
                raise
            return {"places": {}, "truncated": f"the server refused a prompt of {sent} tokens"}
        # Its text is new, though it may begin as the timed prompt does.
        if not reply.prompt_tokens and timing.is_silent_refusal(reply, sent, talk.calibration):
            return {"places": {}, "truncated": f"the server answered {sent} tokens at once, with nothing"}
        if shortfall := timing.shortfall(reply, sent, talk.calibration):
            return {"places": {}, "truncated": shortfall}
        if self.server.counts == "trust" and talk.calibration.counts_tokens and reply.prompt_tokens:
            return {"places": dict.fromkeys(self._places, COUNTED)}
        return self._gather(canary_prompt.text, canary_prompt.canaries, reply.text)

    def _question_was_read(self, text: Text, canaries: Mapping[str, Json], first_answer: str) -> bool:
        """A name that was asked for and given shows it, unless it was cued or may just have been copied."""
        deep = [canary for place, canary in canaries.items() if place not in (SYSTEM, "start")]
        if any(_recalls(first_answer, canary) for canary in deep):
            return True
        if not (deep and self.talk.calibration.takes_cue):
            return bool(deep)
        # With the end cut off, every cue would get the same answer.
        if self.talk.cue_ends_prompt and len(deep) > 1:
            return True
        return _recalls(self.talk.ask_for(text, deep[-1], cued=False), deep[-1])

    def _gather(self, text: Text, canaries: Mapping[str, Json], first_answer: str) -> Json:
        talk = self.talk
        answers = {
            place: talk.ask_for(text, canary)
            for place, canary in canaries.items()
            if not _recalls(first_answer, canary)
        }
        recalled = {
            place: each
            for place, each in canaries.items()
            if _recalls(answers.get(place, first_answer), each)
        }
        places = dict.fromkeys(recalled, RECALLED)
        if self._question_was_read(text, recalled, first_answer):
            places[END] = RECALLED
        perturbation = PerturbationTest(talk, self.server.prompt_cache)
        if doubtful := [place for place in self._places if place not in places]:
            places |= perturbation.sense(doubtful, text)
        evidence: Json = {"places": places, "answers": answers}
        for place in (place for place in self._places if places.get(place) == UNSEEN):
            if perturbation.has_logprobs:
                return evidence | {
                    "truncated": f"a change at the prompt's {place} has no effect on the logits"
                }
            # Unchanged text says little alone. It says enough where the model can give the name back.
            canary = canaries.get(place)
            if canary and _recalls(talk.ask_for(replace(text, document=canary["statement"]), canary), canary):
                return evidence | {
                    "truncated": f"the server gives no sign of having read the prompt's {place}"
                }
        if lacking := [place for place in self._places if places.get(place) not in (RECALLED, SENSED)]:
            evidence["unproven"] = (
                f"nothing shows that the server read the prompt's {lacking[-1]}; to take its own count for "
                'that, set counts = "trust" in [server]'
            )
        return evidence
