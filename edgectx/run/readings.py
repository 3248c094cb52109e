"""The TTFT of a length, read off a prefill: its own, or a longer one's."""

from edgectx.core.prompt import Prompt
from edgectx.core.sample_data import Json
from edgectx.metrics.prefill_curve import seconds_at


def reading(prefill: Json, prompt: Prompt) -> Json:
    tokens, seconds, _ = prefill["curve"][-1]
    reached = len(prompt) <= tokens
    # The curve starts after tokenizing the longest prompt, of which this one is only a part.
    spared_s = prefill["tokenize_s"] * (1 - len(prompt) / prefill.get("prompt_tokens", len(prompt)))
    return {
        "prompt_tokens": len(prompt),
        "prompt_sha256": prompt.sha256,
        "ttft_s": seconds_at(prefill["curve"], len(prompt)) - spared_s if reached else None,
        "stopped": None if reached else prefill["stopped"],
        "reached": [tokens, seconds],
        "conditions": prefill["conditions"],
    } | ({"images": prefill["images"]} if "images" in prefill else {})
