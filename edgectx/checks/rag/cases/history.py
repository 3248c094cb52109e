"""The earlier turns of a case: messages in OpenAI's form, or pairs of a question and its answer."""

from pathlib import Path
from typing import Any

from edgectx.core.chat import Message, message
from edgectx.model.sandbox import TemplateError
from edgectx.prompting.messages import Said, check_messages
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import InputError


def _is_pair(each: Any) -> bool:
    return isinstance(each, list | tuple) and len(each) == 2


def check_history(written: Any, place: str, folder: Path | None = None) -> tuple[Said, ...]:
    if not isinstance(written, list | tuple):
        raise InputError(
            f"{place}: history is not a list of messages.",
            'Write it as [{"role": "user", "content": "..."}, {"role": "assistant", "content": "..."}]. '
            "If it is only a note of your own, move it to a field called `notes`.",
        )
    if all(map(_is_pair, written)):
        written = [
            message(*said) for pair in written for said in zip(("user", "assistant"), pair, strict=True)
        ]
    history = check_messages(list(written), f"{place}: history", folder)
    for said in (each for each in history if each.role == "system"):
        raise InputError(f"{said.place}: a case has no system message of its own.", "Give it as --system.")
    if history and history[-1].role == "user":
        raise InputError(
            f"{history[-1].place}: the history ends with the user's message, and the question comes next.",
            "Add the answer to it, or take it out if it is the question.",
        )
    return history


def open_history(written: Any, case_id: str, folder: Path, template: ChatTemplate) -> tuple[Message, ...]:
    said = check_history(written, f"the case {case_id}", folder)
    history = tuple(template.as_text([each.as_message(template.tokenizer.tag) for each in said]))
    try:
        template.after(history)
    except TemplateError as error:
        raise InputError(
            f"the model's chat template fails on the history of the case {case_id}: {error}.",
            "Give the messages in an order that the model takes.",
        ) from error
    return history
