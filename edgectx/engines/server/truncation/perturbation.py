"""A change in a part of a prompt that was dropped changes nothing. One that was read moves the logits."""

from dataclasses import replace

from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.truncation.canary import END, SYSTEM
from edgectx.prompting.template import PLACES, ChatTemplate
from edgectx.prompting.wording import HAN

SENSED, UNSEEN = "changes the output", "unseen"
_ANSWER_TOKENS = 8
_MAX_REPEATS = 3
_NEARBY_CHARACTERS = 24
# Any word will do next, so a server that samples will not give the same ones again.
_OPEN_REQUEST, _OPEN_ANSWER_TOKENS = "Write down twelve unrelated words.", 24


def _swapped(text: str, depth: float, template: ChatTemplate) -> str | None:
    """Where a Chinese character takes several tokens, it is two characters that change places."""
    if changed := template.altered(text, depth):
        return changed
    centre, size = int(depth * len(text)), len(template.tokenizer.encode(text))
    for at in sorted(range(len(text) - 1), key=lambda at: abs(at - centre))[:_NEARBY_CHARACTERS]:
        one, other = text[at], text[at + 1]
        changed = text[:at] + other + one + text[at + 2 :]
        if (
            one != other
            and HAN.match(one)
            and HAN.match(other)
            and len(template.tokenizer.encode(changed)) == size
        ):
            return changed
    return None


def _altered(text: Text, place: str, template: ChatTemplate) -> Text | None:
    if place == SYSTEM:
        return replace(text, mark=text.mark[1] + text.mark[0] + text.mark[2:])
    if place == END and text.question:
        return replace(text, question=changed) if (changed := _swapped(text.question, 1, template)) else None
    changed = _swapped(text.document, PLACES.get(place, 1), template)
    return replace(text, document=changed) if changed else None


class PerturbationTest:
    def __init__(self, talk: Asker, has_cache: bool) -> None:
        self._talk, self._has_cache, self._with_logprobs = talk, has_cache, True
        self._known_steady = self.has_logprobs = False

    def _output(self, text: Text) -> object:
        try:
            reply = self._talk.ask(text, _ANSWER_TOKENS, logprobs=self._with_logprobs)
        except NoAnswerError as refusal:
            if not (self._with_logprobs and refusal.reply.status in (400, 422, 501)):
                raise
            self._with_logprobs = False
            return self._output(text)
        self.has_logprobs = any(isinstance(each, float) and each < 0 for each in reply.logprobs)
        return reply.text, reply.logprobs

    def _steady_output(self, text: Text) -> object | None:
        """A cached prompt runs other kernels than a new one, so this is the output once it repeats."""
        last = self._output(text)
        if self._known_steady and not self._has_cache:
            return last
        for _ in range(_MAX_REPEATS):
            if (again := self._output(text)) == last:
                self._known_steady = True
                return again
            last = again
        return None

    def _samples(self) -> bool:
        """One that ignores a temperature of 0 changes its output by chance, and repeats it by chance."""
        if self._talk.dialect.is_greedy:
            return False
        answers = [self._talk.ask(Text(_OPEN_REQUEST), _OPEN_ANSWER_TOKENS).text for _ in range(4)]
        # The first is not from a cache, and may differ for that alone.
        return len(set(answers[1:])) > 1

    def sense(self, places: list[str], text: Text) -> dict[str, str]:
        if self._samples():
            return {}
        found, before = {}, self._steady_output(text)
        # From the deep end, where a cache spares the most. Each change stays, so that it is the only new one.
        for place in reversed(places):
            if before is None or (altered := _altered(text, place, self._talk.template)) is None:
                break
            text, after = altered, self._steady_output(altered)
            if after is not None:
                found[place] = UNSEEN if after == before else SENSED
            # The same text after a change in the question leaves it open where the trouble is.
            if after == before and (self.has_logprobs or place != END):
                break
            before = after
        return found
