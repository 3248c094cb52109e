"""Names from the system prompt and the first turn, asked for late, against a short conversation."""

from statistics import fmean

from edgectx.checks.chat.conversation import TURN_CONTROL, Conversation
from edgectx.checks.chat.flags import MIN_RECALL
from edgectx.core.index import SampleIndex
from edgectx.core.sample_data import Json
from edgectx.prompting.names import share_given

SYSTEM, FIRST_TURN = "system prompt", "first turn"
_MIN_CONTROL = 0.5
_LEAVE_OUT = "if this model never could, say --min-chat-recall 0"


def facts_of(index: SampleIndex) -> list[Json]:
    """Each has `key`, `value` and `where`. One that is `spare` is kept for the turn past the window."""
    return list(index.plan.notes["chat"]["facts"])


def control_of(index: SampleIndex) -> Conversation:
    return Conversation(index, index.plan.notes["chat"]["control_length"], TURN_CONTROL)


def scores(conversation: Conversation) -> dict[int, float]:
    """By a fact's number, the share of its name in any answer. A name can't be guessed."""
    facts, asked = facts_of(conversation.index), [turn for turn in conversation.turns if "fact" in turn]
    said = "\n".join(turn["text"] for turn in asked)
    return {turn["fact"]: share_given(said, facts[turn["fact"]]["value"]) for turn in asked}


def by_place(conversation: Conversation) -> dict[str, float]:
    facts, scored = facts_of(conversation.index), scores(conversation)
    places = dict.fromkeys(facts[number]["where"] for number in scored)
    return {where: fmean(s for n, s in scored.items() if facts[n]["where"] == where) for where in places}


def weak_control(index: SampleIndex) -> str | None:
    """Why no length can pass, once the control shows that."""
    control = control_of(index)
    if turn := control.refused:
        return f"even turn {turn['number']} of a short conversation is refused ({turn['refused']})"
    if turn := control.cut_short:
        read = f"{turn['counted']} of {turn['prompt_tokens']} tokens"
        return f"even in a short conversation the server reads only {read}"
    if not (control.is_whole and MIN_RECALL.of(index.settings)):
        return None
    places, score = by_place(control), fmean(scores(control).values())
    if (lost := [where for where, each in places.items() if not each]) and score:
        given = "it gives other names, and none from there"
        return f"even a short conversation loses its {lost[0]}: {given}; {_LEAVE_OUT}"
    if score < _MIN_CONTROL:
        return (
            f"even in a short conversation the model gives {score:.0%} of the names, under the "
            f"{_MIN_CONTROL:.0%} needed; {_LEAVE_OUT}"
        )
    return None


def forgotten(conversation: Conversation) -> str | None:
    """Says so if the system prompt or the first turn has been lost by the conversation's end."""
    control, least = by_place(control_of(conversation.index)), MIN_RECALL.of(conversation.index.settings)
    for where, score in sorted(by_place(conversation).items(), key=lambda each: each[1]):
        if score < least * control[where]:
            return (
                f"by turn {len(conversation.turns)} the {where} is lost: {score:.0%} of its names are given, "
                f"against {control[where]:.0%} in a short conversation"
            )
    return None
