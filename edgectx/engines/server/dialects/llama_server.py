"""llama.cpp's own server."""

import base64
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json
from edgectx.engines.server.dialects.openai import Dialect, Scored
from edgectx.engines.server.reply import Reply, count, dig, items

if TYPE_CHECKING:
    from edgectx.engines.server.client import Client

DEFAULT_PROMPT_CACHE = "to 8 GiB by default"
# The older wording quotes the answer, and the newer does not.
_UNPARSED = re.compile(
    r"Failed to parse input at pos \d+: (.*)|The model produced output that does not match", re.DOTALL
)
_SPAWNS = "spawning server instance with name="


def _pair(entry: Any) -> tuple[Any, Any]:
    return dig(entry, "id"), dig(entry, "logprob")


def _model_s_props(client: "Client") -> Any:
    """A router needs the model's name in every request, and a single server passes it by."""
    return client.glance(f"/props?model={quote(client.model, safe='')}").document


def _settings(props: Any) -> Json:
    return {
        "model_path": dig(props, "model_path"),
        "slots": dig(props, "total_slots"),
        "vision": dig(props, "modalities", "vision"),
        "context": count(dig(props, "default_generation_settings", "n_ctx")),
    }


def _multimodal(client: "Client", parts: list[str | CountedImage]) -> Json:
    # A newer server makes its marker up at each start.
    marker = dig(_model_s_props(client), "media_marker") or "<__media__>"
    images = (part.image.content for part in parts if not isinstance(part, str))
    return {
        "prompt_string": "".join(part if isinstance(part, str) else str(marker) for part in parts),
        "multimodal_data": [base64.b64encode(content).decode() for content in images],
    }


class LlamaServer(Dialect):
    name = "llama-server"
    reports_progress = refuses_long_prompts = is_greedy = can_ignore_the_end = reads_back = True
    log_lines = _SPAWNS

    def recognise(self, client: "Client") -> Json | None:
        props = client.glance("/props").document
        version = {"version": dig(props, "build_info")}
        if dig(props, "role") == "router":
            return version | {"router": True}
        return version | _settings(props) if count(dig(props, "total_slots")) else None

    def once_loaded(self, client: "Client", said: Json) -> Json:
        # A router starts a model's own server at the first request for it.
        return _settings(_model_s_props(client)) if said.get("router") else {}

    def default_prompt_cache(self, said: Json) -> str:
        return DEFAULT_PROMPT_CACHE

    def log_of(self, model: str, log: str) -> str:
        """A router puts the port of a model's own server before each of its lines."""
        if _SPAWNS not in log:
            return log
        starts = list(re.finditer(rf"{_SPAWNS}{re.escape(model)} on port (\d+)", log))
        if not starts:
            return ""
        return "\n".join(re.findall(rf"(?m)^\[ *{starts[-1][1]}\] .*", log[starts[-1].end() :]))

    def chat_options(self, *, extras: bool, cold: bool, to_the_end: bool, logprobs: bool) -> Json:
        options = {"cache_prompt": not cold, "return_progress": True, "ignore_eos": to_the_end}
        # Bytes that are no UTF-8 would cost the answer its log-probabilities.
        return options | ({"grammar": "root ::= [a-z]+"} if logprobs else {})

    def turn_options(self, *, extras: bool, cold: bool, to_the_end: bool) -> Json:
        options = super().turn_options(extras=extras, cold=cold, to_the_end=to_the_end)
        return {name: value for name, value in options.items() if cold or name != "cache_prompt"}

    def mend(self, reply: Reply) -> None:
        # It ends an answer with this error where the model's bytes are no UTF-8, or go on past its turn.
        if unparsed := _UNPARSED.match(reply.error or ""):
            reply.status, reply.error, reply.text = 200, None, unparsed[1] or reply.text

    def needs_a_mark(self, just_started: bool) -> bool:
        return False

    def rendered(self, client: "Client", messages: list[Json]) -> str | None:
        body: Json = {"model": client.model, "messages": messages}
        body |= {"chat_template_kwargs": {"enable_thinking": False}}
        prompt = dig(client.glance("/apply-template", body).document, "prompt")
        return prompt if isinstance(prompt, str) else None

    def cannot_score(self) -> None:
        return None

    def score(
        self, client: "Client", prompt: Tokens | list[str | CountedImage], tokens: Tokens, listed: int
    ) -> list[Scored]:
        """A grammar forces each token. The probability is reported before sampling, so it is unchanged."""
        options: Json = {"n_predict": len(tokens), "n_probs": listed, "temperature": 0, "cache_prompt": True}
        options |= {"grammar": "root ::= " + " ".join(f"<[{token}]>" for token in tokens)}
        options |= {"model": client.model, "response_fields": ["completion_probabilities"]}
        sent = prompt if isinstance(prompt, tuple) else _multimodal(client, prompt)
        scored = dig(
            client.post("/completion", {"prompt": sent}, options).document, "completion_probabilities"
        )
        return [
            Scored(*_pair(each), list(map(_pair, items(dig(each, "top_logprobs"))))) for each in items(scored)
        ]
