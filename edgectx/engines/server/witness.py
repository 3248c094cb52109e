"""Evidence from its answers that a server has read each part of a prompt. Its own counts are no evidence."""

from collections.abc import Callable, Mapping
from typing import Protocol

from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.reply import Reply
from edgectx.samples import Json
from edgectx.scoring.needles import share_given
from edgectx.tasks.chat import PLACES, Chats

RECALLED, SENSED, COUNTED, UNSEEN = "recalled", "changes the output", "by the server's count", "unseen"
_SENSING_TOKENS = 8
# Three syllables of four, out of seventy.
_PAST_GUESSING = 0.75
_MOST_REPEATS = 3
END = "end"
EVERY_PLACE = (*PLACES, END)
# A document, and the question that follows it.
_Prompt = tuple[str, str]


class Ask(Protocol):
    def __call__(
        self, document: str, question: str, most_tokens: int, *, cue: str = "", logprobs: bool = False
    ) -> Reply: ...


class _Sensing:
    """A change in a part that was dropped changes nothing. One in a part that was read moves the logits."""

    def __init__(self, ask: Ask, has_cache: bool) -> None:
        self._ask, self._has_cache, self._with_logprobs = ask, has_cache, True
        self._known_steady = self.has_logprobs = False

    def output(self, prompt: _Prompt) -> object:
        try:
            reply = self._ask(*prompt, _SENSING_TOKENS, logprobs=self._with_logprobs)
        except NoAnswerError as refusal:
            if not (self._with_logprobs and refusal.reply.status in (400, 422, 501)):
                raise
            self._with_logprobs = False
            return self.output(prompt)
        self.has_logprobs = any(isinstance(each, float) and each < 0 for each in reply.logprobs)
        return reply.text, reply.logprobs

    def steady_output(self, prompt: _Prompt) -> object | None:
        """A cached prompt runs other kernels than a new one, so this is the output once it repeats."""
        last = self.output(prompt)
        if self._known_steady and not self._has_cache:
            return last
        for _ in range(_MOST_REPEATS):
            if (again := self.output(prompt)) == last:
                self._known_steady = True
                return again
            last = again
        return None


def _altered(prompt: _Prompt, place: str, chats: Chats) -> _Prompt | None:
    document, question = prompt
    if place == END and question:
        return (document, changed) if (changed := chats.altered(question, 1)) else None
    return (changed, question) if (changed := chats.altered(document, PLACES.get(place, 1))) else None


def _sense(places: list[str], prompt: _Prompt, sensing: _Sensing, chats: Chats) -> dict[str, str]:
    found, before = {}, sensing.steady_output(prompt)
    # From the deep end, where a cache spares the most. Each change stays, so that it is the only new one.
    for place in reversed(places):
        if before is None or (altered := _altered(prompt, place, chats)) is None:
            break
        prompt, after = altered, sensing.steady_output(altered)
        if after is not None:
            found[place] = UNSEEN if after == before else SENSED
        # The same text after a change in the question leaves it open where the trouble is.
        if after == before and (sensing.has_logprobs or place != END):
            break
        before = after
    return found


def gather_evidence(
    document: str,
    question: str,
    canaries: Mapping[str, Json],
    first_answer: str,
    ask: Ask,
    ask_for: Callable[[str, Json], str],
    chats: Chats,
    has_cache: bool,
) -> Json:
    """`places` says how each was shown to be read; `truncated` or `unproven`, why one was not."""

    def recalls(answer: str, canary: Json) -> bool:
        return share_given(answer, canary["expected"]) >= _PAST_GUESSING

    places, answers = {}, {}
    for place, canary in canaries.items():
        if not recalls(first_answer, canary):
            answers[place] = ask_for(document, canary)
        if recalls(answers.get(place, first_answer), canary):
            places[place] = RECALLED
    # Names that were asked for and given show that the question was read. The first might just be copied.
    if places.keys() - {"start"}:
        places[END] = RECALLED
    sensing = _Sensing(ask, has_cache)
    if doubtful := [place for place in EVERY_PLACE if place not in places]:
        places |= _sense(doubtful, (document, question), sensing, chats)
    evidence: Json = {"places": places, "answers": answers}
    for place in (place for place in EVERY_PLACE if places.get(place) == UNSEEN):
        if sensing.has_logprobs:
            return evidence | {"truncated": f"a change at the prompt's {place} has no effect on the logits"}
        # Unchanged text says little alone. It says enough where the model can give the name back.
        if place in canaries and recalls(
            ask_for(canaries[place]["statement"], canaries[place]), canaries[place]
        ):
            return evidence | {"truncated": f"the server gives no sign of having read the prompt's {place}"}
    if lacking := [place for place in EVERY_PLACE if places.get(place) in (None, UNSEEN)]:
        evidence["unproven"] = (
            f"nothing shows that the server read the prompt's {lacking[-1]}; to take its own count for that, "
            'set counts = "trust" in [server]'
        )
    return evidence
