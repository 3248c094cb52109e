"""Two short prompts that no cache has seen. They show what a server's counts are worth, and its pace."""

import random
import secrets
from dataclasses import dataclass

from edgectx.engines.server.client import Client, NoAnswerError
from edgectx.engines.server.reply import Reply
from edgectx.prompting.chat_prompts import FREE_TAIL_TOKENS
from edgectx.prompting.template import ChatTemplate
from edgectx.util.errors import BoardError

# With digits and rare words, so that a count of words or of characters can't pass for a count of tokens.
_WORDS = ("river", "stone", "cloud", "paper", "green", "table", "4817", "unbeknownst", "zygomorphic", "9305")
_SHORT_TOKENS, _LONG_TOKENS = 16, 160
# A server that begins an answer of its own does not begin it in mid-word.
_COUNT, _BEGUN, _GOES_ON = "Repeat this: The visitor was Bakelumo.", "The visitor was Bakel", "umo"
# A prefill is slower for each token as it goes deeper, so one this much quicker is not whole.
_MIN_SHARE_OF_PACE = 0.2
# Below this, the pace is lost in noise.
_MIN_TELLING_S = 1.0


def new_mark() -> str:
    return f"{secrets.randbelow(900_000) + 100_000}. "


@dataclass(frozen=True)
class Calibration:
    # Whether `usage` counts the model's tokens.
    counts_tokens: bool
    # How many more the server's template takes than edgectx reckons.
    extra_tokens: int
    seconds_a_token: float
    # Whether it goes on from an answer that has been begun for it, which helps a small model greatly.
    takes_cue: bool

    def timeout_s(self, prompt_bytes: int) -> float:
        """A token has some four bytes, so this allows for a prefill that slows to a quarter of its pace."""
        return self.seconds_a_token * prompt_bytes

    def too_quick(self, tokens: int, seconds: float) -> bool:
        expected_s = self.seconds_a_token * tokens
        return expected_s > _MIN_TELLING_S and seconds < expected_s * _MIN_SHARE_OF_PACE


def _ask(client: Client, template: ChatTemplate, tokens: int) -> tuple[str, Reply]:
    words: list[str] = []
    mark = new_mark()
    while len(template.tokenizer.encode(" ".join(words))) < tokens:
        words += random.choices(_WORDS, k=max(4, tokens // 16))
    return mark + " ".join(words), client.chat(" ".join(words), "", 1, mark=mark, cold=True)


def _takes_cue(client: Client) -> bool:
    begun = [{"role": "user", "content": _COUNT}, {"role": "assistant", "content": _BEGUN}]
    if prompt := client.dialect.rendered(client, begun):
        return prompt.endswith(_BEGUN)
    try:
        return client.chat(_COUNT, "", 3, mark=new_mark(), cue=_BEGUN).text.startswith(_GOES_ON)
    except NoAnswerError as refusal:
        if refusal.reply.status not in (400, 422):
            raise
        return False


def calibrate(client: Client, template: ChatTemplate, ignore_counts: bool) -> Calibration:
    (short, one), (long, other) = (_ask(client, template, tokens) for tokens in (_SHORT_TOKENS, _LONG_TOKENS))
    ours = template.count(long) - template.count(short)
    pace = max(0.0, other.first_token_s - one.first_token_s) / ours
    theirs = (other.prompt_tokens or 0) - (one.prompt_tokens or 0)
    words = len(long.split()) - len(short.split())
    if ignore_counts or not (one.prompt_tokens and other.prompt_tokens) or theirs in (0, words):
        return Calibration(False, 0, pace, _takes_cue(client))
    if abs(theirs - ours) > 2 + ours / 50:
        raise BoardError(
            f"the server counts {theirs} tokens in a text where the tokenizer finds {ours}, so no prompt "
            "would fill its length.",
            'Give the tokenizer of its model. If its counts are estimates, set counts = "ignore".',
        )
    extra = other.prompt_tokens - template.count(long)
    if abs(extra) > FREE_TAIL_TOKENS:
        raise BoardError(
            f"the server's chat template differs from the model's by {extra:+} tokens.",
            "Give a --system message, which stands in for the server's own.",
        )
    return Calibration(True, extra, pace, _takes_cue(client))
