"""Turns of a conversation with a server, which is left to keep its cache as it does in the product."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edgectx.agent.soak import Timed, order_of_speech
from edgectx.core.chat import SoakRound, Turn, message
from edgectx.core.sample_data import Json
from edgectx.engines import deaths
from edgectx.engines.server.calibration import new_mark
from edgectx.engines.server.client import NoAnswerError
from edgectx.engines.server.conversation import Conversation
from edgectx.engines.server.reply import Reply
from edgectx.engines.server.timing import decode_tps, is_silent_refusal

# The server's template may put a few more tokens around a turn than the model's own.
_SPARE_TOKENS = 32
# A front such as Ollama says so when the process behind it dies, and starts another.
_OF_A_CRASH = re.compile(r"terminated|segmentation|signal|crash|killed|exit status|\bEOF\b", re.IGNORECASE)
_NOTHING = "an empty answer, at once"


class RefusedError(Exception):
    """A server turned a request of a soak away, or a part of it."""


def _refusal(reply: Reply, any_error: bool) -> str | None:
    """The server's words, if it answered with an error that is no sign of a crash."""
    status = reply.status or 0
    is_error = bool(reply.error) or status >= 400
    fault = NoAnswerError(reply)
    is_refusal = any_error or fault.is_refusal or fault.refused_for_length
    said = reply.error or ""
    if not (is_error and is_refusal) or deaths.failed_allocation(said) or _OF_A_CRASH.search(said):
        return None
    return f"HTTP {status}" + (f": {reply.error.rstrip('.')}" if reply.error else "")


def _is_silently_refused(talk: Conversation, reply: Reply, sent: int) -> bool:
    """A turn may well be quick, from a cache. One that the server counts has been read."""
    is_counted = talk.calibration.counts_tokens and reply.prompt_tokens
    return not is_counted and is_silent_refusal(reply, sent, talk.calibration)


def _measured(talk: Conversation, turn: Turn, reply: Reply, sent: int) -> Json:
    counted = reply.prompt_tokens if talk.calibration.counts_tokens else None
    # A server that doesn't say what it had cached is taken to have read it all.
    talk.evaluated += max(0, (counted or sent) - (reply.cached_tokens or 0))
    if reply.cached_tokens is None and not talk.client.streams and turn.answer_tokens > 1:
        # It was asked twice.
        talk.evaluated += counted or sent
    data = {
        "ttft_s": reply.first_token_s,
        "decode_tps": None if turn.listed else decode_tps(reply, talk.template.tokenizer),
        "text": talk.within_room(reply.text.removeprefix(turn.cue), turn.answer_tokens),
        "ended_s": reply.elapsed_s,
        "counted": counted,
        "reused": reply.cached_tokens,
    }
    cached = (reply.cached_tokens or 0) > sent / 2 or talk.calibration.too_quick(sent, reply.first_token_s)
    data |= {"warm": "the server answered from its cache"} if turn.cold and cached else {}
    return data | ({"places": reply.places} if turn.listed and reply.places else {})


def take_turn(talk: Conversation, turn: Turn) -> Json:
    client = talk.client
    try:
        reply = client.converse(turn)
    except NoAnswerError as fault:
        is_unknown_field = fault.reply.status in (400, 422) or "logprobs" in (fault.reply.error or "")
        if turn.listed and is_unknown_field:
            return take_turn(talk, replace(turn, listed=0))
        if not (words := _refusal(fault.reply, turn.overflows)):
            raise
        # A server's front may outlive the process that held the model.
        client.chat("Hello.", "", 1, mark=new_mark())
        return {"refused": words}
    if _is_silently_refused(talk, reply, len(turn.prompt)):
        return {"refused": _NOTHING}
    data = _measured(talk, turn, reply, len(turn.prompt))
    if turn.recorded and talk.calibration.takes_cue:
        # In the product the answer is in the cache when the next turn comes.
        held = replace(turn, cue=turn.recorded, answer_tokens=1)
        try:
            _measured(talk, held, client.converse(held), len(turn.prompt) + len(turn.forced))
        except NoAnswerError as fault:
            # The next turn is longer, and will be refused in its place.
            if not _refusal(fault.reply, any_error=False):
                raise
    return data


def take_turns_at_once(talk: Conversation, turns: Sequence[Turn]) -> Json:
    users = []
    for turn, reply in zip(turns, talk.client.converse_at_once(turns), strict=True):
        try:
            is_refused = _is_silently_refused(talk, talk.client.answered(reply), len(turn.prompt))
            users.append(
                {"refused": _NOTHING} if is_refused else _measured(talk, turn, reply, len(turn.prompt))
            )
        except NoAnswerError:
            if not (words := _refusal(reply, any_error=True)):
                raise
            users.append({"refused": words})
    if any("refused" in user for user in users):
        talk.client.chat("Hello.", "", 1, mark=new_mark())
    return {"users": users}


def converse(talk: Conversation, soak: SoakRound, number: int) -> Iterator[Timed]:
    """One conversation of a soak. Its size is reckoned, since the template is too slow to render so often."""
    frames, tokenizer, mark = soak.frames, talk.template.tokenizer, new_mark()
    messages = [message("system", soak.system)] if soak.system else []
    size, lead = len(frames.opening) + len(tokenizer.encode(mark)), soak.images + mark
    counted = 0
    for piece in order_of_speech(number, len(soak.said)):
        size += len(soak.said_tokens[piece]) + len(frames.asking)
        if size + soak.answer_tokens + _SPARE_TOKENS > soak.length:
            return
        messages.append(message("user", lead + soak.said[piece]))
        turn = Turn(tuple(messages), (), soak.answer_tokens, mark=mark)
        try:
            reply = talk.client.converse(turn)
        except NoAnswerError as fault:
            if words := _refusal(fault.reply, any_error=False):
                raise RefusedError(f"at {size} tokens, {words}") from fault
            raise
        if _is_silently_refused(talk, reply, size):
            raise RefusedError(f"at {size} tokens, {_NOTHING}")
        data = _measured(talk, turn, reply, size)
        if data["counted"] and data["counted"] < counted + len(soak.said_tokens[piece]) / 2:
            raise RefusedError(
                f"the server drops old turns: it reads {data['counted']} of about {size} tokens"
            )
        counted = data["counted"] or 0
        yield Timed(data["ttft_s"], data["decode_tps"])
        answer = talk.template.as_text(data["text"])
        messages.append(message("assistant", answer))
        size = max(size, counted) + len(tokenizer.encode(answer)) + len(frames.answered)
        lead = ""
