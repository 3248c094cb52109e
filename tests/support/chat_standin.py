"""An OpenAI-style server that holds conversations, with one slot, a prompt cache and faults to plant."""

import contextlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from edgectx.agent.prompts import common_length
from edgectx.model.tokenizer import GgufTokenizer


@dataclass
class ChatFaults:
    # What it does with a conversation of more tokens than `window`: "refuses", "drops turns",
    # "loses system", "fails", "dies" or "says nothing".
    # A single message is always read whole.
    window: int = 10**6
    then: str = "refuses"
    words: str = "no room"
    # It counts all that it was sent, whatever it kept; or gives no counts at all.
    counts: str = "true"
    caches: bool = True
    # From this turn on, what it has reused gives other probabilities.
    corrupt_from: int = 10**6
    logprobs: bool = True
    begins_answers: bool = False
    streams: bool = True
    seconds_a_token: float = 0.0
    seconds_a_word: float = 0.0
    # After so many requests it is so many times slower, and gives other probabilities.
    tires_after: int = 10**9
    slower: float = 1.0
    decays: bool = False
    # How many users at once it has room for.
    users: int = 100
    requests: list = field(default_factory=list)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _reply(self, status, document):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def do_GET(self):
        self._reply(*((200, {"data": [{"id": "chat"}]}) if self.path == "/v1/models" else (404, {})))

    def _kept(self, messages, then):
        system = messages[:1] if messages[0]["role"] == "system" else []
        rest, system = messages[len(system) :], [] if then == "loses system" else system
        while len(rest) > 2 and len(self.server.tokens(system + rest)) > self.server.faults.window:
            rest = rest[2:]
        return system + rest

    def do_POST(self):
        server, faults = self.server, self.server.faults
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        faults.requests.append(request)
        messages = request["messages"]
        sent, turn = server.tokens(messages), sum(each["role"] == "user" for each in messages)
        then = faults.then if turn > 1 and len(sent) > faults.window else ""
        if then == "dies":
            return None
        if request["stream"] and not faults.streams:
            return self._reply(200, {"error": "no streams on this route"})
        if then == "says nothing":
            return self._stream(request, "", False, 1, None)
        if then in ("refuses", "fails") or server.busy >= faults.users:
            return self._reply(400 if then == "refuses" else 500, {"error": {"message": faults.words}})
        kept = self._kept(messages, then) if then else messages
        tokens = server.tokens(kept)
        reused = common_length(server.cache, tokens[:-1]) if faults.caches else 0
        server.cache, server.busy = tokens, server.busy + 1
        tired = len(faults.requests) > faults.tires_after
        pace = faults.slower if tired else 1
        time.sleep(faults.seconds_a_token * pace * (len(tokens) - reused))
        is_bad = (turn >= faults.corrupt_from and reused > len(tokens) / 2) or (tired and faults.decays)
        usage = {"prompt_tokens": len(sent if faults.counts == "sent" else tokens)}
        usage["prompt_tokens_details"] = {"cached_tokens": reused}
        with contextlib.suppress(OSError):
            self._stream(
                request,
                "### ###" if is_bad and not faults.logprobs else self._answer(kept),
                is_bad,
                pace,
                usage if faults.counts != "none" else None,
            )
        server.busy -= 1
        return None

    def _answer(self, messages):
        text = "\n".join(each["content"] for each in messages)
        if "Repeat this" in text:
            return "umo." if self.server.faults.begins_answers else "No."
        if messages[-1]["role"] == "assistant":
            return next(iter(re.findall(rf"{re.escape(messages[-1]['content'])}(.+?\.)", text)), " unknown.")
        question = messages[-1]["content"].rpartition("\n\n")[2]
        found = (
            re.search(rf"The visitor was ({key} \w+)\.", text) for key in re.findall(r"[A-Z]\w+", question)
        )
        return ", ".join(each[1] for each in found if each) or "to the we of in to the we of in to the"

    def _stream(self, request, answer, is_bad, pace, usage):
        def send(choice, **more):
            self.wfile.write(f"data: {json.dumps({'choices': [choice], **more})}\n\n".encode())

        if not request["stream"]:
            words = re.findall(r"\s*\S+", answer)[: request["max_tokens"]]
            time.sleep(self.server.faults.seconds_a_word * len(words))
            choice = {"message": {"content": "".join(words)}, "finish_reason": "stop"}
            self._reply(200, {"choices": [choice], "usage": usage})
            return
        self.send_response(200)
        self.end_headers()
        for word in re.findall(r"\s*\S+", answer):
            listed = [
                {"token": word, "logprob": -0.7 if is_bad else -0.1},
                {"token": "?", "logprob": -0.8 if is_bad else -2.5},
            ]
            scored = {"content": [listed[0] | {"top_logprobs": listed}]}
            send(
                {
                    "delta": {"content": word},
                    "logprobs": scored if self.server.faults.logprobs and request.get("logprobs") else None,
                }
            )
            time.sleep(self.server.faults.seconds_a_word * pace)
        send({"delta": {}, "finish_reason": "stop"}, usage=usage)


class ChatStandIn(ThreadingHTTPServer):
    def __init__(self, model, **faults):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.faults, self._tokenizer, self.cache, self.busy = (
            ChatFaults(**faults),
            GgufTokenizer(model),
            (),
            0,
        )
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def tokens(self, messages):
        chat = "".join(f"<|im_start|>{each['role']}\n{each['content']}<|im_end|>\n" for each in messages)
        begun = messages[-1]["role"] == "assistant"
        chat = chat.removesuffix("<|im_end|>\n") if begun else f"{chat}<|im_start|>assistant\n"
        return (self._tokenizer.bos, *self._tokenizer.encode(chat, special=True))

    def close(self):
        self.shutdown()
        self.server_close()
