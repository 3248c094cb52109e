"""What the engine does with one turn more than its window holds."""

from edgectx.checks.chat.conversation import OVERFLOW, Conversation, excess
from edgectx.checks.chat.recall import SYSTEM, by_place, facts_of
from edgectx.core.chat import COUNT_SLACK
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD
from edgectx.core.sample_data import Json
from edgectx.prompting.names import share_given

# Further than the slack in a server's count, so that any cut shows in that.
PAST_THE_WINDOW = 2 * COUNT_SLACK


def larger_window(index: SampleIndex, length: int) -> int | None:
    """Of a server that holds more than the length. Filling its window would say nothing of this length."""
    loads = (s for s in index.follow_ups.samples if s.kind is LOAD and s.measured and s.allocated == length)
    return next((held for s in loads if (held := s.data["effective"].get("context") or 0) > length), None)


def overflow(conversation: Conversation) -> Json | None:
    """Its `outcome` for scripts, and the `detail` that follows "Past the window"."""

    def outcome(name: str, detail: str) -> Json:
        return {"outcome": name, "detail": detail}

    index, length = conversation.index, conversation.length
    if death := conversation.died_past_the_window:
        return outcome("dies", f"the engine dies: {death.detail}")
    if held := larger_window(index, length):
        return outcome("not_tried", f"nothing was tried, since the server holds {held} tokens")
    if (turn := conversation.afterwards(OVERFLOW)) is None:
        return None
    if "refused" in turn:
        return outcome("refuses", f"the engine refuses the turn ({turn['refused']})")
    cut = excess(turn) < excess(conversation.turns[-1]) - COUNT_SLACK
    read = f" (it read {turn['counted']} of {turn['prompt_tokens']} tokens)" if cut else ""
    kept = "fact" in turn and share_given(turn["text"], facts_of(index)[turn["fact"]]["value"]) > 0
    # A model that missed a name of the system prompt before may only have missed another.
    if "fact" in turn and not kept and by_place(conversation).get(SYSTEM) == 1:
        return outcome("loses_system_prompt", f"the engine answers, and loses the system prompt{read}")
    if turn["counted"] and not cut:
        return outcome("answers", "the engine answers, and counts all of the prompt")
    keeps = ", and keeps the system prompt" if kept else ""
    if cut:
        return outcome("drops_turns", f"the engine drops old turns{read}{keeps}")
    return outcome("answers", f"the engine answers{keeps}; it gives no count that would show what it drops")
