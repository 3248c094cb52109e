"""The markers that chat templates put around a turn or a thought, as they show in a model's reply."""

import re
from collections.abc import Iterable

# Each tag that opens a thought, with the tag that closes it.
THOUGHT_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "<|channel>thought": "<channel|>",
}
_WELL_KNOWN = [
    "<|im_start|>",
    "<|im_end|>",
    "<|eot_id|>",
    "<|start_header_id|>",
    "<start_of_turn>",
    "<end_of_turn>",
    "[INST]",
    "[/INST]",
    "<|user|>",
    "<|assistant|>",
    "<|end|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<｜User｜>",
    "<｜Assistant｜>",
    "<｜end▁of▁sentence｜>",
]
# gpt-oss ends its thought with a turn marker, and opens a second message for the answer.
_NEXT_CHANNEL = re.compile(r"(?:<\|end\|><\|start\|>assistant)?<\|channel\|>\w+<\|message\|>")
# A server drops control tokens from its text, which leaves the role's name at the end of a line.
# Before a single plain word it is more likely an item of a list.
_BARE_ROLE = re.compile(r"(?<=[\n.!?\]。！？])(user|assistant)\n(?=\s*\S)(?![a-z]+(?:\n|$))")
# "User: admin" can be part of an answer, so the user's turn counts only if it asks or is answered.
_NAMED_ROLE = re.compile(
    r"\n[# ]*((?:user|用户)[:：](?=.*[?？])|(?:human|assistant|助手)[:：]|(?<=### )instruction:)(?=\s*\S)",
    re.IGNORECASE,
)


def turn_marker_in(reply: str, own_markers: Iterable[str] = ()) -> str | None:
    """The first turn marker that the reply wrote and went on past. One that only ends it is no fault."""
    text = _NEXT_CHANNEL.sub("", reply).strip()
    markers = re.compile("|".join(map(re.escape, sorted({*own_markers, *_WELL_KNOWN}, key=len)[::-1])))
    if (first := markers.search(text)) and markers.sub("", text[first.end() :]).strip():
        return first[0]
    role = _BARE_ROLE.search(text) or _NAMED_ROLE.search(text)
    return role[1] if role else None


def thought_opened_by(ending: str) -> str:
    """The tag of the thought that a chat template's ending leaves open, or ""."""
    return next((tag for tag in THOUGHT_TAGS if ending.rstrip().endswith(tag)), "")
