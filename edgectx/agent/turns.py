"""Turns of a conversation, on a cache that is kept from one to the next as an application keeps it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from .cache import Cache
from .lines import Json
from .llama import Llama
from .prompts import FIRST_IMAGE_TOKEN
from .soak import MIN_TIMED_TOKENS, Timed, order_of_speech

# Where a logit is not finite, so that the place differs from every sound one and is still JSON.
_NO_TOKEN = -1


def _likeliest(logits: NDArray[np.float32], count: int) -> list[tuple[int, float]]:
    if not np.isfinite(top := logits.max()):
        return [(_NO_TOKEN, 0.0)]
    total = float(top + np.log(np.exp(logits - top).sum(dtype=np.float64)))
    best = sorted(np.argpartition(logits, -count)[-count:], key=lambda token: -logits[token])
    return [(int(token), round(max(-99.0, float(logits[token]) - total), 4)) for token in best]


def take_turn(
    llama: Llama, cache: Cache, prompt: list[int], most: int, forced: Sequence[int] = (), listed: int = 0
) -> Json:
    """Decodes greedily, or else through the `forced` tokens. The last token never enters the cache."""
    text = llama.text_of([token for token in prompt if token < FIRST_IMAGE_TOKEN])
    began = time.perf_counter()
    llama.tokenize(text)
    reused = cache.keep_common(prompt[:-1])
    while len(cache.tokens) < len(prompt):
        cache.advance(prompt, len(prompt), [len(prompt) - 1], afresh=True)
    evaluated = cache.evaluated
    tokens: list[int] = []
    times, places = [], []
    while True:
        logits = llama.logits()
        token = forced[len(tokens)] if forced else int(logits.argmax())
        times.append(time.perf_counter())
        if listed:
            places.append((token, _likeliest(logits, listed)))
        if not forced and llama.ends_answer(token):
            break
        tokens.append(token)
        if len(tokens) >= min(most, len(forced) or most):
            break
        cache.append([token], [0])
    # Decoded tokens are no prefill.
    cache.evaluated = evaluated
    # The rest of a long recorded answer is read in batches, which is much quicker.
    whole = prompt + list(forced[:-1])
    while len(cache.tokens) < len(whole):
        cache.advance(whole, len(whole))
    timed = len(times) - 1
    return {
        "ttft_s": times[0] - began,
        "decode_tps": timed / (times[-1] - times[0]) if timed >= MIN_TIMED_TOKENS and not listed else None,
        "tokens": tokens,
        "counted": len(prompt),
        "reused": reused,
        **({"places": places} if listed else {}),
    }


def converse(
    llama: Llama, cache: Cache, step: Json, opening: list[int], prose: list[int], number: int
) -> Iterator[Timed]:
    """One conversation of a soak. `prose` holds all that the user says, in pieces of `sizes` tokens."""
    ends = [0, *accumulate(step["sizes"])]
    # A camera never repeats a frame, so the cache may keep only what comes before the first.
    cache.keep_common(opening[: next((at for at, t in enumerate(opening) if t >= FIRST_IMAGE_TOKEN), None)])
    history = opening
    for piece in order_of_speech(number, len(step["sizes"])):
        history = history + prose[ends[piece] : ends[piece + 1]]
        prompt = history + step["asking"]
        if len(prompt) + step["most"] > step["length"]:
            return
        turn = take_turn(llama, cache, prompt, step["most"])
        yield Timed(turn["ttft_s"], turn["decode_tps"])
        history = history + step["asked"] + turn["tokens"] + step["answered"]
