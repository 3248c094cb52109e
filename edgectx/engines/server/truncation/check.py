"""Evidence from its answers that a server has read each part of a prompt. Its own counts are no evidence."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from edgectx.agent.prompts import common_length
from edgectx.board.profile import Program, Server
from edgectx.core.prompt import TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.server import timing
from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.truncation.canary import END, SYSTEM, closing_canary, write_canary_prompt
from edgectx.engines.server.truncation.perturbation import SENSED, UNSEEN, PerturbationTest
from edgectx.prompting.names import share_given
from edgectx.prompting.template import PLACES

RECALLED, COUNTED = "recalled", "by the server's count"
# Three syllables of four, out of seventy.
_PAST_GUESSING = 0.75
# Of a name that was given in two parts: five letters of eight, or two Chinese characters of three.
_PAST_GUESSING_IN_PARTS = 0.6
# What the questions about a prompt need for their answers, and can do with at a pinch.
_USUAL_ROOM, _MIN_ROOM = 64, 32
_ALL_NAMES_TOKENS = 48
# Enough for the names, in any tokenizer.
_SHORTEST_CANARY_PROMPT = 384


def _recalls(answer: str, canary: Json) -> bool:
    return share_given(answer, canary["expected"]) >= _PAST_GUESSING


def _deep(canaries: Mapping[str, Json]) -> list[Json]:
    return [canary for place, canary in canaries.items() if place not in (SYSTEM, "start")]


@dataclass(frozen=True)
class TruncationCheck:
    """Gives `places`, how each was shown to be read; and `truncated` or `unproven` where one was not."""

    talk: Asker
    server: Server | Program
    settings: Settings

    @property
    def _places(self) -> list[str]:
        return [*([SYSTEM] if self.settings.system else []), *PLACES, END]

    def _doubtful(self, shown: Mapping[str, str]) -> list[str]:
        return [place for place in self._places if shown.get(place) not in (RECALLED, SENSED)]

    def of_the_timed_prompt(self, timed_prompt: TimedPrompt, timed: Json, so_far: Json | None) -> Json:
        talk, length = self.talk, timed_prompt.target.length
        text = Text(
            talk.document(timed_prompt.prompt), talk.template.question(timed_prompt.prompt), timed["mark"]
        )
        # A long answer's room is part of the length, and the timed prompt has not been there.
        fills = talk.size(text) >= length - _USUAL_ROOM - _MIN_ROOM
        if fills and self.server.counts == "trust" and timed["server_tokens"]:
            return {"places": dict.fromkeys(self._places, COUNTED)}
        if not (fills and timed_prompt.canaries and not self.settings.system):
            return self.by_canary_prompt(text, length - talk.size(text), length)
        if so_far is None:
            began = time.monotonic()
            so_far = self._ask_for_canaries(text, timed_prompt.canaries, timed["answer"]["text"], length)
            has_cached_it = self.server.prompt_cache and time.monotonic() - began < timed["ttft_s"]
            # A changed prompt would take this one's place in the cache, and the next check would reread it.
            if has_cached_it and self._doubtful(so_far["places"]):
                return so_far | {"unfinished": True}
        return self._perturb(text, timed_prompt.canaries, so_far)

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
        text, canaries = canary_prompt.text, canary_prompt.canaries
        return self._perturb(text, canaries, self._ask_for_canaries(text, canaries, reply.text, length))

    def _recalls_a_closing_name(self, text: Text, length: int) -> bool:
        """A name behind the question shows that the end was read, and even a very small model gives it."""
        talk, canary = self.talk, closing_canary(text, self.settings)
        longer = replace(text, question=f"{text.question} {canary['statement']}")
        if talk.size(longer, canary["statement"]) >= length:
            return False
        try:
            return _recalls(talk.complete(longer, canary["statement"], canary["cue"]), canary)
        except NoAnswerError as refusal:
            if not (refusal.refused_for_length or refusal.is_refusal):
                raise
            return False

    def _question_was_read(self, text: Text, canaries: Mapping[str, Json], first_answer: str) -> bool:
        """A name that was asked for and given shows it, unless it was cued or may just have been copied."""
        deep = _deep(canaries)
        if any(_recalls(first_answer, canary) for canary in deep):
            return True
        if not (deep and self.talk.calibration.takes_cue):
            return bool(deep)
        # With the end cut off, every cue would get the same answer.
        if self.talk.cue_ends_prompt and len(deep) > 1:
            return True
        return _recalls(self.talk.ask_for(text, deep[-1], cued=False), deep[-1])

    def _recalls_past_a_slip(self, text: Text, canary: Json, answer: str) -> bool:
        """Tells the model the one token that it got wrong, and asks for the rest.

        A small model often slips on a token, and any other proof of the place would cost up to a prefill.
        """
        talk, statement, name = self.talk, canary["statement"], canary["expected"]
        if not talk.calibration.takes_cue:
            return False
        begin = statement.rindex(name)
        right = common_length(statement, canary["cue"] + answer)
        tokens = talk.template.tokenizer.encode(statement)
        starts = (talk.template.tokenizer.decode(tokens[:at]).lstrip() for at in range(len(tokens)))
        cue = next(
            (each for each in starts if len(each) > max(begin, right) and statement.startswith(each)), ""
        )
        first, rest = max(0, right - begin), statement[len(cue) : begin + len(name)]
        needed = _PAST_GUESSING_IN_PARTS * len(name) - first
        if not cue or len(rest) < needed:
            return False
        again = talk.complete(replace(text, question=f"\n\n{canary['request']}"), statement, cue)
        return common_length(rest, again) >= max(1, needed)

    def _ask_for_canaries(
        self, text: Text, canaries: Mapping[str, Json], first_answer: str, length: int
    ) -> Json:
        talk = self.talk
        # First, while the question is still in the cache. Without a cache it would cost a prefill.
        is_cheap = self.server.prompt_cache and talk.calibration.takes_cue
        is_open = not any(_recalls(first_answer, canary) for canary in _deep(canaries))
        end_is_read = is_cheap and is_open and self._recalls_a_closing_name(text, length)
        answers = {
            place: talk.ask_for(text, canary)
            for place, canary in canaries.items()
            if not _recalls(first_answer, canary)
        }
        recalled = {
            place: each
            for place, each in canaries.items()
            if _recalls(answers.get(place, first_answer), each)
            or (is_cheap and self._recalls_past_a_slip(text, each, answers[place]))
        }
        places = dict.fromkeys(recalled, RECALLED)
        if end_is_read or self._question_was_read(text, recalled, first_answer):
            places[END] = RECALLED
        return {"places": places, "answers": answers}

    def _perturb(self, text: Text, canaries: Mapping[str, Json], so_far: Json) -> Json:
        """Settles the places whose names were not given."""
        talk, places = self.talk, dict(so_far["places"])
        perturbation = PerturbationTest(talk, self.server.prompt_cache)
        if doubtful := self._doubtful(places):
            places |= perturbation.sense(doubtful, text)
        evidence: Json = {"places": places, "answers": so_far["answers"]}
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
        if lacking := self._doubtful(places):
            evidence["unproven"] = (
                f"nothing shows that the server read the prompt's {lacking[-1]}; to take its own count for "
                'that, set counts = "trust" in [server]'
            )
        return evidence
