"""A next-token distribution, cut down to a few tokens so that it can cross a slow link.

The same tokens are watched on the host and on the board: at each scored place the reference's `BEST`
likeliest, and `DRAWN` more that stand for all the others. A last column holds the total of all but the best.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .lines import Json

BEST, DRAWN = 16, 8
WATCHED = BEST + DRAWN
# Log-probabilities travel in 12 bits. Their rounding adds about 0.000005 nats to a divergence.
_STEPS_A_NAT, _LAST_STEP = 128, 4095
_GOLDEN_RATIO = 0.6180339887

Array = NDArray[np.float64]


def log_softmax(logits: NDArray[np.float32]) -> Array:
    with np.errstate(all="ignore"):
        shifted = logits.astype(np.float64) - logits.max()
        normalised: Array = shifted - np.log(np.exp(shifted).sum())
    return normalised


def choose(logprobs: Array, place: int) -> list[int]:
    """The best tokens, and then others drawn evenly by their probability."""
    order = np.argsort(-logprobs, kind="stable")
    others = np.cumsum(np.exp(logprobs[order[BEST:]]))
    shares = (np.arange(DRAWN) + (place + 1) * _GOLDEN_RATIO % 1) / DRAWN
    drawn = np.minimum(np.searchsorted(others, shares * others[-1]), len(others) - 1)
    return [*map(int, order[:BEST]), *map(int, order[BEST + drawn])]


def watch(logprobs: Array, tokens: Sequence[int]) -> Array:
    others = np.exp(logprobs)
    others[list(tokens[:BEST])] = 0
    with np.errstate(divide="ignore"):
        return np.append(logprobs[list(tokens)], np.log(others.sum()))


def pack(rows: Sequence[Array]) -> str:
    """Two characters for each value. One that isn't finite is sent as the least likely."""
    steps = np.nan_to_num(-np.concatenate(rows) * _STEPS_A_NAT, nan=_LAST_STEP, posinf=_LAST_STEP)
    codes = np.clip(np.rint(steps), 0, _LAST_STEP).astype(">u2")
    bits = np.unpackbits(codes.view(np.uint8)).reshape(-1, 16)[:, 4:]
    return base64.b64encode(np.packbits(bits).tobytes()).decode()


def unpack(text: str) -> Array:
    bits = np.unpackbits(np.frombuffer(base64.b64decode(text, validate=True), np.uint8))
    codes = bits[: len(bits) // 12 * 12].reshape(-1, 12) @ (1 << np.arange(11, -1, -1))
    rows: Array = codes.reshape(-1, WATCHED + 1) / -_STEPS_A_NAT
    return rows


class Watcher:
    """Keeps the watched tokens' values as the rows of logits go by.

    `tokens` has, by name, `WATCHED` of them for each place. A reference's run chooses its own.
    """

    def __init__(self, tokens: dict[str, list[int]], chooses: bool | None) -> None:
        self._tokens, self._chooses = {**tokens, "chosen": []} if chooses else tokens, chooses
        self._rows: dict[str, list[Array]] = {name: [] for name in self._tokens}
        self._best: list[int] = []
        self.is_wanted = bool(self._tokens)

    def see(self, logits: NDArray[np.float32]) -> None:
        logprobs, place = log_softmax(logits), len(self._best)
        self._best.append(int(logits.argmax()))
        if self._chooses:
            self._tokens["chosen"] += choose(logprobs, place)
        for name, tokens in self._tokens.items():
            self._rows[name].append(watch(logprobs, tokens[place * WATCHED : (place + 1) * WATCHED]))

    def result(self) -> Json:
        chosen = {"chosen": self._tokens["chosen"]} if self._chooses else {}
        return {
            "best_tokens": self._best,
            "watched": {n: pack(rows) for n, rows in self._rows.items()},
            **chosen,
        }
