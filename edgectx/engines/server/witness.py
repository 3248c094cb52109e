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


class Ask(Protocol):
    def __call__(
        self, document: str, question: str, most_tokens: int, *, cue: str = "", logprobs: bool = False
    ) -> Reply: ...


class _Sensing:
    """A change in a part that was dropped changes nothing. One in a part that was read moves the logits."""

    def __init__(self, ask: Ask, question: str) -> None:
        self._ask, self._question, self._with_logprobs = ask, question, True
        self.has_logprobs = False

    def output(self, document: str) -> object:
        try:
            reply = self._ask(document, self._question, _SENSING_TOKENS, logprobs=self._with_logprobs)
        except NoAnswerError as refusal:
            if not (self._with_logprobs and refusal.reply.status in (400, 422, 501)):
                raise
            self._with_logprobs = False
            return self.output(document)
        self.has_logprobs = any(isinstance(each, float) and each < 0 for each in reply.logprobs)
        return reply.text, reply.logprobs

    def steady_output(self, document: str) -> object | None:
        """A cached prompt runs other kernels than a new one, so this is the output once it repeats."""
        last = self.output(document)
        for _ in range(_MOST_REPEATS):
            if (again := self.output(document)) == last:
                return again
            last = again
        return None


def _sense(places: list[str], document: str, sensing: _Sensing, chats: Chats) -> dict[str, str]:
    found, before = {}, sensing.steady_output(document)
    # From the deep end, where a cache spares the most. Each change stays, so that it is the only new one.
    for place in reversed(places):
        if before is None or (altered := chats.altered(document, PLACES[place])) is None:
            break
        document, after = altered, sensing.steady_output(altered)
        if after is not None:
            found[place] = UNSEEN if after == before else SENSED
        if after == before:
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
    sensing = _Sensing(ask, question)
    if doubtful := [place for place in PLACES if place not in places]:
        places |= _sense(doubtful, document, sensing, chats)
    evidence: Json = {"places": places, "answers": answers}
    for place in (place for place in PLACES if places.get(place) == UNSEEN):
        if sensing.has_logprobs:
            return evidence | {"truncated": f"a change at the prompt's {place} has no effect on the logits"}
        # Unchanged text says little alone. It says enough where the model can give the name back.
        if place in canaries and recalls(
            ask_for(canaries[place]["statement"], canaries[place]), canaries[place]
        ):
            return evidence | {"truncated": f"the server gives no sign of having read the prompt's {place}"}
    if lacking := [place for place in PLACES if places.get(place) in (None, UNSEEN)]:
        evidence["unproven"] = (
            f"nothing shows that the server read the prompt's {lacking[-1]}; to take its own count for that, "
            'set counts = "trust" in [server]'
        )
    return evidence
