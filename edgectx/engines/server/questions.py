"""A question that is a whole prompt of its own. Its answer counts only if the server read all of it."""

from collections.abc import Sequence

from edgectx.core.engine import Item
from edgectx.core.sample_data import Json
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.reply import Ending, Reply
from edgectx.engines.server.timing import COUNT_SLACK
from edgectx.engines.server.truncation.check import TruncationCheck

# A task's prompts fill their length to within this, and differ that much in bytes.
_ALIKE = 1.02
_SLACK_A_MESSAGE = 2


def _weight(text: Text, tokens: int) -> list[int]:
    """A text that is no larger by any of these is no larger to another tokenizer, as far as can be told."""
    raw = "".join([*(each["content"] for each in text.history), text.document, text.question]).encode(
        errors="replace"
    )
    return [tokens, len(raw), sum(byte > 0x7F for byte in raw), sum(bytes([byte]).isdigit() for byte in raw)]


def _is_covered(weight: list[int], proven: Sequence[list[int]]) -> bool:
    slack = (_ALIKE - 1) * weight[0]
    return any(
        all(ours <= max(theirs * _ALIKE, theirs + slack) for ours, theirs in zip(weight, other, strict=True))
        for other in proven
    )


def _ended_at(talk: Asker, reply: Reply, room: int) -> int | None:
    """Some servers say "stop" when it is the room that has run out."""
    tokens = len(talk.template.tokenizer.encode(reply.thought + reply.text))
    cut = reply.finish_reason == "length" or reply.ending is Ending.ENDLESS or tokens >= room
    return None if cut else tokens


def ask_whole(check: TruncationCheck, item: Item, length: int, proven: Sequence[list[int]]) -> Json:
    """`proven` are the weights of the prompts that this server is known to have read whole."""
    talk, prefix = check.talk, item.answer_prefix
    cue = prefix if talk.calibration.takes_cue else ""
    # A server that can't go on from a begun answer gets its beginning as the question's last words.
    text = Text(item.message, f"\n{prefix.strip()}" if prefix and not cue else "", history=item.history)
    sent = talk.size(text, cue)
    room = max(1, min(item.answer_tokens, length - sent))
    reply = talk.ask(text, room, cue=cue, cold=True)
    if prefix.strip() and reply.text.lstrip().startswith(prefix.strip()) and not cue:
        reply.text = reply.text.lstrip().removeprefix(prefix.strip())
    answer: Json = {"text": reply.text, "ended_at": _ended_at(talk, reply, room)}
    if prefix:
        answer["prefix_in"] = "answer" if cue else "question"

    counted = reply.prompt_tokens if talk.calibration.counts_tokens else None
    if counted and abs(counted - sent) > COUNT_SLACK + _SLACK_A_MESSAGE * len(item.history):
        return answer | {"invalid": f"the server counts {counted} tokens in a prompt of {sent}"}
    if answer["ended_at"] is None and room < item.answer_tokens - COUNT_SLACK:
        return answer | {"invalid": f"the server's template leaves only {room} tokens for the answer"}
    if counted and (talk.dialect.refuses_long_prompts or check.server.counts == "trust"):
        return answer
    weight = _weight(text, sent + room)
    if _is_covered(weight, proven):
        return answer
    evidence = check.by_canary_prompt(text, sent + room - talk.size(text), length)
    if reason := evidence.get("truncated") or evidence.get("unproven"):
        return answer | {"invalid": reason}
    return answer | {"proven": weight}
