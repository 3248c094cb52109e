"""Puts questions that share a beginning side by side, so that the engine reads it once."""

from collections.abc import Sequence
from itertools import pairwise

from edgectx.agent.prompts import common_length
from edgectx.core.prompt import Tokens


def sharing_order(prompts: Sequence[Tokens], batch_tokens: int) -> list[int] | None:
    """The prompts' numbers in the order that keeps the most batches. None if their own order does as well."""

    def kept(order: Sequence[int]) -> int:
        return sum(common_length(prompts[a], prompts[b]) // batch_tokens for a, b in pairwise(order))

    best = sorted(range(len(prompts)), key=prompts.__getitem__)
    return best if kept(best) > kept(range(len(prompts))) else None
