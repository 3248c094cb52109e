"""An HTTP reply, read from bytes as they come, each piece with its time. No I/O here."""

import json
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import h11

from edgectx.core.chat import Place
from edgectx.core.sample_data import Json

MAX_REPLY_BYTES = 8 * 2**20
# For a server that sends each character on its own.
CHARACTERS_A_TOKEN = 4
# Reading a prompt takes far longer than one token does. A pause this many times the wait for the first one
# is the reading, and what came before it was not the model's.
_TELLING_PAUSE = 4
_OPENING_CHUNKS = 16


def max_pieces(max_tokens: int) -> int:
    """An answer of more tokens or chunks than this has gone past its room, however they are counted."""
    return 2 * max_tokens + 16


class Ending(Enum):
    WHOLE = auto()
    # Nothing is listening.
    UNREACHED = auto()
    BROKEN = auto()
    STALLED = auto()
    # The host hung up: no first token within the limit, or an answer that goes on past its room.
    TOO_SLOW = auto()
    ENDLESS = auto()


def dig(value: Any, *path: str | int) -> Any:
    """None wherever the server's JSON has another shape."""
    for key in path:
        if isinstance(key, str) and isinstance(value, dict):
            value = value.get(key)
        elif isinstance(key, int) and isinstance(value, list) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def count(value: Any) -> int | None:
    return value if type(value) is int and value >= 0 else None


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _parsed(raw: bytes | bytearray) -> Any:
    try:
        return json.loads(raw.decode(errors="replace"), parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


def _text(value: Any) -> str:
    # JSON can spell half a surrogate pair, which no file can hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _place(scored: Any) -> Place:
    listed = (
        (_text(dig(each, "token")), dig(each, "logprob")) for each in items(dig(scored, "top_logprobs"))
    )
    return _text(dig(scored, "token")), [
        (text, round(value, 4)) for text, value in listed if is_number(value)
    ]


@dataclass
class Reply:
    """Times are seconds since the request was sent."""

    # When that was: by the "host" or the "board", and that clock's seconds.
    sent_at: tuple[str, float] | None = None
    status: int | None = None
    retry_after_s: int | None = None
    ending: Ending | None = None
    elapsed_s: float = 0.0
    # The last sign of work. A comment or an empty chunk is none.
    worked_s: float = 0.0
    text: str = ""
    thought: str = ""
    # Of each chunk that holds a token, from the first that is more than white space.
    token_times_s: list[float] = field(default_factory=list)
    chunks: int = 0
    lone_characters: int = 0
    finish_reason: str | None = None
    error: str | None = None
    logprobs: list[Any] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    # What the server says of itself.
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    own_timing_s: float | None = None
    progress: list[tuple[int, float]] = field(default_factory=list)
    # The body, where it is no stream.
    document: Any = None

    def note_event(self, event: Json, at_s: float) -> None:
        if (error := event.get("error")) is not None:
            self.error = _text(dig(error, "message") or error) or "an error with no message"
        choice = dig(event, "choices", 0)
        delta = dig(choice, "delta") or dig(choice, "message")
        content = _text(dig(delta, "content"))
        thought = _text(dig(delta, "reasoning_content") or dig(delta, "reasoning"))
        # A call of a tool is no text of the answer, and takes its tokens all the same.
        for call in items(dig(delta, "tool_calls")):
            thought += _text(dig(call, "function", "name")) + _text(dig(call, "function", "arguments"))
        if content or thought:
            self.text, self.chunks, self.worked_s = self.text + content, self.chunks + 1, at_s
            self.thought += thought
            self.lone_characters += len(content + thought) == 1
            if self.token_times_s or (content + thought).strip():
                self.token_times_s.append(at_s)
        if isinstance(scored := dig(choice, "logprobs", "content"), list):
            self.logprobs += [dig(each, "logprob") for each in scored]
            self.places += [place for each in scored if (place := _place(each))[1]]
        self.finish_reason = _text(dig(choice, "finish_reason")) or self.finish_reason
        self._note_claims(event, at_s)

    def _note_claims(self, event: Json, at_s: float) -> None:
        done = count(dig(event, "prompt_progress", "processed"))
        if done and done > (self.progress[-1][0] if self.progress else 0):
            self.progress.append((done, at_s))
            self.worked_s = at_s
        said = count(dig(event, "usage", "prompt_tokens")) or count(dig(event, "prompt_progress", "total"))
        self.prompt_tokens = said or self.prompt_tokens
        claims = (
            dig(event, "usage", "prompt_tokens_details", "cached_tokens"),
            dig(event, "timings", "cache_n"),
            dig(event, "prompt_progress", "cache"),
            self.cached_tokens,
        )
        self.cached_tokens = max((n for n in map(count, claims) if n is not None), default=None)
        if is_number(milliseconds := dig(event, "timings", "prompt_ms")) and 0 < milliseconds < 1e10:
            self.own_timing_s = milliseconds / 1000

    def with_answer_of(self, other: "Reply") -> "Reply":
        """This reply's times and counts, with what the other says."""
        said = ("text", "thought", "chunks", "finish_reason", "logprobs", "places")
        return replace(self, **{name: getattr(other, name) for name in said})

    @property
    def is_empty(self) -> bool:
        return not (self.text + self.thought).strip()

    @property
    def decoding_times_s(self) -> list[float]:
        """Without an opening, such as <think>, that the server sends before it has read the prompt."""
        times = self.token_times_s
        for at in range(1, min(len(times), _OPENING_CHUNKS)):
            if times[at] - times[at - 1] > _TELLING_PAUSE * times[at - 1]:
                return times[at:]
        return times

    @property
    def first_token_s(self) -> float:
        """An answer with nothing in it counts until its end."""
        return self.decoding_times_s[0] if self.token_times_s else self.elapsed_s


class Reader:
    def __init__(self, max_chunks: int) -> None:
        self.reply = Reply()
        self._max_chunks, self._bytes = max_chunks, 0
        self._body, self._is_stream = bytearray(), False
        self._http = h11.Connection(h11.CLIENT)
        # h11 reads a reply only to a request that it has seen.
        self._http.send(h11.Request(method="GET", target="/", headers=[("Host", "server")]))

    def feed(self, data: bytes, at_s: float) -> None:
        """Empty data is the end of the connection."""
        reply = self.reply
        if reply.ending:
            return
        reply.elapsed_s, self._bytes = at_s, self._bytes + len(data)
        try:
            self._http.receive_data(data)
            while not reply.ending and (event := self._http.next_event()) is not h11.NEED_DATA:
                self._take(event, at_s)
        except h11.ProtocolError:
            reply.ending = Ending.BROKEN
        if not reply.ending and self._bytes > MAX_REPLY_BYTES:
            reply.ending = Ending.BROKEN

    def _take(self, event: object, at_s: float) -> None:
        if isinstance(event, h11.Response):
            wait = dict(event.headers).get(b"retry-after", b"")
            self.reply.status = event.status_code
            self.reply.retry_after_s = int(wait) if wait.isdigit() and len(wait) < 9 else None
        elif isinstance(event, h11.Data):
            self._body += event.data
            # By what it holds: wget gives no headers, and some servers give the wrong type.
            self._is_stream |= self._body.lstrip().startswith((b"data:", b":", b"event:", b"id:", b"error:"))
            if self._is_stream:
                *lines, self._body = self._body.split(b"\n")
                self._take_lines(lines, at_s)
        elif isinstance(event, h11.EndOfMessage):
            self._end(at_s)
        elif not isinstance(event, h11.InformationalResponse):
            self.reply.ending = Ending.BROKEN

    def _take_lines(self, lines: list[bytearray], at_s: float) -> None:
        for line in lines:
            name, _, value = bytes(line).strip().partition(b":")
            if self.reply.ending or name not in (b"data", b"error"):
                continue
            if value.strip() == b"[DONE]":
                self.reply.ending = Ending.WHOLE
            elif isinstance(event := _parsed(value), dict):
                self.reply.note_event(event if name == b"data" else {"error": event}, at_s)
            lone = self.reply.lone_characters
            if self.reply.chunks - lone + lone / CHARACTERS_A_TOKEN > self._max_chunks:
                self.reply.ending = Ending.ENDLESS

    def _end(self, at_s: float) -> None:
        reply = self.reply
        if self._is_stream:
            self._take_lines([self._body], at_s)
            # A connection that is closed in mid-answer is a whole message to HTTP.
            reply.ending = reply.ending or (
                Ending.WHOLE if reply.finish_reason or reply.error else Ending.BROKEN
            )
            return
        reply.document = _parsed(self._body)
        # The time of a connection that is closed after the headers must not pass for a first token's.
        broken = reply.status == 200 and reply.document is None
        reply.ending = Ending.BROKEN if broken else Ending.WHOLE
        if isinstance(reply.document, dict):
            reply.note_event(reply.document, at_s)
        if (broken or reply.status != 200) and not reply.error:
            reply.error = self._body[:300].decode(errors="replace").strip()
