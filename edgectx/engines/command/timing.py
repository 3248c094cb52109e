"""A program's own timing, which leaves out the load, held against the board's clock."""

from edgectx.core.prompt import TimedPrompt
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.core.settings import Settings
from edgectx.engines import deaths
from edgectx.engines.command.caller import TICK_S, Call, CallFailedError
from edgectx.engines.command.conversation import ProgramConversation
from edgectx.engines.server.conversation import Text
from edgectx.engines.server.timing import shortfall
from edgectx.metrics.timings import MARGIN
from edgectx.metrics.ttft import MAX_TTFT
from edgectx.util.errors import BoardError

_CLOCKS_AGREE = 1.1
# A load may take this many times as long as the one before it, and this much more.
_LOAD_SPREAD, _SLACK_S = 2, 1.0
_MIN_TIMED_TOKENS = 7


def _decode_s(call: Call) -> float | None:
    tokens, rate = call.output.decoded_tokens, call.output.decode_tps
    return tokens / rate if tokens and rate else 0.0 if tokens == 0 else None


def overhead_s(call: Call) -> float:
    """The part of a call that is neither prefill nor decoding: starting, loading and ending."""
    own_s = (call.output.ttft_s or 0) + (_decode_s(call) or 0)
    if own_s > call.wall_s * _CLOCKS_AGREE + 3 * TICK_S:
        raise BoardError(
            f"the program says that it worked for {own_s:.2f} s, in a call of {call.wall_s:.2f} s.",
            "Check the units in command.patterns. `edgectx doctor --model` shows what they match.",
        )
    return max(0.0, call.wall_s - own_s)


def _ttft(call: Call, load_s: float) -> Json:
    """Where the program's figures leave too much of the call unexplained, the board's clock counts."""
    own_s, unexplained_s = call.output.ttft_s or 0, overhead_s(call) - load_s
    by_clock_s = None if _decode_s(call) is None else max(0.0, own_s + unexplained_s)
    timing: Json = {"ttft_s": own_s, "server_ttft_s": own_s, "clock_ttft_s": by_clock_s, "voided": []}
    if by_clock_s and by_clock_s > own_s * _CLOCKS_AGREE + load_s * (_LOAD_SPREAD - 1) + _SLACK_S:
        reason = f"the program says {own_s:.2f} s, and the board's clock {by_clock_s:.2f} s, which counts"
        timing |= {"ttft_s": by_clock_s, "voided": [reason]}
    return timing


def time_call(
    talk: ProgramConversation, timed: TimedPrompt, settings: Settings, load_s: float, name: str
) -> Json:
    """`load_s` is the overhead of a short call at this length."""
    text = Text(talk.document(timed.prompt), talk.template.question(timed.prompt))
    sent, limit_s = talk.size(text), MAX_TTFT.of(settings)
    room = max(1, min(timed.max_answer_tokens, timed.target.length - sent - 1))
    longest_load_s, stop_s = load_s * _LOAD_SPREAD + _SLACK_S, None
    if limit_s and talk.caller.reader.streams:
        stop_s = limit_s * (1 + MARGIN.of(settings)) + longest_load_s
    call = talk.call(text, room, first_token_s=stop_s, name=name)
    reply, output = talk.reply(call, room), call.output
    short = shortfall(reply, sent, talk.calibration)
    if not (reply.text.strip() or short or call.too_slow):
        raise CallFailedError(deaths.died(FailureCause.CRASH, "the program's answer was empty", {}), call)
    timing = {"ttft_s": call.wall_s - longest_load_s, "voided": []} if call.too_slow else _ttft(call, load_s)
    stopped, seconds = "ttft" if call.too_slow else "truncated" if short else None, timing["ttft_s"]
    is_long_enough = reply.chunks > _MIN_TIMED_TOKENS
    return timing | {
        "prompt_tokens": sent,
        "ttft_s": None if stopped else seconds,
        "stopped": stopped,
        "reached": [None if stopped else sent, seconds],
        "curve": [[0, 0.0, 0], [1 if stopped else sent, seconds, 0]],
        "tokenize_s": 0.0,
        "server_tokens": reply.prompt_tokens,
        "timed_on": "board",
        "mark": "",
        "answer": {
            "text": reply.text.strip(),
            "ended_at": reply.chunks if reply.finish_reason == "stop" else None,
            "endless": False,
            "finite": True,
            "decode_tps": output.decode_tps if is_long_enough else None,
        },
        **({"truncated": short} if short else {}),
    }
