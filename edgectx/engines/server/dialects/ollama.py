"""Ollama."""

import re
from typing import TYPE_CHECKING

from edgectx.core.sample_data import Json
from edgectx.engines.server.dialects.llama_server import DEFAULT_PROMPT_CACHE
from edgectx.engines.server.dialects.openai import Dialect, Likeliest
from edgectx.engines.server.reply import count, dig, is_number, items
from edgectx.util.units import GIB, KIB, MIB

if TYPE_CHECKING:
    from edgectx.engines.server.client import Client

_CACHE = re.compile(r'msg="kv cache" device=(\S+) size="(\d{1,9}(?:[.,]\d+)?) (KiB|MiB|GiB)"')
_UNITS = {"KiB": KIB, "MiB": MIB, "GiB": GIB}
# From this version on, it runs a GGUF in a llama-server of its own.
_WITH_LLAMA_SERVER = (0, 30)


class Ollama(Dialect):
    name, is_greedy, lists_likeliest = "ollama", True, True
    log_lines = 'msg="(kv cache|starting runner|starting llama-server)'
    bounds_prompt_cache = "LLAMA_ARG_CACHE_RAM in Ollama's environment"

    def recognise(self, client: "Client") -> Json | None:
        version = dig(client.glance("/api/version").document, "version")
        return {"version": version} if version else None

    def once_loaded(self, client: "Client", said: Json) -> Json:
        loaded = dig(client.glance("/api/ps").document, "models")
        names = (client.model, f"{client.model}:latest")
        ours = [each for each in loaded if dig(each, "name") in names] if isinstance(loaded, list) else []
        return {"context": count(dig(ours, 0, "context_length"))}

    def default_prompt_cache(self, said: Json) -> str | None:
        version = tuple(map(int, re.findall(r"\d{1,9}", str(said.get("version")))[:2]))
        return DEFAULT_PROMPT_CACHE if version >= _WITH_LLAMA_SERVER else None

    def log_of(self, model: str, log: str) -> str:
        # Short of memory, it starts its llama-server a second time with other settings.
        return log.rpartition('msg="starting llama-server')[2]

    def chat_options(self, *, extras: bool, cold: bool, to_the_end: bool, logprobs: bool) -> Json:
        return {"reasoning_effort": "none"} if extras else {}

    def needs_a_mark(self, just_started: bool) -> bool:
        return not just_started

    def likeliest(self, client: "Client", shared: str, more: str, listed: int) -> Likeliest:
        """The probabilities are those before sampling, so its repeat penalty leaves them unchanged."""
        options: Json = {"model": client.model, "raw": True, "stream": False}
        options |= {"logprobs": True, "top_logprobs": listed, "options": {"num_predict": 1, "temperature": 0}}
        said = client.post_prompt("/api/generate", shared, more, options).document
        best = dig(said, "logprobs", 0, "top_logprobs")
        pairs = ((dig(each, "token"), dig(each, "logprob")) for each in items(best))
        return Likeliest(
            [
                (text.encode(errors="replace"), value)
                for text, value in pairs
                if isinstance(text, str) and is_number(value)
            ],
            count(dig(said, "prompt_eval_count")),
            (count(dig(said, "prompt_eval_duration")) or 0) / 1e9,
        )

    def kv_bytes(self, log: str) -> int | None:
        """Its own engine gives one decimal, so this is rounded up: a limit must not pass by the rounding."""
        sizes = {
            device: (float(size.replace(",", ".")) + 0.05) * _UNITS[unit]
            for device, size, unit in _CACHE.findall(log.rpartition('msg="starting runner')[2])
        }
        return round(sum(sizes.values())) or None
