"""A built conversation: names in the system prompt and the first turn, then prose, then the questions.

The history holds the engine's own answers, as the product's does.
"""

from collections.abc import Sequence
from itertools import islice

from edgectx.checks.chat.conversation import Exchange, excess
from edgectx.checks.chat.overflow import PAST_THE_WINDOW
from edgectx.checks.chat.recall import FIRST_TURN, SYSTEM
from edgectx.checks.chat.script import Line
from edgectx.core.chat import Message, message
from edgectx.core.sample_data import Json
from edgectx.prompting.dialogue import Dialogue
from edgectx.prompting.names import invent
from edgectx.prompting.wording import load_asking, load_wording

_FACTS_A_PLACE = 3
# Other names than those of the needles, the canaries and the cards.
_SEED_OFFSET = 3
# A server that takes no cue writes a sentence around the name.
_WORDS_AROUND_A_NAME = 16
_SHORTEST_MESSAGE = 32
# For a mark, or for the few more tokens that a server's template may put around a turn.
_SLACK_TOKENS = 8


def invent_facts(dialogue: Dialogue, seed: int) -> list[Json]:
    places = [FIRST_TURN] * _FACTS_A_PLACE + [SYSTEM] * (_FACTS_A_PLACE + 1) * dialogue.takes_system
    names = islice(invent(load_wording(dialogue.language).needle, seed + _SEED_OFFSET), len(places))
    return [
        {"key": name.key, "value": name.value, "where": where, "spare": name.number == 2 * _FACTS_A_PLACE}
        for name, where in zip(names, places, strict=True)
    ]


class Built:
    def __init__(
        self,
        dialogue: Dialogue,
        facts: Sequence[Json],
        system: str | None,
        images: str,
        turn_tokens: int | None,
        answer_tokens: int,
    ) -> None:
        """With no `turn_tokens` it is a control, which holds the names and the questions alone."""
        self._dialogue, self._facts, self._images = dialogue, facts, images
        self._turn_tokens, self._answer_tokens = turn_tokens, answer_tokens
        wording, self._asking = load_wording(dialogue.language), load_asking(dialogue.language)
        self._names = wording.needle
        # The places take turns, so that no answer can be had by copying the name after the last one.
        asked = [number for number, fact in enumerate(facts) if not fact["spare"]]
        self._asked = sorted(asked, key=lambda number: -(number % _FACTS_A_PLACE))
        stated = self._statements(SYSTEM)
        self._system = f"{stated}\n\n{system or wording.system}" if stated else system
        frames = dialogue.frames(self._system, images)
        self._around_a_turn = len(frames.asking) + len(frames.answered)
        first = len(frames.opening) + 3 * _SLACK_TOKENS + dialogue.size(self._statements(FIRST_TURN))
        self.shortest = (
            first + self._cost(_SHORTEST_MESSAGE) + max(map(self._cost_of_questions, (True, False)))
        )

    def _statements(self, where: str) -> str:
        statement = self._names.statement
        return " ".join(statement.format(**fact) for fact in self._facts if fact["where"] == where)

    def _question(self, number: int, takes_cue: bool) -> tuple[str, str, int]:
        """The message, the cue, and the answer's room."""
        fact = self._facts[number]
        room = self._dialogue.size(f" {fact['value']}.") + 1
        if takes_cue:
            # A small model repeats its last answer unless only the cue names the visitor.
            return self._names.request, self._asking.cue.format(**fact), room
        return self._asking.question.format(**fact), "", room + _WORDS_AROUND_A_NAME

    def _cost(self, message_tokens: int) -> int:
        return message_tokens + self._answer_tokens + self._around_a_turn

    def _cost_of_questions(self, takes_cue: bool) -> int:
        if not self._asked:
            return self._cost(_SHORTEST_MESSAGE)
        size, questions = self._dialogue.size, (self._question(number, takes_cue) for number in self._asked)
        return sum(size(said) + size(cue) + room + self._around_a_turn for said, cue, room in questions)

    def _history(self, turns: Sequence[Exchange]) -> list[Message]:
        messages = [message("system", self._system)] if self._system else []
        for turn in turns:
            messages += [message("user", turn["said"]), message("assistant", turn["answer"])]
        return messages

    def _free(self, turns: Sequence[Exchange], length: int, lead: str = "") -> int:
        """The most tokens that the next message could have beside `lead`, with room left for its answer."""
        empty = self._dialogue.template.conversation([*self._history(turns), message("user", lead or ".")])
        return length - len(empty) - max(0, excess(turns[-1]) if turns else 0) - self._answer_tokens

    def _line(
        self, turns: Sequence[Exchange], said: str, kept: Json, room: int = 0, *, last: bool = False
    ) -> Line:
        kept = {"said": said, "prose_end": turns[-1]["prose_end"] if turns else 0} | kept
        messages = [*self._history(turns), message("user", said)]
        room, cue = room or self._answer_tokens, str(kept.get("cue", ""))
        return Line(messages, room, cue=cue, opens=not turns, last=last, kept=kept)

    def _prose(self, turns: Sequence[Exchange], tokens: int, lead: str = "", *, last: bool = False) -> Line:
        said, end = self._dialogue.saying(turns[-1]["prose_end"] if turns else 0, tokens)
        return self._line(turns, lead + said, {"prose_end": end}, last=last)

    def _ask(self, turns: Sequence[Exchange], number: int, takes_cue: bool, *, last: bool) -> Line:
        said, cue, room = self._question(number, takes_cue)
        return self._line(turns, said, {"fact": number, "cue": cue}, room, last=last)

    def _spare(self, turns: Sequence[Exchange], free: int, takes_cue: bool) -> int:
        """What this message may take, if the questions are to follow it."""
        # A server's own template may put more around each turn.
        more = (excess(turns[-1]) - excess(turns[0])) // (len(turns) - 1) if len(turns) > 1 else 0
        return free - self._cost_of_questions(takes_cue) - max(0, more) * len(self._asked) - 2 * _SLACK_TOKENS

    def _message_tokens(self, spare: int) -> int:
        """What is left over goes before the last full turn, so that this is deep in the context."""
        assert self._turn_tokens
        left_over = spare - self._cost(self._turn_tokens)
        return min(self._turn_tokens, left_over if left_over >= _SHORTEST_MESSAGE else spare)

    def next_line(self, turns: Sequence[Exchange], length: int, mark: str, takes_cue: bool) -> Line:
        asked = sum("fact" in turn for turn in turns)
        stated = "" if turns else self._statements(FIRST_TURN)
        lead = "" if turns else self._images + mark + (f"{stated}\n\n" if stated else "")
        tokens = 0
        if self._turn_tokens and not asked:
            tokens = self._message_tokens(self._spare(turns, self._free(turns, length, lead), takes_cue))
        if tokens >= _SHORTEST_MESSAGE or not turns:
            return self._prose(turns, max(tokens, _SHORTEST_MESSAGE), lead)
        if self._asked:
            return self._ask(turns, self._asked[asked], takes_cue, last=asked + 1 == len(self._asked))
        # A few tokens run other kernels than many do, and deep in a context those can be the slower.
        return self._prose(turns, _SHORTEST_MESSAGE, last=True)

    def line_of(self, turns: Sequence[Exchange], length: int) -> Line:
        return self._line(turns[:-1], turns[-1]["said"], {"cue": turns[-1].get("cue", "")}, turns[-1]["room"])

    def answer(self, line: Line, text: str) -> str:
        """It ends before any name that it repeats from elsewhere, which would hide the loss of that place."""
        own = [n for n, fact in enumerate(self._facts) if line.opens and fact["where"] == FIRST_TURN]
        for number, fact in enumerate(self._facts):
            if number not in (*own, line.kept.get("fact")):
                text = text.partition(fact["value"][: (len(fact["value"]) + 1) // 2])[0]
        return str(self._dialogue.template.as_text(line.cue + text))

    def past_the_window(self, turns: Sequence[Exchange], length: int, takes_cue: bool) -> Line:
        spare = next((number for number, fact in enumerate(self._facts) if fact["spare"]), None)
        question, cue, room = (None, "", 0) if spare is None else self._question(spare, takes_cue)
        tokens = max(0, self._free(turns, length) + self._answer_tokens) + PAST_THE_WINDOW
        said, _ = self._dialogue.saying(turns[-1]["prose_end"], tokens, question)
        return self._line(turns, said, {} if spare is None else {"fact": spare, "cue": cue}, room)
