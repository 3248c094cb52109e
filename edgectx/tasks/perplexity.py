"""Perplexity scores the same tokens twice: behind the whole context, and behind a short one."""

from edgectx.model.tokenizer import Tokens
from edgectx.samples import Kind
from edgectx.tasks.trial import Control, Probe, Prompt

SCORED_TOKENS = 128
# The first tokens of a passage only pay for the change of subject, so they go unscored.
PASSAGE_TOKENS = 64 + SCORED_TOKENS
CONTROL_TOKENS = 256 + SCORED_TOKENS


def score_the_end(prompt: Prompt, start: int, control_name: str = "passage") -> Probe:
    targets = tuple(range(len(prompt) - SCORED_TOKENS, len(prompt)))
    return Probe(prompt, start, targets, {"control": control_name})


def control(tokens: Tokens, name: str) -> Control:
    return Control(Kind.PERPLEXITY_CONTROL, name, score_the_end(Prompt.whole(tokens), 0, name))
