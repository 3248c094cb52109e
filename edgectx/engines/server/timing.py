"""Times a prompt that no cache knows, and makes a sample of it."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from edgectx.core.prompt import TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.server.calibration import Calibration, new_mark
from edgectx.engines.server.client import NoAnswerError, PromptRefusedError
from edgectx.engines.server.conversation import Conversation, Text
from edgectx.engines.server.reply import Ending, Reply
from edgectx.metrics.timings import MARGIN
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.model.tokenizer import Tokenizer
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import BoardError

# Text may come to a few more or fewer tokens where the server's template meets it.
COUNT_SLACK = 8
_COLD_TRIES = 3
_CLOCKS_AGREE = 1.1
# A chunk that comes this much sooner than is usual has been held back with the one before it.
_BURST = 4
_MIN_TIMED_TOKENS = 8
_SHORTEST_TIMED_ANSWER_S = 0.02


def _too_quick(reply: Reply, sent: int, calibration: Calibration) -> bool:
    return reply.ending is not Ending.TOO_SLOW and calibration.too_quick(sent, reply.first_token_s)


def is_silent_refusal(reply: Reply, sent: int, calibration: Calibration) -> bool:
    """True for an empty answer that came too soon for the prompt to have been read, and from no cache."""
    return reply.is_empty and not reply.cached_tokens and _too_quick(reply, sent, calibration)


def shortfall(reply: Reply, sent: int, calibration: Calibration) -> str | None:
    if calibration.counts_tokens and reply.prompt_tokens and reply.prompt_tokens < sent - COUNT_SLACK:
        return f"the server evaluated {reply.prompt_tokens} of the prompt's {sent} tokens"
    return None


def miscounted_images(reply: Reply, sent: int, talk: Conversation, document: str) -> str | None:
    """Says so if the server dropped the images. One that gives them other tokens than planned is an error."""
    images = len(talk.template.tokenizer.encode(tags)) if (tags := talk.template.apart(document)[0]) else 0
    if not (images and talk.calibration.counts_tokens and reply.prompt_tokens):
        return None
    theirs = reply.prompt_tokens - (sent - images)
    if abs(theirs - images) <= COUNT_SLACK:
        return None
    if abs(theirs) <= COUNT_SLACK:
        return (
            f"the server drops the images: it evaluated {reply.prompt_tokens} of the prompt's {sent} tokens; "
            'if it only leaves them out of its count, set counts = "ignore" in [server]'
        )
    if theirs > images:
        raise BoardError(
            f"the server counts {theirs} tokens for the images, where {images} were planned.",
            "Give its limits as --image-min-tokens and --image-max-tokens, or its count as --image-tokens.",
        )
    return (
        f"the server evaluated {reply.prompt_tokens} of the prompt's {sent} tokens; if it scales images "
        "down, give its --image-max-tokens"
    )


def _why_not_cold(reply: Reply, sent: int, calibration: Calibration, template: ChatTemplate) -> str | None:
    """The template's own first tokens are in any cache that has seen a prompt, and weigh nothing."""
    if reply.ending is Ending.TOO_SLOW or shortfall(reply, sent, calibration):
        return None
    template_tokens = len(template.frame.head) + max(0, calibration.extra_tokens) + COUNT_SLACK
    if (reply.cached_tokens or 0) > min(template_tokens, max(64, sent // 50)):
        return f"{reply.cached_tokens} of {sent} tokens came from its cache"
    if (reply.own_timing_s or 0) > reply.first_token_s * _CLOCKS_AGREE + _SHORTEST_TIMED_ANSWER_S:
        return (
            f"it says that the prompt took {reply.own_timing_s:.2f} s, which is longer than the answer's wait"
        )
    if _too_quick(reply, sent, calibration):
        return f"{sent} tokens took {reply.first_token_s:.2f} s, far less than its pace on new text allows"
    return None


def decode_tps(reply: Reply, tokenizer: Tokenizer) -> float | None:
    times = reply.decoding_times_s
    if len(times) < 2 or times[-1] - times[0] < _SHORTEST_TIMED_ANSWER_S:
        return None
    # A chunk is one token, unless the text shows otherwise: RKLLM sends each character on its own.
    tokens_a_chunk = len(tokenizer.encode(reply.thought + reply.text)) / reply.chunks
    tokens_a_chunk = 1 if 0.9 <= tokens_a_chunk <= 1.5 else tokens_a_chunk
    if tokens_a_chunk * len(times) < _MIN_TIMED_TOKENS:
        return None
    # What comes in one burst with the first chunk was decoded before the clock started.
    usual_s = (times[-1] - times[0]) / (len(times) - 1)
    first = next(at for at, (one, other) in enumerate(pairwise(times)) if other - one > usual_s / _BURST)
    return tokens_a_chunk * (len(times) - 1 - first) / (times[-1] - times[first])


def _answer(reply: Reply, talk: Conversation, room: int, to_the_end: bool) -> Json:
    times = reply.decoding_times_s
    return {
        # Kept from ending its answer, a healthy model writes on into the next turn too.
        "may_end": not (to_the_end and talk.client.dialect.can_ignore_the_end),
        "too_quick": len(times) >= _MIN_TIMED_TOKENS and times[-1] - times[0] < _SHORTEST_TIMED_ANSWER_S,
        "text": talk.within_room(reply.text, room).strip(),
        "ended_at": reply.chunks if reply.finish_reason == "stop" else None,
        "endless": reply.ending is Ending.ENDLESS,
        "finite": True,
        "decode_tps": decode_tps(reply, talk.template.tokenizer),
    }


def _timed_at(reply: Reply) -> Json | None:
    if reply.sent_at is None:
        return None
    (clock, sent_s), first_s, last_s = reply.sent_at, reply.first_token_s, max(reply.token_times_s, default=0)
    decode = [sent_s + first_s, sent_s + last_s] if last_s > first_s else None
    return {"clock": clock, "prefill": [sent_s, sent_s + first_s], "decode": decode}


def _sample(reply: Reply, sent: int, calibration: Calibration) -> Json:
    short, seconds = shortfall(reply, sent, calibration), reply.first_token_s
    stopped = "ttft" if reply.ending is Ending.TOO_SLOW else "truncated" if short else None
    done = [[tokens, at_s, 0] for tokens, at_s in reply.progress if tokens < sent]
    curve = (
        [[0, 0.0, 0], *done]
        if stopped and done
        else [[0, 0.0, 0], *done, [1 if stopped else sent, seconds, 0]]
    )
    return {
        "prompt_tokens": sent,
        "ttft_s": None if stopped else seconds,
        "stopped": stopped,
        "reached": [curve[-1][0] if done or not stopped else None, seconds],
        "curve": curve,
        "tokenize_s": 0.0,
        "server_tokens": reply.prompt_tokens if calibration.counts_tokens else None,
        "server_ttft_s": reply.own_timing_s,
        "cached_tokens": reply.cached_tokens,
        "timed_at": _timed_at(reply),
        **({"truncated": short} if short else {}),
    }


def _unless_refused(ask: Callable[[], Reply]) -> Reply:
    try:
        return ask()
    except NoAnswerError as fault:
        if fault.is_refusal:
            raise PromptRefusedError(fault.reply) from fault
        raise


def time_cold(
    talk: Conversation,
    timed_prompt: TimedPrompt,
    settings: Settings,
    first_mark: str,
    name: str,
    calibrate: Callable[[], Calibration],
) -> Json:
    document, question = talk.document(timed_prompt.prompt), talk.template.question(timed_prompt.prompt)
    limit_s, voided = MAX_TTFT.of(settings), []
    # An answer of a few tokens gives no decoding speed. That to the user's own file is wanted.
    to_the_end = not timed_prompt.target.case
    for mark in (first_mark, *(new_mark() for _ in range(_COLD_TRIES - 1))):
        sent = talk.size(Text(document, question, mark))
        room = max(1, min(timed_prompt.max_answer_tokens, timed_prompt.target.length - sent - 1))
        chat = partial(talk.client.chat, document, question, mark=mark, to_the_end=to_the_end)
        request = f"{name}-{mark.rstrip('. ')}"
        give_up_s = limit_s and limit_s * (1 + MARGIN.of(settings))
        # Without a stream, the first token's time shows only where it is also the last.
        timed_room = room if talk.client.streams else 1
        reply = _unless_refused(partial(chat, timed_room, cold=True, first_token_s=give_up_s, name=request))
        talk.evaluated += sent
        if _too_quick(reply, sent, talk.calibration):
            # The pace itself may have been taken at a bad moment.
            talk.calibration = calibrate()
        is_whole = reply.ending is not Ending.TOO_SLOW and not shortfall(reply, sent, talk.calibration)
        if is_whole and is_silent_refusal(reply, sent, talk.calibration):
            raise PromptRefusedError(reply)
        if reason := _why_not_cold(reply, sent, talk.calibration, talk.template):
            voided.append(reason)
            continue
        if is_whole and timed_room < room:
            answer = _unless_refused(partial(chat, room, name=f"{request}-answer"))
            talk.evaluated += max(0, sent - (answer.cached_tokens or 0))
            reply = reply.with_answer_of(answer)
        how = {"answer": _answer(reply, talk, room, to_the_end), "mark": mark, "voided": voided}
        if reason := miscounted_images(reply, sent, talk, document):
            how["truncated"] = reason
        return _sample(reply, sent, talk.calibration) | how | talk.client.transport.describe()
    raise BoardError(
        f"the server gave no cold timing in {_COLD_TRIES} tries: {voided[-1]}.",
        "Turn off whatever cache stands before it, or have edgectx start it.",
    )
