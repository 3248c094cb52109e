"""Talks to a server: its chat route, and the few routes of its own that say more."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from edgectx.board.profile import Server
from edgectx.core.chat import Message, Turn, message
from edgectx.core.image import CountedImage
from edgectx.core.sample_data import Json
from edgectx.engines.server.dialects.openai import Dialect
from edgectx.engines.server.dialects.registry import DIALECTS
from edgectx.engines.server.reply import Ending, Reply, dig, max_pieces
from edgectx.engines.server.request import Endpoint, HttpRequest, Transport
from edgectx.util.errors import BoardError

_BUSY = (429, 503)
_PAUSES_S = (0.5, 1, 2, 4, 8)
_LONGEST_PAUSE_S = 30
_QUICK_S = 30
_TOO_LONG = re.compile(
    r"context[ _](size|length|window|limit)|exceeds? the (\w+ )?context"
    r"|too (long|many tokens)|n_ctx|max\w*.(model.)?len",
    re.IGNORECASE,
)


class NoAnswerError(Exception):
    """A request that failed in a way which the state of the server may explain."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.ending)
        self.reply = reply

    @property
    def refused_for_length(self) -> bool:
        # BusyBox's wget keeps a refusal's words to itself.
        reply = self.reply
        wordless = reply.status in (400, 422) and not reply.error
        return reply.status == 413 or wordless or bool(_TOO_LONG.search(reply.error or ""))

    @property
    def is_refusal(self) -> bool:
        """True if the server turned the request away before it began to work on it, in whatever words."""
        reply = self.reply
        in_place_of_an_answer = reply.status == 200 and reply.ending is Ending.WHOLE and not reply.worked_s
        return 400 <= (reply.status or 0) < 500 or in_place_of_an_answer


class PromptRefusedError(NoAnswerError):
    """A long prompt was turned away by a server that has answered short ones of the same form."""


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


class Client:
    def __init__(
        self, transport: Transport, server: Server, key: str | None, system: str | None, stall_s: float
    ) -> None:
        self.transport, self._server, self._key, self._system = transport, server, key, system
        self._endpoint, self._stall_s = Endpoint.of(server.url), stall_s
        self.dialect, self.model = DIALECTS[server.kind or Dialect.name], server.model or ""
        # False for a server that refuses a field it doesn't know.
        self.takes_extras = True
        # False for a server that sends an answer only once it is whole.
        self.streams = True
        # How long a prefill of this many bytes may be silent: most servers say nothing before the first
        # token.
        self.prefill_timeout_s: Callable[[int], float] = lambda _: 0.0
        # Finds the images in a message.
        self.parts: Callable[[str], list[str | CountedImage]] = lambda text: [text]
        self._cold_marks: set[str] = set()

    def scrubbed(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text

    def _send(self, request: HttpRequest) -> Reply:
        return self._received(self.transport.send(request))

    def _received(self, reply: Reply) -> Reply:
        reply.text, reply.error = self.scrubbed(reply.text), reply.error and self.scrubbed(reply.error)[:300]
        if reply.status in (401, 403):
            raise BoardError(
                f"the server at {self._server.url} refuses "
                f"{'the key' if self._key else 'a request with no key'}.",
                "Put its key in an environment variable, and name that in server.api_key_env.",
            )
        return reply

    def glance(self, route: str, body: Json | None = None) -> Reply:
        """One try, at a route from the server's root."""
        own = _dumped(body).encode() if body else b""
        return self._send(
            HttpRequest(self._endpoint.root + route, own=own, stall_s=min(_QUICK_S, self._stall_s))
        )

    def list_models(self) -> Reply:
        return self._send(HttpRequest(f"{self._endpoint.base}/models", stall_s=min(_QUICK_S, self._stall_s)))

    def require_running(self) -> None:
        if self.list_models().status is None:
            raise BoardError(f"no server is ready at {self._server.url}.", "Start it, or check its URL.")

    def _patient(self, request: HttpRequest) -> HttpRequest:
        if self.dialect.reports_progress and request.path.endswith("/chat/completions"):
            return request
        silent_s = max(self.prefill_timeout_s(len(request.shared)), (request.first_token_s or 0) + 1)
        return replace(request, stall_s=max(request.stall_s, silent_s))

    def _ask(self, request: HttpRequest) -> Reply:
        request = self._patient(request)
        for attempt, pause_s in enumerate((*_PAUSES_S, None)):
            reply = self._send(replace(request, name=request.name and f"{request.name}-{attempt}"))
            if reply.status not in _BUSY:
                break
            if pause_s is None:
                raise BoardError(
                    f"the server at {self._server.url} stays busy (HTTP {reply.status}, {attempt + 1} "
                    "times).",
                    "Stop its other clients, or lift its rate limit, while it is measured.",
                )
            time.sleep(min(_LONGEST_PAUSE_S, reply.retry_after_s or pause_s))
        return self.answered(reply)

    def answered(self, reply: Reply) -> Reply:
        """Raises NoAnswerError unless the reply holds an answer."""
        self.dialect.mend(reply)
        ended_well = reply.ending in (Ending.WHOLE, Ending.ENDLESS) and reply.status == 200
        if reply.error or not (
            ended_well or (reply.ending is Ending.TOO_SLOW and reply.status in (200, None))
        ):
            raise NoAnswerError(reply)
        return reply

    def identify(self, listed: Reply) -> Json:
        """What the server says that it is. It also settles which of its models is asked."""
        said: Json = {}
        for dialect in (each for name, each in DIALECTS.items() if self._server.kind in (None, name)):
            if (recognised := dialect.recognise(self)) is not None:
                self.dialect, said = dialect, recognised
                break
        entries = dig(listed.document, "data")
        names = [str(dig(entry, "id")) for entry in entries] if isinstance(entries, list) else []
        if not self.model and len(names) > 1:
            raise BoardError(
                f"the server has several models: {', '.join(names[:8])}.", "Name one in server.model."
            )
        self.model = self.model or next(iter(names), "default")
        scalars = {name: value for name, value in said.items() if isinstance(value, str | int)}
        return {"server": self.dialect.name, "model": self.model, **scalars}

    def _usual_options(self, max_tokens: int) -> Json:
        options: Json = {"model": self.model, "stream": self.streams, "max_tokens": max_tokens}
        options |= {"temperature": 0}
        if self.takes_extras:
            options |= {"stream_options": {"include_usage": True}} if self.streams else {}
            options |= {"chat_template_kwargs": {"enable_thinking": False}}
        return options

    def _options(self, max_tokens: int, cold: bool, to_the_end: bool, logprobs: bool) -> Json:
        options = self._usual_options(max_tokens) | self.dialect.chat_options(
            extras=self.takes_extras, cold=cold, to_the_end=to_the_end, logprobs=logprobs
        )
        return options | ({"logprobs": True, "top_logprobs": 1} if logprobs else {})

    def _content(self, text: str, mark: str) -> str | list[Json]:
        """It ends in text, for the question to go on from. A `mark` makes its images new."""
        parts = self.parts(text)
        if all(isinstance(part, str) for part in parts):
            return text
        from edgectx.prompting.images import data_uri, marked

        content: list[Json] = []
        for part in (*parts, *([] if isinstance(parts[-1], str) else [""])):
            if isinstance(part, str):
                content.append({"type": "text", "text": part})
            else:
                # A server may keep an image's encoding apart from any prompt.
                image = marked(part.image, mark + part.image.sha256) if mark else part.image
                content.append({"type": "image_url", "image_url": {"url": data_uri(image)}})
        return content

    def _sent(self, messages: Sequence[Message], mark: str = "") -> list[Json]:
        return [each | {"content": self._content(each["content"], mark)} for each in messages]

    def _turn_request(self, turn: Turn, to_the_end: bool = False) -> HttpRequest:
        options = self._usual_options(turn.answer_tokens)
        options |= self.dialect.turn_options(extras=self.takes_extras, cold=turn.cold, to_the_end=to_the_end)
        options |= {"logprobs": True, "top_logprobs": turn.listed} if turn.listed else {}
        tools = {"tools": turn.tools} if turn.tools else {}
        shared = _dumped(tools | {"messages": self._sent(turn.messages, turn.mark)}).removesuffix("]}")
        begun = "," + _dumped(message("assistant", turn.cue)) if turn.cue else ""
        return HttpRequest(
            f"{self._endpoint.base}/chat/completions",
            shared.encode(),
            f"{begun}],{_dumped(options)[1:]}".encode(),
            self._stall_s,
            max_chunks=max_pieces(turn.answer_tokens),
        )

    def converse(self, turn: Turn) -> Reply:
        """A server that can't stream is timed with a one-token answer, and then asked for the whole."""

        def ask(asked: Turn) -> Reply:
            return self._ask(replace(self._turn_request(asked), grows=True))

        if self.streams or turn.answer_tokens == 1:
            return ask(turn)
        return ask(replace(turn, answer_tokens=1)).with_answer_of(ask(replace(turn, cold=False)))

    def converse_at_once(self, turns: Sequence[Turn]) -> list[Reply]:
        """Each writes to the end of its room, and so holds its cache while the others are read."""
        requests = (self._patient(self._turn_request(turn, to_the_end=True)) for turn in turns)
        # One may have to wait in silence for all the others.
        waiting = [replace(request, stall_s=request.stall_s * len(turns)) for request in requests]
        return list(map(self._received, self.transport.send_at_once(waiting)))

    def chat(
        self,
        document: str,
        question: str,
        max_tokens: int,
        *,
        mark: str = "",
        cue: str = "",
        cold: bool = False,
        to_the_end: bool = False,
        logprobs: bool = False,
        first_token_s: float | None = None,
        name: str | None = None,
        history: Sequence[Message] = (),
    ) -> Reply:
        """`mark` goes before everything else, so that no cache knows the prompt. `cue` begins the answer."""
        system = [{"role": "system", "content": mark + self._system}] if self._system else []
        self._cold_marks |= {mark} if cold and mark else set()
        content = self._content(("" if system else mark) + document, mark if mark in self._cold_marks else "")
        opening = _dumped({"messages": [*system, *self._sent(history), {"role": "user", "content": content}]})
        closing = "}" if isinstance(content, str) else "}]}"
        begun = "," + _dumped({"role": "assistant", "content": cue}) if cue else ""
        options = _dumped(self._options(max_tokens, cold, to_the_end, logprobs))
        rest = f"{_dumped(question)[1:]}{closing}{begun}],{options[1:]}"
        shared = opening.removesuffix(f'"{closing}]}}').encode()
        request = HttpRequest(f"{self._endpoint.base}/chat/completions", shared, rest.encode(), self._stall_s)
        reply = self._ask(
            replace(request, first_token_s=first_token_s, max_chunks=max_pieces(max_tokens), name=name)
        )
        if reply.document is not None and dig(reply.document, "choices", 0) is None:
            raise BoardError(
                f"{self._server.url} does not answer as an OpenAI-style server does.", "Check server.url."
            )
        return reply

    def post(self, route: str, shared: Json, own: Json) -> Reply:
        """To a route from the server's root. `shared` is the large part, which is sent to a board once."""
        start, rest = _dumped(shared)[:-1].encode(), f",{_dumped(own)[1:]}".encode()
        return self._ask(HttpRequest(self._endpoint.root + route, start, rest, self._stall_s))

    def post_prompt(self, route: str, shared: str, more: str, options: Json) -> Reply:
        """As `post`, for a `prompt` of which only the start is shared."""
        start, rest = _dumped({"prompt": shared})[:-2], f"{_dumped(more)[1:]},{_dumped(options)[1:]}"
        return self._ask(
            HttpRequest(self._endpoint.root + route, start.encode(), rest.encode(), self._stall_s)
        )

    def tokenize(self, text: str) -> list[tuple[Any, bytes]] | None:
        """Each token's id and bytes. None from a server with no such route."""
        asked = {"model": self.model, "content": text, "with_pieces": True}
        tokens = dig(self.glance("/tokenize", asked).document, "tokens")
        if not isinstance(tokens, list):
            return None
        try:
            pieces = [each["piece"] for each in tokens]
            raw = [piece.encode() if isinstance(piece, str) else bytes(list(piece)) for piece in pieces]
            return list(zip((each["id"] for each in tokens), raw, strict=True))
        except (KeyError, TypeError, ValueError):
            return None
