"""An OpenAI-style server with faults to plant. It answers from whatever it has kept of the prompt."""

import base64
import contextlib
import http.server
import json
import os
import re
import shlex
import sys
import threading
import time
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from edgectx.agent.prompts import common_length
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.raw_text import as_tokens
from tests.support.tiny import CHATML


@dataclass
class Faults:
    # Of a prompt longer than `window` characters: "head", "middle", "tail", or "early", which keeps a little
    # of the head.
    drops: str = ""
    window: int = 1200
    # It drops nothing of a prompt that lacks these words, as if its tokenizer found such text cheaper.
    dear_words: str = ""
    # "true", "none", "words", "sent" (what it was sent, whatever it kept) or "estimate".
    usage: str = "true"
    # How many tokens it counts for each of the tokenizer's.
    dearer: float = 1.0
    # What it does with a prompt longer than the window: "stall", "chatter", "cut", "close", "refuse", "fail",
    # "endless", "cache", "hidden cache", "busy" or "echo". Or it refuses in its own way: "nothing" is an
    # empty answer, as RKLLM's; "other words" a 400, as MLC's; and "error in stream" is as AXERA's.
    then: str = ""
    busy_times: int = 10**6
    reads: bool = True
    logprobs: bool = False
    streams: bool = True
    # The status with which it turns away a request for a stream. hailo-ollama's is 200.
    refuses_streams: int = 0
    # Each word of an answer that is not streamed takes this long.
    seconds_a_whole_word: float = 0.0
    strict: bool = False
    key: str = ""
    seconds_a_character: float = 0.0
    # Those seconds are spent only past what a prompt shares with the one before.
    caches: bool = False
    takes_cue: bool = False
    # As RKLLM's demo server: no system message, a chunk a character, and one request at a time.
    rkllm: bool = False
    # It ignores the temperature, and its luck is the worst: each answer comes twice running.
    samples: bool = False
    # What it says that a long prompt took.
    prompt_ms: float | None = None
    # Of each request, for good.
    keeps_bytes: int = 0
    # Processor time that each character of a prompt costs.
    work_s_a_character: float = 0.0
    seconds_a_word: float = 0.0
    # What it counts for an image. With 0 it drops them.
    image_tokens: int = 0
    # The words that it sees in an image, by the image's bytes; and how many of a prompt's last ones it sees.
    sees: dict = field(default_factory=dict)
    most_images: int = 100
    # As an Ollama that "lists nothing", "miscounts" or "rereads" when it is asked for its likeliest tokens.
    ollama: str = ""
    version: str = "0"
    requests: list = field(default_factory=list)

    def kept(self, text):
        if not self.drops or len(text) <= self.window or self.dear_words not in text:
            return text
        head = {"head": 0, "early": 120, "middle": self.window // 2, "tail": self.window}[self.drops]
        return text[:head] + text[len(text) + head - self.window :]

    def answer(self, text, cue=""):
        if self.samples:
            return f"Perhaps {len(self.requests) // 2}."
        if cue and self.takes_cue:
            return next(iter(re.findall(rf"{re.escape(cue)}(.*?)[.。]", text)), " unknown")
        asked = re.findall(r"[A-Z]\w+|(?<=[：、是])\w+", text.rpartition("\n\n")[2]) if self.reads else []
        found = [re.search(rf"(?:The visitor was |来访者是)({name}[ ·]\w+)[.。]", text) for name in asked]
        found = [each[1] for each in found if each] or re.findall(r"\d{7}", text)
        return ", ".join(found) or "I do not know what to say to that, I fear."


def images_in(request):
    contents = (each["content"] for each in request.get("messages", ()))
    parts = (part for content in contents if isinstance(content, list) for part in content)
    return [
        base64.b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts if "image_url" in part
    ]


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def _reply(self, status, document, **headers):
        body = json.dumps(document).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _event(self, document):
        data = (document if isinstance(document, str) else f"data: {json.dumps(document)}").encode() + b"\n\n"
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def handle(self):
        with self.server.turn if self.server.faults.rkllm else contextlib.nullcontext():
            super().handle()

    def do_GET(self):
        routes = {"/v1/models": {"data": [{"id": "stand-in"}]}}
        routes |= (
            {"/api/version": {"version": self.server.faults.version}} if self.server.faults.ollama else {}
        )
        self._reply(200 if self.path in routes else 404, routes.get(self.path, {}))

    def _generate(self, faults, request):
        faults.requests.append(request)
        count = len(as_tokens(self.server.tokenizer, request["prompt"])) + (faults.ollama == "miscounts")
        best = [] if faults.ollama == "lists nothing" else [{"token": "a", "logprob": -0.1}]
        said = {"prompt_eval_count": count, "prompt_eval_duration": 10**10 * (faults.ollama == "rereads")}
        self._reply(200, said | {"logprobs": [{"top_logprobs": best}]})

    def _usage(self, faults, sent, kept):
        if faults.usage in ("true", "sent"):
            tokens = self.server.count(kept if faults.usage == "true" else sent)
            return {"prompt_tokens": round(tokens * faults.dearer)}
        count = {"none": None, "words": len(sent.split()), "estimate": len(sent) // 4}[faults.usage]
        return count and {"prompt_tokens": count}

    def _refusal(self, faults, request, then):
        if faults.key and self.headers["Authorization"] != f"Bearer {faults.key}":
            return 401, f"bad key: {self.headers['Authorization']}"
        if self.path != "/v1/chat/completions":
            return 404, "no such route"
        if faults.strict and (
            {"stream_options", "logprobs"} & request.keys() or len(request["messages"]) > 1
        ):
            return 400, "unknown field"
        if faults.refuses_streams and request["stream"]:
            return faults.refuses_streams, "no streams on this route"
        faults.busy_times -= then == "busy"
        busy = (429 if faults.busy_times % 2 else 503, "later") if faults.busy_times >= 0 else None
        return {
            "refuse": (400, "the prompt exceeds the context"),
            "other words": (400, "Request prompt has 9999 tokens in total, larger than the limit 4096."),
            "fail": (500, "context deadline exceeded"),
            "busy": busy,
        }.get(then)

    def do_POST(self):
        faults, request = self.server.faults, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if faults.ollama and self.path == "/api/generate":
            return self._generate(faults, request)
        said = {each["role"]: each["content"] for each in request.get("messages", ())}
        images = images_in(request)
        if images:
            said["user"] = "".join(part.get("text", "") for part in said["user"])
        system = f"{said['system']}\n" if "system" in said and not faults.rkllm else ""
        sent, cue = system + said.get("user", ""), said.get("assistant", "")
        then, kept = faults.then if len(sent) > faults.window else "", faults.kept(sent)
        faults.requests.append(request)
        self.server.kept.append(b"x" * faults.keeps_bytes)
        done_at = time.thread_time() + faults.work_s_a_character * len(kept)
        while time.thread_time() < done_at:
            pass
        if refusal := self._refusal(faults, request, then):
            return self._reply(refusal[0], {"error": {"message": refusal[1]}}, **{"Retry-After": "0"})
        begun = cue if faults.takes_cue else ""
        usage = self._usage(faults, sent + begun, kept + begun)
        if usage:
            usage["prompt_tokens"] += faults.image_tokens * len(images)
        answer = sent if then == "echo" else faults.answer(kept, cue)
        seen = (faults.sees.get(image, "") for image in images[-faults.most_images :])
        answer = next((words for words in seen if words and words.split()[0] in sent + cue), answer)
        if then == "cache":
            usage["prompt_tokens_details"] = {"cached_tokens": usage["prompt_tokens"] // 2}
        if not (faults.streams and request.get("stream", True)):
            words = re.findall(r"\s*\S+", answer)[: request["max_tokens"]]
            time.sleep(faults.seconds_a_whole_word * len(words))
            answer = answer if then == "echo" else "".join(words)
            choice = {"message": {"content": answer}, "finish_reason": "stop"}
            return self._reply(200, {"choices": [choice], "usage": usage})
        with contextlib.suppress(OSError):
            self._stream(faults, request, kept, answer, usage, then)
        return None

    def _stream(self, faults, request, kept, answer, usage, then):
        self.close_connection = True
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        self._event({"choices": [{"delta": {"role": "assistant", "content": ""}}]})
        at_once = then in ("hidden cache", "nothing", "error in stream")
        cached = common_length(self.server.cached, kept) if faults.caches else 0
        self.server.cached = kept
        time.sleep(0 if at_once else faults.seconds_a_character * (len(kept) - cached))
        if then == "error in stream":
            self._event({"error": {"message": "输入过长，请缩短后重试"}})
        answer = "" if then in ("nothing", "error in stream") else answer
        while then in ("stall", "chatter", "endless") and not self.server.closed.wait(0.005):
            if then != "stall":
                self._event(": alive" if then == "chatter" else {"choices": [{"delta": {"content": " on"}}]})
        scored = faults.logprobs and request.get("logprobs")
        logprobs = {"content": [{"logprob": -zlib.crc32(kept.encode()) / 2**32}]} if scored else None
        for word in re.findall(r"\s*\S+", answer):
            time.sleep(faults.seconds_a_word)
            for piece in word if faults.rkllm else [word]:
                self._event({"choices": [{"delta": {"content": piece}, "logprobs": logprobs}]})
        if then not in ("cut", "close"):
            timings = {"prompt_ms": faults.prompt_ms if len(kept) > faults.window else None}
            self._event(
                {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": usage, "timings": timings}
            )
            self._event("data: [DONE]")
        self.wfile.write(b"" if then == "cut" else b"0\r\n\r\n")


class StandIn(http.server.ThreadingHTTPServer):
    def __init__(self, model, port=0, **faults):
        super().__init__(("127.0.0.1", port), _Handler)
        self.faults, self.closed, tokenizer = Faults(**faults), threading.Event(), GgufTokenizer(model)
        frame = chat_frame(CHATML, tokenizer)
        self.count = lambda text: len(frame.wrap(tokenizer, text))
        self.turn, self.kept, self.tokenizer = threading.Lock(), [], tokenizer
        self.cached = ""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


def start_command(port, **faults):
    """For a profile's `start`: the stand-in as a process of its own, whose memory and work can be seen."""
    words = [sys.executable, "-m", "tests.support.standin", "{model}", str(port), json.dumps(faults)]
    return f"cd {shlex.quote(str(Path(__file__).parents[2]))} && exec {shlex.join(words)}".replace(
        "'{model}'", "{model}"
    )


if __name__ == "__main__":
    given = json.loads(sys.argv[3])
    if "key_env" in given:
        given["key"] = os.environ[given.pop("key_env")]
    StandIn(Path(sys.argv[1]), int(sys.argv[2]), **given).closed.wait()
