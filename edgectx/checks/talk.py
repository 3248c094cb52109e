"""What the checks that hold conversations have in common."""

from edgectx.checks.inputs import RunInputs
from edgectx.core.chat import Turn, message
from edgectx.core.settings import Settings
from edgectx.prompting.dialogue import Dialogue

# Enough to time the decoding. On a board every token of an answer costs as much as ten of a prompt.
_ANSWER_TOKENS = 32
# A server's template may be a little longer than the model's.
_SPARE_TOKENS = 8


def open_dialogue(inputs: RunInputs) -> Dialogue:
    assert inputs.corpus
    return Dialogue(inputs.corpus, inputs.template, inputs.settings.seed)


def system_prompt(inputs: RunInputs) -> str | None:
    return inputs.template.as_text(inputs.settings.system) or None


def answer_room(settings: Settings) -> int:
    return settings.answer_tokens if "answer_tokens" in settings.named else _ANSWER_TOKENS


def cold_turn(inputs: RunInputs, dialogue: Dialogue, length: int, mark: str, start: int = 0) -> Turn:
    """One message that fills the length, from the prose at `start`. The mark comes before all else."""
    system, room = system_prompt(inputs), inputs.settings.answer_tokens
    before = [message("system", mark + system)] if system else []
    lead = ("" if system else mark) + "".join(inputs.frame_tags)
    free = length - len(inputs.template.conversation([*before, message("user", lead or ".")])) - room
    messages = (*before, message("user", lead + dialogue.saying(start, free - _SPARE_TOKENS)[0]))
    return Turn(messages, inputs.template.conversation(messages), room, cold=True, mark=mark)
