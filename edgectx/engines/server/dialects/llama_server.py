"""llama.cpp's own server."""

import base64
import re
from typing import TYPE_CHECKING, Any

from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json
from edgectx.engines.server.dialects.openai import Dialect, Scored
from edgectx.engines.server.reply import Reply, count, dig, items

if TYPE_CHECKING:
    from edgectx.engines.server.client import Client

_NOT_TEXT = re.compile(r"Failed to parse input at pos \d+: (.*)", re.DOTALL)


def _pair(entry: Any) -> tuple[Any, Any]:
    return dig(entry, "id"), dig(entry, "logprob")


def _multimodal(client: "Client", parts: list[str | CountedImage]) -> Json:
    # A newer server makes its marker up at each start.
    marker = dig(client.glance("/props").document, "media_marker") or "<__media__>"
    images = (part.image.content for part in parts if not isinstance(part, str))
    return {
        "prompt_string": "".join(part if isinstance(part, str) else str(marker) for part in parts),
        "multimodal_data": [base64.b64encode(content).decode() for content in images],
    }


class LlamaServer(Dialect):
    name = "llama-server"
    reports_progress = refuses_long_prompts = is_greedy = can_ignore_the_end = reads_back = True
    default_prompt_cache = "to 8 GiB by default"

    def recognise(self, client: "Client") -> Json | None:
        props = client.glance("/props").document
        if not count(dig(props, "total_slots")):
            return None
        return {
            "version": dig(props, "build_info"),
            "model_path": dig(props, "model_path"),
            "slots": dig(props, "total_slots"),
            "vision": dig(props, "modalities", "vision"),
            "context": count(dig(props, "default_generation_settings", "n_ctx")),
        }

    def chat_options(self, *, extras: bool, cold: bool, to_the_end: bool, logprobs: bool) -> Json:
        options = {"cache_prompt": not cold, "return_progress": True, "ignore_eos": to_the_end}
        # Bytes that are no UTF-8 would cost the answer its log-probabilities.
        return options | ({"grammar": "root ::= [a-z]+"} if logprobs else {})

    def turn_options(self, *, extras: bool, cold: bool, to_the_end: bool) -> Json:
        options = super().turn_options(extras=extras, cold=cold, to_the_end=to_the_end)
        return {name: value for name, value in options.items() if cold or name != "cache_prompt"}

    def mend(self, reply: Reply) -> None:
        # It ends an answer with this error where the model's bytes are no UTF-8.
        if garbled := _NOT_TEXT.match(reply.error or ""):
            reply.status, reply.error, reply.text = 200, None, garbled[1]

    def needs_a_mark(self, just_started: bool) -> bool:
        return False

    def rendered(self, client: "Client", messages: list[Json]) -> str | None:
        body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}}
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
        options |= {"response_fields": ["completion_probabilities"]}
        sent = prompt if isinstance(prompt, tuple) else _multimodal(client, prompt)
        scored = dig(
            client.post("/completion", {"prompt": sent}, options).document, "completion_probabilities"
        )
        return [
            Scored(*_pair(each), list(map(_pair, items(dig(each, "top_logprobs"))))) for each in items(scored)
        ]
