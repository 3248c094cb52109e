"""The user's recorded conversations. Each turn has the recorded answers in its history."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from edgectx.agent.prompts import common_length
from edgectx.checks.chat.conversation import Exchange, excess
from edgectx.checks.chat.overflow import PAST_THE_WINDOW
from edgectx.checks.chat.script import Line
from edgectx.core.chat import Message, message
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json
from edgectx.model.sandbox import TemplateError
from edgectx.prompting.dialogue import Dialogue
from edgectx.prompting.messages import Recording
from edgectx.util.errors import InputError


@dataclass(frozen=True)
class _Recorded:
    messages: list[Message]
    tools: tuple[Json, ...]
    # Of each message, for an error.
    places: list[str]
    # For each turn, how many of the messages it sends.
    ends: list[int]

    @property
    def first_of_the_user(self) -> int:
        """A template may want that message before it prints anything."""
        return next(at for at, each in enumerate(self.messages) if each["role"] == "user")


def _recorded(recording: Recording, dialogue: Dialogue, system: str | None) -> _Recorded:
    template, said = dialogue.template, recording.messages
    messages = [each.as_message(template.tokenizer.tag) for each in said]
    places = [each.place for each in said]
    if system and said[0].role != "system":
        messages, places = [message("system", system), *messages], ["the system prompt", *places]
    roles = [*(each["role"] for each in messages), "assistant"]
    ends = [
        at for at in range(1, len(roles)) if roles[at] == "assistant" and roles[at - 1] in ("user", "tool")
    ]
    if not ends:
        raise InputError(f"{places[-1]}: no answer is due after it.", "End the file with the user's message.")
    return _Recorded(template.as_text(messages), tuple(template.as_text(recording.tools)), places, ends)


class Replay:
    def __init__(
        self, recordings: Sequence[Recording], dialogue: Dialogue, system: str | None, answer_tokens: int
    ) -> None:
        self._dialogue, self._answer_tokens = dialogue, answer_tokens
        self._all = [_recorded(each, dialogue, system) for each in recordings]
        self._size, self._turns = cache(self._count), cache(self._turns_that_fit)
        numbers = range(len(self._all))
        # The longest goes last, where it is held against a cold reading.
        self._order = sorted(numbers, key=lambda number: self._size(number, self._all[number].ends[-1]))
        self.tokens = self._size(self._order[-1], self._all[self._order[-1]].ends[-1])
        self.turns = sum(len(each.ends) for each in self._all)
        self.has_later_turns = self.turns > len(self._all)
        early = (self._size(n, each.ends[1]) for n, each in enumerate(self._all) if each.ends[1:])
        self.shortest = min(early, default=self.tokens)

    @property
    def sent(self) -> list[Json]:
        return [{"messages": each.messages, "tools": each.tools} for each in self._all]

    def _prompt(self, number: int, end: int) -> Tokens:
        recorded = self._all[number]
        try:
            return self._dialogue.template.conversation(recorded.messages[:end], recorded.tools)
        except TemplateError as error:
            raise InputError(
                f"{self._first_refused(recorded, end)}: the model's chat template fails: {error}.",
                "Give the messages in an order that the model takes, or another --chat-template.",
            ) from error

    def _first_refused(self, recorded: _Recorded, end: int) -> str:
        def fails(count: int) -> bool:
            try:
                self._dialogue.template.conversation(recorded.messages[: count + 1], recorded.tools)
            except TemplateError:
                return True
            return False

        first = min(end - 1, recorded.first_of_the_user)
        return recorded.places[bisect_left(range(end - 1), True, first, key=fails)]

    def _count(self, number: int, end: int) -> int:
        return len(self._prompt(number, end)) + self._answer_tokens

    def _fitting(self, number: int, length: int) -> int:
        ends = self._all[number].ends
        if self._size(number, ends[-1]) <= length:
            return len(ends)
        return bisect_left(ends, True, key=lambda end: self._size(number, end) > length)

    def _turns_that_fit(self, length: int) -> list[tuple[int, int]]:
        return [(n, end) for n in self._order for end in self._all[n].ends[: self._fitting(n, length)]]

    def _first_too_long(self, number: int, end: int, length: int) -> int:
        """How many of the first `end` messages it takes to be too long."""
        least = min(end, self._all[number].first_of_the_user + 1)
        return bisect_left(range(end), True, least, key=lambda count: self._size(number, count) > length)

    def require_to_fit(self, length: int, remedy: str) -> None:
        for number, recorded in enumerate(self._all):
            if (fitting := self._fitting(number, length)) < len(recorded.ends):
                at = self._first_too_long(number, recorded.ends[fitting], length)
                raise InputError(
                    f"{recorded.places[at - 1]}: with it and room for an answer, the conversation needs "
                    f"{self._size(number, at)} tokens, and the length is {length}.",
                    remedy,
                )

    def left_out_by_the_template(self) -> str | None:
        """What the host's template doesn't print, so that the replay is shorter than the product's."""
        for number, recorded in enumerate(self._all):
            end, template = recorded.ends[-1], self._dialogue.template
            sent = recorded.messages[:end]
            if recorded.tools and self._prompt(number, end) == template.conversation(sent):
                return "the tool definitions"
            if any("tool_calls" in each for each in sent) and "tool_calls" not in (template.jinja or ""):
                return "the tool calls"
        return None

    def _line(self, length: int, turn: int, mark: str) -> Line:
        turns = self._turns(length)
        number, end = turns[turn]
        recorded, opens = self._all[number], end == self._all[number].ends[0]
        messages = recorded.messages[:end]
        first = min(end - 1, recorded.first_of_the_user)
        messages[first] = messages[first] | {"content": mark + messages[first]["content"]}
        text, forced = "", Tokens()
        if turns[turn + 1 :] and turns[turn + 1][0] == number:
            text, forced = (
                recorded.messages[end]["content"],
                self._recorded_answer(number, end, turns[turn + 1][1]),
            )
        last = turn + 1 == len(turns)
        return Line(messages, self._answer_tokens, recorded.tools, "", opens, last, text, forced)

    def _recorded_answer(self, number: int, end: int, next_end: int) -> Tokens:
        """Its tokens in the next turn's prompt, as far as the marker that ends it."""
        prompt, following = self._prompt(number, end), self._prompt(number, next_end)
        own = self._dialogue.template.begun_answer(self._all[number].messages[end]["content"])
        if common_length(prompt, following) < len(prompt):
            return own
        rest, closing = following[len(prompt) :], self._dialogue.frames(None).answered[:1]
        if closing and self._dialogue.template.tokenizer.is_control(closing[0]) and closing[0] in rest:
            return rest[: rest.index(closing[0]) + 1]
        return rest[: max(1, common_length(rest, own))]

    def next_line(self, turns: Sequence[Exchange], length: int, mark: str, takes_cue: bool) -> Line:
        return self._line(length, len(turns), mark)

    def line_of(self, turns: Sequence[Exchange], length: int) -> Line:
        return self._line(length, len(turns) - 1, turns[-1]["mark"])

    def answer(self, line: Line, text: str) -> str:
        return str(self._dialogue.template.as_text(text))

    def past_the_window(self, turns: Sequence[Exchange], length: int, takes_cue: bool) -> Line:
        line, last = self.line_of(turns, length), turns[-1]
        tokens = length - last["prompt_tokens"] - max(0, excess(last)) + PAST_THE_WINDOW
        more = [message("assistant", last["answer"]), message("user", self._dialogue.saying(0, tokens)[0])]
        return Line([*line.messages, *more], self._answer_tokens, line.tools)
