"""The timed request as a sample. No I/O here."""

from edgectx.engines.server.calibration import Calibration
from edgectx.engines.server.reply import Ending, Reply
from edgectx.samples import Json
from edgectx.tasks.chat import Chats

# Text may come to a few more or fewer tokens where the server's template meets it.
_COUNT_SLACK = 8
_FEWEST_TIMED_TOKENS = 8
_SHORTEST_TIMED_ANSWER_S = 0.02


def too_quick(reply: Reply, sent: int, calibration: Calibration) -> bool:
    return reply.ending is not Ending.TOO_SLOW and calibration.too_quick(sent, reply.first_token_s)


def _shortfall(reply: Reply, sent: int, calibration: Calibration) -> str | None:
    if calibration.counts_tokens and reply.prompt_tokens and reply.prompt_tokens < sent - _COUNT_SLACK:
        return f"the server evaluated {reply.prompt_tokens} of the prompt's {sent} tokens"
    return None


def why_not_cold(reply: Reply, sent: int, calibration: Calibration, chats: Chats) -> str | None:
    """The template's own first tokens are in any cache that has seen a prompt, and weigh nothing."""
    if reply.ending is Ending.TOO_SLOW or _shortfall(reply, sent, calibration):
        return None
    template = len(chats.frame.head) + max(0, calibration.extra_tokens) + _COUNT_SLACK
    if (reply.cached_tokens or 0) > min(template, max(64, sent // 50)):
        return f"{reply.cached_tokens} of {sent} tokens came from its cache"
    if too_quick(reply, sent, calibration):
        return f"{sent} tokens took {reply.first_token_s:.2f} s, far less than its pace on new text allows"
    return None


def _answer(reply: Reply, chats: Chats) -> Json:
    times, tokens = reply.token_times_s, len(reply.token_times_s)
    # A chunk is one token, unless the text shows that it holds more.
    if reply.chunks and (in_text := len(chats.tokenizer.encode(reply.text))) > 1.5 * reply.chunks:
        tokens = round(in_text * len(times) / reply.chunks)
    timed = (
        len(times) > 1 and tokens >= _FEWEST_TIMED_TOKENS and times[-1] - times[0] >= _SHORTEST_TIMED_ANSWER_S
    )
    return {
        "text": reply.text.strip(),
        "ended_at": reply.chunks if reply.finish_reason == "stop" else None,
        "endless": reply.ending is Ending.ENDLESS,
        "finite": True,
        "decode_tps": tokens * (1 - 1 / len(times)) / (times[-1] - times[0]) if timed else None,
    }


def timed(reply: Reply, sent: int, calibration: Calibration, chats: Chats) -> Json:
    shortfall, seconds = _shortfall(reply, sent, calibration), reply.first_token_s
    stopped = "ttft" if reply.ending is Ending.TOO_SLOW else "truncated" if shortfall else None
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
        "answer": _answer(reply, chats),
        **({"truncated": shortfall} if shortfall else {}),
    }
